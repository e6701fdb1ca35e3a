package app

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/explore"
	"kronoscope/model/train"
)

type tuneFlags struct {
	settings *settingFlags
	data     *dataFlags
	budget   time.Duration
	rankBy   explore.Criterion
	out      string
	json     *bool
}

func tuneCommand() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:   "tune",
		Short: "Find good settings within a time budget",
		Long: `Find good settings with a rate range test and successive halving, on validation
images. Then train the winner on all the training images, for as many of its epochs
as fit, and measure it on the test set. The budget covers all of that.

--lr is only a first guess. Other settings that are given are kept; of those that
are not, the hidden size, decay, noise and shift are searched.

--rank-by likelihood starts from --preset generative, and searches the CD steps,
terms, sparsity and gain cap in place of the shift.`,
		Example: `  kronoscope tune --data faces.mat --budget 1m --out best.npz
  kronoscope tune --model classmvrbm --hidden 20x20`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	cmd.Flags().DurationVar(&f.budget, "budget", 30*time.Second, "take at most this `TIME`, such as 45s or 10m")
	addRankFlag(cmd, &f.rankBy)
	cmd.Flags().StringVar(&f.out, "out", "", "save the winner's run as `RUN.npz`")
	f.json, f.settings, f.data = addJSONFlag(cmd), addSettingFlags(cmd), addDataFlags(cmd)
	return cmd
}

// tuneSummary is what tune prints. Its JSON keys are a contract.
type tuneSummary struct {
	summary
	Tuning explore.Tuning `json:"tuning"`
}

func (f *tuneFlags) run(cmd *cobra.Command) error {
	began := time.Now()
	if f.budget <= 0 {
		return misuse("budget must be a time above zero, such as 30s, not %v", f.budget)
	}
	d, err := f.data.open()
	if err != nil {
		return err
	}
	if f.out != "" {
		if err := checkOutput(cmd, f.out, output.Run); err != nil {
			return err
		}
	}
	if err := f.warnUnused(cmd, d); err != nil {
		return err
	}
	stop := showClock(cmd, began, f.budget)
	forLikelihood := min(train.QuickSeconds*time.Second, f.budget/20+1)
	options := explore.TuneOptions{Budget: f.budget - forLikelihood - time.Since(began), Threads: f.settings.threads, RankBy: f.rankBy}
	tuning, r, err := explore.Tune(cmd.Context(), d, f.settings.recipe(), options)
	stop()
	if err != nil {
		return err
	}
	s, err := measureAndSave(cmd.Context(), r, d, f.out, f.settings.threads)
	if err != nil {
		return err
	}
	s.addQuickLikelihood(cmd, d, nil, forLikelihood.Seconds(), f.out, f.settings.threads)
	for _, text := range tuning.Cautions {
		warn(cmd, "%s", text)
	}
	if wanted := tuning.Winner.Epochs; r.Status == train.Finished && r.Epoch() < float64(wanted) && len(f.settings.plan) == 0 {
		warn(cmd, "the budget allowed %.6g of the winner's %d epochs", math.Round(r.Epoch()*100)/100, wanted)
	}
	if took := time.Since(began); took > f.budget {
		warn(cmd, "this took %.1f s, which is over the budget: the data must be read and the model measured, whatever else is cut",
			took.Seconds())
	}

	if *f.json {
		err = printJSON(cmd, tuneSummary{s, tuning})
	} else {
		err = cmp.Or(printTuning(cmd.OutOrStdout(), tuning), s.print(cmd, false))
	}
	if err != nil {
		return err
	}
	return s.outcome()
}

// warnUnused points out settings that the model has no use for, before the budget is spent.
func (f *tuneFlags) warnUnused(cmd *cobra.Command, d *data.Dataset) error {
	choices := f.settings.choices
	if f.rankBy == explore.ByLikelihood {
		choices = slices.Concat([]train.Choice{train.Preset.To(train.PresetGenerative)}, choices)
	}
	start, err := train.Resolve(d, choices...)
	if err != nil {
		return err
	}
	f.settings.warnUnused(cmd, []train.Settings{start})
	return nil
}

// showClock moves a progress bar through the budget, until it is stopped.
func showClock(cmd *cobra.Command, began time.Time, budget time.Duration) (stop func()) {
	bar, stopping := newProgress(cmd), make(chan struct{})
	go func() {
		for tick := time.Tick(200 * time.Millisecond); ; {
			select {
			case <-tick:
				bar.show("tuning", min(time.Since(began), budget).Milliseconds(), budget.Milliseconds()+1)
			case <-stopping:
				return
			}
		}
	}()
	return func() {
		stopping <- struct{}{}
		bar.close()
	}
}

func printTuning(out io.Writer, t explore.Tuning) error {
	w := new(strings.Builder)
	if len(t.Rates) > 0 {
		fmt.Fprintf(w, "Rate range test:\n%s\n", explore.TrialTable(t.Rates, 1, t.RankBy).Text())
	}
	if len(t.Trials) > 0 {
		trials := explore.TrialTable(t.Trials, len(t.Trials[0].Choices), t.RankBy)
		fmt.Fprintf(w, "Successive halving, on %d validation images:\n%s\n", t.Images, trials.Text())
		fmt.Fprint(w, "Chosen:")
		if t.RankBy == explore.ByLikelihood {
			fmt.Fprint(w, " --preset ", t.Winner.Preset)
		}
		for _, c := range t.Trials[0].Choices {
			setting, _ := train.Lookup(c.Name)
			fmt.Fprintf(w, " --%s %s", c.Name, setting.Get(t.Winner))
		}
		fmt.Fprintln(w)
	}
	_, err := fmt.Fprintf(out, "%s%s\n\n", w, t.Reason)
	return err
}
