package figure_test

import (
	"bytes"
	"testing"

	"kronoscope/model/runtest"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

func TestAnOptionIsListedForTheKindsThatItChanges(t *testing.T) {
	d := runtest.Bars(t, true)
	r := runtest.Trained(t, d, "hidden=3x3", "terms=2")
	for _, kind := range plot.Kinds {
		if !kind.Suits(r.Shape()) || kind.Name == "samples" || kind.Name == "likelihood" { // those two are slow
			continue
		}
		input := plot.Input{Run: r, Parts: new(r.Settings.Split(d))}
		if kind.Measure != nil {
			if err := kind.Measure(t.Context(), &input, 0); err != nil {
				t.Fatal(err)
			}
		}
		svg := func(o plot.Options) []byte {
			var file bytes.Buffer
			if err := picture.Write(&file, "svg", plot.Figure{Kind: kind, Input: input, Options: o}.Draw(), o.Look.Page(kind), o.Look.Style()); err != nil {
				t.Fatal(err)
			}
			return file.Bytes()
		}
		plain := svg(plot.Options{})
		for _, option := range plot.AllOptions() {
			if !option.Changes(kind.Name) && !bytes.Equal(plain, svg(changed(t, option))) {
				t.Errorf("--%s changes %s, and is listed only for %q", option.Name, kind.Name, option.Kinds)
			}
		}
	}
}

func TestAnOptionReadsBackWhatItWrites(t *testing.T) {
	for _, option := range plot.AllOptions() {
		o, again := changed(t, option), plot.Options{}
		if err := option.Set(&again, option.Get(o)); err != nil || option.Get(again) != option.Get(o) {
			t.Errorf("--%s %s comes back as %q: %v", option.Name, option.Get(o), option.Get(again), err)
		}
		if err := option.Set(&o, ""); err != nil || o != (plot.Options{}) {
			t.Errorf("--%s does not go back to its default: %v", option.Name, err)
		}
	}
}

// changed gives the default options, but for one.
func changed(t *testing.T, option plot.Option) (o plot.Options) {
	t.Helper()
	for _, text := range append([]string{"2", "5", "0.5", "1,2", "1..2", "true"}, option.Choices...) {
		if option.Set(&o, text) == nil && option.Get(o) != "" {
			return o
		}
	}
	t.Fatalf("--%s takes none of the values tried", option.Name)
	return o
}
