package superres

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

// These were chosen on held-out photographs.
const (
	usualFamilies = 8
	usualMembers  = 16
	usualPatches  = 5_000_000
	expertRidge   = 3000
	borrowed      = 4000 // patches' worth of its group's covariance that an expert gets, so that a few photographs do not mislead it
	memberWidth   = 1.2  // members tell patches apart by so many times the width that families look at
)

const mostFamilies, mostMembers = 64, 32

// LearnMixture learns from the photographs that [Patches] would read for the same
// path. It stops with ctx's error if that is cancelled.
func LearnMixture(ctx context.Context, path string, o Options, progress data.Progress) (*Mixture, error) {
	o.Families, o.Members = cmp.Or(o.Families, usualFamilies), cmp.Or(o.Members, usualMembers)
	if o.Families < 1 || o.Families > mostFamilies || o.Members < 1 || o.Members > mostMembers {
		return nil, fmt.Errorf("a mixture takes 1 to %d families and 1 to %d members, not %d and %d",
			mostFamilies, mostMembers, o.Families, o.Members)
	}
	p, err := findPhotographs(ctx, path)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	tiles, warnings, err := p.tiles(ctx, cmp.Or(o.Patches, usualPatches), o, progress)
	if err != nil {
		return nil, err
	}
	m := new(Mixture)
	for i, v := range views {
		r := &round{view: v}
		m.rounds = append(m.rounds, r)
		stage := func(what string, total int) *counter {
			return newCounter(progress, fmt.Sprintf("round %d of %d: %s", i+1, len(views), what), total)
		}
		if err := r.learn(ctx, tiles, o, stage); err != nil {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("cannot learn from %s: %w", p.source, err))
		}
		if i+1 < len(views) {
			if err := stage("upscaling", len(tiles)).each(ctx, o.Threads, func(n int) error { r.improve(tiles[n]); return nil }); err != nil {
				return nil, err
			}
		}
	}
	m.origin = p.origin(mixtureFile, warnings, o.Seed, began)
	return m, nil
}

// each shares the counter's parts among the threads, and returns the first failure.
func (c *counter) each(ctx context.Context, threads int, do func(part int) error) error {
	failures := make([]error, c.total)
	err := team.Each(ctx, threads, len(failures), func(part int) {
		failures[part] = do(part)
		c.add()
	})
	return cmp.Or(err, cmp.Or(failures...))
}

// learn makes the gate by clustering, and then fits each expert to the patches that it is given.
func (r *round) learn(ctx context.Context, tiles []tile, o Options, stage func(string, int) *counter) error {
	if err := r.findFamilies(tiles, o); err != nil {
		return err
	}
	places := make([][]place, len(tiles))
	if err := stage("sorting patches", len(tiles)).each(ctx, o.Threads, func(n int) error {
		places[n] = r.places(tiles, n, tiles[n].low.bounds().Inset(reach))
		return nil
	}); err != nil {
		return err
	}
	groups, sums := r.byGroup(places...), make([]moments, r.groups()*o.Members)
	r.members, r.columns = newMatrix(len(sums), r.area()), make([]kernel.Matrix, len(groups))
	if err := stage("summing patches", len(groups)).each(ctx, o.Threads, func(group int) error {
		s := r.newSorter(tiles)
		s.findMembers(group, groups[group], o)
		s.sum(group, groups[group], sums[group*o.Members:][:o.Members])
		return nil
	}); err != nil {
		return err
	}
	return r.fitExperts(ctx, sums, o, stage("fitting experts", len(groups)))
}

// keying returns the matrix that takes a patch, as a row, to its key: the patch less its
// weighted mean, weighted by a Gaussian. The gate groups patches whose keys point the same way.
func (v view) keying(width float64) kernel.Matrix {
	weights, total, middle := make([]float64, v.area()), 0.0, float64(v.side-1)/2
	for i := range weights {
		weights[i] = math.Exp(-math.Pow(math.Hypot(float64(i/v.side)-middle, float64(i%v.side)-middle)/width, 2)/2) / float64(v.step)
		total += weights[i]
	}
	K := newMatrix(v.area(), v.area())
	for i, from := range weights {
		for j, to := range weights {
			K.Row(i)[j] = float32(-from / total * to)
		}
		K.Row(i)[i] += float32(from)
	}
	return K
}

func times(a, b kernel.Matrix) kernel.Matrix {
	c := newMatrix(a.Rows, b.Cols)
	kernel.Mul(c, a, b)
	return c
}

func (r *round) findFamilies(tiles []tile, o Options) error {
	const sample, leastContrast = 40_000, 4
	rng, patches := rand.New(rand.NewPCG(o.Seed, 0)), newMatrix(sample, r.area())
	for i := range patches.Rows {
		t := &tiles[rng.IntN(len(tiles))]
		r.copyPatch(patches.Row(i), t.seenBy(r.view), int32(reach+rng.IntN(t.low.w-2*reach)), int32(reach+rng.IntN(t.low.h-2*reach)))
	}
	K := r.keying(r.keyWidth)
	keys := unitRows(times(patches, K), leastContrast)
	if keys.Rows == 0 {
		return errFlat
	}
	r.setFamilies(times(cluster(keys, o.Families, r.side, rng), transpose(K)), r.view)
	return nil
}

