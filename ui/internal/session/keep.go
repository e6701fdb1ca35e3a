package session

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"kronoscope/model/train"
	"kronoscope/ui/internal/library"
)

// stored says which file holds a run, and how far the run had got by then.
type stored struct {
	path     string
	step     int64
	changes  int
	ofLesson bool // a lesson made the run, and can make it again
}

func storedAs(path string, r *train.Run) stored {
	if absolute, err := filepath.Abs(path); path != "" && err == nil {
		path = absolute
	}
	return stored{path: path, step: r.Step, changes: len(r.Changes)}
}

func (s stored) holds(r *train.Run) bool {
	_, err := os.Stat(s.path)
	return err == nil && s == storedAs(s.path, r)
}

// A KeepError holds a run that was replaced and could not be kept, so that the
// user can still save it elsewhere.
type KeepError struct {
	Run   *train.Run
	Cause error
}

func (e *KeepError) Error() string { return "the last run could not be kept: " + e.Cause.Error() }
func (e *KeepError) Unwrap() error { return e.Cause }

// keep sees to it that a file holds a run that is leaving the window, and
// returns its path. A run that has taken no step is not worth one.
func keep(folder string, r *train.Run, origin stored) (string, error) {
	switch {
	case origin.holds(r):
		return origin.path, nil
	case folder == "" || r.Step == 0 || origin.ofLesson && len(r.Changes) == origin.changes:
		return "", nil
	}
	// The random part keeps two windows from choosing one name.
	name := fmt.Sprintf("%s-%s-%s.npz", time.Now().Format(library.Stamp), r.Settings.Model, strings.ToLower(rand.Text()[:6]))
	path := filepath.Join(folder, "runs", name)
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = r.Save(path)
	}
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
