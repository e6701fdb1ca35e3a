package explore

import (
	"context"
	"slices"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/session"
)

// measurements fill the gaps in the table: runs come into the library without their results on the whole test set.
// A run that cannot be measured goes without.
type measurements struct {
	liveResults                  jobs.Measurement[session.Moment, *train.Run]
	liveLikelihood               jobs.Measurement[session.Moment, train.HeldOutLikelihoods]
	keptResults, keptLikelihoods fileQueue
}

// A fileQueue works through the library's files one at a time, and tries each once.
type fileQueue struct {
	jobs.Measurement[string, bool] // whether the file at a path could be measured
	tried                          []string
}

func lacksResults(r *train.Run) bool { return r.Result == nil || r.Result.Untrained == nil }

// lacksLikelihood reports whether a run has its quicker results, and could have that one.
func lacksLikelihood(r *train.Run) bool {
	return r.Result != nil && r.HasLikelihood() && (r.Result.Likelihood == nil || r.Validation != nil && r.Validation.Likelihood == nil)
}

// measure starts what is missing, for the runs whose data is at hand.
func (t *exploreTab) measure() {
	s, d := t.host.Session(), t.host.Session().Data()
	if d == nil || t.sweep != "" {
		return
	}
	r, atRest := s.WithLikelihoods(s.Run()), !s.Frame().Playing && !s.Rewound()
	if atRest && r.Result == nil {
		t.liveResults.Follow(s.Jobs, s.Moment(), func(ctx context.Context, threads int) (*train.Run, error) {
			measured, _ := r.MeasureWithBaselines(ctx, d, threads)
			return measured, nil
		})
	}
	t.measureKept(&t.keptResults, lacksResults, library.AddResults)
	liveLacks := slices.ContainsFunc(t.table.rows, func(row compare.Row) bool { return row.Path == "" && lacksLikelihood(row.Run) })
	if atRest && liveLacks && !t.liveLikelihood.Has(s.Moment()) {
		t.liveLikelihood.Follow(s.Jobs, s.Moment(), func(ctx context.Context, threads int) (train.HeldOutLikelihoods, error) {
			likelihoods, _ := r.QuickLikelihoods(ctx, d, threads)
			return likelihoods, nil
		})
	} else {
		t.measureKept(&t.keptLikelihoods, lacksLikelihood, library.AddLikelihood)
	}
}

// measureKept has the library add something to the first kept run that lacks it.
func (t *exploreTab) measureKept(q *fileQueue, lacks func(*train.Run) bool, add func(context.Context, string, *data.Dataset, int) error) {
	if q.Of != "" && !slices.Contains(q.tried, q.Of) {
		q.tried = append(q.tried, q.Of)
		t.edits++
	}
	s, d := t.host.Session(), t.host.Session().Data()
	for _, row := range t.table.rows {
		path, r := row.Path, row.Run
		if path != "" && r != nil && lacks(r) && r.Data.Fingerprint == s.Whole().Data.Fingerprint && !slices.Contains(q.tried, path) {
			q.Follow(s.Jobs, path, func(ctx context.Context, threads int) (bool, error) { return add(ctx, path, d, threads) == nil, nil })
			return
		}
	}
}
