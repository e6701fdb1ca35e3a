package ingest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/data/internal/format/npy"
)

var square = data.Size{Rows: 28, Cols: 28}

func inCases(name string) data.Source { return data.Source{Data: "testdata/cases/" + name} }

func npyOf(values []byte, dims ...int) string {
	return string(npy.Header("|u1", dims...)) + string(values)
}

// npy returns the images as one array, whose dimensions follow the count of images.
func (s sample) npy(dims ...int) string {
	return npyOf(slices.Concat(s.images...), append([]int{len(s.images)}, dims...)...)
}

func (s sample) renamed(pattern string) sample {
	var labels []string
	for _, label := range s.labels {
		labels = append(labels, fmt.Sprintf(pattern, label))
	}
	return s.with(labels...)
}

func TestArrayFormats(t *testing.T) {
	s := digits(12, cropped)
	for name, c := range map[string]struct {
		want  sample
		train int // with any validation images; 0 if it has no split
	}{
		"groups.h5":              {s, 8},
		"version-7.3.mat":        {s, 0},
		"hugging-face.parquet":   {s.renamed("digit %s"), 0},
		"three-parts.pkl.gz":     {s, 8},
		"old-lists.pkl.gz":       {s.with(), 0},
		"unnamed.npz":            {s, 8},
		"minibatches.mat":        {s, 0},
		"class-per-variable.mat": {s.with(strings.Split("000011110011", "")...), 8},
	} {
		t.Run(name, func(t *testing.T) {
			zipped := saved(t, files{"set/" + name: fixture(t, "cases/"+name)}.zip())
			for _, src := range []data.Source{inCases(name), {Data: zipped}} {
				d := mustOpen(t, src)
				c.want.check(t, d.All, 0)
				if c.train > 0 {
					validation := map[string]int{"three-parts.pkl.gz": 3}[name]
					wantSplit(t, d, c.train-validation, 12-c.train)
				}
			}
		})
	}
	s.check(t, mustOpen(t, data.Source{Data: "testdata/cases/minibatches.mat", Shape: cropped}).All, 0)
	d := mustOpen(t, data.Source{Data: "testdata/cases/unnamed.npz", Variable: "arr_2,arr_0", Labels: "arr_3,arr_1"})
	s.only(append(upTo(12)[8:], upTo(8)...)...).check(t, d.All, 0)
	wantSplit(t, d, 4, 8)
}

// records returns the images as CIFAR-10's records, in red at the top left.
func (s sample) records() string {
	var file []byte
	for i, pixels := range s.images {
		planes := make([]byte, 3*32*32)
		for j, v := range pixels {
			planes[j/s.size.Cols*32+j%s.size.Cols] = v
		}
		file = append(append(file, s.labels[i][0]-'0'), planes...)
	}
	return string(file)
}

func TestEveryFormatKeepsItsColour(t *testing.T) {
	s := digits(12, cropped)
	perImage := files{}
	for i, pixels := range s.images {
		perImage[fmt.Sprintf("%d.npy", i)] = npyOf(append(slices.Clone(pixels), make([]byte, 2*len(pixels))...), 3, 24, 20)
	}
	for _, src := range []data.Source{
		inCases("red.h5"), inCases("red.parquet"), inCases("red.pkl.gz"), inCases("red-stack.tif"),
		{Data: saved(t, s.records())},
		{Data: perImage.write(t)},
	} {
		src.Colour = true
		set := mustOpen(t, src).All
		pixels := make([]float32, set.Rows*set.Cols)
		set.Image(11, pixels)
		if !set.InColour() || set.Len() != 12 {
			t.Fatalf("%s gave %d images, in colour: %v", src.Data, set.Len(), set.InColour())
		}
		data.ToRGB(pixels)
		for j, v := range s.images[11] {
			at := j/20*set.Cols + j%20
			if red, green := 255*pixels[at]-float32(v), 255*pixels[at+len(pixels)/3]; max(red, -red, green, -green) > 1 {
				t.Fatalf("pixel %d of %s is off by %v in red and %v in green", j, src.Data, red, green)
			}
		}
	}
}

