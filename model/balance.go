package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// Balancing puts a model's modes in the data's proportions. Training's chains seldom cross from
// one digit to another, so nothing holds the digits' shares in place, and a share doubles for 0.7 nat.
//
// It sorts the training images into clusters, anneals fresh chains, and counts how many end in each.
// It then tilts log p(X, Y) by a·f(X, Y), where f is a state's place along the leading principal axes of
// the data's states. a is the shortest tilt under which the chains, reweighted, have the clusters' shares.
// Only B and C change.

const (
	chainsPerCluster, chainsPerAxis = 40, 50

	balanceRounds = 4 // each with half as many chains again as the last, since the first tilts are rough
)

// Balance tilts the model with so many chains in all. The more there are, the more slowly they are annealed. The step's
// number picks their random numbers. If the context ends, it returns its error, and the model is as it was.
func (l *Learner) Balance(ctx context.Context, chains int, step uint64) error {
	m, steps := l.m.copyTo(nil), min(max(3*chains/2, 200), usualAnnealing)
	axes, clusters := newStateAxes(m, l.set, min(max(chains/chainsPerAxis, 24), 64)), newClusters(m, l.set, min(max(chains/chainsPerCluster, 20), 100))
	base := m.independentBias(MeanImage(l.set))
	stakes, tilt := stakesOf(m, axes, clusters), make([]float64, axes.Rows)
	// A tilt of length a can cost a²/2 nats, and more where annealing misses a mode. So the rounds'
	// tilts together are held back, and the more so the fewer and the quicker the chains are.
	cost, longest := 160/float64(max(chains, 400)), min(max(math.Sqrt(float64(chains))/24, 1.2), 2)
	for round := range balanceRounds {
		share := math.Pow(1.5, float64(round)) / (2 * (math.Pow(1.5, balanceRounds) - 1))
		ends := make([]chainEnd, max(int(share*float64(chains)), 2))
		err := m.inGroups(ctx, len(ends), l.team.Size(), base, func(b *batch, first int) {
			b.anneal(ctx, steps, l.seed, step<<32|uint64(round+1)<<24|uint64(first), nil)
			nearest := clusters.of(b.copyImages(), false)
			b.sampleVisible()
			for slot, place := range axes.placesOf(b) {
				ends[first+slot] = chainEnd{place, nearest[slot], 1}
			}
		})
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		next := floats.AddTo(make([]float64, len(tilt)), tilt, bestTilt(append(ends, stakes...), clusters.shares, tilt, cost))
		floats.Scale(longest/max(floats.Norm(next, 2), longest), next)
		axes.tilt(m, floats.SubTo(tilt, next, tilt))
		tilt = next
	}
	copy(l.m.theta, m.theta)
	return nil
}

// chainEnd is where an annealed chain came to.
type chainEnd struct {
	place   []float64 // f(X, Y)
	cluster int
	weight  float64 // before any tilt
}

// stakesOf lets some training images stand in for a fraction of a chain each. They show
// the way to a mode that no chain has found.
func stakesOf(m *Model, axes stateAxes, c clusters) []chainEnd {
	const most, chainsInAll = 200, 2
	n := min(c.images.Rows, most)
	b, stakes := newBatch(m, n), make([]chainEnd, n)
	for slot := range n {
		b.put(slot, c.images.Row(slot*c.images.Rows/n))
	}
	b.up()
	for slot, place := range axes.placesOf(b) {
		stakes[slot] = chainEnd{place, c.cluster[slot*c.images.Rows/n], chainsInAll / float64(n)}
	}
	return stakes
}

// bestTilt goes by Gauss–Newton steps towards the further tilt that gives each cluster its share of the chains.
// It stops short where too few chains would still count.
func bestTilt(ends []chainEnd, shares, soFar []float64, cost float64) []float64 {
	const steps, stepShare, leastEffective = 12, 0.4, 0.25
	axes := len(ends[0].place)
	tilt := make([]float64, axes)
	weights, n := tiltedWeights(ends, tilt)
	ridge := 40 / n // the fewer the chains, the less their counts are believed
	for range steps {
		// Row k of slopes is how the log of cluster k's share grows with the tilt: the cluster's mean place
		// less that of all. A cluster counts by the mean of the share that it has and the one that it should.
		slopes, has, mean := mat.NewDense(len(shares), axes, nil), make([]float64, len(shares)), make([]float64, axes)
		for i, end := range ends {
			floats.AddScaled(mean, weights[i], end.place)
			floats.AddScaled(slopes.RawRowView(end.cluster), weights[i], end.place)
			has[end.cluster] += weights[i]
		}
		shortfall := make([]float64, len(shares))
		for k, share := range shares {
			if has[k] > 0 {
				counts, row := math.Sqrt((has[k]+share)/2), slopes.RawRowView(k)
				floats.Scale(counts/has[k], row)
				floats.AddScaled(row, -counts, mean)
				shortfall[k] = counts * math.Log((share+0.1/n)/(has[k]+0.1/n))
			}
		}
		var curvature mat.Dense
		var pull, step mat.VecDense
		curvature.Mul(slopes.T(), slopes)
		for k := range axes {
			curvature.Set(k, k, curvature.At(k, k)+ridge+cost)
		}
		pull.MulVec(slopes.T(), mat.NewVecDense(len(shares), shortfall))
		pull.AddScaledVec(&pull, -ridge, mat.NewVecDense(axes, tilt))
		pull.AddScaledVec(&pull, -cost, mat.NewVecDense(axes, floats.AddTo(make([]float64, axes), tilt, soFar)))
		if step.SolveVec(&curvature, &pull) != nil {
			break
		}
		next := floats.AddScaledTo(make([]float64, axes), tilt, stepShare/max(step.Norm(2), 1), step.RawVector().Data)
		tilted, effective := tiltedWeights(ends, next)
		if !(effective >= leastEffective*n) {
			break
		}
		tilt, weights = next, tilted
	}
	return tilt
}

