// Package table makes the table for a paper: each model's figures on the test set, as
// mean and standard deviation over seeds or folds, above the baselines that they must beat.
package table

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"kronoscope/data"
	"kronoscope/model/explore"
	"kronoscope/model/train"
)

// Options say how a table is made.
type Options struct {
	// Open returns the images of a run, however they are split. It is asked once for
	// each data set. If it is nil or fails, the table goes without those baselines.
	Open     func(*train.Run) (*data.Dataset, error)
	Threads  int           // 0 means every core
	Progress data.Progress // may be nil
}

// Table is ready to be written.
type Table struct {
	// Warnings say what it lacks.
	Warnings []string

	sections []section
	notes    []string
}

// section is the rows of one data set under one way of splitting it.
type section struct {
	title             string
	models, baselines []row
}

type row struct {
	method string
	runs   int // that its figures are over

	accuracy, reconError, likelihood, seconds figure
	weights, parameters                       int // 0 where there are none
}

// figure holds a value for each run.
type figure []float64

func (f *figure) add(v *float64) {
	if v != nil {
		*f = append(*f, *v)
	}
}

// summary gives the sample standard deviation, which is NaN for one value.
func (f figure) summary() (mean, deviation float64) {
	if len(f) == 1 {
		return f[0], math.NaN()
	}
	return stat.MeanStdDev(slices.Sorted(slices.Values(f)), nil) // so that not even the rounding follows the order of the runs
}

func (r *row) add(result *train.Result) {
	r.runs++
	r.accuracy.add(result.Accuracy)
	r.reconError.add(result.ReconError)
}

// New makes a table with a row for each set of runs that differ only in their seed or fold.
// A run that has no Result is measured, and so needs its Model and its data.
func New(ctx context.Context, runs []*train.Run, o Options) (*Table, error) {
	b := newBuilder(o)
	return b.build(ctx, b.gather(runs))
}

// OfSweep makes a table with a row for each of a sweep's groups, and notes the best.
func OfSweep(ctx context.Context, f *explore.Folder, o Options) (*Table, error) {
	b := newBuilder(o)
	var groups []group
	missing := 0
	for _, g := range f.Groups() {
		var runs group
		for _, c := range g.Cells {
			if c.Run != nil {
				runs = append(runs, c.Run)
			}
		}
		missing += len(g.Cells) - len(runs)
		if runs != nil {
			groups = append(groups, runs)
		}
	}
	if missing > 0 {
		b.warn("%d of the sweep's %d cells have yet to be trained", missing, len(f.Cells))
	}
	if ranking := f.Ranking(); len(ranking) > 1 {
		b.table.notes = slices.Concat([]string{fmt.Sprintf("The best on validation images is %v.", ranking[0])}, f.Cautions())
	}
	return b.build(ctx, groups)
}

// builder is the making of one table.
type builder struct {
	Options
	table Table
	data  map[string]*data.Dataset // by fingerprint; nil where it could not be opened
}

func newBuilder(o Options) *builder { return &builder{Options: o, data: map[string]*data.Dataset{}} }

func (b *builder) warn(format string, args ...any) {
	b.table.Warnings = append(b.table.Warnings, fmt.Sprintf(format, args...))
}

func (b *builder) note(format string, args ...any) {
	b.table.notes = append(b.table.notes, fmt.Sprintf(format, args...))
}

func (b *builder) build(ctx context.Context, groups []group) (*Table, error) {
	if len(groups) == 0 {
		return nil, errors.New("there are no runs to make a table of")
	}
	sections := byProtocol(groups)
	for k, title := range titles(sections) {
		s, members := section{title: title}, sections[k]
		for i, name := range methodNames(members) {
			s.models = append(s.models, b.modelRow(ctx, name, members[i]))
		}
		var err error
		s.baselines, err = b.baselineRows(ctx, slices.Concat(members...))
		if err != nil {
			return nil, err
		}
		b.table.sections = append(b.table.sections, s)
	}
	return &b.table, ctx.Err()
}

func (b *builder) modelRow(ctx context.Context, method string, runs group) row {
	shape := runs[0].Shape()
	r := row{method: method, weights: shape.Weights(), parameters: shape.Parameters()}
	doubted := false
	for _, run := range runs {
		result := b.resultOf(ctx, run)
		if result == nil {
			continue
		}
		r.add(result)
		r.seconds.add(&run.Seconds)
		if l := result.Likelihood; l != nil && l.Nats != nil {
			r.likelihood.add(l.Nats)
			doubted = doubted || l.Warning != ""
		}
	}
	if len(r.likelihood) < r.runs {
		r.likelihood = nil // a mean of some would pass for that of all
	} else if doubted {
		b.note("%s: the estimate of the likelihood cannot be trusted, and is probably too high.", method)
	}
	if r.runs < len(runs) {
		b.note("%s: %d of %d runs diverged or could not be measured, and are left out.", method, len(runs)-r.runs, len(runs))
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
