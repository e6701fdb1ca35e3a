package model

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kronoscope/data"
)

// Annealed importance sampling (Neal, "Annealed Importance Sampling") takes chains from independent pixels to the
// model, and errs by missing part of Z, which flatters the model. Its reverse takes chains from test images back to
// independent pixels, and errs the other way (Burda, Grosse and Salakhutdinov, "Accurate and Conservative Estimates
// of MRF Log-likelihood using Reverse Annealing").

// An effort is the size of one round of annealing, in each direction.
type effort struct{ chains, temperatures int }

func (e effort) steps() int64 { return int64(e.chains) * int64(e.temperatures) }

// stages is the number of stretches of a path. Within each, β moves in equal steps.
const stages = 32

// A path says how many steps each stage takes. Stage s ends at betaAt(s+1, stages).
type path [stages]int

// newPath shares the steps among the stages in proportion to their lengths.
func newPath(steps int, lengths [stages]float64) (p path) {
	ends, taken := floats.CumSum(make([]float64, stages), lengths[:]), 0
	for s := range p {
		p[s] = int(math.Round(float64(steps)*ends[s]/ends[stages-1])) - taken
		taken += p[s]
	}
	return p
}

// betas lists the path from 0 to 1, and the stage that each step belongs to.
func (p path) betas() (betas []float32, stageOf []uint8) {
	betas = []float32{0}
	for s, steps := range p {
		from, to := betas[len(betas)-1], betaAt(s+1, stages)
		for k := range steps {
			betas, stageOf = append(betas, from+(to-from)*float32(k+1)/float32(steps)), append(stageOf, uint8(s))
		}
	}
	betas[len(betas)-1] = 1
	return betas, stageOf
}

// gains holds what each stage added to each chain's log-weight.
type gains [stages][]float64

func (g *gains) logWeights() []float64 {
	sums := make([]float64, len(g[0]))
	for _, stage := range g {
		floats.Add(sums, stage)
	}
	return sums
}

// An annealer estimates one model's Z, in rounds. Each round spaces its temperatures by what the last one found.
type annealer struct {
	m       *Model
	base    [][]float32
	test    *data.Set // where reverse chains start; nil for none
	seed    uint64
	threads int
	done    tally
	lengths [stages]float64
	rounds  uint64
}

func (m *Model) newAnnealer(meanImage []float32, test *data.Set, o LikelihoodOptions) *annealer {
	a := &annealer{m: m, base: m.independentBias(meanImage), seed: o.Seed, threads: o.Threads, done: tally{tell: o.Progress}}
	if !o.ForwardOnly {
		a.test = test
	}
	floats.AddConst(1, a.lengths[:])
	return a
}

// round estimates log Z forwards and, if there are test images, in reverse.
func (a *annealer) round(ctx context.Context, e effort) (partition, error) {
	p, baseLogZ := newPath(e.temperatures, a.lengths), a.m.baseLogPartition(a.base)
	all, err := a.walk(ctx, p, e.chains)
	if err != nil {
		return partition{}, err
	}
	z := meanWeight(all[0].logWeights())
	z.logZ, z.effort = z.logZ+baseLogZ, e
	if a.test != nil {
		// Each image's mean weight estimates p(X)·exp(F(X))·Z₀. Taking F out leaves little that varies from
		// image to image, so a few images serve for all.
		var sum float64
		for weights := range slices.Chunk(all[1].logWeights(), chainsPerImage) {
			sum += float64(len(weights)) * (floats.LogSumExp(weights) - math.Log(float64(len(weights))))
		}
		z.reverse = new(baseLogZ - sum/float64(e.chains))
	}
	a.respace(p, all)
	return z, nil
}

// chainsPerImage reverse chains start from the same test image.
const chainsPerImage = 4

// walk takes so many chains along the path, and as many back if there are test images.
func (a *annealer) walk(ctx context.Context, p path, chains int) ([]gains, error) {
	const between = 50 // temperatures between two looks at the context
	betas, stageOf := p.betas()
	all := make([]gains, a.directions())
	for i := range all {
		for s := range stages {
			all[i][s] = make([]float64, chains)
		}
	}
	a.rounds++
	err := a.m.inGroupsOfEach(ctx, len(all), chains, a.threads, a.base, func(b *batch, direction, first int) {
		stream, reverse := a.rounds<<32|uint64(direction)<<24|uint64(first), direction == 1
		if reverse {
			b.startFromImages(a.test, first, chains)
		}
		b.noise.Seed(a.seed, 0, stream)
		if reverse {
			b.upFromImages() // for the labels
		} else {
			b.startChains()
		}
		if last := all[direction][stages-1][first : first+b.n]; reverse {
			b.weighRounding(last, a.m, -1)
		} else {
			defer b.weighRounding(last, a.m, +1)
		}
		for taken := 0; taken < len(stageOf) && ctx.Err() == nil; taken += between {
			until := min(taken+between, len(stageOf))
			b.noise.Seed(a.seed, uint64(until), stream)
			for k := taken; k < until; k++ {
				step, from, to := k, k, k+1
				if reverse {
					step = len(stageOf) - 1 - k
					from, to = step+1, step
				}
				b.weighedStep(all[direction][stageOf[step]][first:first+b.n], betas[from], betas[to])
			}
			a.done.add(b.n * (until - taken))
		}
	})
	return all, err
}

func (a *annealer) directions() int {
	if a.test == nil {
		return 1
	}
	return 2
}

// startFromImages puts the batch's share of so many chains on images that are spread evenly over the set.
func (b *batch) startFromImages(set *data.Set, first, chains int) {
	images := (chains + chainsPerImage - 1) / chainsPerImage
	one := newBatch(b.m, 1)
	for slot := range b.n {
		image := (first + slot) / chainsPerImage
		one.load(0, set, (2*image+1)*set.Len()/(2*images), 0, 0)
		one.noise.Seed(0, 1, uint64(image))
		one.binarise()
		for i, v := range b.m.visible {
			copy(nth(b.visible[i].x, slot, v.size), one.visible[i].x)
		}
	}
}

// respace gives the next round more steps where this one's weights spread most. A stage of n steps adds a variance
// of about length²/n, so the sum is least when each stage has steps in proportion to its length.
//
// Chains that are stuck in their modes differ by as much in one stage as in the next, and no more steps
// would help them. So only what a stage does not share with its neighbour counts.
func (a *annealer) respace(p path, all []gains) {
	width := func(s int) float64 { return float64(betaAt(s+1, stages) - betaAt(s, stages)) }
	var lengths [stages]float64
	for s, steps := range p {
		neighbour := s + 1
		if neighbour == stages {
			neighbour = s - 1
		}
		var variance float64
		for _, g := range all {
			variance += stat.Variance(floats.AddScaledTo(make([]float64, len(g[s])), g[s], -width(s)/width(neighbour), g[neighbour]), nil)
		}
		lengths[s] = math.Sqrt(variance * float64(steps))
	}
	if total := floats.Sum(lengths[:]); total > 0 && !math.IsInf(total, 0) {
		floats.AddConst(total/stages/10, lengths[:]) // so that no stage is starved
		a.lengths = lengths
	}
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
