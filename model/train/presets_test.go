package train

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
)

func TestTheGenerativePresetBeatsIndependentPixels(t *testing.T) {
	d := spots(t)
	for _, kind := range model.Kinds() {
		r := begin(t, d, "preset=generative hidden=4x4 model="+string(kind)).Train(t.Context(), nil)
		parts := r.Settings.Split(d)
		l, err := r.Model.Likelihood(t.Context(), parts.Train, parts.Test, model.LikelihoodOptions{Chains: 32, Temperatures: 500})
		must(t, err)
		if r.Status != Finished || l.Nats == nil || *l.Nats < l.Baseline+2 {
			t.Errorf("%s ended %s with %+v", kind, r.Status, l)
		}
	}
}

func TestEveryPresetGivesSettingsInRangeOnAnyData(t *testing.T) {
	for _, d := range []Data{
		{Image: data.Size{Rows: 1, Cols: 3}, Train: 1, Classes: []string{"a", "b"}},
		{Image: data.Size{Rows: 1024, Cols: 1024}, Channels: 3, Kind: data.Colour, Train: 40, Classes: []string{"a", "b"}},
		{Image: data.Size{Rows: 8, Cols: 8}, Train: 50_000_000, Classes: make([]string, 20_000)},
	} {
		for _, kind := range model.Kinds() {
			for _, preset := range presetNames() {
				for _, w := range []float64{0, 1e-9, 100} {
					chosen := Settings{Model: kind, Preset: preset, Generative: w, Persistent: true}
					if s := defaults(chosen, d); s.check() != nil || s.Epochs < 1 {
						t.Errorf("%s, %s, on %v: %v, with %d epochs", kind, preset, d.Image, s.check(), s.Epochs)
					}
				}
			}
		}
	}
}

func TestChainsGetDefaultsThatWorkWithThem(t *testing.T) {
	d := spots(t)
	for _, c := range []struct {
		chosen     string
		persistent bool
		momentum   float64
	}{
		{"model=rbm", false, 0.9},
		{"model=rbm persistent=true", true, 0.5},
		{"model=rbm persistent=true momentum=0.7", true, 0.7},
		{"model=classrbm generative=0.1", true, 0.9},
	} {
		s, err := Resolve(d, choices("preset=features "+c.chosen)...)
		if err != nil || s.Persistent != c.persistent || s.Momentum != c.momentum {
			t.Errorf("%s gives %+v, %v", c.chosen, s, err)
		}
	}
}

// Each row and each column is white with probability 1/8, so an image holds at most 6 nats. Independent pixels need 35.
func TestAFewSmallImagesAreLearnedWithNoSettings(t *testing.T) {
	const images, side = 160, 8
	random, pixels := rand.New(rand.NewPCG(1, 1)), make([]float32, images*side*side)
	for image := range slices.Chunk(pixels, side*side) {
		for bar := range 2 * side {
			if random.IntN(side) > 0 {
				continue
			}
			for i := range side {
				image[[]int{bar*side + i, i*side + bar - side}[bar/side]] = 1
			}
		}
	}
	set, err := data.NewSet(data.Size{Rows: side, Cols: side}, pixels, nil, nil)
	must(t, err)
	d, err := data.NewDataset("bars", set, nil)
	must(t, err)
	s, err := Resolve(d, Choice{"model", "rbm"})
	must(t, err)
	r, parts := opened(t)(New(d, s, Options{NoCurve: true})).Train(t.Context(), nil), s.Split(d)
	l, err := r.Model.Likelihood(t.Context(), parts.Train, parts.Test, model.LikelihoodOptions{Chains: 32, Temperatures: 500})
	must(t, err)
	if *l.Nats < l.Baseline+12 {
		t.Errorf("%.1f nats, where independent pixels have %.1f", *l.Nats, l.Baseline)
	}
}

// Discs have nothing to teach but that neighbours agree, which a dense model must not need thousands of steps for.
func TestADenseModelLearnsShapesInAFewSteps(t *testing.T) {
	const images, side = 1000, 24
	random, pixels := rand.New(rand.NewPCG(2, 2)), make([]float32, images*side*side)
	for image := range slices.Chunk(pixels, side*side) {
		y, x, radius := side*random.Float64(), side*random.Float64(), 3+5*random.Float64()
		for i := range image {
			if math.Hypot(float64(i/side)-y, float64(i%side)-x) < radius {
				image[i] = 1
			}
		}
	}
	set, err := data.NewSet(data.Size{Rows: side, Cols: side}, pixels, nil, nil)
	must(t, err)
	d, err := data.NewDataset("discs", set, nil)
	must(t, err)
	s, err := Resolve(d, choices("model=rbm epochs=5 hidden=20x20 lr=0.005 balance=0")...)
	must(t, err)
	parts := s.Split(d)
	nats := func(from Origin) float64 {
		r := opened(t)(NewFrom(from, d, s, Options{NoCurve: true})).Train(t.Context(), nil)
		l, err := r.Model.Likelihood(t.Context(), parts.Train, parts.Test, model.LikelihoodOptions{Chains: 32, Temperatures: 500})
		must(t, err)
		return *l.Nats
	}
	noise, err := model.New(model.Shape{Kind: model.RBM, Image: data.Size{Rows: side, Cols: side}, Hidden: s.Hidden}, parts.Train,
		model.Start{Seed: 1, Sparsity: 0.03})
	must(t, err)
	if spots, plain := nats(Origin{}), nats(Origin{init: &Init{weights: noise.Weights()}}); spots < plain+5 {
		t.Errorf("%.1f nats from spots, and %.1f from noise alone", spots, plain)
	}
}