// tiltedWeights reweighs the chains for a tilt. The weights add up to 1; effective is how many chains count.
func tiltedWeights(ends []chainEnd, tilt []float64) (weights []float64, effective float64) {
	for _, end := range ends {
		weights = append(weights, floats.Dot(tilt, end.place)+math.Log(end.weight))
	}
	total := floats.LogSumExp(weights)
	for i, w := range weights {
		weights[i] = math.Exp(w - total)
	}
	return weights, 1 / floats.Dot(weights, weights)
}

// stateAxes are principal axes of the visible and hidden layers, laid end to end. Each
// is a row, so long that the data has a variance of 1 along it.
type stateAxes struct{ kernel.Matrix }

// states returns the batch's layers, a row for each image.
func (b *batch) states() kernel.Matrix {
	pixels, units := b.m.shape.pixels(), b.m.hidden.size
	all := stack(make([]float32, b.n*(pixels+units)), pixels+units)
	for slot := range b.n {
		for i, v := range b.m.visible {
			copy(all.Row(slot)[i*v.size:], nth(b.visible[i].x, slot, v.size))
		}
		copy(all.Row(slot)[pixels:], nth(b.y, slot, units))
	}
	return all
}

func newStateAxes(m *Model, set *data.Set, most int) stateAxes {
	const rounds = 6 // of subspace iteration: any axes near the leading ones will do
	size := m.shape.pixels() + m.hidden.size
	X := stack(mapImages(m, sampleOf(set, momentSample), size, func(b *batch, out []float32) {
		b.up()
		copy(out, b.states().Data)
	}), size)
	mean := means(X.Data, size)
	for x := range slices.Chunk(X.Data, size) {
		kernel.AddScaled(x, -1, mean)
	}
	count := max(min(most, size, X.Rows/4), 1)
	axes, scores := stack(make([]float32, count*size), size), stack(make([]float32, count*X.Rows), X.Rows)
	fillNormal(axes.Data, 1, newRand(0, 0))
	project := func() {
		clear(scores.Data)
		kernel.MulAddPairs(scores, axes, X)
	}
	kernel.PowerIteration(rounds, func() bool {
		project()
		kernel.Mul(axes, scores, X)
		return true
	}, axes)
	project()
	for k := range count {
		const leastDeviation = 0.5 // what the draw of a binary unit can add
		deviation := float64(kernel.Norm(scores.Row(k))) / math.Sqrt(float64(X.Rows))
		kernel.Scale(axes.Row(k), float32(1/max(deviation, leastDeviation)), axes.Row(k))
	}
	return stateAxes{axes}
}

// placesOf returns f(X, Y) for each state of the batch.
func (a stateAxes) placesOf(b *batch) [][]float64 {
	states, places := b.states(), make([][]float64, b.n)
	for slot := range places {
		for k := range a.Rows {
			places[slot] = append(places[slot], float64(kernel.Dot(states.Row(slot), a.Row(k))))
		}
	}
	return places
}

// tilt adds by·f(X, Y) to log p(X, Y).
func (a stateAxes) tilt(m *Model, by []float64) {
	change := make([]float32, a.Cols)
	for k, amount := range by {
		kernel.AddScaled(change, float32(amount), a.Row(k))
	}
	for i, v := range m.visible {
		layer := nth(change[:m.shape.pixels()], i, v.size)
		for u := range v.precision { // a Gaussian pixel meets B as X̄
			layer[u] /= v.precision[u]
		}
		kernel.Add(v.bias.values, v.bias.values, layer)
	}
	kernel.Add(m.hidden.bias.values, m.hidden.bias.values, change[m.shape.pixels():])
}
