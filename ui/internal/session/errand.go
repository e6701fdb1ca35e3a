package session

import (
	"context"
	"errors"

	"kronoscope/model/train"
)

// Errand runs long work that no [Task] displaces, such as a sweep, until it ends,
// is cancelled, or the session closes. What it returns is called during Tick.
func (s *Session) Errand(work func(context.Context) (apply func())) context.CancelFunc {
	ctx, cancel := context.WithCancel(s.ctx)
	s.background(func() func() {
		defer cancel()
		if apply := work(ctx); s.ctx.Err() == nil {
			return apply
		}
		return nil // the window has gone
	})
	return cancel
}

// File is the path of the file that holds the live run as it now stands, or "".
func (s *Session) File() string {
	if r := s.Whole(); s.stored.step != r.Step || s.stored.changes != len(r.Changes) {
		return ""
	}
	return s.stored.path
}

// KeepAs keeps the live run, as it now stands, under a name. Then done is told how that went.
func (s *Session) KeepAs(name string, done func(error)) {
	latest, serial := s.Latest(), s.runs
	var named train.Run
	var path string
	s.Write(func() (err error) {
		named = *latest()
		named.Name = name
		if path, err = keep(s.folder, &named, stored{}); path == "" && err == nil {
			err = errors.New("a run can be named once it has taken a step")
		}
		return err
	}, func(err error) {
		if err == nil && serial == s.runs {
			s.stored = storedAs(path, &named)
		}
		done(err)
	})
}
