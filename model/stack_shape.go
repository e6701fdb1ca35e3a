package model

import (
	"errors"
	"fmt"

	"kronoscope/data"
)

// Below is what a [Shape] knows of the fixed layers that its model stands on. It is zero if there are none.
type Below struct {
	layers              int
	hidden              data.Size // of the highest
	weights, parameters int
	lowest, highest     Kind
	mismatched          bool // one of them takes the hidden units below it for another kind of unit
}

const maxLayers = 16

// On returns the shape of a stack: this model on the hidden layer of another, which may be a stack itself.
func (s Shape) On(below Shape) Shape {
	s.Image, s.Channels, s.Colour, s.Signed = below.Image, below.Channels, below.Colour, false
	s.Below = Below{
		layers: below.Layers(), hidden: below.Hidden, weights: below.Weights(), parameters: below.Parameters(),
		lowest: below.lowest(), highest: below.Kind, mismatched: !below.HasLikelihood(),
	}
	return s
}

// Layers counts the hidden layers: 1, unless the model is a stack.
func (s Shape) Layers() int { return s.Below.layers + 1 }

// Top returns the shape of the highest layer alone. Its images are the hidden matrices of the layer below, if there is one.
func (s Shape) Top() Shape {
	if s.Layers() == 1 {
		return s
	}
	s.Image, s.Channels, s.Colour = s.Below.hidden, 0, false
	s.Signed, s.Below = !s.Below.highest.parts().hidden.describe().Bounded(), Below{}
	return s
}

// lowest is the kind of the layer that holds the pixels.
func (s Shape) lowest() Kind {
	if s.Layers() == 1 {
		return s.Kind
	}
	return s.Below.lowest
}

// matchesBelow reports whether the top of a stack models the units below it as what they are: binary, or Gaussian.
func (s Shape) matchesBelow() bool {
	top := s.Top()
	return top.Generates() && top.VisibleUnits().Bounded() != top.Signed
}

// HasLikelihood reports whether the model gives images a probability. A stack does so only if each
// layer's visible units are of the same kind as the hidden units below them.
func (s Shape) HasLikelihood() bool {
	return s.Generates() && (s.Layers() == 1 || s.matchesBelow() && !s.Below.mismatched)
}

// CheckBearsLayer says why no layer can stand on a model of this shape, if so.
func (s Shape) CheckBearsLayer() error {
	switch {
	case s.Predicts():
		return fmt.Errorf("%s is a classifier, which can only be the top of a stack: add the layer to a model that learns without labels",
			s.Kind.Title())
	case s.multimodal():
		return errors.New("a model of several layers of features cannot bear another")
	case s.Layers() >= maxLayers:
		return fmt.Errorf("a stack has at most %d layers", maxLayers)
	}
	return nil
}

// Transposed returns the shape of a stack whose top is this one's own top with its two layers swapped. It
// reports false unless those are both binary, and the visible one is a single matrix.
func (s Shape) Transposed() (Shape, bool) {
	top := s.Top()
	top.Hidden = top.Image
	return top.On(s), top.Centres() && top.VisibleUnits().Bounded() && top.channels() == 1 && !top.Signed
}
