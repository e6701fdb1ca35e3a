package plot

import (
	"cmp"
	"context"
	"math"
	"slices"

	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// Efforts are the degrees of care with which a likelihood is estimated: for a curve, for
// a table, and for a figure that is to be published.
var Efforts = []model.LikelihoodOptions{
	{Chains: 32, Temperatures: 1000},
	{Chains: 64, Temperatures: 3000},
	{Chains: 256, Temperatures: 10_000},
}

// MostHeldOut bounds the images that a likelihood curve is measured on.
const MostHeldOut = 10_000

// MeasureLikelihood gives a snapshot's point of the curve. It fails only when the context
// ends; a model that cannot be measured gets a point that says why.
func MeasureLikelihood(ctx context.Context, r *train.Run, parts *train.Parts, effort model.LikelihoodOptions, threads int) (train.LikelihoodPoint, error) {
	p := train.LikelihoodPoint{Step: r.Step, Epoch: r.Epoch(), Changes: len(r.Changes)}
	effort.Threads = threads
	l, err := r.Model.Likelihood(ctx, parts.Train, metric.Sample(parts.HeldOut(), MostHeldOut), effort)
	if err != nil {
		p.Warning = err.Error()
		return p, ctx.Err()
	}
	p.Likelihood = *l
	return p, nil
}

// A LikelihoodCurve is what has been measured along a run, in order of steps. It is
// immutable, and nil is an empty one.
type LikelihoodCurve struct{ points []train.LikelihoodPoint }

// NewLikelihoodCurve takes the points that a run holds.
func NewLikelihoodCurve(r *train.Run) *LikelihoodCurve {
	var c *LikelihoodCurve
	for _, p := range r.Likelihoods {
		c = c.With(p)
	}
	return c.Along(r)
}

// Points lists them. The caller must not change the list.
func (c *LikelihoodCurve) Points() []train.LikelihoodPoint {
	if c == nil {
		return nil
	}
	return c.points
}

func (c *LikelihoodCurve) search(step int64) (int, bool) {
	return slices.BinarySearchFunc(c.Points(), step, func(p train.LikelihoodPoint, step int64) int { return cmp.Compare(p.Step, step) })
}

// With returns the curve with one more point, in place of any at the same step.
func (c *LikelihoodCurve) With(p train.LikelihoodPoint) *LikelihoodCurve {
	at, found := c.search(p.Step)
	end := at
	if found {
		end++
	}
	return &LikelihoodCurve{slices.Replace(slices.Clone(c.Points()), at, end, p)}
}

// Along returns the curve without the points that r did not pass through on its way:
// those of later steps, or of a course that a rollback or a branch has left.
func (c *LikelihoodCurve) Along(r *train.Run) *LikelihoodCurve {
	strays := func(p train.LikelihoodPoint) bool {
		if p.Step > r.Step || p.Changes < 0 || p.Changes > len(r.Changes) {
			return true
		}
		return p.Changes < len(r.Changes) && r.Changes[p.Changes].Step < p.Step
	}
	if !slices.ContainsFunc(c.Points(), strays) {
		return c
	}
	return &LikelihoodCurve{slices.DeleteFunc(slices.Clone(c.points), strays)}
}

// Of gives the point of this very snapshot, if there is one.
func (c *LikelihoodCurve) Of(r *train.Run) (train.LikelihoodPoint, bool) {
	p, found := c.Latest(r)
	return p, found && p.Step == r.Step && p.Changes == len(r.Changes)
}

// Latest gives the last point up to a snapshot's step, if there is one.
func (c *LikelihoodCurve) Latest(r *train.Run) (train.LikelihoodPoint, bool) {
	after, _ := c.search(r.Step + 1)
	if after == 0 {
		return train.LikelihoodPoint{}, false
	}
	return c.points[after-1], true
}

// curvePoints is about how many points a curve needs to show its shape.
const curvePoints = 16

// Wanted picks the snapshot whose point would fill the widest gap in the curve, or gives
// nil once none is worth measuring. The last snapshot is the end of the run.
func (c *LikelihoodCurve) Wanted(snapshots []*train.Run) *train.Run {
	// Runs change fastest at the start, so gaps there count for more.
	place := func(step int64) float64 {
		share := float64(step) / float64(max(snapshots[len(snapshots)-1].Step, 1))
		return (share + math.Sqrt(share)) / 2
	}
	var wanted *train.Run
	widest := 0.7 / curvePoints
	for _, r := range slices.Backward(snapshots) {
		gap := 1.0
		for _, p := range c.Points() {
			gap = min(gap, math.Abs(place(p.Step)-place(r.Step)))
		}
		if gap > widest && r.Shape().Generates() {
			wanted, widest = r, gap
		}
	}
	return wanted
}

// measureLikelihoods completes the curve that a run holds. If that is too sparse, the run
// is trained again for its snapshots.
func measureLikelihoods(ctx context.Context, s *Input, threads int) error {
	r := s.Run
	if !r.Shape().Generates() {
		return nil
	}
	curve := cmp.Or(s.Likelihoods, NewLikelihoodCurve(r))
	add := func(snapshot *train.Run, effort model.LikelihoodOptions) error {
		p, err := MeasureLikelihood(ctx, snapshot, s.Parts, effort, threads)
		curve = curve.With(p)
		return err
	}
	if _, known := curve.Of(r); !known {
		if err := add(r, Efforts[1]); err != nil {
			return err
		}
	}
	if curve.Sparse() && s.Data != nil {
		frames, err := RecordFrames(ctx, r, s.Data, threads, nil)
		if err != nil {
			return err
		}
		for next := curve.Wanted(frames); next != nil; next = curve.Wanted(frames) {
			if err := add(next, Efforts[0]); err != nil {
				return err
			}
		}
	}
	s.Likelihoods = curve
	return nil
}

// Sparse reports whether there are too few points to call a curve.
func (c *LikelihoodCurve) Sparse() bool { return len(c.Points()) < curvePoints/3 }
