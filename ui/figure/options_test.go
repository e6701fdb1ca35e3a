package figure_test

import (
	"bytes"
	"slices"
	"testing"

	"kronoscope/model/runtest"
	"kronoscope/ui/figure"
	"kronoscope/ui/internal/plot"
)

func TestAFlagIsListedForTheKindsThatItChanges(t *testing.T) {
	d := runtest.Bars(t, true)
	source := figure.Source{Run: runtest.Trained(t, d, "hidden=3x3", "terms=2"), Data: d}
	for _, kind := range plot.Kinds {
		if !kind.Suits(source.Run.Shape()) || kind.Name == "samples" || kind.Name == "likelihood" { // those two read no options, and are slow
			continue
		}
		plain := savedOf(t, figure.Figure{Kind: kind.Name}, "f.svg", source)
		for flag, f := range map[string]figure.Figure{
			"units": {Units: "1,1"}, "top": {Top: 2}, "order": {Order: "likeness"}, "columns": {Columns: 9}, "contrast": {Contrast: "shared"},
			"term": {Term: "2"}, "raw": {RawAxes: true}, "images": {Images: 1}, "page": {Page: 2}, "image": {Image: 2},
			"shares": {Shares: true}, "cell": {Cell: "1,1"}, "log": {Log: true}, "smooth": {Smooth: 0.5},
		} {
			f.Kind = kind.Name
			changed := !bytes.Equal(plain, savedOf(t, f, "f.svg", source))
			if changed && !slices.Contains(figure.KindsWith(flag), kind.Name) {
				t.Errorf("--%s changes %s, and is listed only for %q", flag, kind.Name, figure.KindsWith(flag))
			}
		}
	}
}
