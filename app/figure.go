package app

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/train"
	"kronoscope/ui/figure"
)

func figureCommand() *cobra.Command {
	var (
		f      figure.Figure
		out    string
		moved  dataFlags
		asJSON *bool
	)
	cmd := &cobra.Command{
		Use:   "figure RUN.npz... --kind KIND --out FILE",
		Short: "Draw a figure of one run or several, with no display",
		Long: `Draw a figure of a run as PNG, SVG or PDF, as --out ends. Curves and confusion
can also be CSV, and filters, reconstructions and overview a GIF of them forming.
With --kind all, --out is a folder for everything. Still figures of filters and
curves need only the run file; the others need its data.

With --style print the figure is set for a journal, and its caption is printed as text.
Several runs can share a figure of curves, accuracy, filters, reconstructions or confusion.`,
		Example: `  kronoscope figure run.npz --kind filters --palette grey --out filters.pdf
  kronoscope figure run.npz --kind confusion --out confusion.csv
  kronoscope figure run.npz --style print --width 3.4 --top 24 --out filters.pdf
  kronoscope figure a.npz b.npz --kind curves --style print --out curves.pdf`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return saveFigure(cmd, f, args, out, &moved, *asJSON) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.Kind, "kind", "filters", "the `KIND` of figure: "+strings.Join(figure.Kinds(), ", "))
	flags.StringVar(&out, "out", "", "write the figure to `FILE`")
	flags.StringVar(&f.Style, "style", "screen", "the `STYLE`: screen, or print for a journal")
	flags.Float64Var(&f.FontSize, "font-size", 0, "the size of type in `POINTS` (default: 8 in print, otherwise up to 11)")
	flags.StringVar(&f.Title, "title", "", "put `TEXT` above the figure")
	flags.BoolVar(&f.Caption, "caption", false, "keep the caption in print")
	flags.Float64Var(&f.Width, "width", 7, "the width in `INCHES`")
	flags.Float64Var(&f.Height, "height", 0, "the height in `INCHES` (default: what suits the kind)")
	flags.Float64Var(&f.DPI, "dpi", 0, "draw `N` pixels to the inch (default: 300 for PNG, 130 for GIF)")
	flags.StringVar(&f.Palette, "palette", "diverging", "the `NAME` of the colours: diverging, grey or viridis")
	flags.BoolVar(&f.Dark, "dark", false, "draw light on dark")
	flags.BoolVar(&f.Transparent, "transparent", false, "leave the ground clear")
	flags.BoolVar(&f.PerFilter, "per-filter", false, "give each filter its own scale, as --contrast each does")
	flags.Float64Var(&f.Gap, "gap", 0, "leave `POINTS` between tiles; -1 for none (default: what suits the tile)")
	flags.BoolVar(&f.RawAxes, "raw", false, "show filters as trained, not on principal axes")
	flags.BoolVar(&f.Log, "log", false, "put curves on a log scale")
	flags.BoolVar(&f.Shares, "shares", false, "give confusion as shares of each true class")
	addContentFlags(cmd, &f)
	flags.StringVar(&moved.source.Data, "data", "", "the `PATH` of the run's data, if it has moved")
	flags.StringVar(&moved.source.Test, "test", "", "the `PATH` of the run's test images, if they have moved")
	addThreadsFlag(cmd, &f.Threads)
	asJSON = addJSONFlag(cmd)
	_ = cmd.MarkFlagRequired("out")
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(figure.Kinds(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// addContentFlags adds those that choose what a kind of figure holds.
func addContentFlags(cmd *cobra.Command, f *figure.Figure) {
	flags := cmd.Flags()
	flags.IntVar(&f.Top, "top", 0, "show the `N` strongest filters, or with --order use the most used")
	flags.StringVar(&f.Units, "units", "", "show these `ROWS,COLUMNS` of filters, as in 1-6,1-6 or 2,3+5,1, or all (default: all of up to 256, else the 64 strongest)")
	flags.StringVar(&f.Order, "order", "grid", "the `ORDER` of filters: grid, strength, use or likeness")
	flags.IntVar(&f.Columns, "columns", 0, "put `N` filters in a row")
	flags.StringVar(&f.Contrast, "contrast", "auto", "the `SCALE` of filters: auto, shared or each")
	flags.StringVar(&f.Term, "term", "sum", "the `TERM` of filters that have several: sum, each, or its number")
	flags.IntVar(&f.Images, "images", 0, "reconstruct `N` test images (default: what suits the room)")
	flags.IntVar(&f.Page, "page", 0, "reconstruct the `N`th handful of test images")
	flags.IntVar(&f.Image, "image", 0, "show the hidden matrix of test image `N`, or mark it in the projection")
	flags.StringVar(&f.Cell, "cell", "", "show the images in this `ROW,COLUMN` of the confusion matrix")
	flags.StringVar(&f.Against, "against", "", "the `AXIS` of several runs' curves: epoch, step or seconds")
	flags.Float64Var(&f.Smooth, "smooth", 0, "smooth those curves by an `AMOUNT` from 0 to 1")
	flags.BoolVar(&f.EachSeed, "each-seed", false, "draw runs that differ only in their seed apart, and not as mean ± spread")
	flags.BoolVar(&f.Train, "train", false, "add their error on training images")
}

// drawn is what figure prints. Its JSON keys are a contract.
type drawn struct {
	Out     string   `json:"out"`
	Kind    string   `json:"kind"`
	Runs    []string `json:"runs"`
	Caption string   `json:"caption,omitzero"` // the one that print leaves out
}

func saveFigure(cmd *cobra.Command, f figure.Figure, runPaths []string, out string, moved *dataFlags, asJSON bool) error {
	for _, name := range []string{"top", "columns", "images", "page", "image", "font-size"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "0" {
			return misuse("--%s must be more than 0", name)
		}
	}
	if err := f.CheckSeveral(out, len(runPaths)); err != nil {
		return usageError{err}
	}
	if err := checkHeeded(cmd, f, len(runPaths)); err != nil {
		return err
	}
	sources := make([]figure.Source, len(runPaths))
	for i, path := range runPaths {
		r, err := train.Open(path)
		if err != nil {
			return err
		}
		sources[i] = figure.Source{Run: r, Path: path}
	}
	guardOf(cmd).ProtectSource(moved.source)
	if f.Kind == "all" {
		f.Guard = guardOf(cmd).Guard
	} else if err := checkOutput(cmd, out, figureKind(out), runPaths...); err != nil {
		return err
	}
	var missing error
	if f.UsesData(len(sources)) {
		missing = openFigureData(cmd, sources, moved)
	}
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	bar := newProgress(cmd)
	f.Progress = bar.show
	result := drawn{Out: out, Kind: f.Kind, Runs: runPaths}
	f.OnCaption = func(text string) { result.Caption = text }
	f.OnWarning = func(text string) { warn(cmd, "%s", text) }
	err := f.SaveSeveral(cmd.Context(), out, sources)
	bar.close()
	switch {
	case errors.Is(err, figure.ErrNoData):
		return missing
	case err != nil:
		return err
	case missing != nil:
		warn(cmd, "the figure is drawn from the run file alone: %v", missing)
	}
	if asJSON {
		return printJSON(cmd, result)
	}
	if result.Caption != "" {
		fmt.Fprintln(cmd.OutOrStdout(), result.Caption)
	}
	return nil
}

func figureKind(path string) output.Kind {
	if strings.EqualFold(filepath.Ext(path), ".csv") {
		return output.Numbers
	}
	return output.Picture
}

// checkHeeded refuses flags that would change nothing in this kind of figure.
func checkHeeded(cmd *cobra.Command, f figure.Figure, runs int) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch kinds := figure.KindsWith(flag.Name); {
		case !slices.Contains(kinds, f.Kind):
			err = misuse("--%s has no effect on --kind %s: it is for %s", flag.Name, f.Kind, strings.Join(kinds, ", "))
		case (flag.Name == "data" || flag.Name == "test") && !f.UsesData(runs):
			err = misuse("this figure is drawn from the run files alone, so it takes no --%s", flag.Name)
		}
	})
	return err
}

// openFigureData gives each run its data, which is read once for those that share it. It returns the first failure.
func openFigureData(cmd *cobra.Command, sources []figure.Source, moved *dataFlags) (missing error) {
	opened := map[data.Source]*data.Dataset{}
	for i, s := range sources {
		from := moved.relocate(s.Run.Data.Source)
		d := opened[from]
		if d == nil || s.Run.Check(d) != nil {
			var err error
			d, err = openRunData(cmd, s.Run, from)
			missing = cmp.Or(missing, err)
		}
		opened[from], sources[i].Data = d, d
	}
	return missing
}
