package ingest_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/data/internal/format/npy"
)

func (s sample) span(from, to int) sample { return s.only(upTo(to)[from:]...) }

func (s sample) unlabelledCSV() string { return s.lines("{pixels}\n", ",", plain) }

func (s sample) classes(count int, names ...string) sample {
	s.labels = nil
	for _, name := range names {
		s.labels = append(s.labels, slices.Repeat([]string{name}, count)...)
	}
	return s
}

func floatsNPY(values []float32, dims ...int) string {
	file, _ := binary.Append(npy.Header("<f4", dims...), binary.LittleEndian, values)
	return string(file)
}

// wantAsFormerly checks that a run of release 0.1 gets the images that it had, and is told that they are now read differently.
func wantAsFormerly(t *testing.T, path string, want sample) {
	t.Helper()
	d := mustOpen(t, data.Source{Data: path, SplitRules: data.FirstRules})
	want.check(t, d.All, 0.5)
	if !strings.Contains(fmt.Sprint(d.Warnings), "now read differently") {
		t.Errorf("the warnings are %q", d.Warnings)
	}
}

func TestNamesGiveThePartAndTheClassInAnyFormat(t *testing.T) {
	s := digits(40, square)
	piece := func(i int) sample { return s.span(10*i, 10*i+10) }
	for _, c := range []struct {
		paths    string
		labelled bool
		want     sample
		train    int
	}{
		{"train/0000 train/0001 train/0002 test/0000", true, s, 30},
		{"set_train_0 set_train_1 set_train_2 set_test_0", true, s, 30},
		{"train-00000-of-00003-a1f train-00001-of-00003-9bc train-00002-of-00003-77e test-00000-of-00001-d4d", true, s, 30},
		{"data_1 data_2 data_3 data_4", true, s, 32},
		{"digitstrain digitstest", false, s.span(0, 20).with(), 10},
		{"X X_valid X_test", false, s.span(0, 30).with(), 10},
		{"X_train X_test X_extra", false, s.span(0, 20).with(), 10},
		{"train_cats train_dogs test_cats test_dogs", false, s.classes(10, "cats", "dogs", "cats", "dogs"), 20},
		{"digit3 digit5 test3 test5", false, s.classes(10, "3", "5", "3", "5"), 20},
		{"ant_train bee_train ant_test bee_test", false, s.classes(10, "ant", "bee", "ant", "bee"), 20},
		{"X_trainval X_test", false, s.span(0, 20).with(), 10},
		{"Xtr Xva Xte", false, s.span(0, 30).with(), 10},
		{"train eval test", false, s.span(0, 30).with(), 10},
		{"X_train X_test X_hard", false, s.span(0, 20).with(), 10},
		{"shape0 shape1 shape2 shape3", false, s.classes(10, "shape0", "shape1", "shape2", "shape3"), 32},
	} {
		t.Run(c.paths, func(t *testing.T) {
			tables, arrays := files{}, files{}
			for i, path := range strings.Fields(c.paths) {
				tables[path+".csv"], arrays[path+".npy"] = piece(i).unlabelledCSV(), piece(i).npy(784)
				if c.labelled {
					tables[path+".csv"] = piece(i).csv()
				}
			}
			paths := []string{tables.write(t)}
			if !c.labelled {
				paths = append(paths, arrays.write(t))
			}
			if !c.labelled && c.train <= 20 {
				paths = append(paths, saved(t, arrays.zip())) // as variables
			}
			for _, path := range paths {
				d := mustOpen(t, data.Source{Data: path})
				if train, _ := d.Split(1); train.Len() != c.train {
					t.Errorf("%d images are for training", train.Len())
				}
				c.want.check(t, d.All, 0)
			}
		})
	}
}