func (s *sorter) findMembers(group int, places []place, o Options) {
	const perMember, leastContrast = 400, 0.5
	places = evenly(places, perMember*o.Members)
	K, patches := s.keying(s.keyWidth*memberWidth), newMatrix(len(places), s.area())
	s.take(patches, places)
	filters := s.members.Slice(group*o.Members, (group+1)*o.Members)
	if keys := unitRows(times(patches, K), leastContrast); keys.Rows > 0 {
		kernel.Mul(filters, cluster(keys, o.Members, 0, rand.New(rand.NewPCG(o.Seed, uint64(group)))), transpose(K))
	}
	s.columns[group] = transpose(filters)
}

// unitRows drops the rows that are no longer than least, in place, and gives the others length 1.
func unitRows(m kernel.Matrix, least float32) kernel.Matrix {
	kept := 0
	for i := range m.Rows {
		if length := kernel.Norm(m.Row(i)); length > least {
			kernel.Scale(m.Row(kept), 1/length, m.Row(i))
			kept++
		}
	}
	return kernel.Dense(kept, m.Cols, m.Data)
}

// cluster is spherical k-means. If the keys' side is given, each meets a centre under every turn and both signs.
func cluster(keys kernel.Matrix, k, side int, rng *rand.Rand) kernel.Matrix {
	const passes = 15
	centres, turned, around := newMatrix(k, keys.Cols), make([]float32, keys.Cols), newSquares(side, plane{w: side})
	for c := range k {
		copy(centres.Row(c), keys.Row(rng.IntN(keys.Rows)))
	}
	for range passes {
		candidates, sums := centres, newMatrix(k, keys.Cols)
		if side > 0 {
			candidates = underEachTurn(centres, side)
		}
		answers := times(keys, transpose(candidates))
		for i := range keys.Rows {
			if side == 0 {
				kernel.AddScaled(sums.Row(highest(answers.Row(i))), 1, keys.Row(i))
				continue
			}
			best, strength := largest(answers.Row(i))
			around.take(turned, turn(best%turns), plane{side, side, keys.Row(i)}, 0, 0)
			kernel.AddScaled(sums.Row(best/turns), answers.Row(i)[best]/max(strength, 1e-20), turned)
		}
		for c := range k {
			if length := kernel.Norm(sums.Row(c)); length > 0 {
				kernel.Scale(centres.Row(c), 1/length, sums.Row(c))
			}
		}
	}
	return centres
}

// sum fills in the moments of a group's members.
func (s *sorter) sum(group int, places []place, sums []moments) {
	values := s.area() + detailArea
	joint, partial := newMatrix(routedTogether, values), newMatrix(len(sums)*values, values)
	for i := range sums {
		sums[i] = newMoments(values)
	}
	for places := range slices.Chunk(places, 8*routedTogether) { // short float32 sums lose nothing that matters
		clear(partial.Data)
		s.sort(group, places, func(expert int, places []place, patches kernel.Matrix) {
			rows, member := joint.Slice(0, len(places)), expert%len(sums)
			for i, p := range places {
				copy(rows.Row(i), patches.Row(i))
				s.tiles[p.tile].missing(rows.Row(i)[s.area():], p)
			}
			kernel.MulAdd(partial.Slice(member*values, (member+1)*values), rows.T(), rows)
			sums[member].count += float64(len(places))
		})
		for member, sum := range sums {
			total := sum.RawSymmetric().Data
			for i, v := range partial.Data[member*len(total):][:len(total)] {
				total[i] += float64(v)
			}
		}
	}
}

// fitExperts leans each expert to its group, and that to the linear map of all the patches.
func (r *round) fitExperts(ctx context.Context, sums []moments, o Options, groups *counter) error {
	overall, err := sumOf(sums).leaningTo(mat.NewDense(r.area(), detailArea, nil), expertRidge).leastSquares()
	if err != nil {
		return err
	}
	r.experts, r.maps = make([]expert, len(sums)), make([]kernel.Matrix, len(sums))
	return groups.each(ctx, o.Threads, func(group int) error {
		all := sumOf(sums[group*o.Members:][:o.Members])
		prior, err := all.leaningTo(overall, expertRidge).leastSquares()
		for i := group * o.Members; i < (group+1)*o.Members && err == nil; i++ {
			sums[i].add(all, min(borrowed/max(all.count, 1), 1))
			r.experts[i], r.maps[i], err = r.fitExpert(sums[i].leaningTo(prior, expertRidge), o.leastSquares)
		}
		return err
	})
}

func (v view) fitExpert(m moments, leastSquares bool) (e expert, mean kernel.Matrix, err error) {
	if leastSquares {
		best, err := m.leastSquares()
		if err != nil {
			return e, mean, err
		}
		return e, narrowed(best), nil
	}
	if e, err = m.fit(v.hidden); err == nil {
		mean, err = e.conditionalMean()
	}
	return e, mean, err
}
