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
func openRunData(cmd *cobra.Command, r *train.Run, source data.Source) (*data.Dataset, error) {
	open := openData
	if r.Data.Kind == data.SuperResolution {
		open = openPatches
	}
	d, err := open(cmd, source)
	if err != nil {
		return nil, fmt.Errorf("cannot open the run's data (if it has moved, give --data): %w", err)
	}
	if err := r.Check(d); err != nil {
		return nil, err
	}
	return d, nil
}

// openPatches is openData for super-resolution, whose source names photographs.
func openPatches(cmd *cobra.Command, source data.Source) (*data.Dataset, error) {
	return load(cmd, func(progress data.Progress) (*data.Dataset, error) {
		return superres.Patches(cmd.Context(), source.Data, progress)
	})
}
