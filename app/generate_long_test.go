//go:build long

package app

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// trainedBy returns the run that the flags give, measured, and its images.
func trainedBy(t *testing.T, flags string, more ...string) (*train.Run, train.Parts) {
	path := filepath.Join(t.TempDir(), "run.npz")
	trainUntil(t.Context(), t, slices.Concat(strings.Fields(flags), more, []string{"--out", path})...)
	r, err := train.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	d, err := data.Open(t.Context(), r.Data.Source, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r, r.Settings.Split(d)
}

func TestLongLikelihoodsReachTheirTargets(t *testing.T) {
	shared := os.Getenv("KRONOSCOPE_TEST_DATA")
	for _, c := range []struct {
		sample, flags string
		nats, error   float64
	}{
		{"", "", 720, 0.166},
		{"", "--model mvrbm", -102, 1},
		{"", "--model rbm", -92, 1},
		{"", "--preset generative", 720, 0.166},
		{"", "--preset generative --model mvrbm", -99, 1},
		{"", "--preset generative --model mvrbm --terms 4", -96.5, 1},
		{"", "--preset generative --model mvrbm --hidden 28x28 --terms 8", -90, 1},
		{"", "--preset generative --model rbm", -86, 1},
		{"silhouettes.mat", "--model mvrbm", -120, 1},
		{"silhouettes.mat", "--model rbm", -120, 1},
		{"silhouettes.mat", "--preset generative --model mvrbm", -115, 1},
		{"silhouettes.mat", "--preset generative --model rbm", -112, 1},
		{"freyfaces.pkl", "--preset generative", 880, 1},
	} {
		t.Run(c.sample+" "+c.flags, func(t *testing.T) {
			var set []string
			if c.sample != "" {
				if shared == "" {
					t.Skip("KRONOSCOPE_TEST_DATA is not set")
				}
				set = []string{"--data", filepath.Join(shared, "samples", c.sample)}
			}
			r, parts := trainedBy(t, c.flags, set...)
			l, err := r.Model.Likelihood(t.Context(), parts.Train, parts.Test, model.LikelihoodOptions{})
			if err != nil || l.Nats == nil {
				t.Fatal(l, err)
			}
			t.Logf("%.2f ± %.2f nats, error %.4f", *l.Nats, l.Error, *r.Result.ReconError)
			if *l.Nats < c.nats || *r.Result.ReconError > c.error || l.Warning != "" {
				t.Errorf("want %v nats that can be trusted, with an error of at most %v. %s", c.nats, c.error, l.Warning)
			}
		})
	}
}

func TestLongSamplesHaveTheDigitsShares(t *testing.T) {
	const count = 2000
	r, parts := trainedBy(t, "--preset generative --model rbm")
	samples, err := r.Sample(t.Context(), model.SampleOptions{Count: count, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	size := samples.Rows * samples.Cols
	pixels := make([]float32, count*size)
	for i := range count {
		samples.Image(i, pixels[i*size:])
	}
	asZeros, err := data.NewSet(r.Data.Image, pixels, make([]int, count), parts.Train.Classes)
	if err != nil {
		t.Fatal(err)
	}
	read, err := metric.ClassifyPixels(t.Context(), parts.Train, asZeros, 0)
	if err != nil {
		t.Fatal(err)
	}
	surplus := make([]float64, len(read.Classes))
	for _, class := range read.Predicted {
		surplus[class] += 1.0 / count
	}
	for i := range parts.Train.Len() {
		surplus[parts.Train.Label(i)] -= 1 / float64(parts.Train.Len())
	}
	variation := floats.Norm(surplus, 1) / 2
	t.Logf("the total variation is %.3f", variation)
	if variation > 0.1 {
		t.Errorf("the classes' shares are off by %.3f", surplus)
	}
}

func TestLongClassifiersDrawTheClassAskedFor(t *testing.T) {
	for kind, target := range map[string]struct{ accuracy, read float64 }{"classmvrbm": {0.94, 0.75}, "classrbm": {0.96, 0.8}} {
		t.Run(kind, func(t *testing.T) {
			r, parts := trainedBy(t, "--preset generative --model "+kind)
			samples, err := r.Sample(t.Context(), model.SampleOptions{Count: 1000, Seed: 1})
			if err != nil {
				t.Fatal(err)
			}
			read, err := metric.ClassifyPixels(t.Context(), parts.Train, samples, 0)
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("accuracy %.4f; %.3f of samples are read as asked", *r.Result.Accuracy, read.Accuracy())
			if *r.Result.Accuracy < target.accuracy || read.Accuracy() < target.read {
				t.Errorf("the targets are %+v", target)
			}
		})
	}
}

func TestLongTheAccuratePresetReachesItsTargets(t *testing.T) {
	shared := os.Getenv("KRONOSCOPE_TEST_DATA")
	eth := []string{"--data", filepath.Join(shared, "eth80"), "--size", "32x32", "--train-per-group", "21"}
	for _, c := range []struct {
		name   string
		flags  []string
		splits int
		target float64
	}{{"MNIST", nil, 1, 0.986}, {"ETH-80", eth, 5, 0.925}, {"ETH-80 in colour", append(eth, "--colour"), 5, 0.96}} {
		t.Run(c.name, func(t *testing.T) {
			if c.flags != nil && shared == "" {
				t.Skip("KRONOSCOPE_TEST_DATA is not set")
			}
			var mean float64
			for split := range c.splits {
				s, _ := trainUntil(t.Context(), t, slices.Concat(c.flags,
					strings.Fields("--model classmvrbm --preset accurate --seed "+strconv.Itoa(split+1)))...)
				mean += *s.Accuracy / float64(c.splits)
			}
			t.Logf("accuracy %.4f", mean)
			if mean < c.target {
				t.Errorf("the target is %.4f", c.target)
			}
		})
	}
}
