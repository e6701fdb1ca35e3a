package compare

import (
	"context"

	"kronoscope/data"
	"kronoscope/model/train"
)

// withFigures returns the run with its figures on the whole test set, and their baselines.
// It goes without if it is not of these images, or if its model overflows.
func withFigures(ctx context.Context, r *train.Run, images *data.Dataset, threads int) *train.Run {
	d, err := images.Resplit(r.Data.Source)
	if err != nil || r.Check(d) != nil {
		return r
	}
	parts, measured := r.Settings.Split(d), new(*r)
	if r.Result == nil {
		measured, err = r.Measure(ctx, parts, threads)
		if err != nil {
			return r
		}
	}
	if result, err := r.WithBaselines(ctx, *measured.Result, parts.Train, parts.Test, threads); err == nil {
		measured.Result = result
	}
	return measured
}
