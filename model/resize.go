package model

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// fresh marks a row, column or unit that the old model did not have.
const fresh = -1

// Resize changes the hidden size and keeps what was learned. Shrinking keeps the
// rows and columns that matter most, on principal axes where the layer can be
// turned. Growing adds small ones. Either way the biases take up the mean of
// the difference, and momentum starts again. The step's number picks the new weights.
func (l *Learner) Resize(hidden data.Size, step uint64) error {
	old, shape := l.m, l.m.shape
	shape.Hidden = hidden
	if err := shape.Check(); err != nil {
		return err
	}
	if hidden.Rows < old.shape.Hidden.Rows || hidden.Cols < old.shape.Hidden.Cols {
		old = old.OnPrincipalAxes()
	}
	sample := sampleOf(l.set, resizeSample)
	m := allocate(shape)
	m.inherit(old, old.importance(sample), newRand(l.seed, step+1))
	m.refresh()
	m.matchBiases(old, sample)
	l.adopt(m)
	return nil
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

// inherit fills m with the best of old's rows and columns, and new ones as needed.
func (m *Model) inherit(old *Model, importance []float32, rng *rand.Rand) {
	from, to := old.shape.Hidden, m.shape.Hidden
	rowScore, colScore := make([]float32, from.Rows), make([]float32, from.Cols)
	for unit, score := range importance {
		rowScore[unit/from.Cols] += score
		colScore[unit%from.Cols] += score
	}
	rows, cols := choose(rowScore, to.Rows), choose(colScore, to.Cols)
	units := make([]int, 0, area(to))
	for _, k := range rows {
		for _, l := range cols {
			if k == fresh || l == fresh {
				units = append(units, fresh)
			} else {
				units = append(units, k*from.Cols+l)
			}
		}
	}
	if m.shape.Kind.Dense() && (to.Rows < from.Rows || to.Cols < from.Cols) {
		units = choose(importance, area(to)) // no rows or columns bind these units
	}

	for i, v := range m.visible {
		was := old.visible[i]
		v.moments = was.moments
		if v.bias != nil {
			copy(v.bias.values, was.bias.values)
		}
		if v.gaussian() {
			copy(v.sd.values, was.sd.values)
		}
		switch c := v.coupling.(type) {
		case *dense:
			fillNormal(c.W.values, 0.005*math.Sqrt(min(1, float64(area(from))/float64(area(to)))), rng)
			gather(c.W.values, was.coupling.(*dense).W.values, area(from), units)
		case *bilinear:
			inheritRows(c.U.values, was.coupling.(*bilinear).U.values, c.I, rows, rng)
			inheritRows(c.V.values, was.coupling.(*bilinear).V.values, c.J, cols, rng)
		}
	}
	gather(m.hidden.bias.values, old.hidden.bias.values, area(from), units)
	if m.hidden.gaussian() {
		fill(m.hidden.sd.values, 1)
		gather(m.hidden.sd.values, old.hidden.sd.values, area(from), units)
	}
	if m.labels != nil {
		gather(m.labels.P.values, old.labels.P.values, area(from), units)
		copy(m.labels.d.values, old.labels.d.values)
	}
	m.chains = slices.Clone(old.chains)
}

// choose returns the indices of the n highest scores, in their old order, and
// then fresh for any places left.
func choose(scores []float32, n int) []int {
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

// inheritRows copies the chosen rows of src to dst, and draws the fresh ones.
func inheritRows(dst, src []float32, cols int, chosen []int, rng *rand.Rand) {
	kept := min(len(chosen), count(src, cols))
	for to, from := range chosen[:kept] {
		copy(nth(dst, to, cols), nth(src, from, cols))
	}
	if added := len(chosen) - kept; added > 0 {
		// Long enough to start learning at once, and short enough that all of
		// them together move the output by about one part in a hundred.
		share := min(0.15, math.Sqrt(0.01*float64(min(cols, 2*kept))/float64(added)))
		typical := float64(norm(src)) / math.Sqrt(float64(kept))
		fillOrthogonal(dst, cols, kept, share*typical, rng)
	}
}

// matchBiases moves B, or a classifier's d, so that the mean input there is what
// it was under the old hidden layer.
func (m *Model) matchBiases(old *Model, sample []float32) {
	want, have := old.meanInput(sample), m.meanInput(sample)
	kernel.AddScaled(want, -1, have)
	if m.labels != nil {
		kernel.Add(m.labels.d.values, m.labels.d.values, want)
		return
	}
	for i, v := range m.visible {
		kernel.Add(v.bias.values, v.bias.values, nth(want, i, v.size))
	}
}

// meanInput averages what the hidden layer sends to the visible layers, or the
// centred scores f of a classifier's classes.
func (m *Model) meanInput(sample []float32) []float32 {
	if T := m.shape.Classes; m.labels != nil {
		return means(mapImages(m, sample, T, func(b *batch, out []float32) {
			b.startClassifying()
			for slot := range b.n {
				b.classify(slot)
				var centre float64
				for _, f := range b.classes.f {
					centre += f / float64(T)
				}
				for t, f := range b.classes.f {
					out[slot*T+t] = float32(f - centre)
				}
			}
		}), T)
	}
	b, input := newBatch(m, 1), make([]float32, m.shape.pixels())
	yBar := m.hidden.bar(b.yRoom, means(m.Hidden(sample), m.hidden.size))
	for i, v := range m.visible {
		v.down(nth(input, i, v.size), yBar, &b.visible[i].half)
	}
	return input
}

// means averages the rows of a matrix.
func means(matrix []float32, cols int) []float32 {
	mean, n := make([]float32, cols), count(matrix, cols)
	for r := range n {
		kernel.AddScaled(mean, 1/float32(n), nth(matrix, r, cols))
	}
	return mean
}

// variances returns the variance of each column of a matrix.
func variances(matrix []float32, cols int) []float32 {
	mean, n := means(matrix, cols), count(matrix, cols)
	variance, off := make([]float32, cols), make([]float32, cols)
	for r := range n {
		copy(off, nth(matrix, r, cols))
		kernel.AddScaled(off, -1, mean)
		kernel.TimesAdd(variance, off, off)
	}
	kernel.Scale(variance, 1/float32(n), variance)
	return variance
}
