// Package advise gives the command line the advice of the window's status bar.
package advise

import (
	"context"
	"time"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/advice"
	"kronoscope/ui/internal/plot"
)

// A Finding is what is wrong with a run, and what would help.
type Finding struct {
	Sentence string
	Remedy   []train.Choice // nil if no setting would help
}

// On returns what the status bar would say of a run that was trained on d and has stopped.
func On(ctx context.Context, r *train.Run, d *data.Dataset, threads int) ([]Finding, error) {
	if err := r.Check(d); err != nil {
		return nil, err
	}
	if r.Model == nil || r.Data.Kind.Upscales() {
		return nil, nil
	}
	input := plot.Input{Run: r, Parts: new(r.Settings.Split(d))}
	input.UnitStats = plot.NewUnitStats(r.Model, input.Parts.Train)
	var err error
	switch {
	case r.Shape().Predicts(): // it is judged without its limit, which is slow to find
	case r.Validates():
		input.Limit, err = plot.Limit(ctx, r.Shape(), input.Parts, threads)
	default:
		input.TrainLimit, err = plot.TrainLimit(ctx, r.Shape(), input.Parts, threads)
	}
	if err != nil {
		return nil, err
	}
	found := new(advice.Adviser).Advise(input, d, false, time.Time{})
	if found.Topic == "" {
		return nil, nil
	}
	return []Finding{{found.Sentence, found.Remedy}}, nil
}
