package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"kronoscope/model"
	"kronoscope/model/metric"
)

// LikelihoodPoint is the likelihood of held-out images at one step of a run. It costs
// too much for the trainer to measure, so whoever wants it measures a snapshot.
type LikelihoodPoint struct {
	Step  int64   `json:"step"`
	Epoch float64 `json:"epoch"`
	// Changes counts those of the run that had been made, since one may alter the model between steps.
	Changes int `json:"changes"`
	model.Likelihood
}

// Efforts are the degrees of care with which a point of the curve is estimated. Only the last is checked in reverse.
var Efforts = []model.LikelihoodOptions{
	{Chains: 32, Temperatures: 1000, ForwardOnly: true},
	{Chains: 64, Temperatures: 3000, ForwardOnly: true},
	{Chains: 128, Temperatures: 10_000},
}

// MostHeldOut bounds the images that a likelihood curve is measured on.
const MostHeldOut = 10_000

// MeasureLikelihood gives a snapshot's point of the curve. It fails only when the context
// ends; a model that cannot be measured gets a point that says why.
func (r *Run) MeasureLikelihood(ctx context.Context, parts *Parts, effort model.LikelihoodOptions, threads int) (LikelihoodPoint, error) {
	p := LikelihoodPoint{Step: r.Step, Epoch: r.Epoch(), Changes: len(r.Changes)}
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
type LikelihoodCurve struct{ points []LikelihoodPoint }

// NewLikelihoodCurve takes the points that a run holds.
func NewLikelihoodCurve(r *Run) *LikelihoodCurve {
	var c *LikelihoodCurve
	for _, p := range r.Likelihoods {
		c = c.With(p)
	}
	return c.Along(r)
}

// Points lists them. The caller must not change the list.
func (c *LikelihoodCurve) Points() []LikelihoodPoint {
	if c == nil {
		return nil
	}
	return c.points
}

func (c *LikelihoodCurve) search(step int64) (int, bool) {
	return slices.BinarySearchFunc(c.Points(), step, func(p LikelihoodPoint, step int64) int { return cmp.Compare(p.Step, step) })
}

// With returns the curve with one more point, in place of any at the same step.
func (c *LikelihoodCurve) With(p LikelihoodPoint) *LikelihoodCurve {
	at, found := c.search(p.Step)
	end := at
	if found {
		end++
	}
	return &LikelihoodCurve{slices.Replace(slices.Clone(c.Points()), at, end, p)}
}

// Along returns the curve without the points that r did not pass through on its way:
// those of later steps, or of a course that a rollback or a branch has left.
func (c *LikelihoodCurve) Along(r *Run) *LikelihoodCurve {
	strays := func(p LikelihoodPoint) bool {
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
func (c *LikelihoodCurve) Of(r *Run) (LikelihoodPoint, bool) {
	p, found := c.Latest(r)
	return p, found && p.Step == r.Step && p.Changes == len(r.Changes)
}

// Latest gives the last point up to a snapshot's step, if there is one.
func (c *LikelihoodCurve) Latest(r *Run) (LikelihoodPoint, bool) {
	after, _ := c.search(r.Step + 1)
	if after == 0 {
		return LikelihoodPoint{}, false
	}
	return c.points[after-1], true
}

// likelihoodPoints is about how many points a curve needs to show its shape.
const likelihoodPoints = 16

// Wanted picks the snapshot whose point would fill the widest gap in the curve, or gives
// nil once none is worth measuring. The last snapshot is the end of the run.
func (c *LikelihoodCurve) Wanted(snapshots []*Run) *Run {
	// Runs change fastest at the start, so gaps there count for more.
	place := func(step int64) float64 {
		share := float64(step) / float64(max(snapshots[len(snapshots)-1].Step, 1))
		return (share + math.Sqrt(share)) / 2
	}
	var wanted *Run
	widest := 0.7 / likelihoodPoints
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

// Sparse reports whether there are too few points to call a curve.
func (c *LikelihoodCurve) Sparse() bool { return len(c.Points()) < likelihoodPoints/3 }
