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

func savedOf(t *testing.T, f figure.Figure, name string, sources ...figure.Source) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := f.SaveSeveral(t.Context(), path, sources); err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestSeedsBecomeAMeanAndItsSpread(t *testing.T) {
	d := runtest.Bars(t, true)
	a, b := runtest.Trained(t, d), runtest.Trained(t, d, "seed=2")
	rows, err := csv.NewReader(bytes.NewReader(savedOf(t, figure.Figure{Kind: "curves"}, "c.csv", figure.Source{Run: a}, figure.Source{Run: b}))).ReadAll()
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
	source, caption := figure.Source{Run: runtest.Trained(t, d), Data: d}, ""
	f := figure.Figure{Kind: "curves", Style: "print", Width: 3.4, FontSize: 9, OnCaption: func(text string) { caption = text }}
	svg := string(savedOf(t, f, "c.svg", source))
	sizes := regexp.MustCompile(`font-size="[^"]*"`).FindAllString(svg, -1)
	if len(sizes) == 0 || strings.Count(svg, `font-size="9.00"`) != len(sizes) {
		t.Errorf("the sizes are %v", sizes)
	}
	if strings.Contains(svg, "Reconstruction error") || strings.Contains(svg, "training and") || !strings.HasPrefix(caption, "Reconstruction error. On all") {
		t.Errorf("the title or the caption is drawn, or the text is %q", caption)
	}
	f.Title, f.Caption = "<Mine>", true
	if svg := string(savedOf(t, f, "c.svg", source)); !strings.Contains(svg, "&lt;Mine&gt;") || !strings.Contains(svg, "training and") {
		t.Error("the title or the caption that was asked for is missing")
	}
}

func TestBadChoicesAreRefusedByName(t *testing.T) {
	for want, f := range map[string]figure.Figure{
		"style must": {Style: "glossy"}, "font size": {FontSize: math.NaN()}, "top must": {Top: -1}, "top and units": {Top: 3, Units: "1,1"},
		"units must": {Units: "1-6"}, "order must": {Order: "size"}, "term must": {Term: "0"}, "images must": {Images: 999},
		"smooth must": {Smooth: 2}, "cell must": {Cell: "a,b"},
	} {
		f.Kind = "filters"
		if err := f.Check("f.png"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v", f, err)
		}
	}
	for kind, path := range map[string]string{"weights": "f.png", "all": "folder", "filters": "f.gif", "confusion": "f.csv"} {
		if err := (figure.Figure{Kind: kind}).CheckSeveral(path, 2); err == nil || !strings.Contains(err.Error(), "several runs") {
			t.Errorf("%s of two runs as %s gives %v", kind, path, err)
		}
	}
}
