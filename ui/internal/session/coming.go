package session

import (
	"context"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/ui/internal/jobs"
)

// A comingRun is the last run that was asked for. It is made in the background.
type comingRun struct {
	task    *jobs.Task
	model   model.Kind     // that it is to have; "" if that is not known yet
	choices []train.Choice // that the user has made since asking for it
}

func (c *comingRun) amend(choices []train.Choice) {
	c.choices = append(c.choices, choices...)
	for _, choice := range choices {
		if choice.Is(train.Model) {
			c.model = model.Kind(choice.Value)
		}
	}
}

// Preparing reports whether another run is on its way.
func (s *Session) Preparing() bool {
	return s.coming.task != nil && s.coming.task == s.Jobs.Task() && !s.coming.task.Cancelled()
}

// ChosenModel is the model of the run that is on its way, or else of the current one.
func (s *Session) ChosenModel() model.Kind {
	if s.Preparing() && s.coming.model != "" {
		return s.coming.model
	}
	return s.frame.Run.Settings.Model
}

// Stay keeps the current run, and gives up any that is on its way.
func (s *Session) Stay() {
	if s.Preparing() {
		s.coming.task.Cancel()
	}
}

// prepare makes the next run in the background. The current one goes on until
// that has succeeded.
func (s *Session) prepare(label string, play bool, build func(context.Context, data.Progress) (openRun, error)) {
	task := s.Jobs.StartTask(label, func(ctx context.Context, progress data.Progress) (func(), error) {
		next, err := build(ctx, progress)
		if err != nil {
			return nil, err
		}
		return func() {
			if ctx.Err() != nil {
				s.discard(next.live)
			} else {
				s.arrive(next, play)
			}
		}, nil
	})
	s.coming = comingRun{task: task}
}

// arrive makes a run current, or starts it again if the user has made choices while waiting for it.
// Choices that do not suit its data are refused, and the run is then taken as it is.
func (s *Session) arrive(next openRun, play bool) {
	if len(s.coming.choices) == 0 {
		s.replace(next, play)
		return
	}
	err := s.restart(&next, s.coming.choices, next.warning)
	if err != nil {
		s.replace(next, play)
		s.Jobs.Report(err)
		return
	}
	s.discard(next.live)
}
