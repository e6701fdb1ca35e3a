package plot

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/superres"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

// border is left out of every PSNR, as is usual for a factor of two.
const border = 2

// A Curve is a run's PSNR on a photograph. It never changes: [Curve.Extend] makes the next.
type Curve struct {
	name    string      // the photograph's
	truth   image.Image // the photograph, or its middle if cropped
	cropped bool
	bicubic float64
	points  []point
}

type point struct {
	position
	epoch            float64
	alone, projected float64 // NaN where the model gives no result
}

// A position orders a run's snapshots. A knob can change the model between two steps.
type position struct {
	step    int64
	changes int
}

func positionOf(r *train.Run) position { return position{r.Step, len(r.Changes)} }

func (s position) after(other position) bool {
	return s.step > other.step || s.step == other.step && s.changes > other.changes
}

// slow reports whether a model infers patch by patch, and not by convolution.
func slow(shape model.Shape) bool { return !shape.Linear() }

// NewCurve starts a curve, with bicubic's level and no point.
func NewCurve(ctx context.Context, p *Photograph, kind model.Kind) *Curve {
	size, side := p.Whole.Bounds().Size(), mostSide
	if slow(model.Shape{Kind: kind}) {
		side /= 2
	}
	c := &Curve{name: p.Name, cropped: max(size.X, size.Y) > side, truth: part(p.Whole, around(p.Whole, side, size.Div(2)))}
	c.bicubic = c.psnr(ctx, superres.Upscaler{})
	return c
}

// Limit is the PSNR of the patches' least-squares map, back-projected.
func (c *Curve) Limit(ctx context.Context, patches *data.Dataset) (float64, error) {
	u, err := superres.LeastSquares(patches)
	if err != nil {
		return 0, err
	}
	return c.psnr(ctx, u), nil
}

// Baseline is the PSNR of sparse coding, back-projected.
func (c *Curve) Baseline(ctx context.Context, d *superres.Dictionary, threads int) float64 {
	u := d.Upscaler()
	u.Threads = threads
	return c.psnr(ctx, u)
}

// Levels are what a curve is drawn against, beside bicubic. Zero is not known.
type Levels struct{ LeastSquares, SparseCoding float64 }

// psnr is NaN if the photograph is too small to be measured.
func (c *Curve) psnr(ctx context.Context, u superres.Upscaler) float64 {
	score, err := u.Measure(ctx, c.truth, border)
	if err != nil {
		return math.NaN()
	}
	return score.PSNR
}

// apart reports whether r is far enough past a step to deserve a point. Points
// crowd at the start, where most is learned.
func apart(step int64, r *train.Run) bool {
	points := 40.0
	if slow(r.Shape()) {
		points = 15
	}
	steps := float64(r.Settings.Epochs) * float64(r.Data.Train) / float64(min(r.Settings.Batch, r.Data.Train))
	return math.Sqrt(float64(r.Step))-math.Sqrt(float64(step)) >= math.Sqrt(steps)/points
}

// Due returns the next of the snapshots, oldest first, that needs a point, or
// nil. The last always needs one if the run has stopped there.
func (c *Curve) Due(snapshots []*train.Run, stopped bool) *train.Run {
	newest := snapshots[len(snapshots)-1]
	points := c.upTo(positionOf(newest))
	if len(points) == 0 {
		return snapshots[0]
	}
	last := points[len(points)-1].position
	for _, r := range snapshots {
		if positionOf(r).after(last) && (apart(last.step, r) || stopped && r == newest) {
			return r
		}
	}
	return nil
}

// upTo leaves out the points that a divergence has undone.
func (c *Curve) upTo(s position) []point {
	if i := slices.IndexFunc(c.points, func(p point) bool { return p.after(s) }); i >= 0 {
		return c.points[:i]
	}
	return c.points
}

// Extend returns the curve with r as its last point.
func (c *Curve) Extend(ctx context.Context, r *train.Run, threads int) *Curve {
	p := point{positionOf(r), r.Epoch(), math.NaN(), math.NaN()}
	if u, err := superres.New(r.Data.Kind, r.Model); err == nil {
		u.Threads = threads
		p.projected = c.psnr(ctx, u)
		u.NoBackProjection = true
		p.alone = c.psnr(ctx, u)
	}
	longer := *c
	longer.points = append(slices.Clip(c.upTo(p.position)), p)
	return &longer
}

// Draw shows the curve as far as the live run r has come.
func (c *Curve) Draw(r *train.Run, levels Levels) picture.Titled {
	t := picture.Titled{Title: "PSNR", Caption: "Luma of " + c.name + ", halved and doubled"}
	if math.IsNaN(c.bicubic) {
		return picture.Titled{Title: t.Title, Picture: picture.Message("This photograph is too small to halve and measure.")}
	}
	if c.cropped {
		t.Caption += "; its middle " + dimensions(c.truth.Bounds().Size())
	}
	alone, projected := picture.Series{Name: r.Settings.Model.Title()}, picture.Series{Name: "back-projected", Colour: 1}
	for _, p := range c.upTo(positionOf(r)) {
		alone.X, alone.Y, projected.Y = append(alone.X, p.epoch), append(alone.Y, p.alone), append(projected.Y, p.projected)
	}
	projected.X = alone.X
	chart := picture.Chart{
		Series: []picture.Series{alone, projected}, XLabel: "epoch", YLabel: "dB", XMax: r.Epoch(), Marks: Marks(r),
		Limits: []picture.Limit{{Name: fmt.Sprintf("bicubic, %.2f", c.bicubic), Y: c.bicubic}},
	}
	for _, level := range []picture.Limit{{Name: "least squares", Y: levels.LeastSquares}, {Name: "sparse coding", Y: levels.SparseCoding}} {
		if level.Y > 0 {
			chart.Limits = append(chart.Limits, picture.Limit{Name: fmt.Sprintf("%s, %.2f", level.Name, level.Y), Y: level.Y})
		}
	}
	t.Picture = chart
	return t
}

// Summary says in a sentence how the last point stands, or is empty.
func (c *Curve) Summary() string {
	if len(c.points) == 0 || math.IsNaN(c.points[len(c.points)-1].alone) {
		return ""
	}
	p := c.points[len(c.points)-1]
	return fmt.Sprintf("At epoch %.1f the model has %.2f dB, or %.2f back-projected, where bicubic has %.2f.", p.epoch, p.alone, p.projected, c.bicubic)
}

// Table gives the curve's numbers under a header row.
func (c *Curve) Table() [][]string {
	rows := [][]string{{"step", "epoch", "psnr", "psnr_back_projected", "psnr_bicubic"}}
	for _, p := range c.points {
		row := []string{strconv.FormatInt(p.step, 10)}
		for _, v := range []float64{p.epoch, p.alone, p.projected, c.bicubic} {
			row = append(row, strconv.FormatFloat(v, 'f', 4, 64))
		}
		rows = append(rows, row)
	}
	return rows
}

func dimensions(size image.Point) string { return fmt.Sprintf("%d×%d", size.X, size.Y) }
