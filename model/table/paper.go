package table

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
)

// Options say how a [Paper] is made.
type Options struct {
	// Open returns the images of a run, however they are split. It is asked once for
	// each data set. If it is nil or fails, the table goes without those baselines.
	Open     func(*train.Run) (*data.Dataset, error)
	Threads  int           // 0 means every core
	Progress data.Progress // may be nil
}

// Paper is the table for a paper, ready to be written. It has a section for each data set and way of splitting it.
type Paper struct {
	Rows     []PaperRow `json:"rows"`
	Notes    []string   `json:"notes"`    // go below it
	Warnings []string   `json:"warnings"` // say what it lacks
}

// PaperRow has the columns of the CSV. A figure is nil where there is none, and so is the deviation of one run.
type PaperRow struct {
	Method     string `json:"method"`
	Data       string `json:"data"` // the title of its section
	Baseline   bool   `json:"baseline"`
	Runs       int    `json:"runs"` // that its figures are over
	Weights    int    `json:"weights,omitzero"`
	Parameters int    `json:"parameters,omitzero"`

	Accuracy        *float64 `json:"accuracy,omitzero"`
	AccuracySD      *float64 `json:"accuracy_sd,omitzero"`
	ReconError      *float64 `json:"recon_error,omitzero"`
	ReconErrorSD    *float64 `json:"recon_error_sd,omitzero"`
	LogLikelihood   *float64 `json:"log_likelihood,omitzero"`
	LogLikelihoodSD *float64 `json:"log_likelihood_sd,omitzero"`
	Seconds         *float64 `json:"train_seconds,omitzero"`
	SecondsSD       *float64 `json:"train_seconds_sd,omitzero"`

	// These stand beside the likelihood, and are means over the runs: see [model.Likelihood].
	Reverse         *float64 `json:"log_likelihood_reverse,omitzero"`
	EstimateError   *float64 `json:"log_likelihood_error,omitzero"`
	DataError       *float64 `json:"log_likelihood_data_error,omitzero"`
	IndependentNats *float64 `json:"log_likelihood_baseline,omitzero"`
	PPCANats        *float64 `json:"log_likelihood_ppca,omitzero"`
}

// MeanAndDeviation gives the mean, or nil for no values, and the sample standard deviation, or nil for fewer than two.
func MeanAndDeviation(values []float64) (mean, deviation *float64) {
	switch len(values) {
	case 0:
		return nil, nil
	case 1:
		return new(values[0]), nil
	}
	m, d := stat.MeanStdDev(slices.Sorted(slices.Values(values)), nil) // so that not even the rounding follows their order
	return &m, &d
}

// summarise gives the row the accuracy and the error of some results.
func (r *PaperRow) summarise(results []*train.Result) {
	var accuracies, reconErrors []float64
	for _, result := range results {
		if result.Accuracy != nil {
			accuracies = append(accuracies, *result.Accuracy)
		}
		if result.ReconError != nil {
			reconErrors = append(reconErrors, *result.ReconError)
		}
	}
	r.Runs = len(results)
	r.Accuracy, r.AccuracySD = MeanAndDeviation(accuracies)
	r.ReconError, r.ReconErrorSD = MeanAndDeviation(reconErrors)
}

// summariseLikelihoods fills in each figure that all the results have: a mean of some would pass for that of all.
func (r *PaperRow) summariseLikelihoods(results []*train.Result) (trusted bool) {
	over := func(figure func(*model.Likelihood) *float64) (mean, deviation *float64) {
		var values []float64
		for _, result := range results {
			l := result.Likelihood
			if l == nil || l.Nats == nil || figure(l) == nil {
				return nil, nil
			}
			values = append(values, *figure(l))
		}
		return MeanAndDeviation(values)
	}
	r.LogLikelihood, r.LogLikelihoodSD = over(func(l *model.Likelihood) *float64 { return l.Nats })
	r.Reverse, _ = over(func(l *model.Likelihood) *float64 { return l.Reverse })
	r.EstimateError, _ = over(func(l *model.Likelihood) *float64 { return unlessZero(l.Error) })
	r.DataError, _ = over(func(l *model.Likelihood) *float64 { return unlessZero(l.DataError) })
	r.IndependentNats, _ = over(func(l *model.Likelihood) *float64 { return &l.Baseline })
	r.PPCANats, _ = over(func(l *model.Likelihood) *float64 { return l.PPCA })
	return r.LogLikelihood == nil || !slices.ContainsFunc(results, func(r *train.Result) bool { return r.Likelihood.Warning != "" })
}

