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
	origin   *originFlags
	axes     []explore.Axis
	search   explore.Search
	seeds    int
	rankBy   explore.Criterion
	options  explore.SweepOptions
	out      string
	json     *bool
}

func sweepCommand() *cobra.Command {
	var f sweepFlags
	cmd := &cobra.Command{
		Use:   "sweep --grid NAME=VALUES... | --vary NAME=FROM..TO... --out DIR",
		Short: "Train every combination of some settings, or search their ranges",
		Long: `Train every combination of some settings, on all cores. Each cell is the run that
train makes with the same flags. DIR gets one run file a cell, and results.csv.

--vary searches in --trials runs: it spreads the first evenly, chooses the rest by a
model of those so far, and stops hopeless ones early. Beside --grid, each combination
has a search of its own.

Cells are ranked on validation images, never on the test set. Run again, a sweep
skips what is finished, so it can be resumed, or extended with more values, trials or seeds.
--grid fold=1..5/5 cross-validates: folds are averaged, as seeds are.
A cell that diverges is a result, and leaves the exit status 0.`,
		Example: `  kronoscope sweep --epochs 3 --grid lr=0.001..1/4 --grid hidden=10x10,15x15 --out rates
  kronoscope sweep --epochs 3 --vary lr=0.001..0.1 --vary terms=1,2,4 --trials 30 --out search
  parallel kronoscope sweep --grid model=mvgrbm,rbm --seeds 5 --threads 1 --shard {}/4 --out models ::: 1 2 3 4`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.Func("grid", "an axis, as `NAME=VALUES`: a list A,B,C or a range FROM..TO/N (repeatable)", func(text string) error {
		axis, err := explore.ParseAxis(text)
		f.axes = append(f.axes, axis)
		return err
	})
	flags.Func("vary", "search `NAME=FROM..TO`, or a list NAME=A,B,C (repeatable)", func(text string) error {
		r, err := explore.ParseRange(text)
		f.search.Ranges = append(f.search.Ranges, r)
		return err
	})
	flags.IntVar(&f.search.Trials, "trials", 0, "search with `N` trials; by default ten for each --vary")
	flags.IntVar(&f.seeds, "seeds", 0, "repeat each cell with `N` seeds, counting up from --seed")
	addRankFlag(cmd, &f.rankBy)
	flags.Func("shard", "train only part `I/N` of the cells, with I from 1", f.setShard)
	flags.StringVar(&f.out, "out", "", "keep the sweep in `DIR`")
	_ = cmd.MarkFlagRequired("out")
	_ = cmd.MarkFlagDirname("out")
	f.origin = addOnFlag(cmd)
	f.json, f.settings, f.data = addJSONFlag(cmd), addSettingFlags(cmd), addDataFlags(cmd)
	return cmd
}

func addRankFlag(cmd *cobra.Command, by *explore.Criterion) {
	cmd.Flags().Func("rank-by", "choose by this `FIGURE` on validation images: accuracy, error or likelihood; by default, what the model is for",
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

func (f *settingFlags) recipe(base train.Origin) explore.Recipe {
	r := explore.Recipe{Choices: f.choices, Base: base}
	for _, c := range f.plan {
		r.Plan = append(r.Plan, train.Change{Choice: c.Choice, Epoch: c.epoch})
	}
	return r
}

func (f *sweepFlags) run(cmd *cobra.Command) error {
	switch seeded := cmd.Flags().Changed("seeds"); {
	case seeded && f.seeds < 1:
		return misuse("seeds must be a whole number from 1 up, not %d", f.seeds)
	case cmd.Flags().Changed("trials") && f.search.Ranges == nil:
		return misuse("--trials needs something to search: give --vary, such as --vary lr=0.001..0.1")
	case cmd.Flags().Changed("trials") && f.search.Trials < 1:
		return misuse("trials must be a whole number from 1 up, not %d", f.search.Trials)
	case !seeded && len(f.axes) == 0 && f.search.Ranges == nil:
		return misuse("there is nothing to sweep: give --grid, such as --grid lr=0.01,0.1, or --vary, or --seeds")
	case slices.ContainsFunc(f.axes, func(a explore.Axis) bool { return a.Name == "fold" }) && f.data.splits():
		return misuse("an axis of folds makes its own splits: leave out --test and the other flags that split the data")
	}
	base, d, err := f.origin.open(f.data)
	if err != nil {
		return err
	}
	sweep, err := explore.NewSweep(d, f.settings.recipe(base), f.axes, f.seeds)
	if err == nil && f.search.Ranges != nil {
		sweep, err = sweep.Searching(d, f.search)
	}
	if err == nil {
		sweep, err = sweep.RankedBy(d, f.rankBy)
	}
	if err != nil {
		return usageError{err}
	}
	if err := f.introduce(cmd, base, d); err != nil {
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
func (f *sweepFlags) introduce(cmd *cobra.Command, base train.Origin, d *data.Dataset) error {
	variants, axes := [][]train.Choice{f.settings.choices}, []string{}
	all := slices.Clone(f.axes)
	for _, r := range f.search.Ranges {
		all = append(all, explore.Axis{Name: r.Name, Values: r.Steps(max(len(r.Values), 2))})
	}
	for _, a := range all {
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
		starts[i], err = base.Resolve(d, choices...)
		if err != nil {
			return err
		}
	}
	showData(cmd, d, starts[0].Split(d))
	f.origin.warnOfLeaks(cmd, base, d, starts[0])
	f.settings.warnUnused(cmd, starts, axes...)
	return nil
}
