package library

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"kronoscope/data"
	"kronoscope/model/train"
)

// The folders within the user's data folder.
const (
	runsFolder        = "runs"
	checkpointsFolder = "open"
	reportsFolder     = "reports"

	crashFile = "crash.txt"
)

// RunsDir is where runs are kept, within the user's data folder.
func RunsDir(folder string) string { return filepath.Join(folder, runsFolder) }

// uniqueName is the time, and a random part that keeps two windows from choosing one name.
func uniqueName(middle string) string {
	return fmt.Sprintf("%s-%s-%s", time.Now().Format(Stamp), middle, strings.ToLower(rand.Text()[:6]))
}

// NewRunPath returns a path in dir for a run to be kept at.
func NewRunPath(dir string, r *train.Run) string {
	return filepath.Join(dir, uniqueName(string(r.Settings.Model))+".npz")
}

// Checkpoints is the folder in which one window saves its open runs as it goes. The window
// holds a lock on it, which the system lifts however the program ends. So a folder
// that is not locked was left by a window that died, and [Recover] takes it up.
type Checkpoints struct {
	dir  string
	lock *flock.Flock
}

// NewCheckpoints makes such a folder in the user's data folder.
func NewCheckpoints(folder string) (*Checkpoints, error) {
	dir := filepath.Join(folder, checkpointsFolder, uniqueName("window"))
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return nil, err
	}
	c := &Checkpoints{dir, flock.New(dir + ".lock")}
	_ = c.lock.Lock() // where there are no locks, work goes on without
	return c, os.Mkdir(dir, 0o755)
}

// CatchCrashes has the Go runtime write here what it says if the program dies.
func (c *Checkpoints) CatchCrashes() error {
	file, err := os.Create(filepath.Join(c.dir, crashFile))
	if err != nil {
		return err
	}
	defer file.Close()
	return debug.SetCrashOutput(file, debug.CrashOptions{})
}

func (c *Checkpoints) path(serial int) string {
	return filepath.Join(c.dir, fmt.Sprintf("%06d.npz", serial))
}

// Save replaces the checkpoint of the run with that number.
func (c *Checkpoints) Save(serial int, r *train.Run) error {
	if err := os.MkdirAll(c.dir, 0o755); err != nil {
		return err
	}
	return r.Save(c.path(serial))
}

// Forget removes a run's checkpoint, if it has one.
func (c *Checkpoints) Forget(serial int) { _ = os.Remove(c.path(serial)) }

// Close gives the folder up. Unless the runs are safe elsewhere, it stays for [Recover].
func (c *Checkpoints) Close(safe bool) {
	_ = debug.SetCrashOutput(nil, debug.CrashOptions{}) // Windows removes no open file
	if safe {
		_ = os.RemoveAll(c.dir)
	}
	_ = c.lock.Close()
	_ = os.Remove(c.lock.Path())
}

// Recovered says what the last window that died left behind. Either path may be "".
type Recovered struct{ Run, Report string }

// Recover moves the checkpoints of windows that died in among the kept runs.
func Recover(folder string) (last Recovered, failures error) {
	windows, _ := os.ReadDir(filepath.Join(folder, checkpointsFolder)) // there may be none
	for _, window := range windows {
		if !window.IsDir() {
			continue
		}
		dir := filepath.Join(folder, checkpointsFolder, window.Name())
		lock := flock.New(dir + ".lock")
		if free, err := lock.TryLock(); err == nil && !free {
			continue
		}
		err := last.takeUp(folder, dir)
		if err == nil {
			err = os.RemoveAll(dir)
		}
		_ = lock.Close()
		_ = os.Remove(lock.Path())
		failures = errors.Join(failures, err)
	}
	return last, failures
}

func (last *Recovered) takeUp(folder, dir string) error {
	if text, _ := os.ReadFile(filepath.Join(dir, crashFile)); len(text) > 0 {
		last.Report, _ = WriteReport(folder, string(text)) // recovering the runs matters more than the report
	}
	entries, err := List(dir, nil)
	if err != nil {
		return err
	}
	for i, e := range entries {
		if e.Run == nil {
			return e.Err
		}
		path := NewRunPath(RunsDir(folder), e.Run)
		if err := errors.Join(os.MkdirAll(RunsDir(folder), 0o755), os.Rename(e.Path, path)); err != nil {
			return err
		}
		if i == 0 { // the newest
			last.Run = path
		}
	}
	return nil
}

// WriteReport keeps the account of a fault in the user's data folder, and returns its path.
func WriteReport(folder, text string) (string, error) {
	path := filepath.Join(folder, reportsFolder, uniqueName("fault")+".txt")
	if info, ok := debug.ReadBuildInfo(); ok {
		info.Deps = nil
		text += "\n\n" + info.String()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	if err := data.ReplaceFile(path, strings.NewReader(text)); err != nil {
		return "", err
	}
	return path, nil
}
