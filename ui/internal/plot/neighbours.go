package plot

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/stat"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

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
	found, err := metric.Nearest(ctx, train, images, threads)
	if err != nil {
		return nil, err
	}
	n, size := &Neighbours{Images: train.Subset(found)}, images.Rows*images.Cols
	differences := picture.Difference(Images(images), Images(n.Images))
	for i := range found {
		n.Distances = append(n.Distances, picture.Norm(differences[i*size:][:size]))
	}
	return n, nil
}

// Mean is that of the distances.
func (n *Neighbours) Mean() float64 { return stat.Mean(n.Distances, nil) }

func (n *Neighbours) addTo(cells []picture.SheetCell) {
	pixels := Images(n.Images)
	for i := range cells {
		cells[i].Images = append(cells[i].Images, nth(n.Images, pixels, i))
		cells[i].Tip = []string{"distance " + words.Number(n.Distances[i], 3)}
		if n.Images.Classes != nil {
			cells[i].Tip = append(cells[i].Tip, "the training image is of class "+n.Images.Classes[n.Images.Label(i)])
		}
	}
}

func (n *Neighbours) caption(samples *data.Set) string {
	text := fmt.Sprintf("Each sample, then its nearest training image: %.2f apart on average. Held-out images lie %.2f from theirs, and a copy 0.",
		n.Mean(), n.Usual)
	if samples.Classes == nil || n.Images.Classes == nil {
		return text
	}
	agree := 0
	for i := range samples.Len() {
		if samples.Label(i) == n.Images.Label(i) {
			agree++
		}
	}
	return fmt.Sprintf("%s %d of %d pairs are of one class.", text, agree, samples.Len())
}
