package train

import "slices"

// The bounds of a live run's history.
const (
	maxHistoryBytes = 40 << 20
	maxHistory      = 240
)

// remember adds r to the history if the curve has a point for it.
func (l *Live) remember(r *Run) {
	// Drop the snapshots that a rollback has undone, and one of this same step, which a change may have outdated.
	keep := len(l.history)
	for keep > 0 && (l.history[keep-1].Step > r.Step || l.history[keep-1].Step == r.Step && keep > 1) {
		keep--
	}
	measured := len(r.Curve) == 0 || endsAt(r.Curve, r.Step)
	if keep < len(l.history) {
		l.history = slices.Clone(l.history[:keep])
	} else if !measured {
		return
	}
	if keep == 1 && l.history[0].Step == r.Step {
		l.history = nil
	}
	l.history = bounded(append(l.history, r))
}

// bounded thins a history to what memory allows.
func bounded(history []*Run) []*Run {
	for len(history) > 2 && (len(history) > maxHistory || historySize(history) > maxHistoryBytes) {
		history = thin(history, max(len(history)*2/3-1, 1), func(r *Run) int64 { return r.Step })
	}
	return history
}

// historySize estimates the memory that snapshots hold: parameters, their last steps
// and persistent chains, in float32.
func historySize(runs []*Run) int {
	values := 0
	for _, r := range runs {
		shape := r.Model.Shape().Top()
		pixels := max(shape.Channels, 1) * shape.Image.Rows * shape.Image.Cols
		values += 2*shape.Parameters() + 3*(pixels+shape.Hidden.Rows*shape.Hidden.Cols)
		if r.Settings.Adam {
			values += shape.Parameters()
		}
		if r.Settings.Precondition {
			values += shape.Preconditioners()
		}
		if r.Settings.Persistent {
			values += r.Settings.Batch * pixels
		}
	}
	return 4 * values
}
