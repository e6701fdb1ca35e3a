package model

import (
	"math"
	"slices"
)

// Code outside this package asks a shape what its model can do or has, never
// what kind it is, so that a new kind needs no change there.

// Predicts reports whether the model learns from labels, and gives the
// probability of each class: see [Model.Classify].
func (s Shape) Predicts() bool {
	return slices.ContainsFunc(s.parts().objectives, func(o weighted) bool { return o.needsLabels() })
}

// Reconstructs reports whether the model takes features back to images: see
// [Model.Reconstruct]. A model may both predict and reconstruct.
func (s Shape) Reconstructs() bool { return s.parts().visible.modelled() }

// Generates reports whether the model learns a distribution over images, so that
// it has a Gibbs chain and its free energy means something.
func (s Shape) Generates() bool { return s.Reconstructs() }

// Linear reports whether features and reconstructions are linear in the image.
// Such a model has a loop gain and principal axes, and PCA bounds its error.
func (s Shape) Linear() bool { return s.parts().visible.linear() && s.parts().hidden.linear() }

// Centres reports whether the model's gradient can be centred: see [Hyper.Centred]. The others see
// their images less the mean, and have hidden units that are about zero or that follow the labels.
func (s Shape) Centres() bool { return s.Generates() && !s.Predicts() && s.HiddenUnits().Bounded() }

// Has reports whether the model has the named parameter: see [Model.Array].
func (s Shape) Has(parameter string) bool {
	return slices.ContainsFunc(declare(s).params, func(p *param) bool { return p.name == parameter })
}

// Units describes the units of a layer.
type Units struct {
	Name     string  // "Bernoulli" or "Gaussian"; "clamped" for the pixels that a classifier only reads
	Min, Max float64 // the range of their values and means; infinite if there is none
}

// Bounded reports whether the units have a range, and so can saturate.
func (u Units) Bounded() bool { return !math.IsInf(u.Max, 1) }

// VisibleUnits describes the units that hold the image: in a stack, those of the lowest layer.
func (s Shape) VisibleUnits() Units {
	if s.Layers() > 1 {
		return s.Below.lowest.parts().visible.describe()
	}
	return s.parts().visible.describe()
}

// HiddenUnits describes the units that hold the features.
func (s Shape) HiddenUnits() Units { return s.parts().hidden.describe() }
