package figure

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/plot/compare"
)

// A Source is one of the runs in a figure.
type Source struct {
	Run  *train.Run
	Data *data.Dataset // nil if it is not at hand
	// Path is the run's file. Its name labels a run that has no name, and no setting to tell it from the others.
	Path string
}

// CheckSeveral is [Figure.Check] for a figure of so many runs.
func (f Figure) CheckSeveral(path string, runs int) error {
	if runs < 1 {
		return errors.New("a figure needs a run")
	}
	if runs == 1 {
		return f.Check(path)
	}
	if err := compare.CheckKind(f.Kind, runs); err != nil {
		return err
	}
	extension := strings.ToLower(filepath.Ext(path))
	if extension == ".gif" || extension == ".csv" && !compare.Overlaid(f.Kind) {
		return fmt.Errorf("the %s of several runs can be saved as .png, .svg or .pdf, and not as %s", f.Kind, extension)
	}
	return f.Check(path)
}

// UsesData reports whether a figure of so many runs has any use for their data.
func (f Figure) UsesData(runs int) bool {
	switch {
	case runs > 1 && f.Kind == plot.Filters.Name:
		o, _ := f.options()
		return o.Bank.Order == plot.ByUse
	case compare.Overlaid(f.Kind):
		return !f.overlaid(runs)
	}
	return true
}

// overlaid reports whether curves are drawn as those of several runs are.
func (f Figure) overlaid(runs int) bool {
	return compare.Overlaid(f.Kind) && (runs > 1 || f.Against != "" || f.Smooth != 0)
}

// SaveSeveral is [Figure.Save] for any number of runs. Their curves share axes, with
// runs that differ only in their seed as one mean and its spread. Filters and confusion
// stand side by side, and reconstructions show the same images, a row for each run.
func (f Figure) SaveSeveral(ctx context.Context, path string, sources []Source) error {
	if err := f.CheckSeveral(path, len(sources)); err != nil {
		return err
	}
	if len(sources) == 1 && !f.overlaid(1) {
		return f.saveOne(ctx, path, sources[0])
	}
	kind, _ := plot.Lookup(f.Kind)
	options, _ := f.options()
	overlay, _ := f.overlay()
	rows, inputs := make([]compare.Row, len(sources)), make([]plot.Input, len(sources))
	for i, source := range sources {
		rows[i] = compare.Row{Entry: library.EntryOf(source.Path, source.Run)}
		if compare.Overlaid(kind.Name) {
			continue
		}
		var err error
		inputs[i], err = f.measure(ctx, kind, source)
		if err != nil {
			return err
		}
		if why, empty := kind.Draw(inputs[i], options).Picture.(picture.Message); empty {
			return fmt.Errorf("there is no figure of %s. %s", rows[i].Title(), why)
		}
	}
	return f.saveStill(path, compare.Together(kind, rows, inputs, overlay), plot.Input{})
}
