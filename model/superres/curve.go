package superres

import (
	"context"
	"image"
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model/train"
)

// curveBorder is left out of every PSNR of a curve, as is usual for a factor of two.
const curveBorder = 2

// A Curve is a run's PSNR on a photograph. It never changes: [Curve.Extend] makes the next.
type Curve struct {
	Truth   image.Image
	Bicubic float64 // NaN if the photograph is too small to be measured
	Points  []CurvePoint
}

// A CurvePoint is the PSNR of one snapshot.
type CurvePoint struct {
	position
	Epoch            float64
	Alone, Projected float64 // without and with back-projection; NaN where the model gives no result
}

// A position orders a run's snapshots. A knob can change the model between two steps.
type position struct {
	Step    int64
	changes int
}

func positionOf(r *train.Run) position { return position{r.Step, len(r.Changes)} }

func (s position) after(other position) bool {
	return s.Step > other.Step || s.Step == other.Step && s.changes > other.changes
}

// NewCurve starts a curve, with bicubic's level and no point.
func NewCurve(ctx context.Context, truth image.Image) *Curve {
	c := &Curve{Truth: truth}
	c.Bicubic = c.psnr(ctx, Upscaler{})
	return c
}

// Limit is the PSNR of the patches' least-squares map, back-projected.
func (c *Curve) Limit(ctx context.Context, patches *data.Dataset) (float64, error) {
	u, err := LeastSquares(patches)
	if err != nil {
		return 0, err
	}
	return c.psnr(ctx, u), nil
}

// Baseline is the PSNR of a dictionary or a mixture, back-projected.
func (c *Curve) Baseline(ctx context.Context, fitted Fitted, threads int) float64 {
	u := fitted.Upscaler()
	u.Threads = threads
	return c.psnr(ctx, u)
}

// psnr is NaN if the photograph is too small to be measured.
func (c *Curve) psnr(ctx context.Context, u Upscaler) float64 {
	score, err := u.Measure(ctx, c.Truth, curveBorder)
	if err != nil {
		return math.NaN()
	}
	return score.PSNR
}

// apart reports whether r is far enough past a step to deserve a point. Points
// crowd at the start, where most is learned.
func apart(step int64, r *train.Run) bool {
	points := 40.0
	if !r.Shape().Linear() { // it infers patch by patch, which is slow
		points = 15
	}
	steps := float64(r.Settings.Epochs) * float64(r.Data.Train) / float64(min(r.Settings.Batch, r.Data.Train))
	return math.Sqrt(float64(r.Step))-math.Sqrt(float64(step)) >= math.Sqrt(steps)/points
}

// Due returns the next of the snapshots, oldest first, that needs a point, or
// nil. The last always needs one if the run has stopped there.
func (c *Curve) Due(snapshots []*train.Run, stopped bool) *train.Run {
	newest := snapshots[len(snapshots)-1]
	points := c.UpTo(newest)
	if len(points) == 0 {
		return snapshots[0]
	}
	last := points[len(points)-1].position
	for _, r := range snapshots {
		if positionOf(r).after(last) && (apart(last.Step, r) || stopped && r == newest) {
			return r
		}
	}
	return nil
}

// UpTo gives the points as far as a snapshot. It leaves out those that a rollback after a divergence has undone.
func (c *Curve) UpTo(r *train.Run) []CurvePoint {
	if i := slices.IndexFunc(c.Points, func(p CurvePoint) bool { return p.after(positionOf(r)) }); i >= 0 {
		return c.Points[:i]
	}
	return c.Points
}

// Extend returns the curve with r as its last point.
func (c *Curve) Extend(ctx context.Context, r *train.Run, threads int) *Curve {
	p := CurvePoint{positionOf(r), r.Epoch(), math.NaN(), math.NaN()}
	if u, err := New(r.Data.Kind, r.Model); err == nil {
		u.Threads = threads
		p.Projected = c.psnr(ctx, u)
		u.NoBackProjection = true
		p.Alone = c.psnr(ctx, u)
	}
	longer := *c
	longer.Points = append(slices.Clip(c.UpTo(r)), p)
	return &longer
}
