package model

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"kronoscope/model/internal/team"
)

// partition is log Z, such that log p(X) = −F(X) − log Z for pixels in [0, 1].
type partition struct {
	logZ, err float64

	// These are of annealing.
	effort    effort
	effective float64  // chains
	reverse   *float64 // log Z by the reverse estimate, if one was made
}

// mostEnumerated is the size of the largest binary layer whose states are all listed.
const mostEnumerated = 20

// enumerable reports whether one of the model's sides is small enough for sumStates, given so many processor seconds.
func (m *Model) enumerable(seconds float64) bool {
	bits := math.MaxInt
	if m.shape.HiddenUnits().Bounded() {
		bits = m.hidden.size
	}
	if m.shape.VisibleUnits().Bounded() {
		bits = min(bits, m.shape.pixels())
	}
	return bits <= mostEnumerated && math.Ldexp(m.shape.StepSeconds()/2, bits) <= max(seconds, 1)
}

// sumStates sums Z over every state of the smaller binary side.
func (m *Model) sumStates(ctx context.Context, o LikelihoodOptions) (partition, error) {
	bits, logTerms := m.hidden.size, (*batch).overHiddenStates
	if m.shape.VisibleUnits().Bounded() && (m.shape.pixels() < bits || !m.shape.HiddenUnits().Bounded()) {
		bits, logTerms = m.shape.pixels(), (*batch).overVisibleStates
	}
	states := 1 << bits
	each, n := min(states, 4096), min(states, 32)
	sums, done := make([]float64, states/each), tally{total: int64(states), tell: o.Progress}
	err := team.Each(ctx, o.Threads, len(sums), func(part int) {
		b, terms := newBatch(m, n), make([]float64, each)
		for at := 0; at < each; at += n {
			logTerms(b, part*each+at, terms[at:at+n])
		}
		sums[part] = floats.LogSumExp(terms)
		done.add(each)
	})
	return partition{logZ: floats.LogSumExp(sums)}, err
}

func setBits(dst []float32, state int) {
	for i := range dst {
		dst[i] = float32(state >> i & 1)
	}
}

// overHiddenStates gives log p*(Y) for the states from first on.
func (b *batch) overHiddenStates(first int, out []float64) {
	hidden := b.m.hidden
	for slot := range out {
		setBits(nth(b.y, slot, hidden.size), first+slot)
	}
	b.logHidden(out)
}

// logHidden gives log p*(Y) for the batch's hidden states. It overwrites the images.
func (b *batch) logHidden(out []float64) {
	hidden := b.m.hidden
	b.sendDown()
	var constant float64
	for _, v := range b.m.visible {
		constant += v.units.logConstant(v.layer)
	}
	for slot := range out {
		y := nth(b.y, slot, hidden.size)
		out[slot] = constant - float64(hidden.units.energy(hidden, y, hidden.scaledBar(b.yBuffer, y)))
		for i, v := range b.m.visible {
			out[slot] += float64(v.units.logPartition(v.layer, nth(b.visible[i].x, slot, v.size), b.visible[i].buffer))
		}
		if b.m.labels != nil {
			out[slot] += floats.LogSumExp(b.scoreLabels(slot, 1))
		}
	}
}

// overVisibleStates gives log p*(X) for the states from first on.
func (b *batch) overVisibleStates(first int, out []float64) {
	for slot := range out {
		for i, v := range b.m.visible {
			// An input this large makes a unit's mean one of its two values.
			x := nth(b.visible[i].x, slot, v.size)
			for u := range x {
				x[u] = float32((first+slot)>>(i*v.size+u)&1*2-1) * 1e6
			}
			v.units.mean(v.layer, x, 1)
		}
	}
	b.freeEnergies(out)
	floats.Scale(-1, out)
}
