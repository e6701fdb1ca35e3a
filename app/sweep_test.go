package app

import (
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func smallSweep(dir string) []string {
	return append(strings.Fields("sweep --data fashion-sample --size 6x6 --train-per-class 10 "+
		"--hidden 3x3 --epochs 10 --grid lr=0.001..0.1/4 --seeds 3 --threads 1 --out"), dir)
}

// sweepFigures returns results.csv without its times.
func sweepFigures(t *testing.T, dir string) [][]string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "results.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(rows) != 13 {
		t.Fatalf("%v in\n%s", err, text)
	}
	seconds := slices.Index(rows[0], "train_seconds")
	for _, row := range rows {
		row[seconds] = ""
	}
	return rows
}

func TestASweepSurvivesShardingAndAKill(t *testing.T) {
	run := func(t *testing.T, name string, args ...string) {
		if out, err := exec.Command(name, args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	whole := t.TempDir()
	run(t, "kronoscope", smallSweep(whole)...)
	want := sweepFigures(t, whole)

	t.Run("GNU parallel", func(t *testing.T) {
		if version, _ := exec.Command("parallel", "--version").Output(); !strings.Contains(string(version), "GNU parallel") {
			t.Skip("GNU parallel is not installed")
		}
		dir := t.TempDir()
		t.Setenv("PARALLEL_HOME", t.TempDir())
		run(t, "parallel",
			slices.Concat([]string{"--jobs", "3", "kronoscope"}, smallSweep(dir), strings.Fields("--shard {}/3 ::: 1 2 3"))...)
		if got := sweepFigures(t, dir); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})

	t.Run("kill", func(t *testing.T) {
		dir := t.TempDir()
		victim := exec.Command("kronoscope", smallSweep(dir)...)
		if err := victim.Start(); err != nil {
			t.Fatal(err)
		}
		first := filepath.Join(dir, "lr=0.001_seed=1.npz")
		var before os.FileInfo
		for giveUp := time.Now().Add(time.Minute); before == nil && time.Now().Before(giveUp); time.Sleep(time.Millisecond) {
			before, _ = os.Stat(first)
		}
		_, _ = victim.Process.Kill(), victim.Wait()
		run(t, "kronoscope", smallSweep(dir)...)
		after, _ := os.Stat(first)
		if got := sweepFigures(t, dir); !reflect.DeepEqual(got, want) || !os.SameFile(before, after) {
			t.Errorf("got %v, want %v, with the first cell left alone", got, want)
		}
	})
}
