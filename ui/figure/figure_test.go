package figure_test

import (
	"encoding/csv"
	"encoding/xml"
	"errors"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/figure"
	"kronoscope/ui/internal/plot"
)

// newFigure makes a figure from its kind and options, as in "filters top=2".
func newFigure(description string) (*figure.Figure, error) {
	fields := strings.Fields(description)
	f := &figure.Figure{Kind: fields[0]}
	for _, option := range fields[1:] {
		name, value, _ := strings.Cut(option, "=")
		if err := f.Set(name, value); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func save(t *testing.T, description, path string, r *train.Run, d *data.Dataset) error {
	t.Helper()
	f, err := newFigure(description)
	if err != nil {
		t.Fatal(err)
	}
	_, err = f.Save(t.Context(), path, figure.Source{Run: r, Data: d})
	return err
}

func open(t *testing.T, path string) *os.File {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func TestEveryKindOfEveryModel(t *testing.T) {
	d, path := runtest.Bars(t, true), filepath.Join(t.TempDir(), "f.png")
	for _, machine := range model.Kinds() {
		r := runtest.Trained(t, d, "model="+string(machine), "hidden=4x3", "gain-cap=0.99")
		for _, kind := range plot.Names() {
			err := save(t, kind+" width=5 height=4 dpi=50", path, r, d)
			if k, _ := plot.Lookup(kind); !k.Suits(r.Shape()) {
				if err == nil || !strings.Contains(err.Error(), machine.Title()+" has no") {
					t.Errorf("%s of %s: %v", kind, machine, err)
				}
				continue
			}
			if err != nil {
				t.Fatalf("%s of %s: %v", kind, machine, err)
			}
			if got, err := png.DecodeConfig(open(t, path)); err != nil || got.Width != 250 || got.Height != 200 {
				t.Errorf("%s of %s is %d×%d: %v", kind, machine, got.Width, got.Height, err)
			}
		}
	}
}

func TestConfusionCSVAgreesWithEvaluateAndHoldsNoFormula(t *testing.T) {
	d, path := runtest.Bars(t, true), filepath.Join(t.TempDir(), "f.csv")
	r := runtest.Trained(t, d, "hidden=1x1", "epochs=0")
	if err := save(t, "confusion", path, r, d); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(open(t, path)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	if rows[0][1] != "'=top" || rows[1][0] != "'=top" {
		t.Errorf("the first class is %q and %q", rows[0][1], rows[1][0])
	}
	right := 0
	for i := 1; i < len(rows); i++ {
		n, _ := strconv.Atoi(rows[i][i])
		right += n
	}
	parts := r.Settings.Split(d)
	want, err := r.Evaluate(t.Context(), parts.Train, parts.Test, 0)
	if err != nil {
		t.Fatal(err)
	}
	if got := float64(right) / float64(want.Images); got != *want.Accuracy {
		t.Errorf("the diagonal gives %g, and Evaluate %g", got, *want.Accuracy)
	}
}

func TestAConfusionSVGHasItsCSVsCountsInTheSamePlaces(t *testing.T) {
	d, stem := runtest.Bars(t, true), filepath.Join(t.TempDir(), "f")
	r := runtest.Trained(t, d, "hidden=1x1", "epochs=0")
	for _, extension := range []string{".csv", ".svg"} {
		if err := save(t, "confusion", stem+extension, r, d); err != nil {
			t.Fatal(err)
		}
	}
	rows, err := csv.NewReader(open(t, stem+".csv")).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	type text struct {
		X     float64 `xml:"x,attr"`
		Y     float64 `xml:"y,attr"`
		Words string  `xml:",chardata"`
	}
	var svg struct {
		Texts []text `xml:"text"`
	}
	if err := xml.NewDecoder(open(t, stem+".svg")).Decode(&svg); err != nil {
		t.Fatal(err)
	}
	// A class is named twice: beside its row, and then under its column.
	var beside, under []text
	for _, class := range runtest.Classes {
		names := slices.DeleteFunc(slices.Clone(svg.Texts), func(w text) bool { return w.Words != class })
		if len(names) != 2 {
			t.Fatalf("%s is written at %v", class, names)
		}
		beside, under = append(beside, names[0]), append(under, names[1])
	}
	for i, row := range beside {
		for j, column := range under {
			got := "0"
			for _, w := range svg.Texts {
				if math.Abs(w.Y-row.Y) < 3 && math.Abs(w.X-column.X) < 30 {
					got = w.Words
				}
			}
			if got != rows[i+1][j+1] {
				t.Errorf("%s taken for %s reads %s, and is %s in the CSV", row.Words, column.Words, got, rows[i+1][j+1])
			}
		}
	}
}

func TestWithoutData(t *testing.T) {
	r, path := runtest.Trained(t, runtest.Bars(t, true)), filepath.Join(t.TempDir(), "f.csv")
	if err := save(t, "confusion", path, r, nil); !errors.Is(err, figure.ErrNoData) {
		t.Errorf("confusion: %v", err)
	}
	if err := save(t, "curves", path, r, nil); err != nil {
		t.Fatal(err)
	}
	if rows, err := csv.NewReader(open(t, path)).ReadAll(); err != nil || len(rows) != 1+len(r.Curve) {
		t.Errorf("%d rows for %d points: %v", len(rows), len(r.Curve), err)
	}
}

func TestConfusionWithoutLabelsSaysWhy(t *testing.T) {
	d := runtest.Bars(t, false)
	err := save(t, "confusion", filepath.Join(t.TempDir(), "f.csv"), runtest.Trained(t, d), d)
	if err == nil || !strings.Contains(err.Error(), "no labels") {
		t.Errorf("got %v", err)
	}
}

func TestMistakesAreRefusedByName(t *testing.T) {
	for _, c := range []struct{ figure, path, want string }{
		{"pie", "f.png", "filters"},
		{"filters", "f.csv", ".pdf"},
		{"filters palette=jet", "f.png", "viridis"},
		{"filters width=-1", "f.svg", "inches"},
		{"filters dpi=1e6", "f.png", "dpi"},
		{"filters style=glossy", "f.png", "style must be screen or print"},
		{"filters font-size=NaN", "f.png", "font-size must be from 4 to 72"},
		{"filters top=-1", "f.png", "top must"},
		{"filters top=0", "f.png", "top must"},
		{"filters top=3 units=1,1", "f.png", "top and units"},
		{"filters units=1-6", "f.png", "units must"},
		{"filters order=size", "f.png", "order must"},
		{"filters term=0", "f.png", "term must"},
		{"reconstructions images=999", "f.png", "images must"},
		{"curves smooth=2", "f.png", "smooth must"},
		{"confusion cell=a,b", "f.png", "cell must"},
		{"curves shares=true", "f.png", "it is for confusion, all"},
		{"all smooth=0.5", "folder", "no effect"},
	} {
		f, err := newFigure(c.figure)
		if err == nil {
			err = f.Check(c.path, 1)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s as %s: %v", c.figure, c.path, err)
		}
	}
}
