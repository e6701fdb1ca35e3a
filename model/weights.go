package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// Weights are arrays that a model can start from, under the names of [Model.Array].
// They are another model's, or were made by another program.
type Weights []Array

// Find returns the array of that name, if there is one.
func (w Weights) Find(name string) (Array, bool) {
	i := slices.IndexFunc(w, func(a Array) bool { return a.Name == name })
	if i < 0 {
		return Array{}, false
	}
	return w[i], true
}

// Has reports whether there is an array of that name.
func (w Weights) Has(name string) bool {
	_, found := w.Find(name)
	return found
}

// Weights returns the model's parameters, and the mean and scale by which it sees images. They lack the state of training.
func (m *Model) Weights() Weights {
	var w Weights
	for _, p := range m.params {
		w = append(w, stored{Array{p.name, p.shape, p.values}, p.flipped}.export())
	}
	for i := range m.visible {
		mean, _ := m.Array("mean" + suffix(i))
		scale, _ := m.Array("scale" + suffix(i))
		w = append(w, mean, scale)
	}
	return w
}

// Shape returns the kind, hidden size and terms of the model that has just these arrays.
func (w Weights) Shape() (Shape, error) {
	var s Shape
	U, _ := w.Find("U")
	V, _ := w.Find("V")
	W, dense := w.Find("W")
	C, _ := w.Find("C")
	switch u, v := len(U.Shape), len(V.Shape); {
	case !dense && (!w.Has("U") || !w.Has("V")):
		return s, errors.New("it has neither an array W, nor both U and V")
	case !dense && (u < 2 || u > 3 || v != u):
		return s, fmt.Errorf("arrays U and V have shapes %v and %v, and should be K×I and L×J, or R×K×I and R×L×J", U.Shape, V.Shape)
	case !dense:
		s.Hidden, s.Terms = data.Size{Rows: U.Shape[u-2], Cols: V.Shape[v-2]}, volume(U.Shape[:u-2])
	case len(W.Shape) != 2:
		return s, fmt.Errorf("array W has shape %v, and should have a row for each hidden unit", W.Shape)
	case len(C.Shape) == 2:
		s.Hidden = data.Size{Rows: C.Shape[0], Cols: C.Shape[1]}
	case len(C.Shape) == 1:
		s.Hidden = squarest(C.Shape[0])
	default:
		s.Hidden = squarest(W.Shape[0])
	}
	for _, s.Kind = range Kinds() {
		if !slices.ContainsFunc([]string{"W", "P", "Sigma", "Gamma"}, func(name string) bool { return s.Has(name) != w.Has(name) }) {
			return s, nil
		}
	}
	return s, errors.New("no model has just those of the arrays W, P, Sigma and Gamma that it has")
}

// squarest lays so many units out in a matrix that is as near a square as can be.
func squarest(units int) data.Size {
	rows := max(int(math.Sqrt(float64(units))), 1)
	for units%rows != 0 {
		rows--
	}
	return data.Size{Rows: rows, Cols: units / rows}
}

// take copies the array of that name, if there is one. A layer's array may come flat, and sides of 1 do not matter.
func (w Weights) take(dst stored) (found bool, err error) {
	a, found := w.Find(dst.Name)
	squeezed := func(shape []int) []int {
		return slices.DeleteFunc(slices.Clone(shape), func(side int) bool { return side == 1 })
	}
	given, wanted := squeezed(a.Shape), squeezed(dst.Shape)
	switch {
	case !found:
	case len(a.Values) != len(dst.Values) || len(given) > 1 && !slices.Equal(given, wanted):
		return true, fmt.Errorf("array %s has shape %v, and should have %v", a.Name, a.Shape, dst.Shape)
	case slices.ContainsFunc(a.Values, notFinite):
		return true, fmt.Errorf("array %s has a number that is not finite", a.Name)
	case dst.flipped:
		swapAxes(dst.Values, a.Values, dst.Shape[0], dst.Shape[1])
	default:
		copy(dst.Values, a.Values)
	}
	return found, nil
}

// WithWeights returns a copy of an untrained model that has the given weights in place of its own. Those
// that couple the layers, and C, must be among them. Without mean and scale, they are taken to see raw pixels.
//
// Where the model sees pixels on another scale, they are converted, so that each hidden unit gets the input that it had.
// Without B, the model draws the mean of the training images.
func (m *Model) WithWeights(w Weights, train *data.Set) (*Model, error) {
	if m.below != nil {
		return m.stackWithWeights(w, train)
	}
	m = m.copyTo(nil)
	if extra := suffix(len(m.visible)); w.Has("U"+extra) || w.Has("W"+extra) {
		return nil, errors.New("the weights are for images of more channels, such as colour ones")
	}
	for _, p := range m.params {
		switch found, err := w.take(stored{Array{p.name, p.shape, p.values}, p.flipped}); {
		case err != nil:
			return nil, err
		case !found && (p.role == weight || p.role == hiddenBias):
			return nil, fmt.Errorf("array %s is missing", p.name)
		case p.role == deviation && slices.Min(p.values) <= 0:
			return nil, fmt.Errorf("array %s is not positive", p.name)
		}
	}
	var origin []float32 // the image that sent nothing through the given weights
	moved := false
	for i, v := range m.visible {
		mean, err := v.convert(w, suffix(i), m.shape.Image)
		if err != nil {
			return nil, err
		}
		origin, moved = append(origin, mean...), moved || !slices.Equal(mean, v.mean)
	}
	m.refresh()
	b := newBatch(m, 1)
	if C := m.hidden.bias.values; moved {
		b.put(0, origin)
		b.sendUp()
		addDifference(C, slices.Clone(C), b.y)
	}
	if m.shape.Reconstructs() && !w.Has("B") {
		yBar := m.hidden.bar(b.yBuffer, means(m.Hidden(sampleOf(train, resizeSample)), m.hidden.size))
		for i, v := range m.visible {
			s := &b.visible[i]
			v.down(s.buffer, yBar, &s.scratch)
			kernel.AddScaled(v.bias.values, -1, s.buffer)
		}
	}
	if m.overflows() {
		return nil, errors.New("its weights give infinities for ordinary images")
	}
	return m, nil
}

// convert suits a layer, which has just taken its arrays from w, to the scale on which those saw
// pixels. It returns the mean that they took from an image. Gaussian units simply adopt both.
func (v *visible) convert(w Weights, suffix string, image data.Size) (mean []float32, err error) {
	mean, scale, sd := make([]float32, v.size), []float32{1}, slices.Repeat([]float32{1}, v.size)
	size := []int{image.Rows, image.Cols}
	for _, a := range []Array{{"scale" + suffix, nil, scale}, {"Sigma" + suffix, size, sd}, {"mean" + suffix, size, mean}} {
		if _, err := w.take(stored{Array: a}); err != nil {
			return nil, err
		}
		if min(scale[0], slices.Min(sd)) <= 0 {
			return nil, fmt.Errorf("array %s is not positive", a.Name)
		}
	}
	if v.sd != nil {
		v.moments = new(*v.moments)
		v.standardise(mean, scale[0])
		return mean, nil
	}
	var precision float64 // U and V cannot hold one for each pixel, so the mean serves
	for _, sigma := range sd {
		precision += 1 / float64(sigma*sigma)
	}
	if ratio := float64(v.scale) / float64(scale[0]) * (precision / float64(v.size)); ratio != 1 {
		v.rescale(ratio)
		if v.bias != nil && w.Has("B"+suffix) {
			kernel.Scale(v.bias.values, float32(ratio), v.bias.values)
		}
	}
	return mean, nil
}
