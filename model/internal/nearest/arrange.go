package nearest

import (
	"math"
	"slices"

	"kronoscope/model/internal/kernel"
)

const leadingAxes = 14

// point is a row's place along the first few axes.
type point [leadingAxes]float32

func (p *point) dot(q *point) float32 {
	var even, odd float32
	for k := 0; k < leadingAxes; k += 2 {
		even, odd = even+p[k]*q[k], odd+p[k+1]*q[k+1]
	}
	return even + odd
}

func (p *point) addScaled(by float32, q *point) {
	for k := range p {
		p[k] += by * q[k]
	}
}

// arrange puts similar queries in the same strip, by cutting them again and again across the
// direction in which they spread most. Their best distances must be similar too,
// since one with nothing near keeps its whole strip from dropping anything.
func (b *block) arrange(order []int, best []float32) {
	points := b.leading[:len(order)]
	for row := range points {
		points[row][leadingAxes-1] = 3 * float32(math.Sqrt(float64(best[row])))
	}
	keys := make([]uint64, len(order)) // a place along the direction, and then the row
	var cutUp func(order []int)
	cutUp = func(order []int) {
		strips := count(len(order), kernel.SieveWidth())
		if strips < 2 {
			return
		}
		direction, keys := spread(order, points), keys[:len(order)]
		for i, row := range order {
			keys[i] = uint64(sortable(points[row].dot(&direction)))<<32 | uint64(row)
		}
		slices.Sort(keys)
		for i, key := range keys {
			order[i] = int(uint32(key))
		}
		cutUp(order[:strips/2*kernel.SieveWidth()])
		cutUp(order[strips/2*kernel.SieveWidth():])
	}
	cutUp(order)
}

// sortable returns an integer that orders as x does.
func sortable(x float32) uint32 {
	if x < 0 {
		return ^math.Float32bits(x)
	}
	return math.Float32bits(x) | 1<<31
}

// spread estimates the principal axis of some rows' points from a few of them.
func spread(rows []int, points []point) (direction point) {
	var buffer [64]point
	var centre point
	few := buffer[:min(len(rows), len(buffer))]
	for i := range few {
		few[i] = points[rows[i*len(rows)/len(few)]]
		centre.addScaled(1/float32(len(few)), &few[i])
	}
	var farthest float32
	for i := range few {
		few[i].addScaled(-1, &centre)
		if length := few[i].dot(&few[i]); length > farthest {
			farthest, direction = length, few[i]
		}
	}
	for range 4 { // rounds of power iteration
		var next point
		length := float32(math.Sqrt(float64(direction.dot(&direction))))
		for i := range few {
			next.addScaled(few[i].dot(&direction)/length/float32(len(few))/farthest, &few[i])
		}
		direction = next
	}
	return direction
}
