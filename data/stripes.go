package data

import "kronoscope/data/internal/ingest"

// Bars and stripes (MacKay, "Information Theory, Inference, and Learning Algorithms")
// are the images whose rows, or whose columns, are each of one shade. Those of 3×3
// are 14 of the 512 that there can be, so a machine's whole distribution can be listed.
const (
	stripesSide                   = 3
	stripesImages                 = 2<<stripesSide - 2
	stripesTrained, stripesTested = 20, 5 // copies of each
)

func barsAndStripes() *ingest.Images {
	const allWhite = 1<<stripesSide - 1
	images := &ingest.Images{
		Size: ingest.Size{Rows: stripesSide, Cols: stripesSide}, Classes: []string{"bars", "stripes", "plain"}, Train: stripesImages * stripesTrained,
	}
	// Each bit of lines says whether a column, or a row, is white.
	add := func(lines, class int) {
		for pixel := range stripesSide * stripesSide {
			line := pixel % stripesSide
			if class == 1 {
				line = pixel / stripesSide
			}
			images.Bytes = append(images.Bytes, byte(255*(lines>>line&1)))
		}
		images.Labels = append(images.Labels, class)
	}
	for range stripesTrained + stripesTested {
		for lines := 1; lines < allWhite; lines++ {
			add(lines, 0)
			add(lines, 1)
		}
		add(0, 2)
		add(allWhite, 2)
	}
	return images
}
