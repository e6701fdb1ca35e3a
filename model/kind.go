package model

import (
	"errors"
	"fmt"

	"kronoscope/data"
)

// Kind names a model, as the command line and the run file spell it.
type Kind string

// The models of the two papers, and their baselines.
const (
	MVGRBM     Kind = "mvgrbm"
	ClassMVRBM Kind = "classmvrbm"
	MVRBM      Kind = "mvrbm"
	RBM        Kind = "rbm"
	IGBRBM     Kind = "igbrbm"
	ClassRBM   Kind = "classrbm"
)

// parts says what a kind is made of.
type parts struct {
	kind            Kind
	title           string
	dense           bool // W in place of U and V
	gaussianVisible bool
	gaussianHidden  bool
	classifier      bool
}

var kinds = []parts{
	{kind: MVGRBM, title: "MVGRBM", gaussianVisible: true, gaussianHidden: true},
	{kind: ClassMVRBM, title: "ClassMVRBM", classifier: true},
	{kind: MVRBM, title: "MVRBM"},
	{kind: RBM, title: "RBM", dense: true},
	{kind: IGBRBM, title: "IGBRBM", dense: true, gaussianVisible: true},
	{kind: ClassRBM, title: "ClassRBM", dense: true, classifier: true},
}

// Kinds lists every model.
func Kinds() []Kind {
	all := make([]Kind, len(kinds))
	for i, p := range kinds {
		all[i] = p.kind
	}
	return all
}

func (k Kind) parts() parts {
	for _, p := range kinds {
		if p.kind == k {
			return p
		}
	}
	return parts{}
}

// Title is the name as the papers print it.
func (k Kind) Title() string { return k.parts().title }

// Dense reports whether the layers are coupled by a full W, not by U and V.
func (k Kind) Dense() bool { return k.parts().dense }

// Classifier reports whether the model learns p(label | X), and so
// reconstructs nothing.
func (k Kind) Classifier() bool { return k.parts().classifier }

// GaussianVisible reports whether the visible units have a noise level Σ.
func (k Kind) GaussianVisible() bool { return k.parts().gaussianVisible }

// GaussianHidden reports whether the hidden units are real-valued.
func (k Kind) GaussianHidden() bool { return k.parts().gaussianHidden }

// Shape fixes the size of every array of a model.
type Shape struct {
	Kind    Kind
	Image   data.Size // I×J, of one visible layer
	Layers  int       // visible layers that share the hidden one; 0 means 1
	Hidden  data.Size // K×L
	Classes int       // T; only classifiers use it
}

const (
	maxSide       = 1 << 12
	maxLayers     = 64
	maxParameters = 1 << 24
)

// Weights counts the entries of U and V, or of W.
func (s Shape) Weights() int {
	if s.Kind.Dense() {
		return s.layers() * area(s.Image) * area(s.Hidden)
	}
	return s.layers() * (s.Hidden.Rows*s.Image.Rows + s.Hidden.Cols*s.Image.Cols)
}

// Parameters counts the weights and biases. It leaves out Σ and Γ, which are
// often fixed.
func (s Shape) Parameters() int {
	if s.Kind.Classifier() {
		return s.Weights() + area(s.Hidden) + s.Classes*(area(s.Hidden)+1)
	}
	return s.Weights() + area(s.Hidden) + s.pixels()
}

// Check says why no model of this shape can be made, if so.
func (s Shape) Check() error {
	switch {
	case s.Kind.Title() == "":
		return fmt.Errorf("there is no model called %q", s.Kind)
	case !within(s.Image) || !within(s.Hidden) || s.Layers < 0 || s.Layers > maxLayers || s.Classes > maxParameters:
		return fmt.Errorf("no model has images of %v and a hidden layer of %v", s.Image, s.Hidden)
	case s.Kind.Classifier() && s.Classes < 2:
		return errors.New(s.Kind.Title() + " learns from labels, and needs images of two classes or more; mvgrbm needs none")
	case s.Layers > 1 && (s.Kind.Dense() || s.Kind.Classifier()):
		return errors.New("only mvgrbm and mvrbm take several visible layers, not " + string(s.Kind))
	case s.Parameters() > maxParameters:
		return fmt.Errorf("%s with hidden %v on images of %v has %d parameters, and the limit is %d: make hidden or size smaller",
			s.Kind.Title(), s.Hidden, s.Image, s.Parameters(), maxParameters)
	}
	return nil
}

func (s Shape) layers() int { return max(s.Layers, 1) }

// pixels is the length of one image, all layers together.
func (s Shape) pixels() int { return s.layers() * area(s.Image) }

func area(s data.Size) int { return s.Rows * s.Cols }

func within(s data.Size) bool {
	return min(s.Rows, s.Cols) >= 1 && max(s.Rows, s.Cols) <= maxSide
}
