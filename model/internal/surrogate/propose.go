package surrogate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Opening is how many trials fill the space evenly, before a model chooses any.
func (s Space) Opening() int { return max(len(s)+4, 8) }

// Propose chooses the point for trial n, which counts from 0: one of a Latin hypercube at first, and later the one
// that is expected to improve most on the best. It avoids the points that are observed or pending, unless it finds no other.
func (s Space) Propose(seed uint64, n int, observed []Observation, pending []Point) Point {
	random := rand.New(rand.NewPCG(seed, uint64(n)+1))
	isNew := func(x Point) bool {
		return !slices.ContainsFunc(observed, func(o Observation) bool { return slices.Equal(o.At, x) }) &&
			!slices.ContainsFunc(pending, func(other Point) bool { return slices.Equal(other, x) })
	}
	var p *process
	if n >= s.Opening() && len(observed) >= s.Opening()/2 {
		p = fit(s, warp(telling(observed, random)))
	}
	if p != nil {
		if x := p.mostPromising(pending, isNew, random); x != nil {
			return x
		}
	}
	x := s.hypercube(seed, n)
	for tries := 0; !isNew(x) && tries < 100_000; tries++ {
		x = s.draw(random)
	}
	return x
}

// hypercube gives point n of a series of Latin hypercubes, each of [Space.Opening] points.
func (s Space) hypercube(seed uint64, n int) Point {
	size := s.Opening()
	random := rand.New(rand.NewPCG(seed, ^uint64(n/size)))
	x := make(Point, len(s))
	for j := range x {
		x[j] = (float64(random.Perm(size)[n%size]) + random.Float64()) / float64(size)
	}
	return s.snap(x)
}

func (s Space) draw(random *rand.Rand) Point {
	x := make(Point, len(s))
	for j := range x {
		x[j] = random.Float64()
	}
	return s.snap(x)
}

// telling returns as many observations as a process takes: the best, which come first, and a random choice of the others.
func telling(observed []Observation, random *rand.Rand) []Observation {
	observed = slices.Clone(observed)
	slices.SortStableFunc(observed, func(a, b Observation) int { return cmp.Compare(b.Value, a.Value) })
	shuffle(observed[min(len(observed), mostFitted/2):], random)
	return observed[:min(len(observed), mostObserved/2)] // half, since it is fitted for every trial
}

func shuffle(observed []Observation, random *rand.Rand) {
	random.Shuffle(len(observed), func(a, b int) { observed[a], observed[b] = observed[b], observed[a] })
}

// warp takes the logarithm of each value's distance from the best, so that a few disasters do not hide how the good ones differ.
func warp(observed []Observation) []Observation {
	sorted := slices.Sorted(slices.Values(values(observed)))
	best := sorted[len(sorted)-1]
	unit := cmp.Or(best-sorted[len(sorted)/2], best-sorted[0], 1)
	for i, o := range observed {
		observed[i].Value = -math.Log1p((best - o.Value) / unit)
	}
	return observed
}

// mostPromising climbs the expected improvement, from the best observations and from the best of many random points.
// It returns nil if it meets no new point.
func (p *process) mostPromising(pending []Point, isNew func(Point) bool, random *rand.Rand) Point {
	const draws, starts, moves = 400, 4, 120
	// Pending trials are believed to give what is expected of them, which leaves nothing to learn near them.
	believed := slices.Clone(p.observed)
	for _, x := range pending[max(len(pending)-mostObserved/2, 0):] {
		mean, _ := p.predict(x)
		believed = append(believed, Observation{x, mean})
	}
	p.condition(believed)
	best := math.Inf(-1)
	for _, o := range believed {
		mean, _ := p.predict(o.At)
		best = max(best, mean)
	}
	chosen := Observation{Value: math.Inf(-1)}
	rate := func(x Point) Observation {
		mean, deviation := p.predict(x)
		z := (mean - best) / deviation
		o := Observation{x, deviation * (z*distuv.UnitNormal.CDF(z) + distuv.UnitNormal.Prob(z))}
		if o.Value > chosen.Value && isNew(x) {
			chosen = o
		}
		return o
	}
	drawn := make([]Observation, draws)
	for i := range drawn {
		drawn[i] = rate(p.space.draw(random))
	}
	for _, start := range slices.Concat(telling(drawn, random)[:starts], believed[:min(starts, len(believed))]) {
		here := rate(p.space.snap(slices.Clone(start.At)))
		for range moves {
			if next := rate(p.space.near(here.At, random)); next.Value > here.Value {
				here = next
			}
		}
	}
	return chosen.At
}

// near moves one coordinate of x, by anything from a hundredth of its range to all of it.
func (s Space) near(x Point, random *rand.Rand) Point {
	x, j := slices.Clone(x), random.IntN(len(s))
	least := max(0.01, 1/float64(len(s[j].Places)))
	x[j] += random.NormFloat64() * math.Pow(least, random.Float64())
	return s.snap(x)
}
