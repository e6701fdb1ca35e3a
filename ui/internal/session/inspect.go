package session

import (
	"context"

	"kronoscope/ui/internal/advice"
	"kronoscope/ui/internal/plot/runplot"
)

// inspection is the measurements of the hidden layer.
type inspection struct {
	census Measurement[Moment, *runplot.UnitStats]
	plane  Measurement[Moment, *runplot.Plane]
}

// inspect adds to the subject its place in time and what is known of its hidden layer.
func (s *Session) inspect(subject *runplot.Input) {
	if subject.Lineage = s.lineage; s.Rewound() {
		subject.Whole = s.Whole()
	}
	if s.parts == nil || s.Upscaling() {
		return
	}
	m, images := subject.Run.Model, s.parts.Train
	s.census.Follow(s, s.Moment(), func(context.Context, int) (*runplot.UnitStats, error) { return runplot.NewUnitStats(m, images), nil })
	if s.census.Of.Serial == s.runs {
		subject.UnitStats = s.census.Value
	}
	if s.plane.Of.Serial == s.runs {
		subject.Plane = s.plane.Value
	}
}

// Project keeps the subject's Plane coming. Call it in every frame that shows it.
func (s *Session) Project() {
	if s.parts == nil {
		return
	}
	m, images, last := s.Run().Model, s.parts.Test, s.plane.Value
	s.plane.Follow(s, s.Moment(), func(ctx context.Context, _ int) (*runplot.Plane, error) {
		return runplot.Project(ctx, m, images, last)
	})
}

// Remedy does what the advice proposes, and plays.
func (s *Session) Remedy(a advice.Advice) error {
	if a.Afresh {
		return s.Restart(a.Remedy...)
	}
	if err := s.Set(a.Remedy...); err != nil {
		return err
	}
	s.live.Play()
	return nil
}
