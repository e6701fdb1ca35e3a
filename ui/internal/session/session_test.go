package session

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"kronoscope/data"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
)

// trained gives a session on a finished run, and a list of what it reports.
func trained(t *testing.T, folder string) (*Session, *[]error) {
	t.Helper()
	d, s, reports := runtest.Bars(t, true), New(0, folder), new([]error)
	s.Jobs.Report = func(err error) { *reports = append(*reports, err) }
	if err := s.Adopt(runtest.Trained(t, d), d, ""); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = s.Close() })
	s.SetPace(0)
	return s, reports
}

func settle(s *Session) {
	for s.Tick(); s.Jobs.Busy(); s.Tick() {
		time.Sleep(time.Millisecond)
	}
}

func kept(folder string) []string {
	paths, _ := filepath.Glob(filepath.Join(folder, "runs", "*.npz"))
	return paths
}

func TestAReplacedRunIsKeptWithItsLastChange(t *testing.T) {
	folder := t.TempDir()
	s, _ := trained(t, folder)
	step := s.Run().Step
	if err := errors.Join(s.Set(train.Choice{Name: "lr", Value: "0.007"}), s.Reseed()); err != nil {
		t.Fatal(err)
	}
	settle(s)
	paths := kept(folder)
	if len(paths) != 1 {
		t.Fatalf("kept %q", paths)
	}
	r, err := train.Open(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	if r.Step != step || r.Settings.Rate != 0.007 || s.Run().Settings.Seed != r.Settings.Seed+1 {
		t.Errorf("kept step %d with %+v; now the seed is %d", r.Step, r.Settings, s.Run().Settings.Seed)
	}
}

func TestAnUnchangedFileIsNotKeptTwice(t *testing.T) {
	folder := t.TempDir()
	s, _ := trained(t, folder)
	path := filepath.Join(folder, "mine.npz")
	if err := s.Run().Save(path); err != nil {
		t.Fatal(err)
	}
	s.Open(path)
	settle(s)
	if got, err := s.Close(); got != path || err != nil || len(kept(folder)) != 1 {
		t.Errorf("closed on %q, %v, having kept %q", got, err, kept(folder))
	}
}

func TestARunThatCannotBeKeptIsHandedBack(t *testing.T) {
	file := filepath.Join(t.TempDir(), "not-a-folder")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s, reports := trained(t, file)
	step := s.Run().Step
	if err := s.Restart(); err != nil {
		t.Fatal(err)
	}
	settle(s)
	var unkept *KeepError
	if !errors.As(errors.Join(*reports...), &unkept) || unkept.Run.Step != step {
		t.Errorf("reported %v", *reports)
	}
}

func TestACancelledTaskChangesNothing(t *testing.T) {
	s, reports := trained(t, "")
	if err := s.Restart(); err != nil {
		t.Fatal(err)
	}
	s.Jobs.Task().Cancel()
	settle(s)
	s.Load(data.Source{Data: filepath.Join(t.TempDir(), "absent.png")})
	settle(s)
	if s.Serial() != 1 || s.Jobs.Task() != nil || len(*reports) != 1 {
		t.Errorf("run %d; reported %v", s.Serial(), *reports)
	}
}
