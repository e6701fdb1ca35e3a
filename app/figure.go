package app

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"kronoscope/model/train"
	"kronoscope/ui/figure"
)

func figureCommand() *cobra.Command {
	var (
		f     figure.Figure
		out   string
		moved dataFlags
	)
	cmd := &cobra.Command{
		Use:   "figure RUN.npz --kind KIND --out FILE",
		Short: "Draw a figure of a run, with no display",
		Long: `Draw a figure of a run as PNG, SVG or PDF, as --out ends. Curves and confusion
can also be CSV, and filters, reconstructions and overview a GIF of them forming.
With --kind all, --out is a folder for everything. Still figures of filters and
curves need only the run file; the others need its data.`,
		Example: `  kronoscope figure run.npz --kind filters --palette grey --out filters.pdf
  kronoscope figure run.npz --kind confusion --out confusion.csv`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return saveFigure(cmd, f, args[0], out, &moved) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.Kind, "kind", "filters", "the `KIND` of figure: "+strings.Join(figure.Kinds(), ", "))
	flags.StringVar(&out, "out", "", "write the figure to `FILE`")
	flags.Float64Var(&f.Width, "width", 7, "the width in `INCHES`")
	flags.Float64Var(&f.Height, "height", 0, "the height in `INCHES` (default: what suits the kind)")
	flags.Float64Var(&f.DPI, "dpi", 0, "draw `N` pixels to the inch (default: 300 for PNG, 130 for GIF)")
	flags.StringVar(&f.Palette, "palette", "diverging", "the `NAME` of the colours: diverging, grey or viridis")
	flags.BoolVar(&f.Dark, "dark", false, "draw light on dark")
	flags.BoolVar(&f.Transparent, "transparent", false, "leave the ground clear")
	flags.BoolVar(&f.PerFilter, "per-filter", false, "scale each filter to its own peak")
	flags.Float64Var(&f.Gap, "gap", 0, "leave `POINTS` between tiles; -1 for none (default: what suits the tile)")
	flags.BoolVar(&f.RawAxes, "raw", false, "show filters as trained, not on principal axes")
	flags.BoolVar(&f.Log, "log", false, "put curves on a log scale")
	flags.BoolVar(&f.Shares, "shares", false, "give confusion as shares of each true class")
	flags.StringVar(&moved.source.Data, "data", "", "the `PATH` of the run's data, if it has moved")
	flags.StringVar(&moved.source.Test, "test", "", "the `PATH` of the run's test images, if they have moved")
	addThreadsFlag(cmd, &f.Threads)
	_ = cmd.MarkFlagRequired("out")
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(figure.Kinds(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func saveFigure(cmd *cobra.Command, f figure.Figure, runPath, out string, moved *dataFlags) error {
	if err := f.Check(out); err != nil {
		return usageError{err}
	}
	r, err := train.Open(runPath)
	if err != nil {
		return err
	}
	source := moved.relocate(r.Data.Source)
	if f.Kind != "all" {
		if err := checkOutput(cmd, out, runPath, source.Data, source.Test, source.Labels); err != nil {
			return err
		}
	}
	d, missing := openRunData(cmd, r, source)
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	bar := newProgress(cmd)
	f.Progress = bar.show
	err = f.Save(cmd.Context(), out, r, d)
	bar.close()
	switch {
	case errors.Is(err, figure.ErrNoData):
		return missing
	case err == nil && missing != nil:
		warn(cmd, "the figure is drawn from the run file alone: %v", missing)
	}
	return err
}
