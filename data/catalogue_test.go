package data

import (
	"slices"
	"testing"
)

func mustOpen(t testing.TB, src Source) *Dataset {
	t.Helper()
	d, err := Open(t.Context(), src, nil)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func classCounts(s *Set) []int {
	counts := make([]int, len(s.Classes))
	for i := range s.Len() {
		counts[s.Label(i)]++
	}
	return counts
}

func TestMNISTHasItsPublishedCountsAndMean(t *testing.T) {
	train, test := mustOpen(t, Source{}).Split(1)
	want := []int{980, 1135, 1032, 1010, 982, 892, 958, 1028, 974, 1009}
	if got := classCounts(test); train.Len() != 60000 || !slices.Equal(got, want) {
		t.Errorf("%d training images, test counts %v", train.Len(), got)
	}
	sum := 0
	for i := range train.Len() {
		for _, b := range train.Bytes(i) {
			sum += int(b)
		}
	}
	if mean := float64(sum) / (255 * 784 * 60000); mean < 0.1306 || mean > 0.1307 {
		t.Errorf("mean pixel %v, want 0.13066", mean)
	}
}

func TestFashionSampleIsBalanced(t *testing.T) {
	train, test := mustOpen(t, Source{Data: "fashion-sample"}).Split(1)
	if !slices.Equal(classCounts(train), slices.Repeat([]int{800}, 10)) || !slices.Equal(classCounts(test), slices.Repeat([]int{200}, 10)) {
		t.Errorf("counts %v and %v", classCounts(train), classCounts(test))
	}
}

func BenchmarkOpenMNIST(b *testing.B) {
	for b.Loop() {
		mustOpen(b, Source{}).Fingerprint()
	}
}

func TestEmbeddedDataTakesSettings(t *testing.T) {
	d := mustOpen(t, Source{Data: "Fashion-Sample", Size: Size{14, 10}, TrainPerClass: 5})
	train, test := d.Split(1)
	if train.Len() != 50 || test.Len() != 2000 || d.All.size() != (Size{14, 10}) || d.All.Bytes(0) == nil ||
		!slices.Equal(d.All.Classes, fashionClasses) {
		t.Errorf("got %d and %d images of %v in %q", train.Len(), test.Len(), d.All.size(), d.All.Classes)
	}
}
