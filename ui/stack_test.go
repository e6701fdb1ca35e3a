package ui

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

func TestEveryPageShowsAStack(t *testing.T) {
	d := runtest.Bars(t, true)
	w := openWith(t, Options{Run: runtest.Trained(t, d, "hidden=5x4"), Data: d}, t.TempDir())
	pages := slices.DeleteFunc(Tabs(), func(name string) bool {
		return !slices.ContainsFunc([]string{"train", "generate", "inspect", "-machine", "try-it", "one-step", "energy"},
			func(part string) bool { return strings.Contains(name, part) })
	})
	for i, kind := range []model.Kind{model.MVGRBM, model.IGBRBM, model.MVRBM, model.ClassMVRBM} {
		if err := w.session.AddLayer(train.Model.To(string(kind)), train.Epochs.To("3"), train.Hidden.To([]string{"3x6", "4x2"}[i%2])); err != nil {
			t.Fatal(err)
		}
		until(t, w, "added a layer", func() bool { return w.session.Run().Shape().Layers() == i+2 && w.session.Finished() })
		for _, name := range pages {
			w.tabs.show(name)
			if err := w.settle(t.Context()); err != nil {
				t.Fatal(err)
			}
			if w.tabs.current.Panels == nil {
				continue
			}
			for _, p := range w.tabs.current.Panels.All() {
				new(picture.Screen).Draw(p.Picture(), 500, 260, 1)
			}
			if n := messages(w); name == "train" && n > 0 || w.notices.failure.Box.Visible() {
				t.Errorf("%s, in %s: %d panels are empty; the banner says %q", kind, name, n, w.notices.failure.Label.Text)
			}
		}
	}
	w.report(w.session.OpenBelow())
	until(t, w, "opened the run below", func() bool { return w.session.Run().Shape().Layers() == 4 })
}

func TestRestartGoesBackToTheFirstWeights(t *testing.T) {
	d := runtest.Bars(t, true)
	from := runtest.Trained(t, d, "model=mvrbm", "hidden=5x4")
	origin, _ := from.AsInit()
	settings, _ := origin.Resolve(d, train.Epochs.To("2"))
	trainer, err := train.NewFrom(origin, d, settings, train.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer trainer.Close()
	w := openWith(t, Options{Run: trainer.Train(t.Context(), nil), Data: d}, "")
	restart := func(choices ...train.Choice) *train.Run {
		serial := w.session.Serial()
		w.report(w.session.Restart(append(choices, train.Epochs.To("0"))...))
		until(t, w, "restarted", func() bool { return w.session.Serial() != serial })
		return w.session.Run()
	}
	if r := restart(train.Seed.To("9")); !reflect.DeepEqual(r.Model.Weights(), from.Model.Weights()) || r.Settings.SeedOfSplit() != 1 {
		t.Errorf("it starts from other weights, or on the split of seed %d", r.Settings.SeedOfSplit())
	}
	if r := restart(train.Hidden.To("3x3")); r.Init == nil || r.Shape().Hidden.Rows != 3 {
		t.Errorf("at another size it has %v, and first weights %v", r.Shape().Hidden, r.Init)
	}
	if r := restart(train.Model.To("rbm")); r.Init != nil {
		t.Error("another model keeps the first weights")
	}
}
