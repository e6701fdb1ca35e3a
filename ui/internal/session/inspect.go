package session

import (
	"context"

	"kronoscope/model/metric"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/plot"
)

// inspection is the measurements of the hidden layer.
type inspection struct {
	unitStats jobs.Measurement[Moment, *metric.UnitStats]
	plane     jobs.Measurement[Moment, *plot.Plane]
}

// inspect adds to the subject its place in time and what is known of its hidden layer.
func (f *Figures) inspect(subject *plot.Input) {
	subject.Lineage = f.run.lineage
	if f.run.Rewound() {
		subject.Whole = f.run.Whole()
	}
	if f.run.parts == nil || f.run.Upscaling() {
		return
	}
	m, images := subject.Run.Model, f.run.parts.Train
	f.unitStats.Follow(f.jobs, f.run.Moment(), func(context.Context, int) (*metric.UnitStats, error) { return metric.NewUnitStats(m, images), nil })
	if f.unitStats.Of.Serial == f.run.serial {
		subject.UnitStats = f.unitStats.Value
	}
	if f.plane.Of.Serial == f.run.serial {
		subject.Plane = f.plane.Value
	}
}

// Project keeps the subject's Plane coming. Call it in every frame that shows it.
func (f *Figures) Project() {
	if f.run.parts == nil {
		return
	}
	m, images, last := f.run.Run().Model, f.run.parts.HeldOut(), f.plane.Value
	f.plane.Follow(f.jobs, f.run.Moment(), func(ctx context.Context, _ int) (*plot.Plane, error) {
		return plot.Project(ctx, m, images, last)
	})
}
