package plot

import (
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/ui/internal/picture"
)

// cases gives the test images that the options ask for, and how many of them must show; 0 is all.
func (o Options) cases(test *data.Set) (set *data.Set, least int) {
	if n := int(o.Number("images")); n > 0 {
		return test.Subset(variety(test, o.Page*n, n)), 0
	}
	return test.Subset(variety(test, o.Page*leastCases, mostCases)), leastCases
}

// SharedReconstructions shows the same test images as some runs reconstruct them, a row
// for each under its label. It reports false unless all have the same data, and one reconstructs.
func SharedReconstructions(inputs []Input, labels []string, o Options) (picture.Titled, bool) {
	first := inputs[0]
	if slices.ContainsFunc(inputs, func(s Input) bool { return s.Parts == nil || s.Run.Data.Fingerprint != first.Run.Data.Fingerprint }) {
		return picture.Titled{}, false
	}
	set, least := o.cases(first.Parts.HeldOut())
	pixels := metric.Pixels(set)
	g := picture.Gallery{
		Least: least, OneBand: true, Rows: []picture.GalleryRow{{Label: "input"}}, Columns: make([]picture.GalleryColumn, set.Len()),
	}
	for i := range g.Columns {
		g.Columns[i].Images = []picture.Matrix{nth(set, pixels, i)}
	}
	var leftOut []string
	sameSplit := true
	for run, s := range inputs {
		if !s.Run.Shape().Reconstructs() {
			leftOut = append(leftOut, labels[run])
			continue
		}
		own, _ := o.cases(s.Parts.HeldOut())
		sameSplit = sameSplit && slices.Equal(metric.Pixels(own), pixels)
		g.Rows = append(g.Rows, picture.GalleryRow{Label: labels[run]})
		outputs := s.Run.Model.Reconstruct(pixels)
		for i := range g.Columns {
			g.Columns[i].Images = append(g.Columns[i].Images, nth(set, outputs, i))
		}
	}
	t := picture.Titled{Title: "Reconstructions", Picture: g}
	t.Caption = heldOutTitle(first.Run) + " images, and under each its reconstruction by every model"
	if !sameSplit {
		t.Caption += ". The runs split the data differently, so all but the first may have trained on them"
	}
	if leftOut != nil {
		t.Caption += ". Left out, since they reconstruct nothing: " + strings.Join(leftOut, "; ")
	}
	return t, len(g.Rows) > 1
}
