package explore

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/tab/tabtest"
)

func TestMissingLikelihoodsAreMeasuredAndKept(t *testing.T) {
	d, folder := runtest.Bars(t, true), t.TempDir()
	kept, path := runtest.Trained(t, d, "model=rbm", "hidden=3x3", "holdout=0.2"), filepath.Join(folder, "runs", "kept.npz")
	if err := os.Mkdir(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := kept.Save(path); err != nil {
		t.Fatal(err)
	}
	h := tabtest.New(t, runtest.Trained(t, d, "preset=generative"), d, folder)
	c := newTab(h)
	h.Show(&c.Tab)
	h.Until("both measured", func() bool {
		return len(c.table.rows) == 2 && !slices.ContainsFunc(c.table.rows, func(r compare.Row) bool {
			return r.Run.Result == nil || r.Run.Result.Likelihood == nil
		})
	})
	parts := kept.Settings.Split(d)
	want, _ := kept.Model.Likelihood(t.Context(), parts.Train, parts.Test, model.LikelihoodOptions{})
	again, err := train.Open(path)
	if err != nil || *again.Result.Likelihood.Nats != *want.Nats {
		t.Errorf("the file lacks the figure %v: %v", *want.Nats, err)
	}
	want, _ = kept.Model.Likelihood(t.Context(), parts.Train, parts.Validation, model.LikelihoodOptions{})
	if got := again.Validation.Likelihood; got == nil || *got.Nats != *want.Nats {
		t.Errorf("its validation images have %+v, not %v", got, *want.Nats)
	}
}
