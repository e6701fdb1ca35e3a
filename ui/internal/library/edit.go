package library

import (
	"cmp"
	"context"

	"kronoscope/data"
	"kronoscope/model/train"
)

// Rename gives the run in a file a name.
func Rename(path, name string) error { return edit(path, func(r *train.Run) { r.Name = name }) }

// AddResults measures the run in a file on its data, and writes the results and their baselines into the file.
func AddResults(ctx context.Context, path string, d *data.Dataset, threads int) error {
	r, err := train.Open(path)
	if err != nil {
		return err
	}
	r, err = r.MeasureWithBaselines(ctx, d, threads)
	if err != nil {
		return err
	}
	return edit(path, func(kept *train.Run) {
		known := train.HeldOutLikelihoods{ // they may have been added meanwhile
			Test: cmp.Or(kept.Result, &train.Result{}).Likelihood, Validation: cmp.Or(kept.Validation, &train.Result{}).Likelihood,
		}
		kept.Result, kept.Validation = r.Result, r.Validation
		known.AddTo(kept)
	})
}

// AddLikelihood measures the likelihoods of the run in a file, and writes them into the results that the file holds.
func AddLikelihood(ctx context.Context, path string, d *data.Dataset, threads int) error {
	r, err := train.Open(path)
	if err != nil {
		return err
	}
	likelihoods, err := r.QuickLikelihoods(ctx, d, threads)
	if err != nil {
		return err
	}
	return edit(path, likelihoods.AddTo)
}

// edit changes the record of the run in a file.
func edit(path string, change func(*train.Run)) error {
	defer lock(path)()
	r, err := train.Open(path)
	if err != nil {
		return err
	}
	change(r)
	return r.Save(path)
}
