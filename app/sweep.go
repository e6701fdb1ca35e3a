package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"kronoscope/model"
	"kronoscope/model/explore"
	"kronoscope/model/train"
)

type sweepFlags struct {
	settings *settingFlags
	data     *dataFlags
	axes     []explore.Axis
	seeds    int
	options  explore.SweepOptions
	out      string
	json     *bool
}

func sweepCommand() *cobra.Command {
	var f sweepFlags
	cmd := &cobra.Command{
		Use:   "sweep --grid NAME=VALUES... --out DIR",
		Short: "Train every combination of some settings",
		Long: `Train every combination of some settings, on all cores. Each cell is the run that
train makes with the same flags. DIR gets one run file a cell, and results.csv.

Cells are ranked on validation images, never on the test set. Run again, a sweep
skips what is finished, so it can be resumed, or extended with more values or seeds.
A cell that diverges is a result, and leaves the exit status 0.`,
		Example: `  kronoscope sweep --epochs 3 --grid lr=0.001..1/4 --grid hidden=10x10,15x15 --out rates
  parallel kronoscope sweep --grid model=mvgrbm,rbm --seeds 5 --threads 1 --shard {}/4 --out models ::: 1 2 3 4`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.Func("grid", "an axis, as `NAME=VALUES`: a list A,B,C or a range FROM..TO/N (repeatable)", func(text string) error {
		axis, err := explore.ParseAxis(text)
		f.axes = append(f.axes, axis)
		return err
	})
	flags.IntVar(&f.seeds, "seeds", 0, "repeat each cell with `N` seeds, counting up from --seed")
	flags.Func("shard", "train only part `I/N` of the cells, with I from 1", f.setShard)
	flags.StringVar(&f.out, "out", "", "keep the sweep in `DIR`")
	_ = cmd.MarkFlagRequired("out")
	_ = cmd.MarkFlagDirname("out")
	f.json, f.settings, f.data = addJSONFlag(cmd), addSettingFlags(cmd), addDataFlags(cmd)
	return cmd
}

func (f *sweepFlags) setShard(text string) error {
	part, whole, _ := strings.Cut(text, "/")
	i, errPart := strconv.Atoi(part)
	n, errWhole := strconv.Atoi(whole)
	if errPart != nil || errWhole != nil || i < 1 || i > n {
		return errors.New("write I/N, such as 2/8, with I from 1 to N")
	}
	f.options.Shard, f.options.Shards = i, n
	return nil
}

func (f *settingFlags) recipe() explore.Recipe {
	r := explore.Recipe{Choices: f.choices}
	for _, c := range f.plan {
		r.Plan = append(r.Plan, train.Change{Choice: c.Choice, Epoch: c.epoch})
	}
	return r
}

func (f *sweepFlags) run(cmd *cobra.Command) error {
	switch seeded := cmd.Flags().Changed("seeds"); {
	case seeded && f.seeds < 1:
		return misuse("seeds must be a whole number from 1 up, not %d", f.seeds)
	case !seeded && len(f.axes) == 0:
		return misuse("there is nothing to sweep: give --grid, such as --grid lr=0.01,0.1, or --seeds")
	case f.out == "":
		return misuse("--out must name a folder")
	}
	d, err := f.data.open()
	if err != nil {
		return err
	}
	sweep, err := explore.NewSweep(d, f.settings.recipe(), f.axes, f.seeds)
	if err != nil {
		return usageError{err}
	}
	warnIdleAxes(cmd, sweep)

	bar, skipped, done := newProgress(cmd), -1, 0
	f.options.Threads = f.settings.threads
	f.options.Warn = func(text string) { warn(cmd, "%s", text) }
	f.options.Progress = func(now, total int, _ *explore.Folder) {
		done = now
		if skipped < 0 {
			skipped = now
		}
		bar.show(fmt.Sprintf("%d of %d cells", now, total), int64(now), int64(total))
	}
	folder, err := sweep.Run(cmd.Context(), d, f.out, f.options)
	bar.close()
	if folder == nil || err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	for _, text := range folder.Warnings {
		warn(cmd, "%s", text)
	}
	s := summariseSweep(folder)
	s.Trained, s.Skipped = done-skipped, skipped
	if err != nil {
		s.Status = train.Interrupted
	}
	if *f.json {
		return cmp.Or(printJSON(cmd, s), err)
	}
	return cmp.Or(s.print(cmd, folder), err)
}

// warnIdleAxes points out settings that none of the sweep's models has a use for.
func warnIdleAxes(cmd *cobra.Command, s *explore.Sweep) {
	axes, models := slices.Clone(s.Axes), []string{string(model.MVGRBM)}
	for _, c := range s.Choices {
		axes = append(axes, explore.Axis{Name: c.Name, Values: []string{c.Value}})
	}
	if i := slices.IndexFunc(axes, func(a explore.Axis) bool { return a.Name == "model" }); i >= 0 {
		models = axes[i].Values
	}
	var weight float64 // above 0 if some cell's classifier may have chains
	for _, a := range axes {
		if a.Name == "generative" || a.Name == "preset" && slices.Contains(a.Values, "generative") {
			weight = 1
		}
	}
	for _, a := range axes {
		setting, _ := train.Lookup(a.Name)
		affects := func(kind string) bool {
			return setting.Affects(train.Settings{Model: model.Kind(kind), Generative: weight})
		}
		if !slices.ContainsFunc(models, affects) {
			warn(cmd, "%s has no effect on %s", a.Name, strings.Join(models, " or "))
		}
	}
}

// sweepSummary is what sweep prints. Its JSON keys are a contract.
type sweepSummary struct {
	Status  train.Status `json:"status"`  // of this command
	Trained int          `json:"trained"` // by this command
	Skipped int          `json:"skipped"`

	// These count the whole folder.
	Cells    int        `json:"cells"`
	Done     int        `json:"done"`
	Diverged int        `json:"diverged"`
	Results  string     `json:"results"`
	Best     *sweepBest `json:"best,omitzero"`
}

type sweepBest struct {
	explore.Score
	Settings train.Settings `json:"settings"`
	File     string         `json:"file"` // of its first seed
}

func summariseSweep(f *explore.Folder) sweepSummary {
	s := sweepSummary{Status: train.Finished, Cells: len(f.Cells), Results: filepath.Join(f.Dir, "results.csv")}
	for _, g := range f.Groups() {
		s.Done, s.Diverged = s.Done+g.Done, s.Diverged+g.Diverged
	}
	if ranking := f.Ranking(); len(ranking) > 0 {
		best := ranking[0]
		c := best.Cells[slices.IndexFunc(best.Cells, func(c explore.Cell) bool { return c.Run != nil })]
		s.Best = &sweepBest{best.Score, c.Run.Start, filepath.Join(f.Dir, c.File())}
	}
	return s
}

func (s sweepSummary) print(cmd *cobra.Command, f *explore.Folder) error {
	const shown = 10
	w := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d of %d cells done (%d just now), %d diverged: %s\n", s.Done, s.Cells, s.Trained, s.Diverged, s.Results)
	if ranking := f.Ranking(); len(ranking) > 0 {
		axes := f.Sweep.Axes[:len(f.Sweep.Axes)-1]
		fmt.Fprintln(w, "\nThe best, on validation images:")
		for _, a := range axes {
			fmt.Fprintf(w, "%s\t", a.Name)
		}
		fmt.Fprintln(w, "seeds\taccuracy\terror")
		for _, g := range ranking[:min(shown, len(ranking))] {
			for i := range axes {
				fmt.Fprintf(w, "%s\t", g.Cells[0].Choices[i].Value)
			}
			fmt.Fprintf(w, "%d\t%s\n", g.Done, scoreColumns(g.Score))
		}
	}
	return w.Flush()
}

func scoreColumns(s explore.Score) string {
	column := func(v *float64) string {
		if v == nil {
			return "-"
		}
		return fmt.Sprintf("%.4f", *v)
	}
	return column(s.Accuracy) + "\t" + column(s.ReconError)
}

// bestCell returns the arguments that open the best run of a sweep: none if it has none yet.
func bestCell(dir string) ([]string, error) {
	folder, err := explore.OpenFolder(dir)
	if err != nil {
		return nil, err
	}
	if best := summariseSweep(folder).Best; best != nil {
		return []string{best.File}, nil
	}
	return nil, nil
}
