//go:build long

package app

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// trainOnMNIST returns the run that the flags give, measured, and its images.
func trainOnMNIST(t *testing.T, flags string) (*train.Run, train.Parts) {
	path := filepath.Join(t.TempDir(), "run.npz")
	trainUntil(t.Context(), t, append(strings.Fields(flags), "--out", path)...)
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
	for _, c := range []struct {
		flags       string
		nats, error float64
	}{
		{"--model mvgrbm", 695, 0.17},
		{"--model mvrbm", -103.5, 1},
		{"--model mvrbm --terms 4", -96.5, 1},
		{"--model rbm", -87.5, 1},
	} {
		t.Run(c.flags, func(t *testing.T) {
			r, parts := trainOnMNIST(t, "--preset generative "+c.flags)
			l, err := r.Model.Likelihood(t.Context(), parts.Train, parts.Test, model.LikelihoodOptions{})
			if err != nil || l.Nats == nil {
				t.Fatal(l, err)
			}
			t.Logf("%.2f ± %.2f nats, error %.4f %s", *l.Nats, l.Error, *r.Result.ReconError, l.Warning)
			if *l.Nats < c.nats || *r.Result.ReconError > c.error {
				t.Errorf("the target is %v nats, with an error of at most %v", c.nats, c.error)
			}
		})
	}
}

func TestLongClassifiersDrawTheClassAskedFor(t *testing.T) {
	for kind, target := range map[string]struct{ accuracy, read float64 }{"classmvrbm": {0.94, 0.75}, "classrbm": {0.96, 0.8}} {
		t.Run(kind, func(t *testing.T) {
			r, parts := trainOnMNIST(t, "--preset generative --model "+kind)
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
