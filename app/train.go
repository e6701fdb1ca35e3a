package app

import (
	"fmt"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model"
	"kronoscope/model/train"
)

type trainFlags struct {
	settings            *settingFlags
	data                *dataFlags
	out, resume, replay string
	origin              *originFlags
	until               float64
	baselines           bool
	json                *bool

	stored *train.Run // in the file of --resume or --replay
}

func trainCommand() *cobra.Command {
	var f trainFlags
	cmd := &cobra.Command{
		Use:   "train",
		Short: "Train a model without a window",
		Long: `Train a model without a window, and measure it on the whole test set.
A generative model's likelihood gets a quick estimate, of a few seconds at most.

Settings that are not given suit themselves to the model and the data.
After Ctrl-C or a divergence, --out holds the last good state. It is also saved
every ten seconds, so --resume goes on from it after any other end.`,
		Example: `  kronoscope train --model mvgrbm --hidden 15x15 --epochs 10 --out run.npz
  kronoscope train --resume run.npz --epochs 20 --at 15:lr=0.01 --out run.npz
  kronoscope train --on run.npz --model classrbm --out stack.npz`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	cmd.Flags().StringVar(&f.out, "out", "", "save the run as `RUN.npz`")
	cmd.Flags().StringVar(&f.resume, "resume", "", "go on from `RUN.npz`; settings given change there")
	cmd.Flags().StringVar(&f.replay, "replay", "", "train `RUN.npz` again from its first step, with all its changes")
	cmd.Flags().Float64Var(&f.until, "until", 0, "stop at this `EPOCH`, which may be a fraction, without altering the schedule")
	addBaselinesFlag(cmd, &f.baselines)
	f.origin = addOriginFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("resume", "replay", "on")
	cmd.MarkFlagsMutuallyExclusive("resume", "replay", "init")
	f.json, f.settings, f.data = addJSONFlag(cmd), addSettingFlags(cmd), addDataFlags(cmd)
	return cmd
}

func (f *trainFlags) run(cmd *cobra.Command) error {
	d, t, err := f.start(cmd)
	if err != nil {
		return err
	}
	defer t.Close()
	if f.out != "" {
		if err := checkOutput(cmd, f.out, output.Run, f.origin.on, f.origin.init); err != nil {
			return err
		}
	}
	if f.replay != "" {
		// Settings given with --replay take effect where the record ends.
		out := f.out
		if resolved(out) == resolved(f.replay) {
			out = "" // a checkpoint would hold less than the file does
		}
		replayed := trainAndCheckpoint(cmd, t, out)
		if mismatch := f.stored.Mismatch(replayed); mismatch != "" && cmd.Context().Err() == nil {
			warn(cmd, "%s", mismatch)
		}
	}
	if cmd.Context().Err() == nil {
		if err := f.steer(cmd, t); err != nil {
			return err
		}
	}
	s, err := measureAndSave(cmd.Context(), trainAndCheckpoint(cmd, t, f.out), d, f.out, f.settings.threads)
	if err != nil {
		return err
	}
	var known *model.Likelihood
	if f.stored != nil && f.stored.Result != nil && f.stored.SameModel(s.run) {
		known = f.stored.Result.Likelihood
	}
	s.addQuickLikelihood(cmd, d, known, train.QuickSeconds, f.out, f.settings.threads)
	if err := f.assess(cmd, &s, t.Snapshot(), d); err != nil {
		return err
	}
	if err := s.print(cmd, *f.json); err != nil {
		return err
	}
	return s.outcome()
}

// assess adds to a summary the advice and, if they were asked for, the baselines.
func (f *trainFlags) assess(cmd *cobra.Command, s *summary, r *train.Run, d *data.Dataset) error {
	err := s.addAdvice(cmd, r, d, f.settings.threads)
	if err != nil || !f.baselines || cmd.Context().Err() != nil {
		return err
	}
	return s.measureBaselines(cmd, r, r.Settings.Split(d), f.settings.threads)
}

// start returns the trainer of a new run, a resumed one or a replay.
func (f *trainFlags) start(cmd *cobra.Command) (*data.Dataset, *train.Trainer, error) {
	path, begin := f.resume, train.Resume
	if f.replay != "" {
		path, begin = f.replay, train.Replay
	}
	if path == "" {
		return f.startNew(cmd)
	}
	r, err := train.Open(path)
	if err != nil {
		return nil, nil, err
	}
	if err := f.data.checkKept(r.Data.Source); err != nil {
		return nil, nil, err
	}
	d, err := openRunData(cmd, r, f.data.relocate(r.Data.Source))
	if err != nil {
		return nil, nil, err
	}
	f.stored = r
	t, err := begin(d, r, f.settings.options())
	return d, t, err
}

func (f *trainFlags) startNew(cmd *cobra.Command) (*data.Dataset, *train.Trainer, error) {
	origin, d, err := f.origin.open(f.data)
	if err != nil {
		return nil, nil, err
	}
	s, err := origin.Resolve(d, f.settings.choices...)
	if err != nil {
		return nil, nil, err
	}
	t, err := train.NewFrom(origin, d, s, f.settings.options())
	if err != nil {
		return nil, nil, err
	}
	showData(cmd, d, s.Split(d))
	f.origin.warnOfLeaks(cmd, origin, d, s)
	return d, t, nil
}

// steer applies the given settings, which a new run has already, and the plan.
func (f *trainFlags) steer(cmd *cobra.Command, t *train.Trainer) error {
	f.settings.warnUnused(cmd, []train.Settings{t.Snapshot().Settings})
	if f.resume != "" || f.replay != "" {
		for _, c := range f.settings.choices {
			if err := t.Set(c.Name, c.Value); err != nil {
				return err
			}
		}
	}
	if cmd.Flags().Changed("until") {
		if err := t.StopAt(f.until); err != nil {
			return err
		}
	}
	return f.settings.arrange(t)
}

func trainWithProgress(cmd *cobra.Command, t *train.Trainer) *train.Run {
	return trainAndCheckpoint(cmd, t, "")
}

// trainAndCheckpoint shows its progress, and saves the run to out as it goes, unless that is "".
func trainAndCheckpoint(cmd *cobra.Command, t *train.Trainer, out string) *train.Run {
	bar, checkpoint := newProgress(cmd), checkpointer(cmd, out)
	defer bar.close()
	return t.Train(cmd.Context(), func(r *train.Run) {
		checkpoint(r)
		if r.BalancesNext() {
			bar.show("balancing the model, so that its samples have the data's proportions", 0, 0)
			return
		}
		stage := fmt.Sprintf("epoch %.1f of %d", r.Epoch(), r.Settings.Epochs)
		if n := len(r.Curve); n > 0 {
			stage += fmt.Sprintf(", error %.4f", r.Curve[n-1].Test)
		}
		bar.show(stage, r.Seen, int64(r.Settings.Epochs)*int64(r.Data.Train))
	})
}
