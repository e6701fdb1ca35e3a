package plot

import (
	"kronoscope/ui/internal/picture"
)

// Overview sets the reconstructions beside the filters.
var Overview = Kind{Name: "overview", Draw: drawOverview, Measure: measureUse, NeedsData: true, Animated: true, Aspect: 0.46}

func drawOverview(s Input, o Options) picture.Titled {
	left, right := Reconstructions.Draw(s, o), Filters.Draw(s, o)
	if s.Parts == nil {
		return left
	}
	if _, empty := right.Picture.(picture.Message); empty {
		return right
	}
	return picture.Titled{Picture: sideBySide(half{left.Title, left.Picture}, half{right.Title, right.Picture})}
}

// A half of the overview has its title everywhere but in print.
type half struct {
	title   string
	picture picture.Picture
}

func (h half) Draw(c *picture.Canvas, box picture.Rect) {
	if c.Style.Print {
		h.title = ""
	}
	picture.Titled{Title: h.title, Picture: h.picture}.Draw(c, box)
}

const animationFrames = 40
