package data

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kronoscope/data/internal/ingest"
)

// noise returns images of 8×8 that differ, each labelled by its number modulo classes.
func noise(t *testing.T, seed uint64, images, classes int) *Set {
	random, pixels, labels := newRandom(seed), make([]float32, images*64), make([]int, images)
	for i := range pixels {
		pixels[i], labels[i/64] = float32(random.Uint64()%256)/255, i/64%classes
	}
	var names []string
	for class := range classes {
		names = append(names, fmt.Sprint(class))
	}
	set, err := NewSet(Size{8, 8}, pixels, labels, names)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// saveTable writes images as a CSV file, with a column of parts if any are given.
func saveTable(t *testing.T, set *Set, part func(i int) string) string {
	var text bytes.Buffer
	image := make([]float32, set.size().area())
	for i := range set.Len() {
		set.Image(i, image)
		if part != nil {
			fmt.Fprintf(&text, "%s,", part(i))
		}
		fmt.Fprintf(&text, "class%d", set.Label(i))
		for _, v := range image {
			fmt.Fprintf(&text, ",%.0f", 255*v)
		}
		text.WriteByte('\n')
	}
	path := filepath.Join(t.TempDir(), "images.csv")
	if err := os.WriteFile(path, text.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func openParts(t *testing.T, src Source) (*Dataset, Parts) {
	t.Helper()
	d, err := Open(t.Context(), src, nil)
	if err != nil {
		t.Fatal(err)
	}
	return d, d.Parts(1, d.DefaultHoldout(1))
}

func counts(p Parts) [3]int {
	if p.Validation == nil {
		return [3]int{p.Train.Len(), 0, p.Test.Len()}
	}
	return [3]int{p.Train.Len(), p.Validation.Len(), p.Test.Len()}
}

func TestWhatIsHeldOutByDefault(t *testing.T) {
	plain, other := saveTable(t, noise(t, 1, 100, 2), nil), saveTable(t, noise(t, 2, 14, 2), nil)
	three := saveTable(t, noise(t, 1, 100, 2), func(i int) string { return []string{"train", "train", "valid", "train", "test"}[i%5] })
	two := saveTable(t, noise(t, 1, 100, 2), func(i int) string { return []string{"train", "train", "valid", "train", "train"}[i%5] })
	for _, c := range []struct {
		src  Source
		want [3]int
	}{
		{Source{Data: "mnist"}, [3]int{55000, 5000, 10000}},
		{Source{Data: plain}, [3]int{72, 8, 20}},
		{Source{Data: plain, TrainPerClass: 30}, [3]int{60, 0, 40}},
		{Source{Data: plain, Fold: "1/4"}, [3]int{75, 0, 25}},
		{Source{Data: plain, Test: other}, [3]int{90, 10, 14}},
		{Source{Data: plain, Validation: other}, [3]int{80, 14, 20}},
		{Source{Data: plain, Validation: other, Fold: "1/4"}, [3]int{75, 14, 25}},
		{Source{Data: plain, SplitRules: FirstRules}, [3]int{80, 0, 20}},
		{Source{Data: saveTable(t, noise(t, 1, 100, 20), nil)}, [3]int{80, 0, 20}}, // no class can spare a tenth
		{Source{Data: three}, [3]int{60, 20, 20}},
		{Source{Data: three, Test: other}, [3]int{60, 20, 14}},
		{Source{Data: three, Validation: other}, [3]int{60, 14, 20}},
		{Source{Data: three, SplitRules: FirstRules}, [3]int{80, 0, 20}},
		{Source{Data: two}, [3]int{72, 8, 20}},
		{Source{Data: two, Test: other}, [3]int{80, 20, 14}},
		{Source{Data: two, Test: other, SplitRules: FirstRules}, [3]int{80, 0, 14}},
	} {
		if _, p := openParts(t, c.src); counts(p) != c.want {
			t.Errorf("%+v: %v, want %v", c.src, counts(p), c.want)
		}
	}
}

func TestGroupsLieWholeInOnePartByDefault(t *testing.T) {
	set := noise(t, 1, 240, 2)
	for i := range set.Len() {
		set.groups = append(set.groups, i%20)
	}
	for group := range 20 {
		set.groupNames = append(set.groupNames, fmt.Sprintf("%d/object%d", group%2, group))
	}
	d, _ := NewDataset("objects", set, nil)
	for seed := range uint64(20) {
		p := d.Parts(seed, d.DefaultHoldout(seed))
		if counts(p) != [3]int{168, 24, 48} {
			t.Fatalf("seed %d: %v", seed, counts(p))
		}
		checkApart(t, p.Train, p.Test)
		checkApart(t, p.Train, p.Validation)
		checkApart(t, p.Validation, p.Test)
	}
}

func TestCopiesFallOnOneSide(t *testing.T) {
	once := noise(t, 1, 60, 3)
	thrice := join(join(once, once), once.span(0, 20))
	shared := func(a, b *Set) (count int) {
		x, y := make([]float32, 64), make([]float32, 64)
		for i := range a.Len() * b.Len() {
			a.Image(i/b.Len(), x)
			b.Image(i%b.Len(), y)
			if slices.Equal(x, y) {
				count++
			}
		}
		return count
	}
	for _, src := range []Source{{}, {TestShare: 0.4}, {Fold: "2/3"}, {TrainPerClass: 10}} {
		d, _ := NewDataset("copies", thrice, nil)
		d, _ = d.Resplit(src)
		for seed := range uint64(5) {
			p := d.Parts(seed, 0.2)
			if shared(p.Train, p.Test)+shared(p.Train, p.Validation)+shared(p.Validation, p.Test) > 0 {
				t.Errorf("%+v, seed %d: an image is in two parts", src, seed)
			}
			if src == (Source{}) && (p.Test.Len() < 26 || p.Test.Len() > 30) {
				t.Errorf("seed %d tests %d of 140", seed, p.Test.Len())
			}
		}
	}
	if _, p := openParts(t, Source{Data: "bars-and-stripes"}); counts(p) != [3]int{252, 28, 70} || p.Test.CopiesOf(p.Train) != 0 {
		t.Errorf("tiny images repeat by nature, but have the parts %v", counts(p))
	}
}

func TestTrainingImagesCannotBeTestImages(t *testing.T) {
	set := noise(t, 1, 40, 2)
	path, other := saveTable(t, set, nil), saveTable(t, noise(t, 2, 10, 2), nil)
	for _, src := range []Source{
		{Data: path, Test: path},
		{Data: path, Test: filepath.Dir(path) + "/./images.csv"},
		{Data: filepath.Dir(path), Test: path},
		{Data: path, Validation: path},
		{Data: path, Validation: other, Test: other},
		{Test: "MNIST"},
	} {
		if _, err := Open(t.Context(), src, nil); err == nil || !strings.Contains(err.Error(), " names ") {
			t.Errorf("%+v: %v", src, err)
		}
	}
	d, p := openParts(t, Source{Data: path, Test: saveTable(t, join(set.span(0, 4), noise(t, 2, 6, 2)), nil)})
	if !strings.Contains(strings.Join(d.Warnings, ""), "4 of the 10 test images are copies") || p.Test.CopiesOf(d.All.span(0, 40)) != 4 {
		t.Errorf("the warnings are %q", d.Warnings)
	}
}

func TestWhiteningAndRangeAreFittedToTrainingImagesOnly(t *testing.T) {
	set := noise(t, 1, 100, 2)
	_, first := openParts(t, Source{Data: saveTable(t, set, nil), Whiten: true})
	other, isTrain := noise(t, 2, 100, 2), first.Marks(first.Train)
	for i := range isTrain {
		if isTrain[i] {
			set.Image(i, other.floats[64*i:])
		}
	}
	other.floats[64*slices.Index(isTrain, false)] = 1 // so that both span 0..255
	d, second := openParts(t, Source{Data: saveTable(t, other, nil), Whiten: true})
	if !slices.Equal(first.Whitening.Matrix, second.Whitening.Matrix) || !slices.Equal(first.Whitening.Mean, second.Whitening.Mean) {
		t.Error("other held-out images give another whitening")
	}
	if slices.Equal(d.Parts(2, 0.1).Whitening.Mean, second.Whitening.Mean) {
		t.Error("another split has the same whitening")
	}

	bright := noise(t, 3, 10, 2)
	bright.floats[0] = 400.0 / 255
	d, _ = openParts(t, Source{Data: saveTable(t, set, nil), Test: saveTable(t, bright, nil)})
	if d.Levels.White != 255 {
		t.Errorf("a test image makes white %v", d.Levels.White)
	}
}

func TestValidationPatchesShareNoPixelWithTrainingPatches(t *testing.T) {
	for _, src := range []Source{
		{Data: "photo-patches", Patches: Size{12, 9}},
		{Data: "photo-patches", Patches: Size{12, 9}, Transpose: true},
		{Data: saveTable(t, noise(t, 1, 50, 2), nil), Patches: Size{3, 4}},
	} {
		_, p := openParts(t, src)
		eachPixel := func(set *Set, do func(pixel ingest.Place)) {
			for i := range set.Len() {
				name, place, _ := strings.Cut(set.File(i), ", row ")
				at := ingest.Place{Image: set.places[set.position(i)].Image}
				if _, err := fmt.Sscanf(place, "%d, column %d", &at.Row, &at.Col); err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				for j := 0; j < set.size().area(); j += 5 {
					do(ingest.Place{Image: at.Image, Row: at.Row + j/set.Cols, Col: at.Col + j%set.Cols})
				}
				do(ingest.Place{Image: at.Image, Row: at.Row + set.Rows - 1, Col: at.Col + set.Cols - 1})
			}
		}
		held := map[ingest.Place]bool{}
		eachPixel(p.Validation, func(pixel ingest.Place) { held[pixel] = true })
		eachPixel(p.Train, func(pixel ingest.Place) {
			if held[pixel] {
				t.Fatalf("%+v: %v is in both parts", src, pixel)
			}
		})
		if share := float64(p.Validation.Len()) / float64(p.Train.Len()); share < 0.08 || share > 0.14 {
			t.Errorf("%+v: the parts are %v", src, counts(p))
		}
	}
}
