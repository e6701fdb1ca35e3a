package compare

import (
	"context"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/session"
)

// likelihoods measures those that the table lacks, once the quicker figures are in.
type likelihoods struct {
	live  jobs.Measurement[session.Moment, *model.Likelihood]
	kept  jobs.Measurement[string, bool] // by path
	tried []string
}

// lacksLikelihood reports whether a run has its other figures, and could have that one.
func lacksLikelihood(r *train.Run) bool {
	return r != nil && r.Result != nil && r.Result.Likelihood == nil && r.Shape().Generates() && !r.Data.Kind.Upscales()
}

// measureLikelihoods takes one run at a time whose data is at hand, and writes a kept run's figure into its file.
func (c *compareTab) measureLikelihoods() {
	s, d, l := c.host.Session(), c.host.Session().Data(), &c.likelihoods
	if done := l.kept.Of; done != "" && !slices.Contains(l.tried, done) {
		l.tried = append(l.tried, done)
		c.edits++
	}
	i := slices.IndexFunc(c.table.rows, func(r compare.Row) bool {
		return lacksLikelihood(r.Run) && !slices.Contains(l.tried, r.Path) && r.Run.Data.Fingerprint == s.Whole().Data.Fingerprint &&
			(r.Path != "" || !s.Frame().Playing && !s.Rewound() && !l.live.Has(s.Moment()))
	})
	if d == nil || c.sweep != "" || i < 0 {
		return
	}
	path := c.table.rows[i].Path
	if path == "" {
		r := s.WithLikelihoods(s.Run())
		l.live.Follow(s.Jobs, s.Moment(), func(ctx context.Context, threads int) (*model.Likelihood, error) {
			return testLikelihood(ctx, r, d, threads), nil
		})
		return
	}
	l.kept.Follow(s.Jobs, path, func(ctx context.Context, threads int) (bool, error) {
		r, err := train.Open(path)
		if err != nil || r.Check(d) != nil {
			return false, nil // its row goes without
		}
		found := testLikelihood(ctx, r, d, threads)
		return found != nil && library.Edit(path, func(kept *train.Run) { kept.Result = withLikelihood(kept.Result, found) }) == nil, nil
	})
}

// testLikelihood gives a run's figure on the test images, or nil. One from the end of its curve serves if it is as good.
func testLikelihood(ctx context.Context, r *train.Run, d *data.Dataset, threads int) *model.Likelihood {
	parts, effort := r.Settings.Split(d), train.Efforts[1]
	p, known := train.NewLikelihoodCurve(r).Of(r)
	if known && p.Chains >= effort.Chains && parts.Validation == nil && parts.Test.Len() <= train.MostHeldOut {
		return &p.Likelihood
	}
	effort.Threads = threads
	found, _ := r.Model.Likelihood(ctx, parts.Train, parts.Test, effort) // one too large to measure has no figure
	return found
}

func withLikelihood(r *train.Result, l *model.Likelihood) *train.Result {
	if r == nil || l == nil {
		return r
	}
	with := *r
	with.Likelihood = l
	return &with
}