func TestPartsAndConfigurationsAreNeverPooledUnasked(t *testing.T) {
	s := digits(40, square)
	const shard = "-00000-of-00001.csv"
	src := data.Source{Data: files{
		"plain/train" + shard: s.span(0, 10).csv(), "plain/test" + shard: s.span(20, 30).csv(),
		"thin/train" + shard: s.span(10, 20).csv(), "thin/test" + shard: s.span(30, 40).csv(),
	}.write(t)}
	wantAsFormerly(t, src.Data, s)
	src.Variable = wantAmbiguous(t, src, "variable")[0]
	s.only(slices.Concat(upTo(10), upTo(30)[20:])...).check(t, mustOpen(t, src).All, 0)

	path := files{
		"extra" + shard: s.span(0, 10).csv(), "train" + shard: s.span(10, 30).csv(), "test" + shard: s.span(30, 40).csv(),
	}.write(t)
	d := mustOpen(t, data.Source{Data: path})
	s.span(10, 40).check(t, d.All, 0)
	if !strings.HasPrefix(d.Warnings[0], "extra") {
		t.Errorf("the warnings are %q", d.Warnings)
	}
	wantAsFormerly(t, path, s)

	src = data.Source{Data: files{"clean.csv": s.span(0, 20).unlabelledCSV(), "noisy.csv": s.span(20, 40).unlabelledCSV()}.write(t)}
	wantAmbiguous(t, src, "variable")
	src.ClassLevel = 1
	s.classes(20, "clean", "noisy").check(t, mustOpen(t, src).All, 0)
}

func TestASettingSaysWhichLevelIsTheClass(t *testing.T) {
	s := digits(8, cropped)
	for paths, want := range map[string]string{
		"greek/character1 greek/character2 latin/character1 latin/character2": "",
		"happy/ann happy/bob sad/ann sad/bob":                                 "ann bob ann bob",
	} {
		set := files{}
		for i := range 8 {
			set[fmt.Sprintf("%s/%d.png", strings.Fields(paths)[i/2], i)] = s.png(i)
		}
		if want == "" {
			want = paths
		}
		s.classes(2, strings.Fields(want)...).check(t, mustOpen(t, data.Source{Data: set.write(t), ClassLevel: 2}).All, 0)
		if d := mustOpen(t, data.Source{Data: set.write(t), ClassLevel: 3}); len(d.Unused) != 1 {
			t.Errorf("a level that is not there leaves %q unused", d.Unused)
		}
	}
	src := inCases("two-level-cells.mat")
	digits(12, cropped).classes(6, "1", "2").check(t, mustOpen(t, src).All, 0)
	wantSplit(t, mustOpen(t, src), 6, 6) // by whole groups
	src.ClassLevel = 2
	digits(12, cropped).classes(3, "1/1", "1/2", "2/1", "2/2").check(t, mustOpen(t, src).All, 0)
}

// A fingerprint says nothing of groups, so an old run would be measured on another split in silence.
func TestAnOldRunHasOnlyTheGroupsThatItHad(t *testing.T) {
	s, inFiles, inFolders := digits(20, cropped), files{}, files{}
	for i := range 4 {
		content := s.span(5*i, 5*i+5).npy(cropped.Rows, cropped.Cols)
		inFiles[fmt.Sprintf("%c/day%d.npy", 'a'+i/2, i)], inFolders[fmt.Sprintf("%c/day%d/x.npy", 'a'+i/2, i)] = content, content
	}
	for path, groups := range map[string]int{inCases("two-level-cells.mat").Data: 2, inFiles.write(t): 2, inFolders.write(t): 4} {
		for rules, want := range map[int]int{0: 4, data.FirstRules: groups} {
			d := mustOpen(t, data.Source{Data: path, TrainPerGroup: 1, SplitRules: rules})
			wantSplit(t, d, want, d.All.Len()-want)
		}
	}
}

func TestAnAxisOfClassesIsNotTakenForColours(t *testing.T) {
	s := digits(30, square)
	src := data.Source{Data: saved(t, npyOf(slices.Concat(s.images...), 3, 10, 28, 28))}
	wantAmbiguous(t, src, "class-level")
	src.ClassLevel = 1
	s.classes(10, "0", "1", "2").check(t, mustOpen(t, src).All, 0)
}

func TestOneImageInColourIsNotThree(t *testing.T) {
	if d := mustOpen(t, data.Source{Data: saved(t, npyOf(slices.Concat(digits(3, square).images...), 1, 3, 28, 28))}); d.All.Len() != 1 {
		t.Errorf("got %d images", d.All.Len())
	}
}

