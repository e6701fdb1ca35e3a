// Package figure makes figures of a run, fit to print, with no display. They
// are drawn by the same code as the window's panels.
package figure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/plot/runplot"
)

// ErrNoData refuses a figure that cannot be drawn from the run alone.
var ErrNoData = errors.New("this kind of figure needs the run's data")

// all is the kind that stands for every other.
const all = "all"

// Kinds lists the kinds of figure. The last, "all", makes a folder of the others.
func Kinds() []string { return append(runplot.Names(), all) }

// A Figure says what to draw, and how. Zero fields take their defaults.
type Figure struct {
	Kind string // one of [Kinds]

	Width, Height float64 // in inches; 7, and a height that suits the kind
	DPI           float64 // 300 for a PNG, and 130 for a GIF

	Palette     string  // "diverging", "grey" or "viridis"
	Dark        bool    // light ink on a dark ground, in place of dark on white
	Transparent bool    // no ground
	PerFilter   bool    // scale each filter to its own peak
	Gap         float64 // between tiles, in points; negative for none

	RawAxes bool // filters as trained, not on principal axes
	Log     bool // curves on a log scale
	Shares  bool // confusion as shares of each true class

	Threads  int           // for measurements; 0 means every core
	Progress data.Progress // told how long work is going; may be nil
}

// Check says why the figure cannot be saved at path, whatever the run.
func (f Figure) Check(path string) error {
	_, badStyle := f.style()
	if f.Kind == all {
		return cmp.Or(badStyle, f.page(runplot.Overview).Check())
	}
	kind, err := runplot.Lookup(f.Kind)
	if err != nil {
		return fmt.Errorf("kind must be one of %s, not %q", strings.Join(Kinds(), ", "), f.Kind)
	}
	format, badFormat := kind.Format(path)
	if format == "gif" {
		return cmp.Or(badStyle, f.animationPage(kind).CheckAnimation())
	}
	return cmp.Or(badFormat, badStyle, f.page(kind).Check())
}

// Save draws the figure of a run in the format that path ends in: .png, .svg,
// .pdf, .csv for the numbers behind curves and confusion, or .gif for filters and
// reconstructions as they form. The file is replaced in one step.
//
// d is the run's data. It may be nil for filters, and for curves, which then lack their limit line.
func (f Figure) Save(ctx context.Context, path string, r *train.Run, d *data.Dataset) error {
	if err := f.Check(path); err != nil {
		return err
	}
	input := runplot.Input{Run: r, Data: d}
	if d != nil {
		if err := r.Check(d); err != nil {
			return err
		}
		input.Parts = new(r.Settings.Split(d))
	}
	style, _ := f.style()
	options := runplot.Options{RawAxes: f.RawAxes, LogY: f.Log, Shares: f.Shares}
	if f.Kind == all {
		return runplot.Exporter{Run: r, Data: d, Options: options, Style: style, Page: f.page, Threads: f.Threads, Progress: f.Progress}.ExportAll(ctx, path)
	}

	kind, _ := runplot.Lookup(f.Kind)
	format, _ := kind.Format(path)
	switch {
	case format == "gif" && kind.Film != nil:
		return kind.SaveFilm(ctx, path, input, f.animationPage(kind), style, f.Progress)
	case d == nil && (kind.NeedsData || format == "gif"):
		return ErrNoData
	case format == "gif":
		frames, err := runplot.RecordFrames(ctx, r, d, f.Threads, f.Progress)
		if err != nil {
			return err
		}
		return kind.SaveAnimation(path, frames, input, options, f.animationPage(kind), style)
	case kind.Measure != nil && (d != nil || kind.MeasuresAlone):
		if err := kind.Measure(ctx, &input, f.Threads); err != nil {
			return err
		}
	}
	return kind.Save(path, input, options, f.page(kind), style)
}

func (f Figure) animationPage(kind runplot.Kind) picture.Page {
	f.DPI = cmp.Or(f.DPI, runplot.AnimationDPI)
	return f.page(kind)
}

func (f Figure) page(kind runplot.Kind) picture.Page {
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
