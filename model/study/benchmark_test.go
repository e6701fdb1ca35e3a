package study

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kronoscope/model/runtest"
)

func zipped(t *testing.T, path, dir string) {
	t.Helper()
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	archive := zip.NewWriter(file)
	if err := errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
}

func loadedFrom(t *testing.T, dir string, c *Benchmark) *Loaded {
	t.Helper()
	s, err := Options{DataDir: dir}.load(t.Context(), c, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestBalletTrainsOn200FramesOfEachAction(t *testing.T) {
	dir := t.TempDir()
	runtest.Frames(t, filepath.Join(dir, "Ballet"), 8, 203, 1)
	s := loadedFrom(t, dir, Ballet)
	if s.Data == nil {
		t.Fatal(s.Problem)
	}
	train, test := s.Data.Split(3)
	counts := make([]int, 8)
	for i := range train.Len() {
		counts[train.Label(i)]++
	}
	if !slices.Equal(counts, slices.Repeat([]int{200}, 8)) || test.Len() != 24 || train.Rows != 32 || train.Cols != 32 {
		t.Errorf("%v frames of %d×%d to train on, and %d to test", counts, train.Rows, train.Cols, test.Len())
	}
}

func TestOtherDataIsNeverTakenForBallet(t *testing.T) {
	for _, c := range []struct {
		folder        string
		actions, each int
		problem       string
	}{
		{"dance", 2, 2, "Wang and Mori"},
		{"ballet", 2, 201, "it is not Ballet"},
		{"ballet", 8, 3, "has only 3 images"},
	} {
		dir := t.TempDir()
		runtest.Frames(t, filepath.Join(dir, c.folder), c.actions, c.each, 1)
		if s := loadedFrom(t, dir, Ballet); s.Data != nil || !strings.Contains(s.Problem, c.problem) {
			t.Errorf("%+v: %q", c, s.Problem)
		}
	}
}

func TestAnArchiveOfAnotherSizeRunsWithAWarning(t *testing.T) {
	dir, frames := t.TempDir(), t.TempDir()
	runtest.Frames(t, frames, 8, 22, 1)
	zipped(t, filepath.Join(dir, "ETH-80.zip"), frames)
	if s := loadedFrom(t, dir, ETH80); s.Data == nil || !strings.Contains(strings.Join(s.Warnings, ""), "1680 and 1600") {
		t.Errorf("%q, %q", s.Problem, s.Warnings)
	}
}

func TestPhotoSetsAreFoundByTheNamesOfTheirPhotographs(t *testing.T) {
	dir, photos := t.TempDir(), t.TempDir()
	runtest.Photographs(t, filepath.Join(photos, "Set5"), "Bird_GT", "baby", "mine")
	if err := os.Mkdir(filepath.Join(dir, "SR"), 0o755); err != nil {
		t.Fatal(err)
	}
	zipped(t, filepath.Join(dir, "SR", "Set5.zip"), photos)
	all, problem := Set5.Find(t.Context(), dir)
	var found []string
	for _, p := range all {
		if p.Image != nil {
			found = append(found, p.Name)
		}
	}
	if !slices.Equal(found, []string{"baby", "bird", "mine"}) || len(all) != 6 || !strings.Contains(problem, "sr/set5") {
		t.Errorf("found %v of %d: %s", found, len(all), problem)
	}
}

func TestExperimentsAreSelectedByNameOrNumber(t *testing.T) {
	got, err := Select([]string{"table4", "Table-I", "epochs", "table1"})
	if want := []*Experiment{Recognition, Classification, Epochs}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := Select([]string{"table9"}); err == nil || !strings.Contains(err.Error(), "hidden-size") {
		t.Errorf("got %v", err)
	}
}
