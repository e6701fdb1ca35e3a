package model

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// fresh marks a row, column or unit that the old model did not have.
const fresh = -1

// selection gives, for each row, column and unit of a new hidden layer, its index
// in the old one.
type selection struct{ rows, cols, units []int }

// Resize changes one of the shape's Hidden, Terms and Joint, and keeps what was learned.
// Shrinking keeps the rows and columns that matter most, on principal axes where the layer can
// be turned, and fewer terms are the nearest such sum to the old one. Growing adds small rows,
// columns or terms. Either way the biases take up the mean of the difference, and momentum
// starts again. The step's number picks the new weights.
func (l *Learner) Resize(shape Shape, step uint64) error {
	old, shape := l.m, shape.Top()
	if err := shape.Check(); err != nil {
		return err
	}
	resized, retermed, rejoined := old.shape, old.shape, old.shape
	resized.Hidden, retermed.Terms, rejoined.Joint = shape.Hidden, shape.Terms, shape.Joint
	if shape != resized && shape != retermed && shape != rejoined {
		return errors.New("only one of the hidden size, the terms and the objective can change at a time")
	}
	if shrinks(old.shape.Hidden, shape.Hidden) {
		old = old.OnPrincipalAxes()
	}
	sample := sampleOf(l.set, resizeSample)
	m := allocate(shape)
	kept := shape.parts().coupling.choose(old.shape, shape, old.importance(sample))
	m.inherit(old, kept, newRand(l.seed, step+1))
	m.refresh()
	if shape != resized {
		m.matchHiddenBias(old, sample)
	}
	m.matchBiases(old, sample)
	l.adopt(m)
	return nil
}

// ScaleNoise multiplies Σ by ratio. In a linear model the weights and C are
// rescaled with it, so that reconstructions stay as they were.
func (l *Learner) ScaleNoise(ratio float64) {
	m := l.m
	scale := func(p *param, by float64) {
		kernel.Scale(p.values, float32(by), p.values)
		clear(p.in(m.delta))
	}
	for _, v := range m.visible {
		if v.sd != nil {
			scale(v.sd, ratio)
		}
		if m.shape.Linear() {
			v.rescale(ratio)
			for _, p := range v.weights() {
				clear(p.in(m.delta))
			}
		}
	}
	if m.shape.Linear() {
		scale(m.hidden.bias, 1/ratio)
	}
	m.refresh()
}

// importance scores each hidden unit by how much its variation moves the
// model's output.
func (m *Model) importance(sample []float32) []float32 {
	units := m.hidden.size
	score := variances(m.Hidden(sample), units)
	if m.labels != nil {
		kernel.Times(score, score, variances(m.labels.P.values, units))
	} else {
		kernel.Times(score, score, m.filterEnergy())
	}
	return score
}

// filterEnergy returns the squared norm of each hidden unit's filter.
func (m *Model) filterEnergy() []float32 {
	energy := make([]float32, m.hidden.size)
	for _, v := range m.visible {
		v.addFilterEnergy(energy)
	}
	return energy
}

// inherit fills m with what is kept of old's hidden units, and new ones as needed.
func (m *Model) inherit(old *Model, kept selection, rng *rand.Rand) {
	for i, v := range m.visible {
		was := old.visible[i]
		v.moments = was.moments
		if v.bias != nil && was.bias != nil {
			copy(v.bias.values, was.bias.values)
		}
		if v.sd != nil {
			copy(v.sd.values, was.sd.values)
		}
		v.inherit(was.coupling, kept, rng)
	}
	units := old.hidden.size
	gather(m.hidden.bias.values, old.hidden.bias.values, units, kept.units)
	if m.hidden.sd != nil {
		fill(m.hidden.sd.values, 1)
		gather(m.hidden.sd.values, old.hidden.sd.values, units, kept.units)
	}
	if m.labels != nil {
		gather(m.labels.P.values, old.labels.P.values, units, kept.units)
		copy(m.labels.d.values, old.labels.d.values)
	}
	if m.shape.Generates() {
		m.chains = slices.Clone(old.chains)
	}
}

func shrinks(from, to data.Size) bool { return to.Rows < from.Rows || to.Cols < from.Cols }

// chooseRowsAndColumns keeps those whose units are the most important.
func chooseRowsAndColumns(from, to data.Size, importance []float32) selection {
	rowScore, colScore := make([]float32, from.Rows), make([]float32, from.Cols)
	for unit, score := range importance {
		rowScore[unit/from.Cols] += score
		colScore[unit%from.Cols] += score
	}
	kept := selection{rows: best(rowScore, to.Rows), cols: best(colScore, to.Cols)}
	for _, k := range kept.rows {
		for _, l := range kept.cols {
			if k == fresh || l == fresh {
				kept.units = append(kept.units, fresh)
			} else {
				kept.units = append(kept.units, k*from.Cols+l)
			}
		}
	}
	return kept
}

// best returns the indices of the n highest scores, in their old order, and
// then fresh for any places left.
func best(scores []float32, n int) []int {
	chosen := make([]int, len(scores))
	for i := range chosen {
		chosen[i] = i
	}
	slices.SortStableFunc(chosen, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	chosen = chosen[:min(n, len(chosen))]
	slices.Sort(chosen)
	for len(chosen) < n {
		chosen = append(chosen, fresh)
	}
	return chosen
}

// gather copies the chosen columns of src to dst, and leaves fresh ones alone.
func gather(dst, src []float32, cols int, chosen []int) {
	for r := range count(src, cols) {
		for to, from := range chosen {
			if from != fresh {
				dst[r*len(chosen)+to] = src[r*cols+from]
			}
		}
	}
}
