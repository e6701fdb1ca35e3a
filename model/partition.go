package model

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kronoscope/model/internal/team"
)

// partition is log Z, such that log p(X) = −F(X) − log Z for pixels in [0, 1].
type partition struct {
	logZ, err float64
	effective float64 // chains, of AIS
}

// mostEnumerated is the size of the largest binary layer whose states are all listed.
const mostEnumerated = 20

// enumerable reports whether one of the model's sides is small enough for sumStates.
func (m *Model) enumerable() bool {
	return m.shape.HiddenUnits().Bounded() && m.hidden.size <= mostEnumerated ||
		m.shape.VisibleUnits().Bounded() && m.shape.pixels() <= mostEnumerated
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
	b.sendDown()
	var constant float64
	for _, v := range b.m.visible {
		constant += v.units.logConstant(v.layer)
	}
	for slot := range out {
		y := nth(b.y, slot, hidden.size)
		out[slot] = constant - float64(hidden.units.energy(hidden, y, scaled{y, 1}))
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

// annealPartition estimates Z by annealed importance sampling (Neal, 2001).
func (m *Model) annealPartition(ctx context.Context, meanImage []float32, o LikelihoodOptions) (partition, error) {
	const between = 50 // temperatures between two looks at the context
	base, logWeights := m.independentBias(meanImage), make([]float64, o.Chains)
	done := tally{total: int64(o.Chains) * int64(o.Temperatures), tell: o.Progress}
	err := m.inGroups(ctx, o.Chains, o.Threads, base, func(b *batch, first int) {
		b.noise.Seed(o.Seed, 0, uint64(first))
		b.startChains()
		for from := 0; from < o.Temperatures && ctx.Err() == nil; from += between {
			to := min(from+between, o.Temperatures)
			b.noise.Seed(o.Seed, uint64(to), uint64(first))
			for k := from; k < to; k++ {
				b.weighedStep(logWeights[first:first+b.n], betaAt(k, o.Temperatures), betaAt(k+1, o.Temperatures))
			}
			done.add(b.n * (to - from))
		}
	})
	p := meanWeight(logWeights)
	p.logZ += m.baseLogPartition(base)
	return p, err
}

// meanWeight returns the log of the mean of two weights or more. Its error is the
// jackknife's, which unlike the weights' spread grows as one of them outweighs the rest.
func meanWeight(logWeights []float64) partition {
	n := float64(len(logWeights))
	sorted := slices.Sorted(slices.Values(logWeights))
	total, last := floats.LogSumExp(sorted), len(sorted)-1
	without := make([]float64, len(sorted))
	var squares float64
	for i, w := range sorted {
		share := math.Exp(w - total)
		squares += share * share
		without[i] = math.Log1p(-share)
	}
	without[last] = floats.LogSumExp(sorted[:last]) - total // its share may round to 1
	return partition{logZ: total - math.Log(n), err: math.Sqrt((n - 1) * stat.PopVariance(without, nil)), effective: 1 / squares}
}
