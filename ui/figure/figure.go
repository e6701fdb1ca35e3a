// Package figure makes figures of a run, fit to print, with no display. They
// are drawn by the same code as the window's panels.
package figure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// ErrNoData refuses a figure that cannot be drawn from the run alone.
var ErrNoData = errors.New("this kind of figure needs the run's data")

// all is the kind that stands for every other.
const all = "all"

// Kinds lists the kinds of figure. The last, "all", makes a folder of the others.
func Kinds() []string { return append(plot.Names(), all) }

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

	// Style is "screen" or "print". Print has no title or caption unless asked for, tight
	// margins, lines that differ by dash, and a height that fits the picture.
	Style    string
	FontSize float64 // in points; 8 in print, and otherwise 11 or, on a narrow page, less
	Title    string  // in place of the figure's own
	Caption  bool    // keep the caption in print

	// Units lists the filters to show: "all", or blocks of rows and columns such as
	// "1-6,1-6+9,2". With neither it nor Top, a bank of over 256 shows its 64 strongest.
	Units    string
	Top      int    // show so many of the strongest filters or, in order of use, of the most used
	Order    string // "grid", "strength", "use" or "likeness"
	Columns  int    // of filters
	Contrast string // "auto", "shared" or "each"
	Term     string // of a model with several: "sum", "each", or its number from 1

	Images int    // how many test images to reconstruct
	Page   int    // which handful of them, from 1
	Image  int    // the test image of the hidden matrix, and to mark in the projection, from 1
	Cell   string // "ROW,COLUMN" from 1: the images in that cell, in place of the confusion matrix

	// These are for the curves of several runs. Against or Smooth draws one run's in that way too.
	Against  string  // "epoch", "step" or "seconds"
	Smooth   float64 // from 0 to 1
	EachSeed bool    // a line for each run, even if they differ only in their seeds
	Train    bool    // add the error on training images

	RawAxes bool // filters as trained, not on principal axes
	Log     bool // curves on a log scale
	Shares  bool // confusion as shares of each true class

	// Guard is asked about the files that are in the folder of kind "all" already.
	Guard output.Guard

	Threads  int           // for measurements; 0 means every core
	Progress data.Progress // told how long work is going; may be nil
	// OnCaption, if set, is given as text the caption that print leaves out.
	OnCaption func(text string)
	// OnWarning, if set, is told of a flaw in a figure that was saved.
	OnWarning func(text string)
}

// Check says why the figure cannot be saved at path, whatever the run.
func (f Figure) Check(path string) error {
	look, badLook := f.look()
	_, badOptions := f.options()
	_, badOverlay := f.overlay()
	bad := cmp.Or(badLook, badOptions, badOverlay)
	if f.Kind == all {
		return cmp.Or(bad, look.CheckPage(plot.Overview, false))
	}
	kind, err := plot.Lookup(f.Kind)
	if err != nil {
		return fmt.Errorf("kind must be one of %s, not %q", strings.Join(Kinds(), ", "), f.Kind)
	}
	format, badFormat := kind.Format(path)
	return cmp.Or(badFormat, bad, look.CheckPage(kind, format == "gif"))
}

// Save draws the figure of a run in the format that path ends in: .png, .svg,
// .pdf, .csv for the numbers behind curves and confusion, or .gif for filters and
// reconstructions as they form. The file is replaced in one step.
//
// d is the run's data. It may be nil for filters, and for curves, which then lack their limit line.
func (f Figure) Save(ctx context.Context, path string, r *train.Run, d *data.Dataset) error {
	return f.SaveSeveral(ctx, path, []Source{{Run: r, Data: d}})
}

func (f Figure) saveOne(ctx context.Context, path string, source Source) error {
	look, _ := f.look()
	options, _ := f.options()
	if f.Kind == all {
		if _, err := source.input(); err != nil {
			return err
		}
		return plot.Exporter{
			Run: source.Run, Data: source.Data, Options: options, Look: look, Guard: f.Guard, Threads: f.Threads, Progress: f.Progress,
		}.ExportAll(ctx, path)
	}
	kind, _ := plot.Lookup(f.Kind)
	format, _ := kind.Format(path)
	if format == "gif" && kind.Film != nil {
		kind.Measure = nil // a film makes its own
	} else if format == "gif" {
		kind.NeedsData = true
	}
	input, err := f.measure(ctx, kind, source)
	switch {
	case err != nil:
		return err
	case format == "gif":
		return look.SaveGIF(ctx, kind, path, input, options, source.Data, f.Threads, f.Progress)
	}
	return f.saveStill(path, kind, input)
}

func (s Source) input() (plot.Input, error) {
	input := plot.Input{Run: s.Run, Data: s.Data}
	if s.Data == nil {
		return input, nil
	}
	if err := s.Run.Check(s.Data); err != nil {
		return input, err
	}
	input.Parts = new(s.Run.Settings.Split(s.Data))
	return input, nil
}

// measure gives all that a kind shows of a run.
func (f Figure) measure(ctx context.Context, kind plot.Kind, source Source) (plot.Input, error) {
	options, _ := f.options()
	input, err := source.input()
	classes := len(source.Run.Data.Classes)
	switch cell := options.Pair; {
	case err != nil:
	case source.Data == nil && (kind.NeedsData || kind.Name == plot.Filters.Name && options.Bank.Order == plot.ByUse):
		err = ErrNoData
	case cell != nil && max(cell.True, cell.Predicted) >= classes:
		err = fmt.Errorf("the run has %d classes, so it has no cell %s", classes, f.Cell)
	case source.Data != nil && f.Image > input.Parts.HeldOut().Len():
		err = fmt.Errorf("the run has %d %s images, so it has no image %d", input.Parts.HeldOut().Len(), input.Parts.HeldOutName(), f.Image)
	case kind.Measure != nil && (source.Data != nil || kind.MeasuresAlone):
		err = kind.Measure(ctx, &input, f.Threads)
	}
	return input, err
}

// saveStill writes a picture or a table, and tells of the picture's caption and flaws.
func (f Figure) saveStill(path string, kind plot.Kind, input plot.Input) error {
	look, _ := f.look()
	options, _ := f.options()
	extension := strings.ToLower(filepath.Ext(path))
	if err := look.Save(kind, path, input, options); err != nil || extension == ".csv" {
		return err
	}
	whole := kind.Draw(input, options)
	if caption := plot.CaptionText(whole); f.OnCaption != nil && look.Print && !look.Caption && caption != "" {
		f.OnCaption(caption)
	}
	warning := plot.FontWarning(picture.Measure(look.Dress(whole), look.Page(kind), look.Style()), extension)
	if f.OnWarning != nil && warning != "" {
		f.OnWarning(warning)
	}
	return nil
}
