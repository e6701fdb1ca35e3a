package table

import (
	"encoding/csv"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"kronoscope/data"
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

func written(t *testing.T, table *Paper, ending string) string {
	var text strings.Builder
	if err := table.Write(&text, ending); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// records gives each row of the CSV by its method, and each cell by its heading.
func records(t *testing.T, table *Paper) map[string]map[string]string {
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

func TestARunGivenTwiceCountsOnceAndMissingDataCostsOnlyTheBaselines(t *testing.T) {
	r := trained(t, clothes(t), "")
	r.Result = &train.Result{Accuracy: new(0.25)}
	options := Options{Open: func(*train.Run) (*data.Dataset, error) { return nil, errors.New("it has gone") }}
	p := must(NewPaper(t.Context(), []*train.Run{r, r}, options))(t)
	rows := records(t, p)
	if len(rows) != 1 || rows["MVGRBM 3×3"]["accuracy"] != "0.25" || rows["MVGRBM 3×3"]["runs"] != "1" || len(p.Warnings) != 2 {
		t.Errorf("got %v, warning %q", rows, p.Warnings)
	}
}

// BenchmarkPaper groups and writes so many runs, in pairs of seeds. The time for each run should not grow with their number.
func BenchmarkPaper(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		var runs []*train.Run
		for i := range n {
			s := train.Settings{
				Model: "mvgrbm", Hidden: data.Size{Rows: 2, Cols: 2}, Rate: float64(1 + i/2),
				Noise: float64(i / 2), Seed: uint64(i % 2),
			}
			runs = append(runs, &train.Run{Data: train.Data{Train: 1}, Start: s, Settings: s, Result: &train.Result{Accuracy: new(0.5)}})
		}
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				p, err := NewPaper(b.Context(), runs, Options{})
				if err != nil || p.Write(io.Discard, ".md") != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

var hostileNames = []string{
	`=SUM(A1) 100% a_b & c #1 $x^2$ ~ {un}balanced} \input{/nowhere} \\`,
	"[2pt] first", "*star", "two\n\nlines\x00\x7f\xff", "a|b <i> \"q\" !` --- ''",
	"Müller ðþ ą «» ǖ 猫 😀 é́ ^^M \u200b", `\end{tabular}\fi`,
}

func hostileTable(t *testing.T) *Paper {
	var runs []*train.Run
	for i, name := range hostileNames {
		s := train.Settings{Model: "mvgrbm", Hidden: data.Size{Rows: 1 + i, Cols: 1}}
		about := train.Data{Name: name, Fingerprint: strconv.Itoa(i), Train: 1}
		runs = append(runs,
			&train.Run{Name: name, Data: about, Start: s, Settings: s, Status: train.Finished, Result: &train.Result{Accuracy: new(0.5)}})
	}
	table := must(NewPaper(t.Context(), runs, Options{}))(t)
	table.Notes = hostileNames
	return table
}

func TestNamesStayText(t *testing.T) {
	table := hostileTable(t)
	if records(t, table)["'"+hostileNames[0]] == nil {
		t.Error("a formula is not marked as text")
	}
	for line := range strings.Lines(written(t, table, ".md")) {
		if bars := strings.Count(line, "|") - strings.Count(line, `\|`); strings.HasPrefix(line, "|") && bars != len(table.shown())+1 {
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
	for _, s := range table.sections() { // alone, a section's title is in the caption
		document += written(t, &Paper{Rows: s}, ".tex")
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
