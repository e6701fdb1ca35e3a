package metric

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/internal/kernel"
)

// A Component is a direction in which some images' features vary.
type Component struct {
	Scores []float64 // where each image lies along it, from their mean
	Share  float64   // of the features' variance
}

// PrincipalComponents returns the first count components of the features of so many
// images, which lie end to end. A component's sign is arbitrary, so each keeps that of
// the same component in near, which may be nil: pass the last result to follow a model as it learns.
func PrincipalComponents(ctx context.Context, features []float32, images, count int, near []Component) ([]Component, error) {
	if images < 1 || count < 0 || len(features) == 0 || len(features)%images != 0 {
		return nil, fmt.Errorf("cannot find %d components of %d features for %d images", count, len(features), images)
	}
	H := lessColumnMeans(features, images)
	total := floats.Dot(H.RawMatrix().Data, H.RawMatrix().Data)
	rng := rand.New(rand.NewPCG(1, 1))
	components := make([]Component, count)
	for k := range components {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// A little noise frees a start that has become orthogonal to the answer.
		start := make([]float64, images)
		for i := range start {
			start[i] = 1e-3 * rng.NormFloat64()
		}
		if k < len(near) && len(near[k].Scores) == images && near[k].Share > 0 {
			floats.AddScaled(start, 1/floats.Norm(near[k].Scores, 2), near[k].Scores)
		}
		scores := takeComponent(H, start)
		components[k].Scores = scores
		if total > 0 {
			components[k].Share = floats.Dot(scores, scores) / total
		}
	}
	return components, nil
}

// lessColumnMeans gives the matrix of n rows less the mean of each column.
func lessColumnMeans(values []float32, n int) *mat.Dense {
	wide, sum := make([]float64, len(values)), make([]float64, len(values)/n)
	convert(wide, values)
	for row := range slices.Chunk(wide, len(sum)) {
		floats.Add(sum, row)
	}
	for row := range slices.Chunk(wide, len(sum)) {
		floats.AddScaled(row, -1/float64(n), sum)
	}
	return mat.NewDense(n, len(sum), wide)
}

// takeComponent turns scores into those of H's first principal component, which
// are the leading eigenvector of HHᵀ, and takes that component out of H.
func takeComponent(H *mat.Dense, scores []float64) []float64 {
	const rounds, settled = 200, 1e-6
	basis := kernel.Dense(1, len(scores), make([]float32, len(scores)))
	convert(basis.Row(0), scores)
	s, axis, variance := mat.NewVecDense(len(scores), scores), &mat.VecDense{}, 0.0
	kernel.PowerIteration(rounds, func() bool {
		convert(scores, basis.Row(0))
		axis.MulVec(H.T(), s)
		length := axis.Norm(2)
		if !(length > 1e-30) { // nothing varies, or some feature is not a number
			clear(scores)
			return false
		}
		axis.ScaleVec(1/length, axis)
		s.MulVec(H, axis)
		convert(basis.Row(0), scores)
		before := variance
		variance = mat.Dot(s, s)
		return math.Abs(variance-before) > settled*variance
	}, basis)
	H.RankOne(H, -1, s, axis)
	return scores
}

func convert[To, From float32 | float64](to []To, from []From) {
	for i, v := range from {
		to[i] = To(v)
	}
}

const projectedImages = 600

// A Plane is the first two principal components of some images' hidden means.
type Plane struct {
	Indices    []int // of the images, in the set
	Components []Component
}

// Project finds the plane of a sample of the images. Given the last one, it
// keeps that one's orientation, so that the picture does not flip as the model learns.
func Project(ctx context.Context, m *model.Model, set *data.Set, last *Plane) (*Plane, error) {
	indices := make([]int, min(set.Len(), Affordable(projectedImages, set)))
	for i := range indices {
		indices[i] = i * set.Len() / len(indices)
	}
	var near []Component
	if last != nil {
		near = last.Components
	}
	components, err := PrincipalComponents(ctx, m.Hidden(Pixels(set.Subset(indices))), len(indices), 2, near)
	if err != nil {
		return nil, err
	}
	return &Plane{indices, components}, nil
}
