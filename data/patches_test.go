package data

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"
)

// Each pixel of these images holds its own number, so a patch tells where it was cut.
func numberedImages(t *testing.T, count, rows, cols int) string {
	dir := t.TempDir()
	for i := range count {
		savedPNG(t, dir, fmt.Sprintf("%c.png", 'a'+i), painted(rows, cols, func(row, col int) color.Color {
			return color.Gray16{uint16((i*rows+row)*cols + col)}
		}))
	}
	return dir
}

func TestTestPatchesShareNoPixelWithTrainingPatches(t *testing.T) {
	for _, c := range []struct {
		count, rows, cols int
		share             float64
	}{{1, 30, 50, 0}, {3, 40, 7, 0}, {2, 30, 50, 0.5}, {25, 9, 8, 0}} {
		d := mustOpen(t, Source{Data: numberedImages(t, c.count, c.rows, c.cols), Range: "0..255", Patches: Size{4, 5}, TestShare: c.share})
		train, test := d.Split(7)
		partOf, corners := map[int]*Set{}, map[int]bool{}
		for _, part := range []*Set{train, test} {
			for i := range part.Len() {
				patch := pixelsOf(part, i)
				corner := int(math.Round(float64(patch[0]) * 0xffff))
				for j, v := range patch {
					pixel := int(math.Round(float64(v) * 0xffff))
					if pixel != corner+j/5*c.cols+j%5 || partOf[pixel] != nil && partOf[pixel] != part || corners[corner] {
						t.Fatalf("%+v: %s is no patch, comes twice, or is in both parts", c, part.File(i))
					}
					partOf[pixel] = part
				}
				corners[corner] = true
			}
		}
		tested := 0
		for _, part := range partOf {
			if part == test {
				tested++
			}
		}
		if all := c.count * c.rows * c.cols; len(partOf) != all || float64(tested) != max(c.share, 0.2)*float64(all) {
			t.Errorf("%+v: the patches cover %d pixels, %d for testing", c, len(partOf), tested)
		}
	}
}

func TestPatchesOfArraysKeepTheirSplitAndLabels(t *testing.T) {
	whole, d := mustOpen(t, Source{Data: "fashion-sample"}), mustOpen(t, Source{Data: "fashion-sample", Patches: Size{27, 28}})
	train, test := d.Split(1)
	first := pixelsOf(whole.All, 0)
	if train.Len() != 16000 || test.Len() != 4000 || train.Label(0) != whole.All.Label(0) || !within(pixelsOf(train, 0), first[28:], 1e-6) {
		t.Errorf("%d and %d patches, the first %s", train.Len(), test.Len(), train.File(0))
	}
}

func TestEveryNthPatchMayBeOfAnyImage(t *testing.T) {
	all, counts := mustOpen(t, Source{Data: numberedImages(t, 4, 60, 60), Patches: Size{4, 4}}).All, map[byte]int{}
	for i := range 400 {
		counts[all.File(24 * i)[0]]++
	}
	if min(counts['a'], counts['b'], counts['c'], counts['d']) < 70 {
		t.Errorf("of 400, the four images gave %v", counts)
	}
}

func TestANewImageMayBeJustOnePatch(t *testing.T) {
	d, err := OpenAs(t.Context(), Source{Data: numberedImages(t, 3, 4, 5), Patches: Size{4, 5}}, Form{Size: Size{4, 5}}, nil)
	if err != nil || d.All.Len() != 3 {
		t.Errorf("got %v, %v", d, err)
	}
}

func TestPreparingRefusesWhatCannotBe(t *testing.T) {
	dir := numberedImages(t, 2, 50, 50)
	for want, src := range map[string]Source{
		"smaller than a patch of 60x60":  {Data: dir, Patches: Size{60, 60}},
		"no room for a training and":     {Data: dir, Patches: Size{30, 30}},
		"only --test-share or --test":    {Data: "photo-patches", TrainPerClass: 2},
		"--patches, or a smaller --size": {Data: dir, Whiten: true},
	} {
		if _, err := Open(t.Context(), src, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// neighbourly returns the variance of a set's pixels about mid-grey, and the correlation of each with the next along.
func neighbourly(set *Set) (variance, correlation float64) {
	var products float64
	for i := range set.Len() {
		for row := range slices.Chunk(pixelsOf(set, i), set.Cols) {
			for j, v := range row[1:] {
				variance += float64((v - 0.5) * (v - 0.5))
				products += float64((v - 0.5) * (row[j] - 0.5))
			}
		}
	}
	return variance / float64(set.Len()*set.Rows*(set.Cols-1)), products / variance
}

func TestWhiteningDecorrelatesAndIsRepeatedOnNewImages(t *testing.T) {
	src := Source{Data: "photo-patches", Patches: Size{6, 6}}
	raw := mustOpen(t, src)
	src.Whiten = true
	d := mustOpen(t, src)
	train, _ := d.Split(1)
	_, before := neighbourly(raw.All)
	variance, after := neighbourly(train)
	if before < 0.9 || after > 0.4 || math.Abs(8*math.Sqrt(variance)-1) > 0.1 || raw.Fingerprint() == d.Fingerprint() {
		t.Errorf("neighbours correlate by %.2f and then %.2f, and the deviation is %.2f/8", before, after, 8*math.Sqrt(variance))
	}

	x, w := pixelsOf(raw.All, 5), d.Whitening
	var mean, spread float64
	for _, v := range x {
		mean, spread = mean+float64(v)/36, spread+float64(v*v)/36
	}
	want := make([]float32, 36)
	for i := range want {
		z := 0.0
		for j, v := range x {
			z += float64(w.Matrix[36*i+j]) * ((float64(v)-mean)/math.Sqrt(spread-mean*mean+100.0/255/255) - float64(w.Mean[j]))
		}
		want[i] = float32(min(max(0.5+z/8, 0), 1))
	}
	src.TestShare = 0.5 // other training patches, which would give another whitening
	again, err := OpenAs(t.Context(), src, Form{Size: Size{6, 6}, Whitening: w}, nil)
	if err != nil || again.Whitening != w || !within(pixelsOf(d.All, 5), want, 1e-4) {
		t.Errorf("%v; a patch became %v, and the formula gives %v", err, pixelsOf(d.All, 5), want)
	}
}