func TestALabelDoesNotMakeAnOblongSquare(t *testing.T) {
	s := faces(4, data.Size{Rows: 12, Cols: 10}).classes(10, "0", "1", "2", "3") // 120 + 1 is 11 × 11
	for _, pattern := range []string{"{label},{pixels}\n", "{pixels},{label}\n"} {
		s.check(t, mustOpen(t, data.Source{Data: saved(t, s.lines(pattern, ",", plain))}).All, 0)
	}
}

func TestALoneFolderOfImagesBesideAHeldOutOneIsForTraining(t *testing.T) {
	s, set := digits(8, cropped), files{}
	for i := range 8 {
		set[fmt.Sprintf("images_%s/%c/%d.png", []string{"background", "evaluation"}[i/4], 'a'+i/2%2, i)] = s.png(i)
	}
	d := mustOpen(t, data.Source{Data: set.write(t)})
	s.classes(2, "a", "b", "a", "b").check(t, d.All, 0)
	wantSplit(t, d, 4, 4)
	wantAsFormerly(t, d.Source.Data, s.classes(4, "images_background", "images_evaluation"))
}

func TestRowsOfPicturesAreNoChainsOfSpins(t *testing.T) {
	s, text := digits(20, square).twoLevels(0, 255).with(), ""
	for row := range slices.Chunk(slices.Concat(s.images...), 28) {
		text += strings.Trim(fmt.Sprintf("%d", row), "[]") + "\n"
	}
	src := data.Source{Data: saved(t, text)}
	if choices := wantAmbiguous(t, src, "shape"); !slices.Contains(choices, "28x28") {
		t.Errorf("offered %q", choices)
	}
	src.Shape = square
	s.check(t, mustOpen(t, src).All, 0)
}

func TestFacesUnderManyLightsDoNotPassForStripes(t *testing.T) {
	people, lit := faces(20, data.Size{Rows: 14, Cols: 12}), sample{size: data.Size{Rows: 14, Cols: 12}}
	for i := range 400 { // twenty lights go round each of twenty like faces
		pixels := slices.Clone(people.images[i/20%10])
		for j, v := range pixels {
			pixels[j] = uint8(float64(v) * (0.6 + 0.4*math.Cos(float64(i)*math.Pi/10+float64(j%12)/6)))
		}
		lit.images = append(lit.images, pixels)
	}
	src := data.Source{Data: saved(t, lit.inColumns())}
	if choices := wantAmbiguous(t, src, "shape"); !slices.Contains(choices, "14x12") {
		t.Errorf("offered %q", choices)
	}
	src.Shape = lit.size
	lit.check(t, mustOpen(t, src).All, 0)
}

func TestAVideoIsNotSeenFromTheSide(t *testing.T) {
	video := sample{size: data.Size{Rows: 28, Cols: 20}, images: slices.Repeat(faces(1, data.Size{Rows: 28, Cols: 20}).images[:1], 100)}
	video.check(t, mustOpen(t, data.Source{Data: saved(t, video.npy(28, 20))}).All, 0)
}

func TestNumberedFilesOfOneImageAreNoShards(t *testing.T) {
	s, set := digits(12, square).with(), files{}
	for i, pixels := range s.images {
		set[fmt.Sprintf("img_%05d.npy", i)] = npyOf(pixels, 28, 28)
	}
	s.check(t, mustOpen(t, data.Source{Data: set.write(t)}).All, 0)
}

func TestPrincipalComponentsDoNotPassForImages(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, width := range []int{100, 256, 300} {
		values := make([]float32, 200*width)
		for i := range values {
			values[i] = float32(random.NormFloat64() / float64(1+i%width))
		}
		d, err := data.Open(t.Context(), data.Source{Data: saved(t, floatsNPY(values, 200, width))}, nil)
		if err == nil && !strings.Contains(fmt.Sprint(d.Warnings), "features") || err != nil && !strings.Contains(err.Error(), "--shape") {
			t.Errorf("%d components gave %v", width, err)
		}
	}
}

