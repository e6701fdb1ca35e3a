package app

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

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
		Use:   "figure RUN.npz...|DIR --kind KIND --out FILE",
		Short: "Draw a figure of one run or several, with no display",
		Long: `Draw a figure of a run as PNG, SVG or PDF, as --out ends. Curves and confusion
can also be CSV, and filters, reconstructions and overview a GIF of them forming.
With --kind all, --out is a folder for everything. Still figures of filters and
curves need only the run file; the others need its data.

With --style print the figure is set for a journal, and its caption is printed as text.
Several runs can share a figure of curves, accuracy, filters, samples, reconstructions or confusion.

A sweep, or any folder of runs, has its own kinds: ` + strings.Join(figure.SurveyKinds(), ", ") + ".",
		Example: `  kronoscope figure run.npz --kind filters --palette grey --out filters.pdf
  kronoscope figure run.npz --kind confusion --out confusion.csv
  kronoscope figure run.npz --style print --width 3.4 --top 24 --out filters.pdf
  kronoscope figure a.npz b.npz --kind curves --style print --out curves.pdf
  kronoscope figure search --kind importance --style print --out importance.pdf`,
		Args: arguments(1, anyNumber),
		RunE: func(cmd *cobra.Command, args []string) error { return saveFigure(cmd, f, args, out, &moved, *asJSON) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.Kind, "kind", "filters", "the `KIND` of figure: "+strings.Join(figure.Kinds(), ", "))
	flags.StringVar(&out, "out", "", "write the figure to `FILE`")
	for _, flag := range figure.Flags() {
		if flag.Toggle {
			flags.Bool(flag.Name, false, flag.Help)
		} else {
			flags.String(flag.Name, "", flag.Help)
			annotate(cmd, flag.Name, emptyKey, "")
		}
	}
	flags.StringVar(&moved.source.Data, "data", "", "the `PATH` of the run's data, if it has moved")
	flags.StringVar(&moved.source.Test, "test", "", "the `PATH` of the run's test images, if they have moved")
	addThreadsFlag(cmd, &f.Threads)
	asJSON = addJSONFlag(cmd)
	_ = cmd.MarkFlagRequired("out")
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(figure.Kinds(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// drawn is what figure prints. Its JSON keys are a contract.
type drawn struct {
	Out     string   `json:"out"`
	Kind    string   `json:"kind"`
	Runs    []string `json:"runs"`
	Caption string   `json:"caption,omitzero"` // the one that print leaves out
}

func saveFigure(cmd *cobra.Command, f figure.Figure, runPaths []string, out string, moved *dataFlags, asJSON bool) error {
	if len(runPaths) == 1 && isFolder(runPaths[0]) {
		return saveSurvey(cmd, f, runPaths[0], out, asJSON)
	}
	if err := setFigureOptions(cmd, &f, out, len(runPaths)); err != nil {
		return usageError{err}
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
	if f.Kind == figure.All {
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
	notes, err := f.Save(cmd.Context(), out, sources...)
	bar.close()
	switch {
	case errors.Is(err, figure.ErrNoData):
		return missing
	case err != nil:
		return err
	case missing != nil:
		warn(cmd, "the figure is drawn from the run file alone: %v", missing)
	}
	return drawn{Out: out, Kind: f.Kind, Runs: runPaths}.print(cmd, notes, asJSON)
}

// saveSurvey draws the figure of a folder.
func saveSurvey(cmd *cobra.Command, f figure.Figure, dir, out string, asJSON bool) error {
	flags := cmd.Flags()
	if !flags.Changed("kind") {
		f.Kind = figure.SurveyKinds()[0]
	}
	if flags.Changed("data") || flags.Changed("test") {
		return misuse("the figure of a folder is drawn from its run files alone, so it takes no --data or --test")
	}
	if err := cmp.Or(setTyped(cmd, f.SetForSurvey), f.CheckSurvey(out)); err != nil {
		return usageError{err}
	}
	if err := checkOutput(cmd, out, figureKind(out), runInputs(dir)...); err != nil {
		return err
	}
	notes, err := f.SaveSurvey(cmd.Context(), out, dir)
	if err != nil {
		return err
	}
	return drawn{Out: out, Kind: f.Kind, Runs: []string{dir}}.print(cmd, notes, asJSON)
}

func (d drawn) print(cmd *cobra.Command, notes figure.Notes, asJSON bool) error {
	if notes.Warning != "" {
		warn(cmd, "%s", notes.Warning)
	}
	if d.Caption = notes.Caption; asJSON {
		return printJSON(cmd, d)
	}
	if notes.Caption != "" {
		fmt.Fprintln(cmd.OutOrStdout(), notes.Caption)
	}
	return nil
}

func figureKind(path string) output.Kind {
	if strings.EqualFold(filepath.Ext(path), ".csv") {
		return output.Numbers
	}
	return output.Picture
}

// setTyped calls set with each of a figure's flags that was typed.
func setTyped(cmd *cobra.Command, set func(flag, value string) error) error {
	for _, flag := range figure.Flags() {
		if typed := cmd.Flags().Lookup(flag.Name); typed.Changed {
			if err := set(flag.Name, typed.Value.String()); err != nil {
				return err
			}
		}
	}
	return nil
}

// setFigureOptions gives the figure the flags that were typed, and says why it cannot be drawn with them, if so.
func setFigureOptions(cmd *cobra.Command, f *figure.Figure, out string, runs int) error {
	flags := cmd.Flags()
	if err := setTyped(cmd, f.Set); err != nil {
		return err
	}
	if err := f.Check(out, runs); err != nil {
		return err
	}
	for _, name := range []string{"data", "test"} {
		if flags.Changed(name) && !f.UsesData(runs) {
			return fmt.Errorf("this figure is drawn from the run files alone, so it takes no --%s", name)
		}
	}
	return nil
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
