package dialog

// This file saves runs as a table for a paper.

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/model/explore"
	"kronoscope/model/table"
	"kronoscope/model/train"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/session"
)

// TableHelp describes the table, for the help of the buttons that save one.
const TableHelp = "means and standard deviations over seeds or folds, beside raw pixels, PCA and the untrained model. " +
	"LaTeX, Markdown or CSV."

// A TableRun is a run to be put in the table. Its file, if it has one, holds its weights.
type TableRun struct {
	Path string
	Run  *train.Run
	// Likelihood has the table wait for that figure to be measured, if the run lacks it.
	Likelihood bool
}

// Table asks where to save a table of the runs, and makes it in the background.
func Table(h host.Host, listed []TableRun) {
	var inputs []data.Source
	for _, one := range listed {
		inputs = append(inputs, one.Run.Data.Source)
	}
	ask(h, inputs, func(ctx context.Context, o table.Options) (*table.Paper, error) {
		var runs []*train.Run
		for _, one := range listed {
			r, err := one.complete(ctx, o)
			if err != nil {
				return nil, err
			}
			runs = append(runs, r)
		}
		return table.NewPaper(ctx, runs, o)
	})
}

// complete returns the run with its figures, or with the weights that the table measures them by.
// A stack needs its weights in any case, since its untrained model stands on its layers.
func (one TableRun) complete(ctx context.Context, o table.Options) (r *train.Run, err error) {
	r = one.Run
	lacks := one.Likelihood && r.HasLikelihood() && r.Status != train.Diverged && (r.Result == nil || r.Result.Likelihood == nil)
	if r.Model == nil && (r.Result == nil || lacks || r.Data.Below != nil) {
		if r, err = train.Open(one.Path); err != nil {
			return nil, err
		}
	}
	if !lacks {
		return r, nil
	}
	// The table warns of data that is missing, and notes a run that cannot be measured.
	if d, err := o.Open(r); err == nil {
		if measured, err := r.Measure(ctx, r.Settings.Split(d), o.Threads); err == nil {
			likelihoods, _ := r.QuickLikelihoods(ctx, d, o.Threads)
			likelihoods.AddTo(measured)
			r = measured
		}
	}
	return r, ctx.Err()
}

// SweepTable is [Table] for a sweep.
func SweepTable(h host.Host, f *explore.Folder) {
	ask(h, []data.Source{f.Sweep.Source}, f.Paper)
}

func ask(h host.Host, inputs []data.Source, build func(context.Context, table.Options) (*table.Paper, error)) {
	h.Kit().Files.AskSave("Save the table", "table", table.Endings(), func(path string) {
		atHand, threads := h.Session().Data(), h.Jobs().Threads()
		h.Jobs().StartSave("Making the table", func(ctx context.Context, progress data.Progress) (func(), error) {
			opened := []*data.Dataset{atHand}
			open := func(r *train.Run) (*data.Dataset, error) {
				d, err := session.DataOf(ctx, r, progress, opened...)
				if !slices.Contains(opened, d) {
					opened = append(opened, d)
				}
				return d, err
			}
			t, err := build(ctx, table.Options{Open: open, Threads: threads, Progress: progress})
			if err == nil {
				err = save(t, path)
			}
			return func() {
				h.Say("Saved " + path)
				if len(t.Warnings) > 0 {
					h.Report(errors.New("the table is saved, but " + strings.Join(t.Warnings, "; ")))
				}
			}, err
		})
	}, inputs...)
}

func save(t *table.Paper, path string) error {
	var file bytes.Buffer
	ending := strings.ToLower(filepath.Ext(path))
	if ending == ".csv" {
		file.WriteRune('\uFEFF') // or Excel would not read it as UTF-8
	}
	if err := t.Write(&file, ending); err != nil {
		return err
	}
	return data.ReplaceFile(path, &file)
}
