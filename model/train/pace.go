package train

import "math"

// A pacer shares out the time of a run that is being watched. The time that is left shrinks with the square root of the progress,
// since early steps change most, and also with the error, whose fall may begin late and be over in a few steps.
type pacer struct {
	level float64 // follows the error down, as a share of the first; slowly, since points of the curve come late and unevenly
	seen  int64   // after the last step
}

// share is how much of the whole time to give to the step that has brought a run from so many images seen.
func (p *pacer) share(r *Run, before int64) float64 {
	const following = 0.25
	if r.Seen <= before {
		return 0
	}
	now := 1.0
	if n := len(r.Curve); n > 0 && r.Curve[0].Train > 0 {
		now = min(r.Curve[n-1].Train/r.Curve[0].Train, 1)
	}
	if before != p.seen || before == 0 { // it has been resumed or rolled back, and what it had learned is no news
		p.level = now
	}
	left := func(seen int64) float64 {
		return (1 - math.Sqrt(float64(seen)/float64(r.total()))) * (1 + 2*p.level) / 3
	}
	had := left(before)
	p.level, p.seen = p.level-following*max(p.level-now, 0), r.Seen
	return had - left(r.Seen)
}
