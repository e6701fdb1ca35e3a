// Package stripes makes the data set of bars and stripes.
package stripes

import "kronoscope/data/internal/ingest"

// Bars and stripes (MacKay, "Information Theory, Inference, and Learning Algorithms")
// are the images whose rows, or whose columns, are each of one shade. Those of 3×3
// are 14 of the 512 that there can be, so a machine's whole distribution can be listed.
const (
	Side            = 3
	distinct        = 2<<Side - 2
	trained, tested = 20, 5 // copies of each
	Count           = distinct * (trained + tested)
)

// Images makes the set.
func Images() *ingest.Images {
	const allWhite = 1<<Side - 1
	images := &ingest.Images{
		Size: ingest.Size{Rows: Side, Cols: Side}, Classes: []string{"bars", "stripes", "plain"}, Train: distinct * trained,
	}
	// Each bit of lines says whether a column, or a row, is white.
	add := func(lines, class int) {
		for pixel := range Side * Side {
			line := pixel % Side
			if class == 1 {
				line = pixel / Side
			}
			images.Bytes = append(images.Bytes, byte(255*(lines>>line&1)))
		}
		images.Labels = append(images.Labels, class)
	}
	for range trained + tested {
		for lines := 1; lines < allWhite; lines++ {
			add(lines, 0)
			add(lines, 1)
		}
		add(0, 2)
		add(allWhite, 2)
	}
	return images
}
