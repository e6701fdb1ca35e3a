package data

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"
)

// numbered returns one-pixel images whose value is their position, with so many in each class.
func numbered(t *testing.T, counts ...int) *Set {
	t.Helper()
	var pixels []float32
	var labels []int
	for class, count := range counts {
		for range count {
			pixels, labels = append(pixels, float32(len(pixels))), append(labels, class)
		}
	}
	set, err := NewSet(Size{1, 1}, pixels, labels, numberNames(len(counts), 0))
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func positions(s *Set) []int {
	var all []int
	pixel := make([]float32, 1)
	for i := range s.Len() {
		s.Image(i, pixel)
		all = append(all, int(pixel[0]))
	}
	return all
}

func TestHoldoutPartitionsInProportion(t *testing.T) {
	random := newRandom(1)
	for seed := range uint64(200) {
		counts := make([]int, 1+random.Uint64()%8)
		for class := range counts {
			counts[class] = 2 + int(random.Uint64()%60)
		}
		set, share := numbered(t, counts...), float64(1+random.Uint64()%50)/100
		rest, held := set.Holdout(share, seed)
		if both := slices.Sorted(slices.Values(append(positions(rest), positions(held)...))); !slices.Equal(both, positions(set)) {
			t.Fatalf("%v at %v: no partition", counts, share)
		}
		if want := max(1, math.Round(share*float64(set.Len()))); float64(held.Len()) != want {
			t.Fatalf("%v at %v: held %d, want %v", counts, share, held.Len(), want)
		}
		for class, got := range classCounts(held) {
			if math.Abs(float64(got)-share*float64(counts[class])) > 2 || got == counts[class] {
				t.Fatalf("%v at %v: held %v", counts, share, classCounts(held))
			}
		}
	}
}

// Saved runs rely on these never changing.
func TestSplitsAndFingerprintsAreStable(t *testing.T) {
	d, err := NewDataset("", numbered(t, 10, 5), nil)
	if err != nil {
		t.Fatal(err)
	}
	_, test := d.Split(1)
	_, other := d.Split(2)
	d.Source.TrainPerClass = 2
	train, _ := d.Split(1)
	got := [][]int{positions(test), positions(other), positions(train)}
	if want := [][]int{{2, 5, 10}, {1, 5, 10}, {0, 5, 10, 13}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := d.Fingerprint() + " " + mustOpen(t, Source{Data: "fashion-sample"}).Fingerprint(); got != "6ecea3b5c27a7f69 bd67a0637053f7fd" {
		t.Errorf("got the fingerprints %s", got)
	}
}

func TestFingerprintSeesPixelsLabelsAndSplit(t *testing.T) {
	set := numbered(t, 2, 2)
	seen := map[string]bool{}
	for _, parts := range [][2]*Set{{set}, {numbered(t, 3, 1)}, {set.Subset([]int{1, 0, 2, 3})}, {set.span(0, 3), set.span(3, 4)}} {
		d, err := NewDataset("", parts[0], parts[1])
		if err != nil || seen[d.Fingerprint()] {
			t.Fatalf("error %v, or a fingerprint seen before", err)
		}
		seen[d.Fingerprint()] = true
	}
}

func TestSplitSettings(t *testing.T) {
	s, set := digits(12, cropped), files{}
	for i := range 12 {
		set[fmt.Sprintf("class%d/object%d/%d.png", i/6, i/3%2, i)] = s.png(i)
	}
	path := set.write(t)
	wantSplit(t, mustOpen(t, Source{Data: path}), 10, 2)
	wantSplit(t, mustOpen(t, Source{Data: path, TestShare: 0.5}), 6, 6)
	wantSplit(t, mustOpen(t, Source{Data: path, TrainPerClass: 2}), 4, 8)
	wantSplit(t, mustOpen(t, Source{Data: path, TrainPerGroup: 2}), 8, 4)
	wantSplit(t, mustOpen(t, Source{Data: "fashion-sample", TestShare: 0.5}), 5000, 5000)
	wantError(t, Source{Data: path, TrainPerClass: 7}, `"class0" has only 6`)
	wantError(t, Source{Data: path, TrainPerGroup: 3}, "no image to test on")
	wantError(t, Source{Data: path, TrainPerClass: 1, Labels: "none"}, "needs labels")
	wantError(t, Source{Data: path, TrainPerClass: 1, TestShare: 0.5}, "only one of")
	wantError(t, Source{Data: path, TestShare: math.NaN()}, "--test-share")
	wantError(t, Source{Data: path, Range: "5"}, "--range")
}

func TestTinySetsStillSplit(t *testing.T) {
	lone, _ := NewDataset("", numbered(t, 1), nil)
	wantSplit(t, lone, 1, 1)
	wantWarnings(t, lone, "only one image")
	singles, _ := NewDataset("", numbered(t, 1, 1, 1), nil)
	wantSplit(t, singles, 2, 1)
	wantWarnings(t, singles, "every class has only one image")
}

func TestNewSetRefusesWhatDoesNotAddUp(t *testing.T) {
	for name, c := range map[string]struct {
		pixels []float32
		labels []int
	}{
		"no image": {}, "half an image": {[]float32{0, 0, 0}, []int{0}}, "NaN": {[]float32{0, float32(math.NaN())}, []int{0}},
		"too many labels": {[]float32{0, 0}, []int{0, 0}}, "unknown class": {[]float32{0, 0}, []int{1}},
	} {
		if _, err := NewSet(Size{1, 2}, c.pixels, c.labels, []string{"a"}); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestSourceKeepsItsStoredForm(t *testing.T) {
	const stored = `{"data":"/a","test":"/b","size":"3x4","shape":"5x6","transpose":true,"labels":"last","variable":"X","range":"0..1","train_per_class":1,"train_per_group":2,"test_share":0.5}`
	want := Source{"/a", "/b", Size{3, 4}, Size{5, 6}, true, "last", "X", "0..1", 1, 2, 0.5}
	var got Source
	if err := json.Unmarshal([]byte(stored), &got); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
	if text, _ := json.Marshal([]Source{{}, want}); string(text) != "[{},"+stored+"]" {
		t.Errorf("got %s", text)
	}
}

func TestParseSize(t *testing.T) {
	for text, want := range map[string]Size{"28": {28, 28}, "3x4": {3, 4}, "3 × 4": {3, 4}, "3X4": {3, 4}, "": {}, "0x4": {}, "3x": {}, "3x4x5": {}} {
		if got, err := ParseSize(text); got != want || (err != nil) != (want == Size{}) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}