func TestAChainOfSpinsIsOneRow(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, length := range []int{10, 17, 20, 50} {
		s, spin := sample{size: data.Size{Rows: 1, Cols: length}}, uint8(0)
		for range 300 {
			pixels := make([]uint8, length)
			for j := range pixels {
				if random.IntN(5) == 0 {
					spin = 255 - spin
				}
				pixels[j] = spin
			}
			s.images = append(s.images, pixels)
		}
		path := saved(t, s.classes(300, "0").lines("{pixels}\n", " ", func(v uint8) string { return fmt.Sprint(int(v)/255*2 - 1) }))
		s.check(t, mustOpen(t, data.Source{Data: path}).All, 0)
		s.check(t, mustOpen(t, data.Source{Data: path, Labels: "none"}).All, 0)
	}
}

func TestNoLabelsAreAskedAboutOnceNoneAreWanted(t *testing.T) {
	s := digits(20, square)
	for _, pattern := range []string{"{label},3,{pixels}\n", "{label},{pixels},{label}\n", "{pixels},7,{label}\n"} {
		s.with().check(t, mustOpen(t, data.Source{Data: saved(t, s.lines(pattern, ",", plain)), Labels: "none"}).All, 0)
	}
}

func TestTheFirstIndexIsGuessedAndCanBeSet(t *testing.T) {
	s := digits(60, data.Size{Rows: 27, Cols: 27}) // whose middle is the digits' own
	for i, pixels := range digits(60, square).images {
		for j := range s.images[i] {
			s.images[i][j] = pixels[(j/27+1)*28+j%27+1]
		}
	}
	var text strings.Builder
	for i, pixels := range s.images {
		text.WriteString(s.labels[i])
		for j, v := range pixels {
			if v > 0 {
				fmt.Fprintf(&text, " %d:%d", j, v)
			}
		}
		text.WriteString("\n")
	}
	src := data.Source{Data: saved(t, text.String())}
	d := mustOpen(t, src)
	s.check(t, d.All, 0)
	s.check(t, mustOpen(t, d.Source).All, 0)
	src.FirstIndex = d.Doubts[0].Choices[0]
	for i, pixels := range s.images {
		s.images[i] = append(pixels[1:], 0)
	}
	s.check(t, mustOpen(t, src).All, 0)
	wantAsFormerly(t, src.Data, s)
}

// twoLevels returns the images with their dark and their light pixels at two values.
func (s sample) twoLevels(dark, light uint8) sample {
	s.images = slices.Clone(s.images)
	for i, pixels := range s.images {
		s.images[i] = make([]uint8, len(pixels))
		for j, v := range pixels {
			s.images[i][j] = []uint8{dark, light}[v>>7]
		}
	}
	return s
}

func TestTwoLevelsAreBlackAndWhite(t *testing.T) {
	s := digits(12, square).with()
	path := saved(t, s.twoLevels(1, 39).npy(28, 28))
	s.twoLevels(0, 255).check(t, mustOpen(t, data.Source{Data: path}).All, 0)
	wantAsFormerly(t, path, s.twoLevels(1, 39))

	masks := files{}
	for i := range s.images {
		masks[fmt.Sprint(i, ".png")] = s.twoLevels(0, 1).png(i)
	}
	d := mustOpen(t, data.Source{Data: masks.write(t)})
	s.twoLevels(0, 255).check(t, d.All, 0)
	s.twoLevels(0, 255).check(t, mustOpen(t, d.Source).All, 0)
	wantAsFormerly(t, d.Source.Data, s.twoLevels(0, 1))
	shown, err := data.OpenAs(t.Context(), data.Source{Data: d.Source.Data}, data.Form{Size: square}, nil)
	if err != nil {
		t.Fatal(err)
	}
	s.twoLevels(0, 1).check(t, shown.All, 0) // to a model of ordinary pictures, dark ones stay dark
}

