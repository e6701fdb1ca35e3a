package model

import (
	"math"
	"slices"
)

// Code outside this package asks a shape what its model can do or has, never
// what kind it is, so that a new kind needs no change there.

// Predicts reports whether the model learns from labels, and gives the
// probability of each class: see [Model.Classify].
func (s Shape) Predicts() bool { return s.Kind.parts().classifier }

// Reconstructs reports whether the model takes features back to images: see
// [Model.Reconstruct]. A model may both predict and reconstruct.
func (s Shape) Reconstructs() bool { return !s.Kind.parts().classifier }

// Generates reports whether the model learns a distribution over images, so that
// it has a Gibbs chain and its free energy means something.
func (s Shape) Generates() bool { return s.Reconstructs() }

// Linear reports whether features and reconstructions are linear in the image.
// Such a model has a loop gain and principal axes, and PCA bounds its error.
func (s Shape) Linear() bool { return s.Kind.parts().gaussianHidden }

// Has reports whether the model has the named parameter: see [Model.Array].
func (s Shape) Has(parameter string) bool {
	p := s.Kind.parts()
	return slices.Contains([]string{"U", "V"}, parameter) && !p.dense || parameter == "W" && p.dense ||
		parameter == "B" && !p.classifier || parameter == "C" || parameter == "Sigma" && p.gaussianVisible ||
		parameter == "Gamma" && p.gaussianHidden || slices.Contains([]string{"P", "d"}, parameter) && p.classifier
}

// Units describes the units of a layer.
type Units struct {
	Name     string  // "Bernoulli" or "Gaussian"
	Min, Max float64 // the range of their values and means; infinite if there is none
}

// Bounded reports whether the units have a range, and so can saturate.
func (u Units) Bounded() bool { return !math.IsInf(u.Max, 1) }

func describeUnits(gaussian bool) Units {
	if gaussian {
		return Units{"Gaussian", math.Inf(-1), math.Inf(1)}
	}
	return Units{"Bernoulli", 0, 1}
}

// VisibleUnits describes the units that hold the image.
func (s Shape) VisibleUnits() Units { return describeUnits(s.Kind.parts().gaussianVisible) }

// HiddenUnits describes the units that hold the features.
func (s Shape) HiddenUnits() Units { return describeUnits(s.Kind.parts().gaussianHidden) }

// DenseWeights counts the entries of a full W between the layers, and
// [Shape.FactoredWeights] those of U and V. [Shape.Weights] is one of the two.
func (s Shape) DenseWeights() int { return s.pixels() * area(s.Hidden) }

// FactoredWeights counts the entries of U and V between the layers.
func (s Shape) FactoredWeights() int {
	return s.layers() * (s.Hidden.Rows*s.Image.Rows + s.Hidden.Cols*s.Image.Cols)
}
