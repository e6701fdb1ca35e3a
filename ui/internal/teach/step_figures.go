package teach

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/ui/internal/picture"
)

// overChain averages a figure over n cases. Like every figure of the chain, it is NaN for a step that has none.
func (s *Step) overChain(n func() int, of func(i int) float64) float64 {
	if s.Trace == nil || s.End == nil {
		return math.NaN()
	}
	var sum float64
	for i := range n() {
		sum += of(i)
	}
	return sum / float64(n())
}

func (s *Step) draws() int  { return len(s.HiddenDraw) }
func (s *Step) chains() int { return len(s.End) / s.pixels() }

func oneIf(so bool) float64 {
	if so {
		return 1
	}
	return 0
}

// Bits is the share of the hidden sample that is exactly 0 or 1.
func (s *Step) Bits() float64 {
	return s.overChain(s.draws, func(i int) float64 { return oneIf(s.HiddenDraw[i] == 0 || s.HiddenDraw[i] == 1) })
}

// Luck is how far the hidden sample lies from its means, in mean square, beside what tossing coins would give.
func (s *Step) Luck() float64 {
	found := s.overChain(s.draws, func(i int) float64 { return math.Pow(float64(s.HiddenDraw[i]-s.HiddenMeans[i]), 2) })
	if math.IsNaN(found) || !s.shape.HiddenUnits().Bounded() {
		return math.NaN()
	}
	return found / s.overChain(s.draws, func(i int) float64 { return float64(s.HiddenMeans[i] * (1 - s.HiddenMeans[i])) })
}

// Nearness is how far each chain ends from its own start, beside how far it ends from the others'.
func (s *Step) Nearness() float64 {
	apart := func(end, start int) float64 {
		return picture.Norm(picture.Difference(nthImage(s.shape, s.End, end).Data, nthImage(s.shape, s.Start, start%s.chains()).Data))
	}
	return s.overChain(s.chains, func(i int) float64 { return apart(i, i) }) / s.overChain(s.chains,
		func(i int) float64 { return apart(i, i+1) })
}

// Speckle is how many times as rough the chains' ends are as their starts.
func (s *Step) Speckle() float64 {
	roughness := func(images []float32) float64 {
		return s.overChain(s.chains, func(i int) float64 {
			image := nthImage(s.shape, images, i)
			return metric.Roughness(image.Data[:image.Rows*image.Cols], image.Cols)
		})
	}
	return roughness(s.End) / roughness(s.Start)
}

// DataShift is what adding the positive statistics, times the rate, would do to the mean free energy of the batch.
func (s *Step) DataShift() float64 {
	if s.Trace == nil || s.End == nil {
		return math.NaN()
	}
	return s.dataShift
}

// ModelShift is what subtracting the negative ones would do to that of the model's own images.
func (s *Step) ModelShift() float64 {
	if s.Trace == nil || s.End == nil {
		return math.NaN()
	}
	return s.modelShift
}

func (s *Step) shift(images []float32, statistics []model.Array, sign float32) float64 {
	arrays := s.Before.Arrays()
	for _, by := range statistics {
		at := slices.IndexFunc(arrays, func(a model.Array) bool { return a.Name == by.Name })
		for i, v := range by.Values {
			arrays[at].Values[i] += sign * float32(s.run.Settings.Rate) * v
		}
	}
	moved, err := model.FromArrays(s.shape, arrays)
	if err != nil || statistics == nil {
		return math.NaN()
	}
	before := s.Before.FreeEnergy(images)
	return (floats.Sum(moved.FreeEnergy(images)) - floats.Sum(before)) / float64(len(before))
}
