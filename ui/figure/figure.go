// Package figure makes figures of runs, fit to print, with no display. They
// are drawn by the same code as the window's panels.
package figure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/train"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/plot/compare"
)

// ErrNoData refuses a figure that cannot be drawn from the run alone.
var ErrNoData = errors.New("this kind of figure needs the run's data")

// All is the kind that makes a folder of the others.
const All = plot.AllKinds

// Kinds lists the kinds of figure.
func Kinds() []string { return append(plot.Names(), All) }

// A Flag is an option of a figure, as the command line offers it.
type Flag struct {
	Name, Help string
	Toggle     bool // it takes no value
}

// Flags lists the options that [Figure.Set] takes.
func Flags() []Flag {
	var flags []Flag
	for _, option := range plot.AllOptions() {
		flags = append(flags, Flag{option.Name, option.Help, option.Control == plot.Toggle})
	}
	return flags
}

// A Figure is a request to draw runs from their files.
type Figure struct {
	Kind     string        // one of [Kinds]
	Guard    output.Guard  // asked about the files that are already in the folder of kind [All]
	Threads  int           // for measurements; 0 means every core
	Progress data.Progress // may be nil

	options plot.Options
}

// A Source is one of the runs in a figure.
type Source struct {
	Run  *train.Run
	Data *data.Dataset // nil if it is not at hand; filters and curves do without
	// Path is the run's file. Its name labels a run that has no name, and no setting to tell it from the others.
	Path string
}

// Notes are what there is to tell of a figure that was saved.
type Notes struct {
	Caption string // the one that print leaves out
	Warning string
}

// Set gives one of the [Flags] a value. It refuses one that would change nothing in this kind of figure.
func (f *Figure) Set(flag, value string) error {
	option, err := plot.LookupOption(flag)
	if _, badKind := f.kind(); err != nil || badKind != nil {
		return cmp.Or(err, badKind)
	}
	if !option.Changes(f.Kind) {
		return fmt.Errorf("--%s has no effect on --kind %s: it is for %s", flag, f.Kind, strings.Join(option.Kinds, ", "))
	}
	return option.Set(&f.options, value)
}

// kind is the figure's, where the overview stands in for [All].
func (f *Figure) kind() (plot.Kind, error) {
	if f.Kind == All {
		return plot.Overview, nil
	}
	return plot.Lookup(f.Kind)
}

// Check says why a figure of so many runs cannot be saved at path, whatever the runs.
func (f *Figure) Check(path string, runs int) error {
	if runs < 1 {
		return errors.New("a figure needs a run")
	}
	if runs > 1 {
		if err := compare.CheckKind(f.Kind, runs); err != nil {
			return err
		}
		if extension := plot.Extension(path); extension == ".gif" || extension == ".csv" && !compare.Overlaid(f.Kind) {
			return fmt.Errorf("the %s of several runs can be saved as .png, .svg or .pdf, and not as %s", f.Kind, extension)
		}
	}
	kind, err := f.kind()
	if err != nil && slices.Contains(SurveyKinds(), f.Kind) {
		return fmt.Errorf("--kind %s is for a folder of runs, such as a sweep's", f.Kind)
	} else if err != nil {
		return err
	}
	if f.Kind == All {
		path = "overview.png"
	}
	return plot.Figure{Kind: kind, Options: f.options}.Check(path)
}

// UsesData reports whether a figure of so many runs has any use for their data.
func (f *Figure) UsesData(runs int) bool {
	if runs > 1 && f.Kind == plot.Filters.Name {
		return f.options.Bank.Order == plot.ByUse
	}
	return !f.overlaid(runs)
}

// overlaid reports whether curves are drawn as those of several runs are.
func (f *Figure) overlaid(runs int) bool {
	return compare.Overlaid(f.Kind) && (runs > 1 || f.options.Against != "" || f.options.Smooth != 0)
}

