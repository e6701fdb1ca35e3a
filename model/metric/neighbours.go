package metric

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"kronoscope/data"
	"kronoscope/model/internal/nearest"
)

// Nearest returns, for each of the images, the index of the training image whose
// pixels are nearest.
func Nearest(ctx context.Context, train, images *data.Set, threads int) ([]int, error) {
	if err := checkPair(train, images); err != nil {
		return nil, err
	}
	pixels, width := mapping(unchanged), train.Rows*train.Cols
	return nearest.FindRows(ctx, pixels.rows(width, train), pixels.rows(width, images), threads)
}

// Neighbours are the training images that are nearest to some others, in their order.
type Neighbours struct {
	Images    *data.Set
	Distances []float64
	// Usual is the mean distance of held-out images from their own neighbours. A model
	// that copies its training images comes much nearer.
	Usual float64
}

// FindNeighbours searches the training images by their pixels. It leaves Usual to the caller.
func FindNeighbours(ctx context.Context, train, images *data.Set, threads int) (*Neighbours, error) {
	found, err := Nearest(ctx, train, images, threads)
	if err != nil {
		return nil, err
	}
	n := &Neighbours{Images: train.Subset(found)}
	for i := range found {
		n.Distances = append(n.Distances, distance(pixels(nil, images, i, i+1), pixels(nil, n.Images, i, i+1)))
	}
	return n, nil
}

// Mean is that of the distances.
func (n *Neighbours) Mean() float64 { return floats.Sum(n.Distances) / float64(len(n.Distances)) }

// distance is the Euclidean one.
func distance(a, b []float32) float64 {
	var sum float64
	for i := range a {
		d := float64(a[i] - b[i])
		sum += d * d
	}
	return math.Sqrt(sum)
}
