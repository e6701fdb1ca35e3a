package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/model/explore"
	"kronoscope/model/train"
)

type sweepFlags struct {
	settings *settingFlags
	data     *dataFlags
	axes     []explore.Axis
	seeds    int
	rankBy   explore.Criterion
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
--grid fold=1..5/5 cross-validates: folds are averaged, as seeds are.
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
	addRankFlag(cmd, &f.rankBy)
	flags.Func("shard", "train only part `I/N` of the cells, with I from 1", f.setShard)
	flags.StringVar(&f.out, "out", "", "keep the sweep in `DIR`")
	_ = cmd.MarkFlagRequired("out")
	_ = cmd.MarkFlagDirname("out")
	f.json, f.settings, f.data = addJSONFlag(cmd), addSettingFlags(cmd), addDataFlags(cmd)
	return cmd
}

func addRankFlag(cmd *cobra.Command, by *explore.Criterion) {
	cmd.Flags().Func("rank-by", "choose by this `FIGURE` on validation images: accuracy (the default, given labels), error or likelihood",
		func(text string) error { return by.UnmarshalText([]byte(text)) })
	_ = cmd.RegisterFlagCompletionFunc("rank-by",
		cobra.FixedCompletions([]string{"accuracy", "error", "likelihood"}, cobra.ShellCompDirectiveNoFileComp))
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
	case slices.ContainsFunc(f.axes, func(a explore.Axis) bool { return a.Name == "fold" }) && f.data.splits():
		return misuse("an axis of folds makes its own splits: leave out --test and the other flags that split the data")
	}
	d, err := f.data.open()
	if err != nil {
		return err
	}
	sweep, err := explore.NewSweep(d, f.settings.recipe(), f.axes, f.seeds)
	if err == nil {
		sweep, err = sweep.RankedBy(d, f.rankBy)
	}
	if err != nil {
		return usageError{err}
	}
	if err := f.introduce(cmd, d); err != nil {
		return err
	}
	f.options.Guard = guardOf(cmd).Guard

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
	for _, text := range s.Cautions {
		warn(cmd, "%s", text)
	}
	s.Trained, s.Skipped = done-skipped, skipped
	if err != nil {
		s.Status = train.Interrupted
	}
	if *f.json {
		return cmp.Or(printJSON(cmd, s), err)
	}
	return cmp.Or(s.print(cmd, folder), err)
}

// introduce shows the data as the first cell splits it, and
// points out settings and axes that none of the sweep's cells has a use for.
func (f *sweepFlags) introduce(cmd *cobra.Command, d *data.Dataset) error {
	variants, axes := [][]train.Choice{f.settings.choices}, []string{}
	for _, a := range f.axes {
		axes = append(axes, a.Name)
		if !(train.Choice{Name: a.Name}).Is(train.Model, train.Preset, train.Generative) { // only these decide what else applies
			continue
		}
		var crossed [][]train.Choice
		for _, choices := range variants {
			for _, value := range a.Values {
				crossed = append(crossed, append(slices.Clip(choices), train.Choice{Name: a.Name, Value: value}))
			}
		}
		variants = crossed
	}
	starts := make([]train.Settings, len(variants))
	for i, choices := range variants {
		var err error
		starts[i], err = train.Resolve(d, choices...)
		if err != nil {
			return err
		}
	}
	showData(cmd, d, starts[0].Split(d))
	f.settings.warnUnused(cmd, starts, axes...)
	return nil
}
