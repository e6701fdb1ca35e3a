package figure_test

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"kronoscope/model/runtest"
	"kronoscope/ui/figure"
)

func savedOf(t *testing.T, description, name string, sources ...figure.Source) ([]byte, figure.Notes) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	f, err := newFigure(description)
	if err != nil {
		t.Fatal(err)
	}
	notes, err := f.Save(t.Context(), path, sources...)
	if err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content, notes
}

func TestSeedsBecomeAMeanAndItsSpread(t *testing.T) {
	d := runtest.Bars(t, true)
	a, b := runtest.Trained(t, d), runtest.Trained(t, d, "seed=2")
	table, _ := savedOf(t, "curves", "c.csv", figure.Source{Run: a}, figure.Source{Run: b})
	rows, err := csv.NewReader(bytes.NewReader(table)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	last, x, y := rows[len(rows)-1], a.Curve[len(a.Curve)-1].Test, b.Curve[len(b.Curve)-1].Test
	mean, _ := strconv.ParseFloat(last[2], 64)
	spread, _ := strconv.ParseFloat(last[3], 64)
	if math.Abs(mean-(x+y)/2) > 1e-9 || math.Abs(spread-math.Abs(x-y)/math.Sqrt2) > 1e-9 {
		t.Errorf("%g and %g end as %v", x, y, last)
	}
}

func TestPrintHasTheStatedTypeAndOnlyTheWordsAskedFor(t *testing.T) {
	d := runtest.Bars(t, true)
	const column = "curves style=print width=3.4 font-size=9"
	source := figure.Source{Run: runtest.Trained(t, d), Data: d}
	content, notes := savedOf(t, column, "c.svg", source)
	svg, caption := string(content), notes.Caption
	sizes := regexp.MustCompile(`font-size="[^"]*"`).FindAllString(svg, -1)
	if len(sizes) == 0 || strings.Count(svg, `font-size="9.00"`) != len(sizes) {
		t.Errorf("the sizes are %v", sizes)
	}
	drawn := strings.Contains(svg, "Reconstruction error") || strings.Contains(svg, "training and")
	if drawn || !strings.HasPrefix(caption, "Reconstruction error. On all") {
		t.Errorf("the title or the caption is drawn, or the text is %q", caption)
	}
	content, _ = savedOf(t, column+" title=<Mine> caption=true", "c.svg", source)
	if svg := string(content); !strings.Contains(svg, "&lt;Mine&gt;") || !strings.Contains(svg, "training and") {
		t.Error("the title or the caption that was asked for is missing")
	}
}

func TestNotEveryFigureHoldsSeveralRuns(t *testing.T) {
	for kind, path := range map[string]string{"weights": "f.png", "all": "folder", "filters": "f.gif", "confusion": "f.csv"} {
		if err := (&figure.Figure{Kind: kind}).Check(path, 2); err == nil || !strings.Contains(err.Error(), "several runs") {
			t.Errorf("%s of two runs as %s gives %v", kind, path, err)
		}
	}
}
