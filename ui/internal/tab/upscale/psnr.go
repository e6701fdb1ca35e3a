package upscale

import (
	"context"
	"math"
	"time"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/superres"
	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/tab"
)

// psnrPanel measures the run's snapshots on the photograph, one after another.
type psnrPanel struct {
	*control.Panel
	host tab.Host

	curve           jobs.Measurement[curveKey, *superres.Curve]
	limit           jobs.Measurement[psnrLimitKey, float64]
	sparse, mixture jobs.Measurement[rivalKey, float64]
	wanted          curveSubject

	drawn       *superres.Curve
	drawnLevels plot.Levels
	drawnAt     float64 // the epoch of the cursor; −1 for none
}

type psnrLimitKey struct {
	photograph *plot.Photograph
	patches    *data.Dataset
	kind       model.Kind // which decides how much of the photograph is measured
}

type rivalKey struct {
	photograph *plot.Photograph
	fitted     superres.Fitted
	kind       model.Kind
}

type curveSubject struct {
	serial     int
	photograph *plot.Photograph
}

type curveKey struct {
	curveSubject
	next *train.Run // the first snapshot to add
}

func newPSNRPanel(h tab.Host) *psnrPanel {
	p := &psnrPanel{host: h, Panel: control.NewPanel(h.Kit().Help,
		"How close the doubled photograph is to the original; higher is better. Back-projection "+
			"corrects a result until, halved, it gives the input again, which helps even an untrained model. "+
			"The dashed lines are bicubic, and the linear map that fits the patches best, back-projected. "+
			"That is about an MVGRBM's limit, "+
			"though on one photograph it may be passed.\nPoint at the curves to read them.")}
	p.Title.Set("PSNR")
	p.OnExport = func() {
		if c := p.known(); c != nil {
			h.Exporter().AskPicture("psnr", plot.DrawPSNR(c, p.wanted.photograph, h.Session().Whole(), p.drawnLevels),
				plot.PSNRTable(c), 0.6)
		}
	}
	return p
}

// known is the curve of this run and photograph, or nil if it has no point yet.
func (p *psnrPanel) known() *superres.Curve {
	if p.curve.Of.curveSubject != p.wanted {
		return nil
	}
	return p.curve.Value
}

func (p *psnrPanel) update(photograph *plot.Photograph, dictionary, mixture superres.Fitted) {
	s := p.host.Session()
	if subject := (curveSubject{s.Serial(), photograph}); subject != p.wanted {
		p.curve.Cancel()
		p.wanted, p.drawn = subject, nil
		p.SetPicture(picture.Message("Measuring…"))
	}
	if snapshots := p.snapshots(); snapshots != nil && photograph != nil {
		p.extend(snapshots)
	}
	c := p.known()
	if c == nil {
		return
	}
	at := -1.0
	if s.Rewound() {
		at = s.Run().Epoch()
	}
	levels := plot.Levels{
		LeastSquares: p.level(c), SparseCoding: p.rivalLevel(&p.sparse, c, dictionary), Mixture: p.rivalLevel(&p.mixture, c, mixture),
	}
	if c != p.drawn || levels != p.drawnLevels || at != p.drawnAt {
		p.drawn, p.drawnLevels, p.drawnAt = c, levels, at
		figure := plot.DrawPSNR(c, p.wanted.photograph, s.Whole(), levels)
		if chart, ok := figure.Picture.(picture.Chart); ok && at >= 0 {
			chart.Cursor = &at
			figure.Picture = chart
		}
		figure.Title = ""
		p.SetPicture(figure)
	}
}

// snapshots lists the run's, oldest first, or none while those from before it was opened are being made.
func (p *psnrPanel) snapshots() []*train.Run {
	const mostSeconds = 30 // of training again, for the start of a curve
	s := p.host.Session()
	if held := s.Snapshots(); held[0].Seconds > mostSeconds {
		return held
	}
	if snapshots, whole := s.WithPast(); whole {
		return snapshots
	}
	return nil
}

// extend measures what is due, for a short spell at a time.
func (p *psnrPanel) extend(snapshots []*train.Run) {
	const spell = 150 * time.Millisecond
	s := p.host.Session()
	c, next, subject, stopped := p.known(), snapshots[0], p.wanted, !s.Frame().Playing
	if c != nil {
		next = c.Due(snapshots, stopped)
		if next == nil {
			return
		}
	}
	p.curve.Follow(s.Jobs, curveKey{subject, next}, func(ctx context.Context, threads int) (*superres.Curve, error) {
		if c == nil {
			return superres.NewCurve(ctx, subject.photograph.Measured(next.Settings.Model)).Extend(ctx, next, threads), nil
		}
		for began := time.Now(); next != nil && time.Since(began) < spell; {
			c = c.Extend(ctx, next, threads)
			next = c.Due(snapshots, stopped)
		}
		return c, nil
	})
}

// level follows the least-squares limit, and gives it, or 0 while it is not known.
func (p *psnrPanel) level(c *superres.Curve) float64 {
	key := psnrLimitKey{p.wanted.photograph, p.host.Session().Data(), p.host.Session().Run().Settings.Model}
	if key.patches != nil {
		p.limit.Follow(p.host.Jobs(), key, func(ctx context.Context, _ int) (float64, error) { return c.Limit(ctx, key.patches) })
	}
	if !p.limit.Has(key) {
		return 0
	}
	return p.limit.Value
}

// rivalLevel follows the PSNR of a dictionary or a mixture, and gives it, or 0 while it is not known.
func (p *psnrPanel) rivalLevel(level *jobs.Measurement[rivalKey, float64], c *superres.Curve, d superres.Fitted) float64 {
	if d == nil {
		return 0
	}
	key := rivalKey{p.wanted.photograph, d, p.host.Session().Run().Settings.Model}
	level.Follow(p.host.Jobs(), key, func(ctx context.Context, threads int) (float64, error) {
		return c.Baseline(ctx, d, threads), ctx.Err()
	})
	if !level.Has(key) || math.IsNaN(level.Value) {
		return 0
	}
	return level.Value
}

// summary is the status bar's sentence, or "".
func (p *psnrPanel) summary() string {
	if c := p.known(); c != nil {
		return plot.PSNRSummary(c)
	}
	return ""
}
