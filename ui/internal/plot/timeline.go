package plot

import (
	"slices"

	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

// A Lineage is what the window knows of a new branch's parent, beyond the run's own [train.Branch].
type Lineage struct {
	Likelihoods *train.LikelihoodCurve // of the parent
}

// grey is the colour of an ancestor's line.
const grey = 6

// Along gives one figure of each point, by epoch.
func Along(curve []train.Point, value func(train.Point) float64) picture.Series {
	s := picture.Series{X: make([]float64, len(curve)), Y: make([]float64, len(curve))}
	for i, p := range curve {
		s.X[i], s.Y[i] = p.Epoch, value(p)
	}
	return s
}

// SpreadStart puts a chart's epochs on a square-root scale, as the window does, since most is learned early. It leaves other pictures alone.
func SpreadStart(t picture.Titled) picture.Titled {
	if chart, ok := t.Picture.(picture.Chart); ok && chart.XLabel == "epoch" && chart.XSpacing == picture.Even {
		chart.XSpacing = picture.SquareRoot
		t.Picture = chart
	}
	return t
}

// placeInTime adds to a chart of the run, whose series show these values, its
// changes, what came after the moment on show, and the ghosts of its ancestors.
func (s Input) placeInTime(chart *picture.Chart, values ...func(train.Point) float64) {
	whole := s.Run
	if s.Whole != nil {
		whole, chart.Cursor = s.Whole, new(s.Run.Epoch())
		later := slices.Concat(s.Run.Curve[max(0, len(s.Run.Curve)-1):], slices.DeleteFunc(slices.Clone(whole.Curve),
			func(p train.Point) bool { return p.Step <= s.Run.Step }))
		for i, value := range values {
			future := Along(later, value)
			future.Colour, future.Ghost = chart.Series[i].Colour, true
			chart.Series = append(chart.Series, future)
		}
	}
	chart.XMax, chart.Marks = whole.Epoch(), Marks(whole)
	if s.Run.Branch == nil {
		return
	}
	for i, curve := range s.Run.Branch.Curves {
		ghost := Along(curve, values[len(values)-1])
		ghost.Colour, ghost.Ghost = grey, true
		if i == 0 {
			ghost.Name = "parent"
		}
		chart.Series = append(chart.Series, ghost)
	}
}
