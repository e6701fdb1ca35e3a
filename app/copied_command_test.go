package app

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// awkwardData is a table of 4×6 images, at a path that a shell would mangle.
func awkwardData(t *testing.T) *data.Dataset {
	var table strings.Builder
	for i := range 70 {
		fmt.Fprint(&table, i%2)
		for p := range 24 {
			fmt.Fprintf(&table, ",%d", (p*p*(1+i%2)+i*p%7)%17)
		}
		table.WriteString("\n")
	}
	path := filepath.Join(t.TempDir(), `it's "$HOME" & *.csv`)
	check(t, os.WriteFile(path, []byte(table.String()), 0o644))
	source := data.Source{Data: path, Shape: data.Size{Rows: 4, Cols: 6}, Transpose: true, Labels: "first", Range: "-1..16", TestShare: 0.3}
	d, err := data.Open(t.Context(), source, nil)
	check(t, err)
	return d
}

func TestTheCommandMakesTheRunAgain(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this test needs sh")
	}
	d := awkwardData(t)
	// A script's words are changes, or numbers of steps to take. Those before a bar are the first settings.
	for name, script := range map[string]string{
		"finished":        "999",
		"not begun":       "",
		"left part way":   "lr=0.02 11 hidden=3x5 momentum=0.3 2 batch=5 schedule=cosine 9 persistent=true 3 noise=0.7",
		"extended":        "999 epochs=12 lr=0.01 999",
		"cut short":       "10 epochs=3 999",
		"diverged":        "45 lr=1000 999",
		"diverged, fixed": "45 lr=1000 999 lr=0.01 999",
		"joint later":     "model=classmvrbm persistent=true cd=2 | 9 generative=0.2 terms=2 9",
		"cap taken off":   "preset=generative gain-cap=0 | 999",
	} {
		t.Run(name, func(t *testing.T) {
			first, script, barred := strings.Cut(script, "|")
			if !barred {
				first, script = "", first
			}
			s := runtest.Untrained(t, d, strings.Fields("epochs=9 batch=6 seed=7 "+first)...).Settings
			trainer, err := train.New(d, s, train.Options{})
			check(t, err)
			defer trainer.Close()
			for word := range strings.FieldsSeq(script) {
				steps := 0
				if setting, value, ok := strings.Cut(word, "="); ok {
					check(t, trainer.Set(setting, value))
				} else {
					_, _ = fmt.Sscan(word, &steps)
				}
				for steps > 0 && trainer.Step() {
					steps--
				}
			}
			r, out := trainer.Snapshot(), filepath.Join(t.TempDir(), "again.npz")
			line, err := r.Command()
			check(t, err)
			printed, _ := exec.Command("sh", "-c", line+` --out "$0"`, out).CombinedOutput()
			again, err := train.Open(out)
			if err != nil || again.Step != r.Step || !reflect.DeepEqual(again.Model.Arrays(), r.Model.Arrays()) {
				t.Errorf("%s\nmakes another run (%v):\n%s", line, err, printed)
			}
		})
	}
}

func TestImagesInMemoryHaveNoCommand(t *testing.T) {
	if line, err := (&train.Run{Data: train.Data{Name: "patches", Train: 1}}).Command(); err == nil {
		t.Errorf("got %s", line)
	}
}

func TestSettingsThatAreOffStayOutOfTheCommand(t *testing.T) {
	line, err := runtest.Untrained(t, awkwardData(t), "model=classmvrbm").Command()
	check(t, err)
	for _, flag := range []string{"--terms", "--generative", "--gain-cap", "--sparsity", "--label-gain", "--cd"} {
		if strings.Contains(line, flag) {
			t.Errorf("%s is in %s", flag, line)
		}
	}
}

func TestTheCommandTurnsOffWhatTheDefaultsTurnOn(t *testing.T) {
	source := awkwardData(t).Source
	source.Whiten = true // its defaults have a sparsity
	d, err := data.Open(t.Context(), source, nil)
	check(t, err)
	line, err := runtest.Untrained(t, d, "sparsity=0").Command()
	if err != nil || !strings.Contains(line, "--sparsity 0 ") {
		t.Errorf("got %s, %v", line, err)
	}
}
