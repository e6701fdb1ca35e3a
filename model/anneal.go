package model

import (
	"context"
	"math"
	"slices"
	"sync"

	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

// walker is a batch of Markov chains on a path of distributions, from independent
// pixels at β = 0 to the model at β = 1. β multiplies the weights, C, P, d and the
// difference between B and the bias of the independent pixels (Salakhutdinov and
// Murray, "On the Quantitative Analysis of Deep Belief Networks").
//
// With Gaussian visible units the weights and B take √β instead. They enter log p*(Y)
// squared, so that is then simply β times the model's. Under β itself, C would keep the
// hidden units off until the very end, too late for the chains to find the modes.
type walker struct {
	*batch
	base        [][]float32 // the independent pixels' bias, for each visible layer
	temperature float32
	held        bool // a classifier's labels stay as they are
}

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

func newWalker(m *Model, n int, base [][]float32) *walker {
	return &walker{batch: newBatch(m, n), base: base, temperature: 1}
}

// weightShare returns what multiplies the weights at β.
func (w *walker) weightShare(beta float32) float32 {
	if w.m.visible[0].units.linear() {
		return float32(math.Sqrt(float64(beta)))
	}
	return beta
}

// drawHidden draws Y given X and the labels.
func (w *walker) drawHidden(beta float32) {
	w.sendUp()
	w.sendLabelsUp()
	hidden, share := w.m.hidden, w.weightShare(beta)
	kernel.Scale(w.y, share, w.y)
	if share != beta {
		for y := range slices.Chunk(w.y, hidden.size) {
			kernel.AddScaled(y, beta-share, hidden.bias.values)
		}
	}
	hidden.units.mean(hidden, w.y, w.temperature)
	hidden.units.sample(hidden, w.y, w.temperature, &w.noise)
}

// expectVisible sets x to the mean of X given Y, and draws any labels that are free.
func (w *walker) expectVisible(beta float32) {
	w.sendDown()
	w.activateVisible(beta)
}

// activateVisible is the rest of expectVisible, after sendDown.
func (w *walker) activateVisible(beta float32) {
	share := w.weightShare(beta)
	for i, v := range w.m.visible {
		x := w.visible[i].x
		if share != 1 {
			kernel.Scale(x, share, x)
			for image := range slices.Chunk(x, v.size) {
				kernel.AddScaled(image, 1-share, w.base[i])
			}
		}
		v.units.mean(v.layer, x, w.temperature)
	}
	if !w.held {
		w.sampleLabels(float64(beta / w.temperature))
	}
}

// drawVisible replaces the visible means by a draw.
func (w *walker) drawVisible() {
	for i, v := range w.m.visible {
		v.units.sample(v.layer, w.visible[i].x, w.temperature, &w.noise)
	}
}

// start draws the chains from the independent pixels.
func (w *walker) start() {
	clear(w.y)
	w.expectVisible(0)
	w.drawVisible()
}

// weighedStep moves the chains from one β to the next, and adds to each one's
// log-weight what that does to its log p*.
func (w *walker) weighedStep(logWeights []float64, from, to float32) {
	if w.m.visible[0].units.linear() {
		w.weighHidden(logWeights, from, to)
	} else {
		w.weighVisible(logWeights, from, to)
	}
	w.drawVisible()
}

// weighHidden weighs by p*(Y), with the Gaussian pixels integrated out.
func (w *walker) weighHidden(logWeights []float64, from, to float32) {
	hidden := w.m.hidden
	w.drawHidden(from)
	w.sendDown()
	yBar := hidden.bar(w.yRoom, w.y)
	for slot := range logWeights {
		slope := kernel.Dot(nth(yBar, slot, hidden.size), hidden.bias.values)
		for i, v := range w.m.visible {
			slope += v.units.logPartition(v.layer, nth(w.visible[i].x, slot, v.size), w.visible[i].room)
		}
		logWeights[slot] += float64(to-from) * float64(slope)
	}
	w.activateVisible(to)
}

// weighVisible weighs by p*(X, label), with the hidden layer summed out.
func (w *walker) weighVisible(logWeights []float64, from, to float32) {
	hidden := w.m.hidden
	w.sendUp()
	w.sendLabelsUp()
	for slot := range logWeights {
		A, before := nth(w.y, slot, hidden.size), w.yWeighted[:hidden.size]
		kernel.Scale(before, from, A)
		kernel.Scale(A, to, A)
		gain := hidden.units.logPartition(hidden, A, w.yRoom) - hidden.units.logPartition(hidden, before, w.yRoom)
		logWeights[slot] += float64(gain) + float64(to-from)*w.biasSlope(slot)
	}
	w.sampleHidden()
	w.expectVisible(to)
}

// biasSlope is how fast β raises one chain's log p* through B and d. It follows sendUp.
func (w *walker) biasSlope(slot int) float64 {
	var slope float32
	for i, v := range w.m.visible {
		bar := w.visible[i].bar
		x := nth(bar.states, slot, v.size)
		slope += bar.factor * (kernel.Dot(x, v.bias.values) - kernel.Dot(x, w.base[i]))
	}
	if w.m.labels != nil {
		slope += w.m.labels.d.values[w.label[slot]]
	}
	return float64(slope)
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
func (m *Model) inGroups(ctx context.Context, n, threads int, base [][]float32, do func(w *walker, first int)) error {
	m = m.copyTo(nil)
	m.expectDraws(true)
	groups := (n + chainGroup - 1) / chainGroup
	return team.Each(ctx, threads, groups, func(group int) {
		first := group * n / groups
		do(newWalker(m, (group+1)*n/groups-first, base), first)
	})
}

// tally counts work done by several goroutines, and tells of it one at a time.
type tally struct {
	mu          sync.Mutex
	done, total int64
	tell        func(done, total int64) // may be nil
}

func (t *tally) add(n int) {
	if t.tell == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.done += int64(n)
	t.tell(t.done, t.total)
}
