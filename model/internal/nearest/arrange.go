package nearest

import (
	"math"

	"kronoscope/model/internal/kernel"
)

// point is a row's place along the axes of the first stage.
type point [stageAxes]float32

func (p *point) dot(q *point) float32 {
	var even, odd float32
	for k := 0; k < stageAxes; k += 2 {
		even, odd = even+p[k]*q[k], odd+p[k+1]*q[k+1]
	}
	return even + odd
}

func (p *point) addScaled(by float32, q *point) {
	for k := range p {
		p[k] += by * q[k]
	}
}

// arrange puts like rows side by side in the order, by cutting them again and again across the
// direction in which they spread most. Queries are like only if their best distances are too,
// since one with nothing near keeps its whole strip from dropping anything.
func (b *block) arrange(best []float32) {
	points := make([]point, len(b.order))
	for i, row := range b.order {
		points[i] = point(b.placed.Row(row))
		if best != nil {
			points[i][stageAxes-1] = 3 * float32(math.Sqrt(float64(best[row])))
		}
	}
	cutUp(b.order, points)
}

func cutUp(order []int, points []point) {
	if len(order) <= 2*kernel.SieveRows {
		return
	}
	centre, direction := spread(points)
	middle, below := centre.dot(&direction), 0
	for i := range points {
		if points[i].dot(&direction) < middle {
			order[i], order[below] = order[below], order[i]
			points[i], points[below] = points[below], points[i]
			below++
		}
	}
	if 0 < below && below < len(order) {
		cutUp(order[:below], points[:below])
		cutUp(order[below:], points[below:])
	}
}

// spread estimates the points' centre and principal axis from a few of them.
func spread(points []point) (centre, direction point) {
	var room [16]point
	few := room[:min(len(points), len(room))]
	for i := range few {
		few[i] = points[i*len(points)/len(few)]
		centre.addScaled(1/float32(len(few)), &few[i])
	}
	var farthest float32
	for i := range few {
		few[i].addScaled(-1, &centre)
		if length := few[i].dot(&few[i]); length > farthest {
			farthest, direction = length, few[i]
		}
	}
	var next point // a round of power iteration
	for i := range few {
		next.addScaled(few[i].dot(&direction)/farthest/float32(len(few)), &few[i])
	}
	return centre, next
}
