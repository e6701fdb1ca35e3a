package app

import (
	"fmt"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/model/superres"
	"kronoscope/model/train"
)

// openRunData opens the data that a run was trained on, from source: the run's
// own, or that with a new path.
func openRunData(cmd *cobra.Command, r *train.Run, source data.Source) (d *data.Dataset, err error) {
	if r.Data.Kind.Upscales() {
		d, err = openPatches(cmd, r.Data.Kind, source.Data)
	} else {
		d, err = load(cmd, func(progress data.Progress) (*data.Dataset, error) {
			return r.Data.Open(cmd.Context(), source, progress)
		})
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the run's data (if it has moved, give --data): %w", err)
	}
	if err := r.Check(d); err != nil {
		return nil, err
	}
	return d, nil
}

// openPatches is openData for super-resolution, whose path names photographs.
func openPatches(cmd *cobra.Command, kind data.Kind, path string) (*data.Dataset, error) {
	return load(cmd, func(progress data.Progress) (*data.Dataset, error) {
		return superres.Patches(cmd.Context(), kind, path, progress)
	})
}