// unlessZero leaves out an error that an exact figure, or one of an earlier release, does not have.
func unlessZero(v float64) *float64 {
	if v == 0 {
		return nil
	}
	return &v
}

// NewPaper makes a table with a row for each set of runs that differ only in their seed or fold.
// A run that has no Result is measured, and so needs its Model and its data.
func NewPaper(ctx context.Context, runs []*train.Run, o Options) (*Paper, error) {
	b := newBuilder(o)
	return b.build(ctx, b.gather(runs))
}

// NewPaperOfGroups is [NewPaper] for runs that are in their rows already.
func NewPaperOfGroups(ctx context.Context, groups [][]*train.Run, o Options) (*Paper, error) {
	return newBuilder(o).build(ctx, groups)
}

// builder makes one [Paper].
type builder struct {
	Options
	paper Paper
	data  map[string]*data.Dataset // by fingerprint; nil where it could not be opened
}

func newBuilder(o Options) *builder {
	return &builder{o, Paper{Notes: []string{}, Warnings: []string{}}, map[string]*data.Dataset{}} // JSON gets lists, never null
}

func (b *builder) warn(format string, args ...any) {
	b.paper.Warnings = append(b.paper.Warnings, fmt.Sprintf(format, args...))
}

func (b *builder) note(format string, args ...any) {
	b.paper.Notes = append(b.paper.Notes, fmt.Sprintf(format, args...))
}

func (b *builder) build(ctx context.Context, groups []group) (*Paper, error) {
	if len(groups) == 0 {
		return nil, errors.New("there are no runs to make a table of")
	}
	sections := GroupBy(groups, func(g group) protocol { return protocolOf(g[0]) })
	for k, title := range titles(sections) {
		var models []PaperRow
		for i, name := range methodNames(sections[k]) {
			models = append(models, b.modelRow(ctx, name, sections[k][i]))
		}
		baselines, err := b.baselineRows(ctx, slices.Concat(sections[k]...))
		if err != nil {
			return nil, err
		}
		for i, r := range slices.Concat(models, baselines) {
			r.Data, r.Baseline = title, i >= len(models)
			b.paper.Rows = append(b.paper.Rows, r)
		}
	}
	return &b.paper, ctx.Err()
}

func (b *builder) modelRow(ctx context.Context, method string, runs group) PaperRow {
	var results []*train.Result
	var seconds []float64
	for _, run := range runs {
		result := b.resultOf(ctx, run)
		if result == nil {
			continue
		}
		results, seconds = append(results, result), append(seconds, run.Seconds)
	}
	shape := runs[0].Shape()
	r := PaperRow{Method: method, Weights: shape.Weights(), Parameters: shape.Parameters()}
	r.summarise(results)
	r.Seconds, r.SecondsSD = MeanAndDeviation(seconds)
	if !r.summariseLikelihoods(results) {
		b.note("%s: the estimate of the likelihood cannot be trusted, and is probably too high.", method)
	}
	if shape.Layers() > 1 && r.LogLikelihood != nil {
		b.note("%s: the likelihood is the variational bound.", method)
	}
	if r.Runs < len(runs) {
		b.note("%s: %d of %d runs diverged or could not be measured, and are left out.", method, len(runs)-r.Runs, len(runs))
	}
	return r
}

// resultOf returns a run's figures on its test set, or nil if it diverged or they cannot be had.
func (b *builder) resultOf(ctx context.Context, r *train.Run) *train.Result {
	if r.Status == train.Diverged {
		return nil
	}
	if r.Result != nil {
		return r.Result
	}
	parts, found := b.partsOf(r)
	if !found {
		return nil
	}
	result, _ := r.Evaluate(ctx, parts.Train, parts.Test, b.Threads) // the row's note tells of a failure
	return result
}

// partsOf returns the images of a run, if they can be had.
func (b *builder) partsOf(r *train.Run) (train.Parts, bool) {
	d, asked := b.data[r.Data.Fingerprint]
	if !asked && b.Open != nil {
		var err error
		d, err = b.Open(r)
		if err != nil {
			b.warn("it has no baselines for %s: %v", r.Data.Name, err)
		}
		b.data[r.Data.Fingerprint] = d
	}
	if d == nil {
		return train.Parts{}, false
	}
	d, err := d.Resplit(r.Data.Source)
	if err != nil || r.Check(d) != nil {
		return train.Parts{}, false
	}
	return r.Settings.Split(d), true
}