func TestAFewHugeValuesDoNotMakeTheRestBlack(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	values := make([]float32, 100*64)
	for i := range values {
		values[i] = float32(4*random.Float64() - 1)
		if i%211 == 0 {
			values[i] = 40
		}
	}
	src := data.Source{Data: saved(t, floatsNPY(values, 100, 8, 8))}
	if l := mustOpen(t, src).Levels; math.Abs(l.Black+1) > 0.1 || math.Abs(l.White-3) > 0.1 {
		t.Errorf("the levels are %+v", l)
	}
	src.SplitRules = data.FirstRules
	if l := mustOpen(t, src).Levels; l.White != 40 {
		t.Errorf("an old run's levels are %+v", l)
	}
}

func TestAnErrorDoesNotDependOnWhichLevelIsBlack(t *testing.T) {
	s := digits(12, square)
	signed := saved(t, s.lines("{pixels}\n", ",", func(v uint8) string { return fmt.Sprint(float64(v)/64 - 1) }))
	for _, c := range []struct {
		path         string
		ranges       []string
		black, white float32 // in the error, by the first range
	}{
		{saved(t, s.twoLevels(0, 1).npy(28, 28)), []string{"0..1", "1..0"}, -0.5, 0.5},
		{signed, []string{"-1..3", "3..-1"}, -0.25, 0.75},
		{saved(t, s.npy(28, 28)), []string{""}, 0, 1},
	} {
		for i, span := range c.ranges {
			shades, want := []float32{0, 1}, [][]float32{{c.black, c.white}, {-c.white, -c.black}}[i]
			mustOpen(t, data.Source{Data: c.path, Range: span}).All.ForError(shades)
			if !slices.Equal(shades, want) {
				t.Errorf("on %q, black and white count as %v, want %v", span, shades, want)
			}
		}
	}
}

func TestPicturesDrawnInCharacters(t *testing.T) {
	s := digits(12, cropped).twoLevels(0, 255)
	drawn := func(i int, paper, ink string) string {
		var text string
		for row := range slices.Chunk(s.images[i], s.size.Cols) {
			text += strings.NewReplacer("\x00", paper, "\xff", ink).Replace(string(row)) + "\r\n"
		}
		return text
	}
	each := func(write func(i int) string) (text string) {
		for i := range s.images {
			text += write(i)
		}
		return text
	}
	column := each(func(i int) string { return drawn(i, " ", "#") })
	for _, path := range []string{
		saved(t, each(func(i int) string { return s.labels[i] + "\n" + drawn(i, " ", "█") + "\n" })),
		saved(t, "Digits\nentwidth = 20\n\n"+each(func(i int) string { return drawn(i, "0", "1") + " " + s.labels[i] + "\n" })),
		saved(t, each(func(i int) string { return s.labels[i] + "\n" + drawn(i, ".", "*") + "\n" })),
		files{"facedatatrain": column, "facedatatrainlabels": strings.Join(s.labels, "\n")}.write(t),
	} {
		s.check(t, mustOpen(t, data.Source{Data: path}).All, 0)
	}
	s.with().check(t, mustOpen(t, data.Source{Data: saved(t, column), Shape: cropped}).All, 0)
	s.with().check(t, mustOpen(t, data.Source{Data: saved(t, each(func(i int) string { return drawn(i, "0", "1") + "\n" }))}).All, 0)
	perImage := files{}
	for i := range 12 {
		perImage[fmt.Sprintf("%d_%d.txt", i/6, i)] = drawn(i, "0", "1")
	}
	s.classes(6, "0", "1").check(t, mustOpen(t, data.Source{Data: perImage.write(t)}).All, 0)
	wantError(t, data.Source{Data: saved(t, drawn(0, "0", "1")+"7\n"+drawn(1, "0", "1")[22:]+"2\n")}, "has 23 rows, but the first has 24")
}

func TestDrawingsSurviveAnEditor(t *testing.T) {
	s := digits(40, square).twoLevels(0, 255)
	var bare, labelled string
	for i, pixels := range s.images {
		for row := range slices.Chunk(pixels, 28) {
			line := strings.NewReplacer("\x00", " ", "\xff", "#").Replace(string(row)) + "\n"
			bare, labelled = bare+line, labelled+line
		}
		labelled += s.labels[i] + "\n"
	}
	for text, want := range map[string]sample{bare: s.with(), labelled: s} {
		for _, edited := range []string{
			text, text + "\n\n", strings.ReplaceAll(text, "\n", " \n"), regexp.MustCompile(` +\n`).ReplaceAllString(text, "\n"),
		} {
			want.check(t, mustOpen(t, data.Source{Data: saved(t, edited)}).All, 0)
		}
	}
}

