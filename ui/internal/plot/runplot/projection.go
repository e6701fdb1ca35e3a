package runplot

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/ui/internal/plot/picture"
)

// Projection shows test images as points in the plane where their features vary most.
var Projection = Kind{
	Name: "projection", Draw: drawProjection, Table: projectionTable, NeedsData: true, Aspect: 0.85,
	Measure: func(ctx context.Context, s *Input, _ int) (err error) {
		s.Plane, err = Project(ctx, s.Run.Model, s.Parts.Test, nil)
		return err
	},
}

const projectedImages = 600

// A Plane is the first two principal components of some images' hidden means.
type Plane struct {
	Indices []int // of the images, in the test set
	scores  [2][]float64
	shares  [2]float64 // of the variance
}

// Project finds the plane of a sample of the test images. Given the last one, it
// keeps that one's orientation, so that the picture does not flip as the model learns.
func Project(ctx context.Context, m *model.Model, test *data.Set, last *Plane) (*Plane, error) {
	n := min(test.Len(), projectedImages)
	p := &Plane{Indices: make([]int, n)}
	for i := range n {
		p.Indices[i] = i * test.Len() / n
	}
	H := centred(m.Hidden(Images(test.Subset(p.Indices))), n)
	total := floats.Dot(H.RawMatrix().Data, H.RawMatrix().Data)
	rng := rand.New(rand.NewPCG(1, 1))
	for k := range p.scores {
		// A little noise frees a start that has become orthogonal to the answer.
		start := make([]float64, n)
		for i := range start {
			start[i] = 1e-3 * rng.NormFloat64()
		}
		if last != nil && len(last.Indices) == n && last.shares[k] > 0 {
			floats.AddScaled(start, 1/floats.Norm(last.scores[k], 2), last.scores[k])
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.scores[k] = takeComponent(H, start)
		if total > 0 {
			p.shares[k] = floats.Dot(p.scores[k], p.scores[k]) / total
		}
	}
	return p, nil
}

// centred gives the matrix of n rows less the mean of each column.
func centred(values []float32, n int) *mat.Dense {
	wide, mean := make([]float64, len(values)), make([]float64, len(values)/n)
	for i, v := range values {
		wide[i] = float64(v)
	}
	for row := range slices.Chunk(wide, len(mean)) {
		floats.Add(mean, row)
	}
	for row := range slices.Chunk(wide, len(mean)) {
		floats.AddScaled(row, -1/float64(n), mean)
	}
	return mat.NewDense(n, len(mean), wide)
}

// takeComponent finds the scores of H's first principal component by power
// iteration from start, and takes that component out of H.
func takeComponent(H *mat.Dense, start []float64) []float64 {
	const rounds, settled = 200, 1e-6
	scores, axis, variance := mat.NewVecDense(len(start), start), &mat.VecDense{}, 0.0
	for range rounds {
		axis.MulVec(H.T(), scores)
		length := axis.Norm(2)
		if !(length > 1e-30) {
			return make([]float64, len(start))
		}
		axis.ScaleVec(1/length, axis)
		scores.MulVec(H, axis)
		before := variance
		variance = mat.Dot(scores, scores)
		if math.Abs(variance-before) <= settled*variance {
			break
		}
	}
	H.RankOne(H, -1, scores, axis)
	return start
}

func drawProjection(s Input, o Options) picture.Titled {
	t, p := picture.Titled{Title: "Features in two dimensions"}, s.Plane
	if s.Parts == nil {
		return withoutData(t.Title, s.Run)
	}
	if p == nil {
		t.Picture = picture.Message("Projecting the test images…")
		return t
	}
	test := s.Parts.Test
	label := func(k int) string { return fmt.Sprintf("component %d: %.0f%% of the variance", k+1, 100*p.shares[k]) }
	scatter := picture.Scatter{
		X: p.scores[0], Y: p.scores[1], XLabel: label(0), YLabel: label(1), Names: test.Classes, Chosen: -1,
		Image: func(i int) picture.Matrix { return nth(test, Images(test.Subset(p.Indices[i:i+1])), 0) },
	}
	if o.Ringed {
		scatter.Chosen = slices.Index(p.Indices, o.chosen(test.Len()))
	}
	t.Caption = "Principal components of the hidden means of " + someOf(len(p.Indices), test.Len()) + " test images"
	if scatter.Chosen >= 0 {
		t.Caption += "; number " + Count(p.Indices[scatter.Chosen]+1) + " is framed"
	}
	if test.Classes != nil {
		for _, i := range p.Indices {
			scatter.Class = append(scatter.Class, test.Label(i))
		}
	}
	t.Picture = scatter
	return t
}

func projectionTable(s Input, _ Options) [][]string {
	if s.Plane == nil {
		return nil
	}
	rows, test := [][]string{{"test_image", "class", "component_1", "component_2"}}, s.Parts.Test
	for i, index := range s.Plane.Indices {
		row := []string{strconv.Itoa(index + 1), ""}
		if test.Classes != nil {
			row[1] = SpreadsheetText(test.Classes[test.Label(index)])
		}
		for _, scores := range s.Plane.scores {
			row = append(row, strconv.FormatFloat(scores[i], 'g', 6, 64))
		}
		rows = append(rows, row)
	}
	return rows
}
