package toy

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"

	"kronoscope/model"
)

// A Density gives the log of the probability density at each of some points.
type Density func(points []float32) []float64

// Likelihood is the mean log density of some points, in nats. It is NaN for none.
func (d Density) Likelihood(points []float32) float64 {
	return floats.Sum(d(points)) / float64(len(points)/2)
}

// A Grid is the centres of square cells, along the rows from the top left.
type Grid struct {
	Left, Top, Cell float64
	Rows, Cols      int
}

// Square cuts the square within ±half into cells, so many a side.
func Square(half float64, side int) Grid {
	return Grid{-half, half, 2 * half / float64(side), side, side}
}

// Points lists the centres.
func (g Grid) Points() []float32 {
	points := make([]float32, 0, 2*g.Rows*g.Cols)
	for row := range g.Rows {
		for col := range g.Cols {
			points = append(points, float32(g.Left+(float64(col)+0.5)*g.Cell), float32(g.Top-(float64(row)+0.5)*g.Cell))
		}
	}
	return points
}

// ErrFarFlung is the error for a machine whose Gaussians lie too far apart to be summed.
var ErrFarFlung = errors.New("the weights have grown so large that the density reaches far beyond the plane")

// DensityOf returns the density of a plane's machine, exp(−F)/Z.
//
// Z is a sum over a grid that holds all of its Gaussians. For a Gaussian such a sum is
// off by 2·exp(−2π²σ²/cell²) at most, which here is under a part in 100,000.
func DensityOf(m *model.Model) (Density, error) {
	const cell, margin, mostCells = 1.25 * Sigma, 5 * Sigma, 1 << 20
	left, right := reach(m, 0)
	bottom, top := reach(m, 1)
	rows, cols := math.Ceil((top-bottom+2*margin)/cell), math.Ceil((right-left+2*margin)/cell)
	if !(rows*cols <= mostCells) {
		return nil, ErrFarFlung
	}
	unnormalised := func(points []float32) []float64 {
		logs := m.FreeEnergy(points)
		floats.Scale(-1, logs)
		return logs
	}
	logZ := floats.LogSumExp(unnormalised(Grid{left - margin, top + margin, cell, int(rows), int(cols)}.Points())) + 2*math.Log(cell)
	return func(points []float32) []float64 {
		logs := unnormalised(points)
		floats.AddConst(-logZ, logs)
		return logs
	}, nil
}

// OneGaussian returns the Gaussian that fits the training points best. Like the machine's
// own, it is no narrower than [Sigma] in any direction. There must be a point.
func OneGaussian(p Points) Density {
	X := mat.NewDense(p.Len(), 2, widen(p.Train))
	mean := []float64{stat.Mean(mat.Col(nil, 0, X), nil), stat.Mean(mat.Col(nil, 1, X), nil)}
	covariance := mat.NewSymDense(2, nil)
	for point := range slices.Chunk(X.RawMatrix().Data, 2) {
		floats.Sub(point, mean)
		covariance.SymRankOne(covariance, 1/float64(p.Len()), mat.NewVecDense(2, point))
	}
	var eigen mat.EigenSym
	var axes mat.Dense
	eigen.Factorize(covariance, true)
	eigen.VectorsTo(&axes)
	for i, variance := range eigen.Values(nil) {
		covariance.SymRankOne(covariance, max(Sigma*Sigma-variance, 0), axes.ColView(i))
	}
	normal, _ := distmv.NewNormal(mean, covariance, nil) // it is positive definite by now
	return func(points []float32) (logs []float64) {
		for point := range slices.Chunk(widen(points), 2) {
			logs = append(logs, normal.LogProb(point))
		}
		return logs
	}
}

// Near lists the cells of a grid that lie within 3σ of a training point.
func (g Grid) Near(p Points) []bool {
	const radius = 3 * Sigma
	near, centres, span := make([]bool, g.Rows*g.Cols), g.Points(), int(radius/g.Cell)+1
	for point := range slices.Chunk(p.Train, 2) {
		row, col := int((g.Top-float64(point[1]))/g.Cell), int((float64(point[0])-g.Left)/g.Cell)
		for r := max(row-span, 0); r <= min(row+span, g.Rows-1); r++ {
			for at := r*g.Cols + max(col-span, 0); at <= r*g.Cols+min(col+span, g.Cols-1); at++ {
				dx, dy := centres[2*at]-point[0], centres[2*at+1]-point[1]
				near[at] = near[at] || dx*dx+dy*dy <= radius*radius
			}
		}
	}
	return near
}

// Astray is the probability that lies outside the near cells, beyond the grid too, given the log density at each cell.
func (g Grid) Astray(logs []float64, near []bool) float64 {
	var within float64
	for at, log := range logs {
		if near[at] {
			within += math.Exp(log) * g.Cell * g.Cell
		}
	}
	return max(1-within, 0)
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}
