package data

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// numbered returns one-pixel images whose value is their position, with so many in each class.
func numbered(t *testing.T, counts ...int) *Set {
	t.Helper()
	var pixels []float32
	var labels []int
	var classes []string
	for class, count := range counts {
		classes = append(classes, strconv.Itoa(class))
		for range count {
			pixels, labels = append(pixels, float32(len(pixels))), append(labels, class)
		}
	}
	set, err := NewSet(Size{1, 1}, pixels, labels, classes)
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
		rest, held := splitter{seed: seed}.holdImages(set, share)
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
	if got := d.Fingerprint() + " " +
		mustOpen(t, Source{Data: "fashion-sample"}).Fingerprint(); got != "6ecea3b5c27a7f69 bd67a0637053f7fd" {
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

func TestTinySetsStillSplit(t *testing.T) {
	for warning, c := range map[string]struct {
		set   *Set
		train int
	}{"only one image, so it serves": {numbered(t, 1), 1}, "every class has only one image": {numbered(t, 1, 1, 1), 2}} {
		d, _ := NewDataset("", c.set, nil)
		train, test := d.Split(1)
		if train.Len() != c.train || test.Len() != 1 || len(d.Warnings) != 1 || !strings.Contains(d.Warnings[0], warning) {
			t.Errorf("split into %d and %d, with the warnings %q", train.Len(), test.Len(), d.Warnings)
		}
	}
}

func TestPartsAreReusedOnlyForTheSameQuestion(t *testing.T) {
	fresh := func() *Dataset {
		d, err := NewDataset("numbered", numbered(t, 20, 20), nil)
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	d := fresh()
	for _, ask := range []struct {
		share float64
		seed  uint64
	}{{0.25, 1}, {0.25, 2}, {0.5, 2}, {0.25, 1}} {
		got, want := d.Parts(ask.seed, ask.share), fresh().Parts(ask.seed, ask.share)
		if !slices.Equal(positions(got.Validation), positions(want.Validation)) {
			t.Errorf("%v holds %v back, want %v", ask, positions(got.Validation), positions(want.Validation))
		}
		if d.Parts(ask.seed, ask.share) != got {
			t.Errorf("%v was worked out twice", ask)
		}
	}
}
