package model

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Array is a copy of one of a model's arrays, row-major.
type Array struct {
	Name   string
	Shape  []int
	Values []float32
}

// stored is an array in the place where the model keeps it.
type stored struct {
	Array
	flipped bool
}

// stored lists all that makes up the model, the persistent chains aside.
func (m *Model) stored() []stored {
	var all []stored
	for _, p := range m.params {
		all = append(all, stored{Array{p.name, p.shape, p.values}, p.flipped})
	}
	I, J := m.shape.Image.Rows, m.shape.Image.Cols
	for i, v := range m.visible {
		all = append(all,
			stored{Array: Array{"mean" + suffix(i), []int{I, J}, v.mean}},
			stored{Array: Array{"scale" + suffix(i), nil, []float32{v.scale}}},
			stored{Array: Array{"row_covariance" + suffix(i), []int{I, I}, v.rowCov}},
			stored{Array: Array{"column_covariance" + suffix(i), []int{J, J}, v.colCov}})
	}
	if mean := m.visible[0].inputMean; mean != nil {
		all = append(all, stored{Array: Array{"input_mean", []int{I, J}, mean}})
	}
	for _, p := range m.params {
		all = append(all, stored{Array{"delta_" + p.name, p.shape, p.in(m.delta)}, p.flipped})
	}
	if len(m.squares) > 0 {
		for _, p := range m.params {
			all = append(all, stored{Array{"squares_" + p.name, p.shape, p.in(m.squares)}, p.flipped})
		}
		all = append(all, stored{Array: Array{"adam_steps", nil, m.adamSteps[:]}})
	}
	if n := len(m.preconditioners); n > 0 {
		all = append(all, stored{Array: Array{"preconditioners", []int{n}, m.preconditioners}})
	}
	if len(m.centre) > 0 {
		all = append(all, stored{Array: Array{"centre", []int{m.shape.Hidden.Rows, m.shape.Hidden.Cols}, m.centre}})
	}
	return all
}

func (s stored) export() Array {
	a := Array{s.Name, slices.Clone(s.Shape), slices.Clone(s.Values)}
	if s.flipped {
		swapAxes(a.Values, s.Values, s.Shape[1], s.Shape[0])
	}
	return a
}

// Array returns one array by name, if the model has it.
//
// Parameters have the papers' names and shapes: U, V, B, C, Sigma, Gamma, P
// (T×K×L), d, and W (K·L × I·J). With R terms, U is R×K×I and V is R×L×J.
// The model sees (X − mean)/scale. The last step
// of U is delta_U, and so on. A multimodal model's later layers have U_2, mean_2….
// A stack's arrays are those of its top: see [Model.Layers].
func (m *Model) Array(name string) (Array, bool) {
	for _, s := range m.stored() {
		if s.Name == name {
			return s.export(), true
		}
	}
	return Array{}, false
}

// Arrays returns every array: all that [FromArrays] needs.
func (m *Model) Arrays() []Array {
	var all []Array
	for _, s := range m.stored() {
		all = append(all, s.export())
	}
	if size := m.shape.pixels(); len(m.chains) > 0 {
		all = append(all, Array{"chains", []int{len(m.chains) / size, size}, slices.Clone(m.chains)})
	}
	return all
}

// FromArrays is the inverse of [Model.Arrays]. It refuses arrays that are
// missing, misshapen or not finite, and weights that give infinities.
func FromArrays(shape Shape, arrays []Array) (*Model, error) {
	if err := shape.Check(); err != nil {
		return nil, err
	}
	find := func(name string) (Array, bool) {
		i := slices.IndexFunc(arrays, func(a Array) bool { return a.Name == name })
		if i < 0 {
			return Array{}, false
		}
		return arrays[i], true
	}
	for _, a := range arrays {
		if len(a.Values) != volume(a.Shape) || slices.ContainsFunc(a.Values, notFinite) {
			return nil, fmt.Errorf("array %s is not %v finite numbers", a.Name, a.Shape)
		}
	}

	m := allocate(shape)
	I, J := shape.Image.Rows, shape.Image.Cols
	for _, v := range m.visible {
		v.moments = &moments{mean: make([]float32, I*J), rowCov: make([]float32, I*I), colCov: make([]float32, J*J)}
	}
	if _, ok := find("adam_steps"); ok {
		m.squares = make([]float32, len(m.theta))
	}
	if _, ok := find("preconditioners"); ok {
		m.preconditioners = make([]float32, shape.Preconditioners())
	}
	if _, ok := find("input_mean"); ok {
		m.visible[0].inputMean = make([]float32, I*J)
	}
	if _, ok := find("centre"); ok {
		m.centre = make([]float32, m.hidden.size)
	}
	for _, s := range m.stored() {
		a, ok := find(s.Name)
		switch {
		case !ok:
			return nil, fmt.Errorf("array %s is missing", s.Name)
		case !slices.Equal(a.Shape, s.Shape):
			return nil, fmt.Errorf("array %s has shape %v, and should have %v", s.Name, a.Shape, s.Shape)
		case s.flipped:
			swapAxes(s.Values, a.Values, s.Shape[0], s.Shape[1])
		default:
			copy(s.Values, a.Values)
		}
	}
	for i, v := range m.visible {
		scale, _ := find("scale" + suffix(i))
		if scale.Values[0] <= 0 {
			return nil, fmt.Errorf("array %s is not positive", scale.Name)
		}
		v.standardise(v.mean, scale.Values[0])
	}
	for _, p := range m.params {
		if p.role == deviation && slices.Min(p.values) <= 0 {
			return nil, fmt.Errorf("array %s is not positive", p.name)
		}
	}
	if len(m.squares) > 0 && min(slices.Min(m.squares), m.adamSteps[0]) < 0 {
		return nil, errors.New("its arrays of Adam's state are negative")
	}
	if chains, ok := find("chains"); ok {
		if len(chains.Shape) != 2 || chains.Shape[1] != shape.pixels() {
			return nil, fmt.Errorf("array chains has shape %v, and should have rows of %d", chains.Shape, shape.pixels())
		}
		m.chains = slices.Clone(chains.Values)
	}
	m.refresh()
	if m.overflows() {
		return nil, errors.New("its weights give infinities for ordinary images")
	}
	return m, nil
}

func notFinite(v float32) bool { return !(math.Abs(float64(v)) <= math.MaxFloat32) }
