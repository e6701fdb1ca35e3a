package builtin

// Bars and stripes (MacKay, "Information Theory, Inference, and Learning Algorithms")
// are the images whose rows, or whose columns, are each of one shade. Those of 3×3
// are 14 of the 512 that there can be, so a machine's whole distribution can be listed.
const (
	StripesSide     = 3
	StripesCount    = patterns * (trained + tested)
	patterns        = 2<<StripesSide - 2
	trained, tested = 20, 5 // copies of each
)

// BarsAndStripes makes the set. Its labels are 0 for bars, 1 for stripes and 2 for plain images. It never fails.
func BarsAndStripes() (Images, error) {
	const allWhite = 1<<StripesSide - 1
	images := Images{Train: patterns * trained}
	// Each bit of lines says whether a column, or a row, is white.
	add := func(lines, class int) {
		for pixel := range StripesSide * StripesSide {
			line := pixel % StripesSide
			if class == 1 {
				line = pixel / StripesSide
			}
			images.Pixels = append(images.Pixels, byte(255*(lines>>line&1)))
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
	return images, nil
}
