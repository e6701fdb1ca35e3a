package dialog

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model/apply"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/host/hosttest"
)

func TestOtherClassesGetNoScore(t *testing.T) {
	d := runtest.Bars(t, true)
	r := runtest.Untrained(t, d, "model=classmvrbm", "hidden=3x3")
	for last, want := range map[string]string{d.All.Classes[1]: "classified wrongly", "another": "no score"} {
		size, path := d.All.ImageSize(), filepath.Join(t.TempDir(), "new.npz")
		pixels := make([]float32, 2*size.Rows*size.Cols)
		d.All.Image(0, pixels)
		set, err := data.NewSet(size, pixels, []int{0, 1}, []string{d.All.Classes[0], last})
		var content bytes.Buffer
		if err != nil || set.WriteNPZ(&content) != nil || data.ReplaceFile(path, &content) != nil {
			t.Fatal("cannot write", path, err)
		}
		found, err := find(t.Context(), apply.Job{Run: r}, data.Source{Data: path}, "", nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := found.summary(); !strings.Contains(got, want) || last == "another" && found.wrong(1) {
			t.Errorf("with a class %q, the dialog says %q", last, got)
		}
	}
}

func TestRaceTheOddestImagesComeFirst(t *testing.T) {
	d := runtest.Bars(t, true)
	h := hosttest.New(t, runtest.Untrained(t, d, "model=classmvrbm", "generative=0.2", "hidden=3x3"), d, "")
	a := showApply(h)
	h.Until("drawn", func() bool { return a.drawn.found != nil })
	if !strings.Contains(a.found.summary(), "validation images") {
		t.Errorf("for an unfinished run the dialog says %q", a.found.summary())
	}
	var doubts, errs []float32
	err := a.found.job.Each(t.Context(), func(_ int, r apply.Result) error {
		doubts, errs = append(doubts, 1-slices.Max(r.Probabilities)), append(errs, float32(r.Error))
		return nil
	})
	for i, figures := range [][]float32{doubts, errs} {
		if first := a.found.page(ordersFor(a.found.job)[i], 0)[0]; err != nil || figures[first] != slices.Max(figures) {
			t.Errorf("order %d starts with %v of %v (%v)", i, figures[first], figures, err)
		}
	}

	a.source = data.Source{Data: filepath.Join(t.TempDir(), "missing.csv")}
	a.read()
	h.Until("refused", func() bool { return a.task == nil && a.save.Disabled() })
	if !strings.Contains(a.summary.String(), "cannot") {
		t.Errorf("the dialog says %q", a.summary)
	}
}

func TestUnseenClassesAreLeftOutOfTheScore(t *testing.T) {
	d := runtest.Bars(t, true)
	r := runtest.Trained(t, d, "model=mvgrbm", "hidden=3x3")
	size, path := d.All.ImageSize(), filepath.Join(t.TempDir(), "new.npz")
	pixels := slices.Repeat([]float32{1}, 4*size.Rows*size.Cols) // the last image stays white
	for i := range 3 {
		d.All.Image(i, pixels[i*size.Rows*size.Cols:])
	}
	set, err := data.NewSet(size, pixels, []int{0, 1, 2, 3}, append(slices.Clone(d.All.Classes), "white"))
	var content bytes.Buffer
	if err != nil || set.WriteNPZ(&content) != nil || data.ReplaceFile(path, &content) != nil {
		t.Fatal("cannot write", path, err)
	}
	found, err := find(t.Context(), apply.Job{Run: r, Training: d.All}, data.Source{Data: path}, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := found.summary(); !strings.Contains(got, "0 classified wrongly, of the 3") || found.novelty == nil || found.novelty.AUC != 1 {
		t.Errorf("the dialog says %q, and finds %+v", got, found.novelty)
	}
}
