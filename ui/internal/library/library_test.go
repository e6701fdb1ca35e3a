package library

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"kronoscope/model/runtest"
	"kronoscope/model/train"
)

func list(t *testing.T, dir string, known []*Entry) []*Entry {
	t.Helper()
	entries, err := List(dir, known)
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func TestListingFollowsTheFolderAndSurvivesDamage(t *testing.T) {
	dir, r := t.TempDir(), runtest.Trained(t, runtest.Bars(t, true))
	if entries := list(t, filepath.Join(dir, "not yet"), nil); entries != nil {
		t.Errorf("a missing folder lists %v", entries)
	}
	path := func(day string) string { return filepath.Join(dir, "202501"+day+"-120000-run.npz") }
	err := errors.Join(r.Save(path("01")), r.Save(path("02")), r.Save(path("03")), os.Truncate(path("02"), 900),
		os.WriteFile(path("04")+"123", nil, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	first := list(t, dir, nil)
	if len(first) != 3 || first[0].Path != path("03") || first[0].Run == nil || first[1].Err == nil || first[1].Size != 900 ||
		first[2].Run == nil {
		t.Fatalf("got %+v", first)
	}

	if err := errors.Join(Rename(path("01"), "first"), Delete(path("02"), path("09"))); err != nil {
		t.Fatal(err)
	}
	second := list(t, dir, first)
	if len(second) != 2 || second[0] != first[0] || second[1].Run.Name != "first" {
		t.Errorf("got %+v", second)
	}
	if named, err := train.Open(path("01")); err != nil || !reflect.DeepEqual(named.Model.Arrays(), r.Model.Arrays()) {
		t.Errorf("naming changed the weights: %v", err)
	}
}

func TestRaceEditsFromSeveralWindowsAreAllKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.npz")
	if err := runtest.Trained(t, runtest.Bars(t, true)).Save(path); err != nil {
		t.Fatal(err)
	}
	var windows sync.WaitGroup
	for range 8 {
		windows.Go(func() {
			if err := edit(path, func(r *train.Run) { r.Name += "x" }); err != nil {
				t.Error(err)
			}
		})
	}
	windows.Wait()
	if name := list(t, filepath.Dir(path), nil)[0].Run.Name; name != "xxxxxxxx" {
		t.Errorf("the name is %q", name)
	}
}

func TestKeptSweepsMadeAtOnceAreDistinct(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "sweeps")
	a, errA := NewSweepFolder(dir, "lr")
	b, errB := NewSweepFolder(dir, "lr")
	if err := errors.Join(errA, errB, os.WriteFile(filepath.Join(b, "cell"), make([]byte, 1234), 0o644)); err != nil {
		t.Fatal(err)
	}
	if s := KeptSweeps(dir); len(s) != 2 || s[0].Dir != b || s[0].Size != 1234 || s[1].Dir != a {
		t.Errorf("got %+v", s)
	}
}
