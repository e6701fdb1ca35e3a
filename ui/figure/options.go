package figure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/plot/compare"
)

const (
	mostImages = 200
	mostCount  = 1_000_000 // of anything else that is counted
)

// KindsWith lists those of the [Kinds] that a flag of the figure command has an effect on.
func KindsWith(flag string) []string {
	kinds := slices.DeleteFunc(plot.Names(), func(kind string) bool { return !plot.Heeds(kind, flag) })
	if slices.Contains([]string{"against", "smooth", "each-seed", "train"}, flag) {
		return kinds // the folder of all kinds overlays no curves
	}
	return append(kinds, all)
}

func (f Figure) look() (plot.Look, error) {
	style, badStyle := choose("style", f.Style, []string{"screen", "print"})
	look := plot.Look{
		Print: style == 1, Width: f.Width, Height: f.Height, DPI: f.DPI, FontSize: f.FontSize,
		Palette: f.Palette, Dark: f.Dark, Transparent: f.Transparent, Gap: f.Gap, PerFilter: f.PerFilter,
		Title: f.Title, Caption: f.Caption,
	}
	return look, cmp.Or(badStyle, look.Check())
}

func (f Figure) options() (plot.Options, error) {
	order, badOrder := choose("order", f.Order, plot.Orders)
	contrast, badContrast := choose("contrast", f.Contrast, plot.Contrasts)
	term, badTerm := parseTerm(f.Term)
	cell, badCell := parseCell(f.Cell)
	o := plot.Options{
		RawAxes: f.RawAxes, LogY: f.Log, Shares: f.Shares, Pair: cell,
		Images: f.Images, Page: max(f.Page-1, 0), Image: max(f.Image-1, 0), Ringed: f.Image > 0,
		Bank: plot.BankOptions{
			Units: plot.UnitList(f.Units), Top: f.Top, Order: plot.Order(order), Columns: f.Columns,
			Term: term, Contrast: plot.Contrast(contrast),
		},
	}
	if f.Top != 0 && f.Units != "" {
		return o, errors.New("top and units both choose the filters: give one of them")
	}
	return o, cmp.Or(badOrder, badContrast, badTerm, badCell, o.Bank.Units.Check(),
		checkCount("top", f.Top, mostCount), checkCount("columns", f.Columns, mostCount),
		checkCount("images", f.Images, mostImages), checkCount("page", f.Page, mostCount), checkCount("image", f.Image, mostCount))
}

func (f Figure) overlay() (compare.Overlay, error) {
	clock, err := choose("against", f.Against, compare.XAxes)
	if !(f.Smooth >= 0 && f.Smooth <= 1) {
		err = fmt.Errorf("smooth must be from 0 to 1, not %g", f.Smooth)
	}
	return compare.Overlay{Clock: clock, Smoothing: f.Smooth, OverSeeds: !f.EachSeed, Training: f.Train, LogY: f.Log}, err
}

// choose finds a value among its names. The empty one is the first.
func choose(what, value string, names []string) (int, error) {
	i := slices.Index(names, cmp.Or(strings.ToLower(value), names[0]))
	if i < 0 {
		last := len(names) - 1
		return 0, fmt.Errorf("%s must be %s or %s, not %q", what, strings.Join(names[:last], ", "), names[last], value)
	}
	return i, nil
}

func checkCount(what string, n, most int) error {
	if n < 0 || n > most {
		return fmt.Errorf("%s must be from 1 to %s, not %d", what, plot.Count(most), n)
	}
	return nil
}

func parseTerm(text string) (int, error) {
	switch strings.ToLower(text) {
	case "", "sum":
		return 0, nil
	case "each", "all":
		return plot.EachTerm, nil
	}
	term, err := strconv.Atoi(text)
	if err != nil || term < 1 {
		return 0, fmt.Errorf("term must be sum, each, or a number from 1, not %q", text)
	}
	return term, nil
}

func parseCell(text string) (cell *plot.ClassPair, err error) {
	if text == "" {
		return cell, err
	}
	before, after, _ := strings.Cut(text, ",")
	row, badRow := strconv.Atoi(strings.TrimSpace(before))
	col, badCol := strconv.Atoi(strings.TrimSpace(after))
	if badRow != nil || badCol != nil || min(row, col) < 1 {
		return nil, fmt.Errorf("cell must be a row and a column that count from 1, as in 3,5, not %q", text)
	}
	return &plot.ClassPair{True: row - 1, Predicted: col - 1}, nil
}
