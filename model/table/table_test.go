package table

import (
	"encoding/csv"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model/explore"
	"kronoscope/model/train"
)

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func clothes(t *testing.T) *data.Dataset {
	all := must(data.Open(t.Context(), data.Source{Data: "fashion-sample", Size: data.Size{Rows: 6, Cols: 6}}, nil))(t).All
	some := make([]int, 150)
	for i := range some {
		some[i] = i
	}
	return must(data.NewDataset("clothes", all.Subset(some), nil))(t)
}

func written(t *testing.T, table *Table, ending string) string {
	var text strings.Builder
	if err := table.Write(&text, ending); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// records gives each row of the CSV by its method, and each cell by its heading.
func records(t *testing.T, table *Table) map[string]map[string]string {
	lines := must(csv.NewReader(strings.NewReader(written(t, table, ".csv"))).ReadAll())(t)
	rows := map[string]map[string]string{}
	for _, line := range lines[1:] {
		rows[line[0]] = map[string]string{}
		for i, heading := range lines[0] {
			rows[line[0]][heading] = line[i]
		}
	}
	return rows
}

func TestASweepOverFoldsGivesMeansBesideBaselines(t *testing.T) {
	d := clothes(t)
	axes := []explore.Axis{must(explore.ParseAxis("epochs=0,3"))(t), must(explore.ParseAxis("fold=1..3/3"))(t)}
	s := must(explore.NewSweep(d, explore.Recipe{Choices: []train.Choice{{Name: "hidden", Value: "6x6"}}}, axes, 0))(t)
	f := must(s.Run(t.Context(), d, t.TempDir(), explore.SweepOptions{}))(t)
	options := Options{Open: func(*train.Run) (*data.Dataset, error) { return d, nil }}
	rows := records(t, must(OfSweep(t.Context(), f, options))(t))

	a, b, c := *f.Cells[3].Run.Result.Accuracy, *f.Cells[4].Run.Result.Accuracy, *f.Cells[5].Run.Result.Accuracy
	mean := (a + b + c) / 3
	deviation := math.Sqrt(((a-mean)*(a-mean) + (b-mean)*(b-mean) + (c-mean)*(c-mean)) / 2)
	trained := rows["MVGRBM 6×6, epochs 3"]
	for heading, want := range map[string]float64{"accuracy": mean, "accuracy_sd": deviation, "runs": 3, "weights": 72} {
		if got := must(strconv.ParseFloat(trained[heading], 64))(t); math.Abs(got-want) > 1e-12 {
			t.Errorf("%s is %v, want %v", heading, got, want)
		}
	}
	// PCA that keeps every component only turns the images, so it finds the neighbours that pixels do.
	for one, other := range map[string]string{"Untrained MVGRBM 6×6": "MVGRBM 6×6, epochs 0", "PCA, 36 components": "Raw pixels", "Two-sided PCA 6×6": "Raw pixels"} {
		if got := rows[one]["accuracy"]; got == "" || got != rows[other]["accuracy"] || rows[one]["runs"] != "3" {
			t.Errorf("%s has %v, and %s %v", one, rows[one], other, rows[other])
		}
	}

	runs := []*train.Run{f.Cells[3].Run, f.Cells[4].Run, f.Cells[5].Run, f.Cells[5].Run}
	options.Open = func(*train.Run) (*data.Dataset, error) { return nil, errors.New("it has gone") }
	alone := must(New(t.Context(), runs, options))(t)
	if rows := records(t, alone); len(rows) != 1 || rows["MVGRBM 6×6"]["accuracy"] != trained["accuracy"] || len(alone.Warnings) != 2 {
		t.Errorf("with a run twice and no data: %v, warning %q", rows, alone.Warnings)
	}
}

var hostileNames = []string{
	`=SUM(A1) 100% a_b & c #1 $x^2$ ~ {un}balanced} \input{/nowhere} \\`, "[2pt] first", "*star", "two\n\nlines\x00\x7f\xff", "a|b <i> \"q\" !` --- ''",
	"Müller ðþ ą «» ǖ 猫 😀 é́ ^^M \u200b", `\end{tabular}\fi`,
}

func hostileTable(t *testing.T) *Table {
	var runs []*train.Run
	for i, name := range hostileNames {
		s := train.Settings{Model: "mvgrbm", Hidden: data.Size{Rows: 1 + i, Cols: 1}}
		about := train.Data{Name: name, Fingerprint: strconv.Itoa(i), Train: 1}
		runs = append(runs, &train.Run{Name: name, Data: about, Start: s, Settings: s, Status: train.Finished, Result: &train.Result{Accuracy: new(0.5)}})
	}
	table := must(New(t.Context(), runs, Options{}))(t)
	table.notes = hostileNames
	return table
}

func TestNamesStayText(t *testing.T) {
	table := hostileTable(t)
	if records(t, table)["'"+hostileNames[0]] == nil {
		t.Error("a formula is not marked as text")
	}
	for line := range strings.Lines(written(t, table, ".md")) {
		if bars := strings.Count(line, "|") - strings.Count(line, `\|`); strings.HasPrefix(line, "|") && bars != len(table.shown())+2 {
			t.Errorf("%d bars in %s", bars, line)
		}
	}
	if got, want := latexText(`5% é_\x [猫`), `5\% \'{e}\_\textbackslash{}x {[}{\ifdefined\Umathchar 猫\else (U+732B)\fi}`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestLaTeXCompilesWhateverTheNamesHold(t *testing.T) {
	if _, err := exec.LookPath("pdflatex"); err != nil {
		t.Skip("pdflatex is not installed")
	}
	table, dir := hostileTable(t), t.TempDir()
	document := "\\documentclass{article}\\begin{document}\n" + written(t, table, ".tex")
	for _, s := range table.sections { // alone, a section's title is in the caption
		document += written(t, &Table{sections: []section{s}}, ".tex")
	}
	if err := os.WriteFile(filepath.Join(dir, "paper.tex"), []byte(document+"\\end{document}\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	latex := exec.CommandContext(t.Context(), "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "paper.tex")
	latex.Dir = dir
	if output, err := latex.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}