func TestEXIFTurnsPNGAndWebP(t *testing.T) {
	for _, name := range []string{"exif.png", "exif.webp"} {
		digits(1, cropped).with().check(t, mustOpen(t, inCases(name)).All, 0)
		wantAsFormerly(t, inCases(name).Data, digits(1, cropped).with().transposed())
	}
}

func TestWhatIsMissingFromAFileIsNamed(t *testing.T) {
	wantWarnings(t, mustOpen(t, inCases("linked.h5")), `x_test (a link to the file "rest.h5"`)
	stack := fixture(t, "cases/stack.tif")
	for length := len(stack) / 3; length < len(stack)-32; length += 13 {
		d, err := data.Open(t.Context(), data.Source{Data: saved(t, stack[:length])}, nil)
		if err == nil && d.All.Len() < 3 && !strings.Contains(fmt.Sprint(d.Warnings), "cut short") {
			t.Fatalf("%d bytes gave %d images, and the warnings %q", length, d.All.Len(), d.Warnings)
		}
	}
}

func TestATableOfLabelsIsUsedOrElseNamed(t *testing.T) {
	s := digits(2, square).with("a", "b")
	set := files{"p.png": s.png(0), "q.png": s.png(1), "list.csv": "FILE,WIDTH,CLASSID\np.png,28,a\nq.png,28,b\n"}
	s.check(t, mustOpen(t, data.Source{Data: set.write(t)}).All, 0)
	delete(set, "list.csv")
	set["metadata.jsonl"] = `{"file_name": "p.png", "label": NaN}`
	wantWarnings(t, mustOpen(t, data.Source{Data: set.write(t)}), "metadata.jsonl gives no labels, since it cannot be read: JSON object 1")
}

func TestASoundFileIsRefusedByItsName(t *testing.T) {
	for name, c := range map[string]struct{ content, phrase string }{
		"a.RData":  {gzipped("RDX3\nX\n\x00\x00\x00\x03"), `load("a.RData")`},
		"a.rds":    {"\xfd7zXZ\x00\x00", `readRDS("a.rds")`},
		"a.pkl":    {"\x80\x04\x8c\x13joblib.numpy_pickle\xff\xff", "joblib.load"},
		"a.z":      {"\x78\x5e\x01\x02", "joblib.load"},
		"a.arrow":  {"\xff\xff\xff\xff\x78\x01\x00\x00\x10", "open_stream"},
		"a.mtx":    {"%%MatrixMarket matrix array real general\n2 2\n1\n2\n3\n4\n", `mmread("a.mtx")`},
		"a.json":   {`{"X": [[0, 1, 0], [1, 0, 1]]}`, "it is JSON"},
		"a.webp":   {"RIFF\x16\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x02" + strings.Repeat("\x00", 9), "is an animation"},
		"a.nc":     {"CDF\x01\x00\x00\x00\x00", "netCDF4.Dataset"},
		"a.npz":    {files{"format.npy": "", "shape.npy": "", "data.npy": ""}.zip(), "load_npz"},
		"big.tif":  {"II+\x00\x08\x00\x00\x00", "BigTIFF; convert"},
		"cmyk.tif": {fixture(t, "cases/cmyk.tif"), "CMYK colours; convert"},
	} {
		wantError(t, data.Source{Data: filepath.Join(files{name: c.content}.write(t), name)}, c.phrase)
	}
}

func TestLikeWarningsAreCounted(t *testing.T) {
	s := digits(300, square)
	d := mustOpen(t, data.Source{Data: saved(t, s.span(0, 100).csv()+s.span(100, 300).lines(",{pixels}\n", ",", plain)), SplitRules: 1})
	wantWarnings(t, d, "images without a label are left out", "line 101 ", "line 102 ", "line 103 ", "200 in all are left out")
}
