package app

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kronoscope/data/output"
	"kronoscope/model/explore"
	"kronoscope/model/train"
)

type tuneFlags struct {
	settings *settingFlags
	data     *dataFlags
	origin   *originFlags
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
		Long: `Search around the defaults as sweep --vary does, with ranges, trials and epochs that are
chosen to fit the budget. Then train the winner, for as many of its epochs as fit, and
measure it on the test set. A budget that is too small to tell settings apart is refused.

Settings that are given are kept, but --lr only stretches the range of rates. The trials
are left in a folder beside --out, or among temporary files, which the window opens.`,
		Example: `  kronoscope tune --data faces.mat --budget 1m --out best.npz
  kronoscope tune --model classmvrbm --hidden 20x20`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	cmd.Flags().DurationVar(&f.budget, "budget", 0, "take about this `TIME`, such as 45s or 10m; by default 30s, or as long as the search needs")
	addRankFlag(cmd, &f.rankBy)
	cmd.Flags().StringVar(&f.out, "out", "", "save the winner's run as `RUN.npz`")
	f.origin = addOnFlag(cmd)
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
	if f.budget <= 0 && cmd.Flags().Changed("budget") {
		return misuse("budget must be a time above zero, such as 30s, not %v", f.budget)
	}
	base, d, err := f.origin.open(f.data)
	if err != nil {
		return err
	}
	if f.out != "" {
		if err := checkOutput(cmd, f.out, output.Run, f.origin.on); err != nil {
			return err
		}
	}
	start, err := base.Resolve(d, f.settings.choices...)
	if err != nil {
		return err
	}
	showData(cmd, d, start.Split(d))
	f.origin.warnOfLeaks(cmd, base, d, start)
	f.settings.warnUnused(cmd, []train.Settings{start})
	options := explore.TuneOptions{Budget: f.budget, Began: began, Threads: f.settings.threads, RankBy: f.rankBy, Trains: true}
	plan, err := explore.PlanTuning(cmd.Context(), d, f.settings.recipe(base), options)
	if err != nil {
		return cmp.Or(cmd.Context().Err(), error(usageError{err}))
	}
	stop := showClock(cmd, began, plan.Budget)
	folder, tuning, r, err := f.search(cmd, plan)
	stop()
	if err != nil {
		return err
	}
	s, err := measureAndSave(cmd.Context(), r, d, f.out, f.settings.threads)
	if err != nil {
		return err
	}
	s.addQuickLikelihood(cmd, d, nil, min(train.QuickSeconds, plan.Budget.Seconds()/20), f.out, f.settings.threads)
	for _, text := range tuning.Cautions {
		warn(cmd, "%s", text)
	}
	if wanted := tuning.Winner.Epochs; r.Status == train.Finished && r.Epoch() < float64(wanted) && len(f.settings.plan) == 0 {
		warn(cmd, "the budget allowed %.6g of the winner's %d epochs", math.Round(r.Epoch()*100)/100, wanted)
	}
	if took := time.Since(began); took > plan.Budget+plan.Budget/10 {
		warn(cmd, "this took %.1f s, which is over the budget: the work went slower than it had begun",
			took.Seconds())
	}

	if *f.json {
		err = printJSON(cmd, tuneSummary{s, tuning})
	} else {
		err = cmp.Or(printTuning(cmd.OutOrStdout(), folder, tuning), s.print(cmd, false))
	}
	if err != nil {
		return err
	}
	return s.outcome()
}

// search makes the trials in a new folder, and trains the winner.
func (f *tuneFlags) search(cmd *cobra.Command, plan *explore.TuningPlan) (*explore.Folder, explore.Tuning, *train.Run, error) {
	parent, name := os.TempDir(), "kronoscope"
	if f.out != "" {
		parent, name = filepath.Dir(f.out), strings.TrimSuffix(filepath.Base(f.out), filepath.Ext(f.out))
	}
	dir, err := os.MkdirTemp(parent, name+"-trials-*")
	if err != nil {
		return nil, explore.Tuning{}, nil, fmt.Errorf("cannot make a folder for the trials: %w", err)
	}
	folder, tuning, err := plan.Search(cmd.Context(), dir, explore.SweepOptions{Threads: f.settings.threads})
	if err != nil {
		warn(cmd, "the trials so far are in %s", dir)
		return nil, tuning, nil, err
	}
	r, err := plan.Train(cmd.Context(), tuning)
	return folder, tuning, r, err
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

func printTuning(out io.Writer, f *explore.Folder, t explore.Tuning) error {
	best := f.RankingTable()
	best.Rows = best.Rows[:min(bestShown, len(best.Rows))]
	text := fmt.Sprintf("%d trials, kept in %s\n\nThe best, on %d validation images:\n%s\nChosen:", len(t.Trials), f.Dir, t.Images, best.Text())
	for _, c := range t.Chosen {
		text += " --" + c.Name + " " + c.Value
	}
	_, err := fmt.Fprintf(out, "%s\n%s\n\n", text, t.Reason)
	return err
}
