package compare

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// Kinds lists the kinds of figure that can hold several runs.
var Kinds = []plot.Kind{plot.Curves, plot.Filters, plot.Samples, plot.Reconstructions, plot.Confusion, plot.Accuracy}

// Overlaid reports whether the runs share axes in a figure of the named kind.
func Overlaid(name string) bool { return name == plot.Curves.Name || name == plot.Accuracy.Name }

// MostSideBySide is how many runs a figure may hold, unless it is of curves.
const MostSideBySide = 12

// CheckKind says why so many runs cannot share a figure of the named kind, if so.
func CheckKind(name string, runs int) error {
	var names []string
	for _, k := range Kinds {
		names = append(names, k.Name)
	}
	if !slices.Contains(names, name) {
		return fmt.Errorf("a figure of several runs must be one of %s, not %q", strings.Join(names, ", "), name)
	}
	if !Overlaid(name) && runs > MostSideBySide {
		return fmt.Errorf("a figure of %s holds up to %d runs, not %d", name, MostSideBySide, runs)
	}
	return nil
}

// Together turns one of [Kinds] into a kind that draws these rows, whatever input it is given. All kinds but curves
// need an input for each row. One that is still being measured may be empty.
func Together(kind plot.Kind, rows []Row, inputs []plot.Input) plot.Kind {
	if Overlaid(kind.Name) {
		accuracy := kind.Name == plot.Accuracy.Name
		return plot.Kind{
			Name: kind.Name, Aspect: kind.Aspect,
			Draw:  func(_ plot.Input, o plot.Options) picture.Titled { return Overlay{o, accuracy}.Draw(rows) },
			Table: func(_ plot.Input, o plot.Options) [][]string { return Overlay{o, accuracy}.Records(rows) },
		}
	}
	cols := max(1, int(math.Ceil(math.Sqrt(float64(len(rows))))))
	if len(rows) == 3 {
		cols = 3
	}
	const text = 0.1 // of the width, for titles and captions
	aspect := text + kind.Aspect*math.Ceil(float64(len(rows))/float64(cols))/float64(cols)
	if kind.Name == plot.Reconstructions.Name {
		aspect = text + 0.1*float64(len(rows)+1)
	}
	return plot.Kind{Name: kind.Name, Aspect: aspect, Draw: func(_ plot.Input, o plot.Options) picture.Titled {
		labels := briefLabels(rows)
		if kind.Name == plot.Reconstructions.Name {
			if t, ok := plot.SharedReconstructions(inputs, labels, o); ok {
				return t
			}
		}
		return sideBySide(kind, cols, labels, inputs, o)
	}}
}

// briefLabels are [Labels], or the trials' numbers or the models' names alone where those tell the runs apart:
// they differ in so many settings as would fill a legend.
func briefLabels(rows []Row, ignore ...string) []string {
	var models, trials []string
	for _, r := range rows {
		if trialName.MatchString(filepath.Base(r.Path)) && !slices.Contains(trials, r.Title()) {
			trials = append(trials, r.Title())
		}
	}
	if len(trials) == len(rows) {
		return trials
	}
	for _, r := range rows {
		title := r.Run.ModelTitle()
		if len(rows) == 1 || r.Run.Name != "" || slices.Contains(models, title) || r.Run.Data.Name != rows[0].Run.Data.Name {
			return Labels(rows, ignore...)
		}
		models = append(models, title)
	}
	return models
}

// sideBySide gives each run's own picture under its label.
func sideBySide(kind plot.Kind, cols int, labels []string, inputs []plot.Input, o plot.Options) picture.Titled {
	grid := picture.Grid{Cols: cols, Reflows: true}
	matrices := picture.Confusions{Names: labels, Cols: cols}
	var captions, labelled []string
	for i, label := range labels {
		t := picture.Titled{Picture: picture.Message("Measuring…")}
		if inputs[i].Run != nil {
			t = kind.Draw(inputs[i], o)
		}
		if t.Caption != "" {
			caption := strings.ReplaceAll(t.Caption, "\n", ". ")
			captions, labelled = append(captions, caption), append(labelled, label+": "+caption)
		}
		grid.Pictures = append(grid.Pictures, picture.Titled{Title: label, Picture: t.Picture})
		if m, ok := t.Picture.(picture.Confusion); ok {
			matrices.Matrices = append(matrices.Matrices, m)
		}
	}
	if captions = slices.Compact(captions); len(captions) == 1 { // one does for all
		labelled = captions
	}
	all := picture.Titled{Title: "Side by side", Picture: grid, Caption: strings.Join(labelled, "\n")}
	if len(matrices.Matrices) == len(labels) {
		all.Picture = matrices
	}
	return all
}
