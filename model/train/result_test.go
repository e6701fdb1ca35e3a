package train_test

import (
	"path/filepath"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model/train"
)

// halves makes 2×4 images that are bright in the top row or in the bottom one.
func halves(t *testing.T, size data.Size, classes ...string) *data.Set {
	t.Helper()
	pixels, labels := make([]float32, 40*8), make([]int, 40)
	for p := range pixels {
		i, bottom := p/8, p%8/4
		labels[i] = i % 2
		if (classes[labels[i]] == "bottom") == (bottom == 1) {
			pixels[p] = 0.6 + float32(p%7)/20
		}
	}
	set, err := data.NewSet(size, pixels, labels, classes)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func runOnHalves(t *testing.T) (*train.Run, train.Parts) {
	t.Helper()
	d, err := data.NewDataset("halves", halves(t, data.Size{Rows: 2, Cols: 4}, "top", "bottom"), nil)
	if err != nil {
		t.Fatal(err)
	}
	s, err := train.Resolve(d, train.Choice{Name: "holdout", Value: "0.2"}, train.Choice{Name: "epochs", Value: "2"})
	if err != nil {
		t.Fatal(err)
	}
	trainer, err := train.New(d, s, train.Options{NoCurve: true})
	if err != nil {
		t.Fatal(err)
	}
	defer trainer.Close()
	return trainer.Train(t.Context(), nil), s.Split(d)
}

func TestMeasureFillsInACopy(t *testing.T) {
	r, parts := runOnHalves(t)
	parts.Train = halves(t, r.Data.Image, "bottom", "top") // numbered the other way round
	got, err := r.Measure(t.Context(), parts, 1)
	if err != nil {
		t.Fatal(err)
	}
	if r.Result != nil || r.Validation != nil {
		t.Error("measuring altered the run")
	}
	if got.Result.Images != parts.Test.Len() || got.Validation.Images != parts.Validation.Len() || *got.Result.Accuracy != 1 {
		t.Errorf("got %+v and %+v, with accuracy %v", got.Result, got.Validation, *got.Result.Accuracy)
	}
}

func TestMeasureRefusesMisuse(t *testing.T) {
	r, parts := runOnHalves(t)
	path := filepath.Join(t.TempDir(), "run.npz")
	if err := r.Save(path); err != nil {
		t.Fatal(err)
	}
	record, err := train.OpenRecord(path)
	if err != nil {
		t.Fatal(err)
	}
	turned, empty := halves(t, data.Size{Rows: 4, Cols: 2}, "top", "bottom"), parts.Test.Subset(nil)
	for i, c := range []struct {
		run   *train.Run
		parts train.Parts
		want  string
	}{
		{record, parts, "OpenRecord"},
		{r, train.Parts{}, "no images"},
		{r, train.Parts{Test: empty}, "no images"},
		{r, train.Parts{Train: empty, Test: parts.Test}, "no training images"},
		{r, train.Parts{Test: turned}, "4x2"},
		{r, train.Parts{Train: turned, Test: parts.Test}, "4x2"},
		{r, train.Parts{Train: parts.Train, Test: halves(t, r.Data.Image, "top", "left")}, `"left"`},
	} {
		if _, err := c.run.Measure(t.Context(), c.parts, 1); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("case %d: got %v, want an error with %q", i, err, c.want)
		}
	}
}
