// Package figure makes figures of a run, fit to print, with no display. They
// are drawn by the same code as the window's panels.
package figure

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/portrait"
)

// ErrNoData refuses a figure that cannot be drawn from the run alone.
var ErrNoData = errors.New("this kind of figure needs the run's data")

// Kinds lists the kinds of figure.
func Kinds() []string { return portrait.Names() }

// A Figure says what to draw, and how. Zero fields take their defaults.
type Figure struct {
	Kind string // one of [Kinds]

	Width, Height float64 // in inches; 7, and a height that suits the kind
	DPI           float64 // of a PNG; 300

	Palette     string  // "diverging", "grey" or "viridis"
	Dark        bool    // light ink on a dark ground, in place of dark on white
	Transparent bool    // no ground
	PerFilter   bool    // scale each filter to its own peak
	Gap         float64 // between tiles, in points; negative for none

	RawAxes bool // filters as trained, not on principal axes
	Log     bool // curves on a log scale
	Shares  bool // confusion as shares of each true class

	Threads int // for measurements; 0 means every core
}

// Check says why the figure cannot be saved at path, whatever the run.
func (f Figure) Check(path string) error {
	kind, err := portrait.Lookup(f.Kind)
	if err != nil {
		return err
	}
	_, badFormat := kind.Format(path)
	_, badStyle := f.style()
	return cmp.Or(badFormat, badStyle, f.page(kind).Check())
}

// Save draws the figure of a run in the format that path ends in: .png, .svg,
// .pdf, or .csv for the numbers behind curves and confusion. The file is
// replaced in one step.
//
// d is the run's data. It may be nil for filters, and for curves, which then lack their limit line.
func (f Figure) Save(ctx context.Context, path string, r *train.Run, d *data.Dataset) error {
	if err := f.Check(path); err != nil {
		return err
	}
	kind, _ := portrait.Lookup(f.Kind)
	style, _ := f.style()
	subject := portrait.Subject{Run: r}
	switch {
	case d != nil:
		if err := r.Check(d); err != nil {
			return err
		}
		subject.Parts = new(r.Settings.Split(d))
	case kind.NeedsData:
		return ErrNoData
	}
	if d != nil && kind.Measure != nil {
		if err := kind.Measure(ctx, &subject, f.Threads); err != nil {
			return err
		}
	}
	return kind.Save(path, subject, portrait.Options{RawAxes: f.RawAxes, LogY: f.Log, Shares: f.Shares}, f.page(kind), style)
}

func (f Figure) page(kind portrait.Kind) picture.Page {
	usual := kind.Page()
	width := cmp.Or(72*f.Width, usual.Width)
	return picture.Page{Width: width, Height: cmp.Or(72*f.Height, width*kind.Aspect), DPI: cmp.Or(f.DPI, usual.DPI)}
}

func (f Figure) style() (picture.Style, error) {
	style := picture.Style{Dark: f.Dark, PerFilter: f.PerFilter, Gap: f.Gap}
	if f.Transparent {
		style.Ground = picture.Transparent
	}
	switch f.Palette {
	case "", "diverging":
	case "grey", "gray":
		style.Palette = picture.Grey
	case "viridis":
		style.Palette = picture.Viridis
	default:
		return style, fmt.Errorf("palette must be diverging, grey or viridis, not %q", f.Palette)
	}
	return style, nil
}