// Save draws the figure in the format that path ends in: .png, .svg, .pdf, .csv for the numbers behind it, or .gif for
// filters and reconstructions as they form. The file is replaced in one step.
//
// The curves of several runs share axes, with runs that differ only in their seed as one mean and its spread.
// Their filters and confusion stand side by side, and their reconstructions show the same images, a row for each run.
func (f *Figure) Save(ctx context.Context, path string, sources ...Source) (Notes, error) {
	if err := f.Check(path, len(sources)); err != nil {
		return Notes{}, err
	}
	if f.Kind == All {
		return Notes{}, f.saveAll(ctx, path, sources[0])
	}
	var figure plot.Figure
	var err error
	if len(sources) == 1 && !f.overlaid(1) {
		figure, err = f.measure(ctx, path, sources[0])
	} else {
		figure, err = f.together(ctx, path, sources)
	}
	notes := Notes{Warning: figure.Input.Mismatch}
	figure.Warn = func(mismatch string) { notes.Warning = mismatch }
	if err == nil {
		err = figure.Save(ctx, path, f.Threads, f.Progress)
	}
	if err != nil {
		return notes, err
	}
	return f.notesOn(figure, path, notes.Warning), nil
}

// notesOn gives the notes on a figure that was saved at path, with any warning that there is already.
func (f *Figure) notesOn(figure plot.Figure, path, warning string) Notes {
	notes := Notes{Warning: warning}
	if extension := plot.Extension(path); extension == ".csv" || extension == ".gif" {
		return notes
	}
	notes.Warning = cmp.Or(warning, figure.FontWarning(path))
	if look := f.options.Look; look.Print && !look.Caption {
		notes.Caption = figure.Caption()
	}
	return notes
}

func (f *Figure) saveAll(ctx context.Context, folder string, s Source) error {
	if _, err := s.input(); err != nil {
		return err
	}
	all := plot.Exporter{Run: s.Run, Data: s.Data, Options: f.options, Guard: f.Guard, Threads: f.Threads, Progress: f.Progress}
	return all.ExportAll(ctx, folder)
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

// measure gives the figure of one run, with all that it shows in a file at path.
func (f *Figure) measure(ctx context.Context, path string, s Source) (plot.Figure, error) {
	kind, _ := f.kind()
	input, err := s.input()
	o, classes, animated := f.options, len(s.Run.Data.Classes), plot.Extension(path) == ".gif"
	needsData := kind.NeedsData || animated || kind.Name == plot.Filters.Name && o.Bank.Order == plot.ByUse
	switch {
	case err != nil:
	case animated && kind.Film != nil: // it makes its own measurements
	case s.Data == nil && needsData:
		err = ErrNoData
	case o.Pair != nil && max(o.Pair.True, o.Pair.Predicted) >= classes:
		err = fmt.Errorf("the run has %d classes, so it has no cell %s", classes, o.Pair)
	case s.Data != nil && o.Ringed && o.Image >= input.Parts.HeldOut().Len():
		err = fmt.Errorf("the run has %d %s images, so it has no image %d",
			input.Parts.HeldOut().Len(), input.Parts.HeldOutName(), o.Image+1)
	case kind.Measure != nil && (s.Data != nil || kind.MeasuresAlone):
		err = kind.Measure(ctx, &input, f.Threads)
	}
	return plot.Figure{Kind: kind, Input: input, Options: o}, err
}

// together gives the figure of several runs.
func (f *Figure) together(ctx context.Context, path string, sources []Source) (plot.Figure, error) {
	kind, _ := f.kind()
	rows, inputs := make([]compare.Row, len(sources)), make([]plot.Input, len(sources))
	for i, s := range sources {
		rows[i] = compare.Row{Entry: library.EntryOf(s.Path, s.Run)}
		if compare.Overlaid(kind.Name) {
			continue
		}
		one, err := f.measure(ctx, path, s)
		if err != nil {
			return one, err
		}
		if why := one.WhyEmpty(); why != "" {
			return one, fmt.Errorf("there is no figure of %s. %s", rows[i].Title(), why)
		}
		inputs[i] = one.Input
	}
	return plot.Figure{Kind: compare.Together(kind, rows, inputs), Options: f.options}, nil
}
