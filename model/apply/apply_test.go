package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"kronoscope/data"
	"kronoscope/model/train"
)

func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// clothes is a job of a briefly trained MVGRBM on its test images, which are side×side.
func clothes(t testing.TB, side int) Job {
	source := data.Source{Data: "fashion-sample", Size: data.Size{Rows: side, Cols: side}, TrainPerClass: 50}
	d := must(data.Open(t.Context(), source, nil))(t)
	s := must(train.Resolve(d, train.Choice{Name: "epochs", Value: "60"}))(t)
	trainer := must(train.New(d, s, train.Options{NoCurve: true}))(t)
	defer trainer.Close()
	parts := s.Split(d)
	return Job{Run: trainer.Train(t.Context(), nil), Images: parts.Test, Training: parts.Train}
}

func results(t *testing.T, j Job) (all []Result) {
	if err := j.Each(t.Context(), func(_ int, r Result) error { all = append(all, r); return nil }); err != nil {
		t.Fatal(err)
	}
	return all
}

// repeated lists n images, going round a set.
func repeated(set *data.Set, n int) *data.Set {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i % set.Len()
	}
	return set.Subset(indices)
}

func TestResultsAreThoseOfEvaluateInEveryBlock(t *testing.T) {
	j := clothes(t, 8)
	want, n := must(j.Run.Evaluate(t.Context(), j.Training, j.Images, 0))(t), j.Images.Len()
	j.Images = repeated(j.Images, 9*n) // two blocks
	right, reconError := 0.0, 0.0
	for i, r := range results(t, j)[8*n:] {
		reconError += r.Error / float64(n)
		if r.Class == j.Images.Label(i) {
			right++
		}
	}
	if right/float64(n) != *want.Accuracy || fmt.Sprintf("%.5f", reconError) != fmt.Sprintf("%.5f", *want.ReconError) {
		t.Errorf("got %v right and an error of %v, want %v and %v", right, reconError, *want.Accuracy, *want.ReconError)
	}
}

func TestAMaskIsFilledFromTheOtherPixelsAlone(t *testing.T) {
	const side, n = 14, 100
	j := clothes(t, side)
	j.Mask = make([]bool, side*side)
	whole := make([]float32, n*side*side)
	for i := range n {
		j.Images.Image(i, whole[i*side*side:])
	}
	spoilt := slices.Clone(whole)
	for at := range spoilt {
		if row, col := at/side%side, at%side; row >= 5 && row < 8 && col >= 3 && col < 7 {
			j.Mask[at%len(j.Mask)], spoilt[at] = true, 1
		}
	}
	j.Images = must(data.NewSet(j.Run.Data.Image, whole, nil, nil))(t)
	intact := results(t, j)
	j.Images = must(data.NewSet(j.Run.Data.Image, spoilt, nil, nil))(t)
	var byModel, byMean float32
	for i, r := range results(t, j) {
		if !slices.Equal(r.Reconstruction, intact[i].Reconstruction) {
			t.Fatal("what the masked pixels held has had a say")
		}
		for at, x := range whole[i*side*side:][:side*side] {
			miss, meanMiss := x-r.Reconstruction[at], x-float32(j.Run.Data.MeanImage[at])/255
			if j.Mask[at] {
				byModel, byMean = byModel+miss*miss, byMean+meanMiss*meanMiss
			} else if miss != 0 {
				t.Fatal("a pixel outside the mask has changed")
			}
		}
	}
	if byModel > byMean/2 {
		t.Errorf("the filled pixels are off by %v, and the mean image's by %v", byModel, byMean)
	}
}

func TestAnInterruptedSaveLeavesWhatWasThere(t *testing.T) {
	j, path := clothes(t, 8), filepath.Join(t.TempDir(), "out.npz")
	if err := os.WriteFile(path, []byte("earlier"), 0o644); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	j.Progress = func(string, int64, int64) { cancel() }
	err := Save(ctx, path, j.WriteNPZ)
	left := must(os.ReadDir(filepath.Dir(path)))(t)
	if !errors.Is(err, context.Canceled) || len(left) != 1 || string(must(os.ReadFile(path))(t)) != "earlier" {
		t.Errorf("got %v, and the files %v", err, left)
	}
}

// BenchmarkApply writes every array for 28×28 images. Its extra-MB, the most that the
// heap grows beyond the data, must not depend on how many there are.
func BenchmarkApply(b *testing.B) {
	j := clothes(b, 28)
	j.Training = nil
	for _, n := range []int{50_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			pixels := make([]float32, n*28*28)
			for i := range n {
				j.Images.Image(i%j.Images.Len(), pixels[i*28*28:])
			}
			job := j
			job.Images = must(data.NewSet(j.Run.Data.Image, pixels, nil, nil))(b)
			var before, now runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&before)
			most := before.HeapAlloc
			job.Progress = func(string, int64, int64) {
				runtime.ReadMemStats(&now)
				most = max(most, now.HeapAlloc)
			}
			for b.Loop() {
				if err := job.WriteNPZ(b.Context(), io.Discard); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(most-before.HeapAlloc)/1e6, "extra-MB")
		})
	}
}