func TestShardsAreOneSet(t *testing.T) {
	s := digits(12, cropped)
	d := mustOpen(t, data.Source{Data: saved(t, gzipped(files{
		"cifar/data_batch_1.bin": s.only(upTo(4)...).records(), "cifar/data_batch_2.bin": s.only(4, 5, 6, 7).records(),
		"cifar/test_batch.bin": s.only(8, 9, 10, 11).records(), "cifar/readme.html": "<html></html>",
		"cifar/batches.meta.txt": "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n\n",
	}.tar()))})
	wantSplit(t, d, 8, 4)
	if got := d.All.Classes[d.All.Label(0)]; got != "h" {
		t.Errorf("label 7 is %q", got)
	}
}

func TestLIBSVM(t *testing.T) {
	s := digits(60, square)
	var text strings.Builder
	for i, pixels := range s.images {
		text.WriteString(s.labels[i])
		for j, v := range pixels {
			if v > 0 {
				fmt.Fprintf(&text, " %d:%d", j+1, v)
			}
		}
		text.WriteString("\n")
	}
	s.check(t, mustOpen(t, data.Source{Data: saved(t, text.String())}).All, 0)
	s.check(t, mustOpen(t, data.Source{Data: saved(t, text.String()), Shape: square}).All, 0)
}

func TestFoldersOfArrays(t *testing.T) {
	s := digits(12, square).with(strings.Fields(strings.Repeat("ring ", 6) + strings.Repeat("swan ", 6))...)
	perClass := files{"ring.npy": s.only(upTo(6)...).npy(784), "swan.npy": s.only(upTo(12)[6:]...).npy(784)}
	perImage := files{}
	for i, pixels := range s.images {
		perImage[fmt.Sprintf("%s/%d.npy", s.labels[i], i)] = npyOf(pixels, 28, 28)
	}
	for _, set := range []files{perClass, perImage} {
		s.check(t, mustOpen(t, data.Source{Data: set.write(t)}).All, 0)
		s.check(t, mustOpen(t, data.Source{Data: files{"set.zip": set.zip()}.write(t)}).All, 0)
	}
	s.check(t, mustOpen(t, data.Source{Data: saved(t, perImage.zip())}).All, 0) // as the variables of an npz file
}

func TestLabelsFromAFileOfAnyFormat(t *testing.T) {
	s := digits(12, cropped)
	for _, images := range []string{saved(t, s.npy(24, 20)), saved(t, s.lines("{pixels}\n", ",", plain))} {
		for _, labels := range []string{
			"testdata/cases/only-labels.npz", "testdata/cases/version-7.3.mat", "testdata/cases/red.pkl.gz",
			"testdata/labelled/fea-gnd.mat",
			saved(t, "id,label,weight\n"+s.lines("{i},{label},1\n", "", plain)), saved(t, s.lines(`{"label": {label}}`+"\n", "", plain)),
		} {
			s.check(t, mustOpen(t, data.Source{Data: images, Labels: labels}).All, 0)
		}
		s.renamed("digit %s").check(t, mustOpen(t, data.Source{Data: images, Labels: "testdata/cases/hugging-face.parquet"}).All, 0)
	}
}

func TestMATLABObjectsAreNamed(t *testing.T) {
	wantWarnings(t, mustOpen(t, inCases("categorical.mat")), "labels = cellstr(labels)")
}

func TestPixelsPackedInOneField(t *testing.T) {
	s := digits(20, square)
	keypoints := "left_x,left_y,Image\n" + s.lines("{i}.5,1{i}.25,{pixels}\n", " ", plain)
	s.with().check(t, mustOpen(t, data.Source{Data: saved(t, strings.Replace(keypoints, "3.5,13.25", ",", 1))}).All, 0)
	for _, text := range []string{
		"weight,kind,file,pixels\n" + s.lines("7{i},{label},p{i}.png,{pixels}\n", " ", plain),
		"pixels;kind\n" + s.lines("\"[{pixels}]\";{label}\n", ", ", plain),
		"kind,pixels\n" + s.lines("{label},\"[{pixels}]\"\n", "\n ", plain),
	} {
		s.check(t, mustOpen(t, data.Source{Data: saved(t, text), Labels: "kind"}).All, 0)
	}
}

func TestAQuotedFieldSpansLines(t *testing.T) {
	s := digits(4, square)
	text := s.with("\"odd\r\ndigit\"", `5" wide`, "\"odd\n\n\"\"digit\"\"\"", `5" wide`).csv()
	d := mustOpen(t, data.Source{Data: saved(t, text+"1,2,3,4\n")})
	s.with("odd digit", `5" wide`, `odd "digit"`, `5" wide`).check(t, d.All, 0)
	wantWarnings(t, d, "line 8 of")
}
