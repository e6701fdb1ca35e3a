package model

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

// independentBias returns the biases with which pixels alone have the given mean image.
func (m *Model) independentBias(meanImage []float32) [][]float32 {
	b := newBatch(m, 1)
	b.put(0, meanImage)
	base := make([][]float32, len(m.visible))
	for i, v := range m.visible {
		base[i] = b.visible[i].x
		v.units.inputFor(v.layer, base[i])
		if v.units.linear() {
			clear(base[i]) // the mean image still, unless the preset is the paper's
		}
	}
	return base
}

// newChains returns a batch that can be annealed from independent pixels with the given bias.
func newChains(m *Model, n int, base [][]float32) *batch {
	b := newBatch(m, n)
	b.base = base
	return b
}

// weighedStep moves the chains from one β to the next, and adds to each one's
// log-weight what that does to its log p*.
func (b *batch) weighedStep(logWeights []float64, from, to float32) {
	if b.m.visible[0].units.linear() {
		b.weighHidden(logWeights, from, to)
	} else {
		b.weighVisible(logWeights, from, to)
	}
}

// weighHidden weighs by p*(Y), with the Gaussian pixels integrated out.
func (b *batch) weighHidden(logWeights []float64, from, to float32) {
	hidden := b.m.hidden
	b.beta = from
	b.drawHidden()
	b.sendDown()
	yBar := hidden.bar(b.yBuffer, b.y)
	for slot := range logWeights {
		slope := kernel.Dot(nth(yBar, slot, hidden.size), hidden.bias.values)
		for i, v := range b.m.visible {
			slope += v.units.logPartition(v.layer, nth(b.visible[i].x, slot, v.size), b.visible[i].buffer)
		}
		logWeights[slot] += float64(to-from) * float64(slope)
	}
	b.beta = to
	b.drawFromInput()
}

// weighVisible weighs by p*(X, label), with the hidden layer summed out.
func (b *batch) weighVisible(logWeights []float64, from, to float32) {
	hidden := b.m.hidden
	b.sendUp()
	b.sendLabelsUp()
	for slot := range logWeights {
		A, before := nth(b.y, slot, hidden.size), b.yWeighted[:hidden.size]
		kernel.Scale(before, from, A)
		kernel.Scale(A, to, A)
		gain := hidden.units.logPartition(hidden, A, b.yBuffer) - hidden.units.logPartition(hidden, before, b.yBuffer)
		logWeights[slot] += float64(gain) + float64(to-from)*b.biasSlope(slot)
	}
	b.sampleHidden()
	b.beta = to
	b.toImages(false)
}

// biasSlope is how fast β raises one chain's log p* through B and d. It follows sendUp.
func (b *batch) biasSlope(slot int) float64 {
	var slope float32
	for i, v := range b.m.visible {
		bar := b.visible[i].bar
		x := nth(bar.states, slot, v.size)
		slope += bar.factor * (kernel.Dot(x, v.bias.values) - kernel.Dot(x, b.base[i]))
	}
	if b.m.labels != nil {
		slope += b.m.labels.d.values[b.label[slot]]
	}
	return float64(slope)
}

// weighRounding moves the chains from their own model, whose weights may be rounded, to the exact one, or
// with a sign of −1 from the exact one to theirs. Rounding then costs an estimate nothing but a little variance.
func (b *batch) weighRounding(logWeights []float64, exact *Model, sign float64) {
	rounded, before, after := b.m, make([]float64, b.n), make([]float64, b.n)
	b.freeEnergies(before)
	b.m = exact
	b.freeEnergies(after)
	b.m = rounded
	floats.AddScaled(logWeights, sign, floats.SubTo(before, before, after))
}

// baseLogPartition is log Z at β = 0.
func (m *Model) baseLogPartition(base [][]float32) float64 {
	hidden := m.hidden
	logZ := float64(hidden.units.logPartition(hidden, make([]float32, hidden.size), make([]float32, hidden.size)))
	for i, v := range m.visible {
		logZ += float64(v.units.logPartition(v.layer, slices.Clone(base[i]), make([]float32, v.size))) + v.units.logConstant(v.layer)
	}
	if m.labels != nil {
		logZ += math.Log(float64(m.shape.Classes))
	}
	return logZ
}

// betaAt returns β after k of n steps. The steps shorten towards the end, where
// the chains mix worst.
func betaAt(k, n int) float32 {
	left := 1 - float64(k)/float64(n)
	return float32(1 - left*(1+left)/2)
}

// Up to chainGroup chains share a batch and a stream of random numbers, whatever the threads.
const chainGroup = 32

// inGroups gives each group of n chains to do, on a copy of the model that expects draws.
func (m *Model) inGroups(ctx context.Context, n, threads int, base [][]float32, do func(b *batch, first int)) error {
	return m.inGroupsOfEach(ctx, 1, n, threads, base, func(b *batch, _, first int) { do(b, first) })
}

// inGroupsOfEach is inGroups for several sets of n chains, which share the threads.
func (m *Model) inGroupsOfEach(ctx context.Context, sets, n, threads int, base [][]float32, do func(b *batch, set, first int)) error {
	m = m.copyTo(nil)
	m.expectDraws(bothDraws, nil)
	groups := (n + chainGroup - 1) / chainGroup
	return team.Each(ctx, threads, sets*groups, func(i int) {
		set, group := i/groups, i%groups
		first := group * n / groups
		do(newChains(m, (group+1)*n/groups-first, base), set, first)
	})
}

// tally counts work done by several goroutines, and tells of it one at a time.
type tally struct {
	mu          sync.Mutex
	done, total int64
	tell        func(done, total int64) // may be nil
}

func (t *tally) add(n int) {
	if t == nil || t.tell == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.done += int64(n)
	t.tell(t.done, t.total)
}
