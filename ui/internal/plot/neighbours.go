package plot

import (
	"fmt"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// addNeighbours sets each sample's nearest training image beside it.
func addNeighbours(n *metric.Neighbours, cells []picture.SheetCell) {
	pixels := metric.Pixels(n.Images)
	for i := range cells {
		cells[i].Images = append(cells[i].Images, nth(n.Images, pixels, i))
		cells[i].Tip = []string{"distance " + words.Number(n.Distances[i], 3)}
		if class := n.Images.Class(i); class != "" {
			cells[i].Tip = append(cells[i].Tip, "the training image is of class "+class)
		}
	}
}

func neighboursCaption(n *metric.Neighbours, samples *data.Set) string {
	text := fmt.Sprintf("Each sample, then its nearest training image: %.2f apart on average. "+
		"Held-out images lie %.2f from theirs, and a copy 0.",
		n.Mean(), n.Usual)
	if samples.Classes == nil || n.Images.Classes == nil || n.Images.Labelled() != n.Images {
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
