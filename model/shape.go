package model

import (
	"errors"
	"fmt"

	"kronoscope/data"
)

// Shape fixes the size of every array of a model, and says what it can do.
type Shape struct {
	Kind     Kind
	Image    data.Size // I×J, of one visible layer
	Channels int       // visible layers that share the hidden one; 0 means 1
	Hidden   data.Size // K×L
	Classes  int       // T; only classifiers use it
	Terms    int       // R, the pairs of U and V whose products add up; 0 means 1
	Joint    bool      // a classifier models the images too, as well as their labels (C 8)
	Colour   bool      // the layers are an image's Y, Cb and Cr, and not features
	Signed   bool      // the images are Gaussian hidden units, and not shades in [0, 1]: see [Shape.Top]
	Below    Below     // zero unless the model is a stack, whose Image is of pixels and whose other sizes are the top's
}

const (
	maxSide       = 1 << 12
	maxChannels   = 64
	maxTerms      = 64
	maxParameters = 1 << 24
)

func (s Shape) parts() parts {
	p := s.Kind.parts()
	if s.Joint && !p.visible.modelled() {
		p.visible, p.objectives = standardised{}, ofImagesAndLabels
	}
	return p
}

// Weights counts the entries of U and V, or of W, in all layers.
func (s Shape) Weights() int { return s.weightsAs(s.parts().coupling) }

// DenseWeights counts them as if the top layer had a full W.
func (s Shape) DenseWeights() int { return s.weightsAs(denseKind{}) }

// FactoredWeights counts them as if it had U and V.
func (s Shape) FactoredWeights() int { return s.weightsAs(bilinearKind{}) }

func (s Shape) weightsAs(top couplingKind) int {
	return s.Below.weights + s.Top().channels()*top.count(s.Top())
}

// Parameters counts the weights and biases, in all layers. It leaves out Σ and Γ, which are
// often fixed.
func (s Shape) Parameters() int {
	if s.Layers() > 1 {
		return s.Below.parameters + s.Top().Parameters()
	}
	n := s.Weights() + area(s.Hidden)
	if s.Reconstructs() {
		n += s.pixels()
	}
	if s.Predicts() {
		n += s.Classes * (area(s.Hidden) + 1)
	}
	return n
}

// Check says why no model of this shape can be made, if so.
func (s Shape) Check() error {
	switch {
	case s.Layers() > 1:
		return s.Top().Check()
	case s.Kind.Title() == "":
		return fmt.Errorf("there is no model called %q", s.Kind)
	case !within(s.Image) || !within(s.Hidden) || s.Channels < 0 || s.Channels > maxChannels || s.Classes > maxParameters:
		return fmt.Errorf("no model has images of %v and a hidden layer of %v", s.Image, s.Hidden)
	case s.Predicts() && s.Classes < 2:
		return errors.New(s.Kind.Title() + " learns from labels, and needs images of two classes or more; mvgrbm needs none")
	case s.Terms < 0 || s.Terms > maxTerms:
		return fmt.Errorf("a model has from 1 to %d terms, not %d", maxTerms, s.Terms)
	case s.Signed && s.Joint:
		return errors.New("a classifier can learn to draw only binary units, and those of the layer below are Gaussian: set generative to 0")
	case s.multimodal() && (s.Has("W") || s.Predicts()):
		return fmt.Errorf("only models with U and V that learn no labels, such as mvgrbm, take several layers of features; not %s", s.Kind)
	case s.Parameters() > maxParameters:
		return fmt.Errorf("%s with hidden %v on images of %v has %d parameters, and the limit is %d: make hidden or size smaller",
			s.Kind.Title(), s.Hidden, s.Image, s.Parameters(), maxParameters)
	}
	return nil
}

// holds says why the set does not hold images of this shape, if so.
func (s Shape) holds(set *data.Set) error {
	switch {
	case set == nil || set.Len() == 0:
		return errors.New("there are no images")
	case set.Rows != s.channels()*s.Image.Rows || set.Cols != s.Image.Cols:
		return fmt.Errorf("the model takes images of %dx%d, and these are %dx%d", s.channels()*s.Image.Rows, s.Image.Cols, set.Rows, set.Cols)
	}
	return nil
}

// fits says why a model of this shape cannot learn from the set, if so.
func (s Shape) fits(set *data.Set) error {
	if err := s.holds(set); err != nil {
		return err
	}
	if s.Predicts() && len(set.Classes) != s.Classes {
		return fmt.Errorf("the model knows %d classes, and these images have %d", s.Classes, len(set.Classes))
	}
	return nil
}

func (s Shape) channels() int { return max(s.Channels, 1) }

// signed reports whether the images are features of either sign, and not shades in [0, 1].
func (s Shape) signed() bool { return s.Signed || s.multimodal() }

func (s Shape) multimodal() bool { return s.channels() > 1 && !s.Colour }

func (s Shape) terms() int { return max(s.Terms, 1) }

// pixels is the length of one image, all layers together.
func (s Shape) pixels() int { return s.channels() * area(s.Image) }

func area(s data.Size) int { return s.Rows * s.Cols }

func within(s data.Size) bool {
	return min(s.Rows, s.Cols) >= 1 && max(s.Rows, s.Cols) <= maxSide
}
