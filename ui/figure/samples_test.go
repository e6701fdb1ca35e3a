package figure_test

import (
	"encoding/csv"
	"errors"
	"image/gif"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/ui/figure"
)

func TestSamplesNeedNoDataAndAreLabelled(t *testing.T) {
	r, folder := runtest.Trained(t, runtest.Bars(t, true), "model=classmvrbm", "preset=generative"), t.TempDir()
	samples, err := r.Sample(t.Context(), model.SampleOptions{Count: 12, Steps: 20})
	if err != nil {
		t.Fatal(err)
	}
	sheet, film := filepath.Join(folder, "s.svg"), filepath.Join(folder, "s.gif")
	if err := figure.SaveSamples(t.Context(), sheet, r, samples); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(sheet)
	if n := strings.Count(string(text), "<image"); n != 12 || !strings.Contains(string(text), ">foot<") {
		t.Errorf("the sheet has %d images, or lacks its labels", n)
	}
	if err := save(t, "samples dpi=30", film, r, nil); err != nil {
		t.Fatal(err)
	}
	animation, err := gif.DecodeAll(open(t, film))
	if err != nil || len(animation.Image) < 20 {
		t.Errorf("the GIF is short or unreadable: %v", err)
	}
	err = figure.SaveAnnealing(t.Context(), film, r, model.SampleOptions{Count: figure.MostOnSheet + 1}, nil)
	if err == nil || !strings.Contains(err.Error(), "from 1 to 2500") {
		t.Errorf("too many samples gave %v", err)
	}
}

func TestAModelWithNoDensityIsNotFilmed(t *testing.T) {
	r := runtest.Trained(t, runtest.Bars(t, true), "preset=features", "epochs=40")
	if r.Model.LoopGain() < 1 {
		t.Fatalf("the test needs a loop gain above 1, not %v", r.Model.LoopGain())
	}
	err := figure.SaveAnnealing(t.Context(), filepath.Join(t.TempDir(), "s.gif"), r, model.SampleOptions{Count: 4}, nil)
	if !errors.Is(err, model.ErrNoDensity) {
		t.Errorf("got %v", err)
	}
}

func TestTheLikelihoodFigureRunsFromTheStartToTheModelsOwnFigure(t *testing.T) {
	d, path := runtest.Bars(t, true), filepath.Join(t.TempDir(), "l.csv")
	choices := []string{"model=mvrbm", "preset=generative", "hidden=3x3"}
	r := runtest.Trained(t, d, choices...)
	if err := save(t, "likelihood", path, r, d); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(open(t, path)).ReadAll()
	if err != nil || len(rows) < 10 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	parts := r.Settings.Split(d)
	for row, m := range map[int]*model.Model{1: runtest.Untrained(t, d, choices...).Model, len(rows) - 1: r.Model} {
		want, _ := m.Likelihood(t.Context(), parts.Train, parts.Validation, model.LikelihoodOptions{})
		if got, _ := strconv.ParseFloat(rows[row][2], 64); got != *want.Nats {
			t.Errorf("row %d has %v, not %v", row, got, *want.Nats)
		}
	}
}
