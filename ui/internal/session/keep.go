package session

import (
	"errors"
	"os"
	"path/filepath"

	"kronoscope/model/train"
	"kronoscope/ui/internal/library"
)

// stored says which file holds a run, and how far the run had got by then.
type stored struct {
	path     string
	step     int64
	changes  int
	ofLesson bool // a lesson made the run, and can make it again
	// untouched says that the user has only watched the run, which began by itself or repeats the one before.
	untouched bool
}

func storedAs(path string, r *train.Run) stored {
	if absolute, err := filepath.Abs(path); path != "" && err == nil {
		path = absolute
	}
	return stored{path: path, step: r.Step, changes: len(r.Changes)}
}

func (s stored) holds(r *train.Run) bool {
	_, err := os.Stat(s.path)
	return err == nil && s.isAt(r)
}

func (s stored) isAt(r *train.Run) bool {
	return s.path != "" && s.step == r.Step && s.changes == len(r.Changes)
}

// worthKeeping is false for a run that has taken no step, or that a lesson can make again.
func (s stored) worthKeeping(r *train.Run) bool {
	return r.Step > 0 && (!s.ofLesson || len(r.Changes) != s.changes)
}

// A KeepError holds a run that was replaced and could not be kept, so that the
// user can still save it elsewhere.
type KeepError struct {
	Run   *train.Run
	Cause error
}

func (e *KeepError) Error() string { return "the last run could not be kept: " + e.Cause.Error() }
func (e *KeepError) Unwrap() error { return e.Cause }

// keep saves a run that is leaving the window, unless a file holds it already, and
// returns its path.
func keep(folder string, r *train.Run, origin stored) (string, error) {
	switch {
	case origin.holds(r):
		return origin.path, nil
	case folder == "" || !origin.worthKeeping(r):
		return "", nil
	}
	path, err := library.Keep(library.RunsDir(folder), r, origin.untouched)
	if err != nil {
		return "", &KeepError{r, err}
	}
	return path, nil
}

// KeepAs keeps the live run, as it now stands, under a name. Then done is told how that went.
func (s *Session) KeepAs(name string, done func(error)) {
	latest, serial := s.Latest(), s.serial
	var named train.Run
	var path string
	s.Jobs.Write(func() (err error) {
		named = *latest()
		named.Name = name
		path, err = keep(s.folder, &named, stored{})
		if path == "" && err == nil {
			err = errors.New("a run can be named once it has taken a step")
		}
		return err
	}, func(err error) {
		if err == nil && serial == s.serial {
			s.stored = storedAs(path, &named)
		}
		done(err)
	})
}

// KeepCopy keeps the live run as it was last seen, without waiting for the trainer. The
// path that done is given is "" if there was nothing to keep.
func (s *Session) KeepCopy(done func(path string, err error)) {
	r, origin, serial := s.Whole(), s.stored, s.serial
	var path string
	s.Jobs.Write(func() (err error) {
		path, err = keep(s.folder, r, origin)
		return err
	}, func(err error) {
		if path != "" && serial == s.serial {
			s.stored = storedAs(path, r)
		}
		done(path, err)
	})
}

// quickSeconds is the training time below which a run that was only watched is not worth keeping.
const quickSeconds = 30

// keepAtClose ends the run and keeps it, unless it was only watched and is quick to make again.
func (s *Session) keepAtClose(o *openRun) (string, error) {
	if o.frame == nil {
		return "", nil
	}
	r := o.stop()
	if o.stored.untouched && !s.keepUntouched && r.Seconds < quickSeconds {
		return "", nil
	}
	return keep(s.folder, r, o.stored)
}

// KeepUntouched has [Session.Close] keep even a run that was only watched. It is
// for when the window closes after a fault or a signal.
func (s *Session) KeepUntouched() { s.keepUntouched = true }

// retire ends a run that has been replaced, and keeps it.
func (s *Session) retire(old openRun) {
	s.checkpoints.leaving[old.serial] = true
	s.Jobs.Write(func() error {
		_, err := keep(s.folder, old.stop(), old.stored)
		return err
	}, func(err error) {
		if err != nil {
			s.Jobs.Report(err)
			return
		}
		delete(s.checkpoints.leaving, old.serial)
	})
}

// discard ends a trainer that is no longer wanted, without waiting for it.
func (s *Session) discard(live *train.Live) {
	if live == nil {
		return
	}
	live.Interrupt()
	s.Jobs.Go(func() func() {
		live.Close()
		return nil
	})
}
