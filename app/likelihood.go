package app

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
)

// likelihoodFlags ask for a model's likelihood, and say how hard to work at it.
type likelihoodFlags struct {
	wanted  bool
	options model.LikelihoodOptions
}

func (f *likelihoodFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.wanted, "likelihood", false, "also measure log p(X), in nats for each test image, beside that of independent pixels")
	flags.IntVar(&f.options.Chains, "chains", 0, "where the likelihood must be estimated, anneal `N` chains (default: as many as it needs)")
	flags.IntVar(&f.options.Temperatures, "temperatures", 0, "and take each through `N` temperatures (default: as many as it needs)")
}

func (f *likelihoodFlags) check(cmd *cobra.Command) error {
	chains, temperatures := cmd.Flags().Changed("chains"), cmd.Flags().Changed("temperatures")
	switch {
	case !f.wanted && (chains || temperatures):
		return misuse("--chains and --temperatures go with --likelihood")
	case chains && f.options.Chains == 0 || temperatures && f.options.Temperatures == 0:
		return misuse("--chains and --temperatures cannot be 0")
	}
	if err := f.options.Check(); err != nil {
		return misuse("--%v", err)
	}
	return nil
}

// TimedLikelihood adds its keys to a summary's. It is exported so that a summary can be read back from JSON.
type TimedLikelihood struct {
	model.Likelihood
	Seconds float64 `json:"likelihood_seconds"`
	quick   bool    // nobody asked for it
}

// measure warns of a figure that is not what the flags asked for.
func (f *likelihoodFlags) measure(cmd *cobra.Command, r *train.Run, parts train.Parts, threads int) (*TimedLikelihood, error) {
	l, err := measureLikelihood(cmd, r, parts, f.options, threads)
	switch {
	case err != nil:
		return nil, err
	case strings.HasPrefix(l.Warning, model.ErrNoDensity.Error()):
		warn(cmd, "%s; train it again with the default preset, whose gain cap keeps it there", l.Warning)
	case l.Nats == nil:
		warn(cmd, "%s", l.Warning)
	case l.Warning != "":
		warn(cmd, "%s; it needs more chains or temperatures, such as --chains %d --temperatures %d",
			l.Warning, max(l.Chains, 64), min(max(4*l.Temperatures, 10_000), model.MostTemperatures))
	case l.Chains == 0 && f.options.Chains+f.options.Temperatures > 0:
		warn(cmd, "this model's likelihood is exact, so --chains and --temperatures have no effect")
	}
	return l, nil
}

func measureLikelihood(cmd *cobra.Command, r *train.Run, p train.Parts, o model.LikelihoodOptions, threads int) (*TimedLikelihood, error) {
	bar, began := newProgress(cmd), time.Now()
	defer bar.close()
	o.Threads, o.Progress = threads, func(done, total int64) { bar.show("measuring the likelihood", done, total) }
	l, err := r.Likelihood(cmd.Context(), p.Train, p.Test, o)
	if err != nil {
		return nil, err
	}
	return &TimedLikelihood{Likelihood: *l, Seconds: time.Since(began).Seconds()}, nil
}

// addQuickLikelihood gives the summary of a run that has stopped its likelihood, in at most so many processor
// seconds, and saves that in out. Known is a figure of the same model, or nil. A failure is only worth a warning.
func (s *summary) addQuickLikelihood(
	cmd *cobra.Command, d *data.Dataset, known *model.Likelihood, seconds float64, out string, threads int,
) {
	r := s.run
	if !r.HasLikelihood() || s.outcome() != nil {
		return
	}
	effort := r.QuickEffort()
	effort.Seconds = min(effort.Seconds, seconds)
	l, err := measureLikelihood(cmd, r, r.Settings.Split(d), effort, threads)
	if err != nil {
		warn(cmd, "the likelihood was not measured: %v", err)
		return
	}
	if !l.Supersedes(known) {
		l.Likelihood = *known
	}
	l.quick = true
	s.TimedLikelihood = l
	s.keepLikelihood(cmd, out)
}

// keepLikelihood stores the summary's likelihood in the run's file, unless path is "".
func (s *summary) keepLikelihood(cmd *cobra.Command, path string) {
	if path == "" {
		return
	}
	s.run.Result.Likelihood = &s.Likelihood
	if err := s.run.KeepLikelihood(path); err != nil {
		warn(cmd, "the likelihood was not stored: %v", err)
	}
}

// printRows adds to a summary's table.
func (l *TimedLikelihood) printRows(w io.Writer, on string) {
	switch {
	case l.Nats == nil:
		fmt.Fprintf(w, "likelihood\tnone: %s\n", l.Warning)
	case l.IsVariational():
		fmt.Fprintf(w, "likelihood\tat least %.1f nats, by the variational bound, on %s; ± %.2f over the images\n", *l.Nats, on, l.DataError)
		if l.Chains > 0 {
			fmt.Fprintf(w, "\t± %.2f from the estimate of the top layer's Z\n", l.Error)
		}
	case l.Chains == 0:
		fmt.Fprintf(w, "likelihood\t%.1f nats, exactly, on %s; ± %.2f over the images\n", *l.Nats, on, l.DataError)
	default:
		fmt.Fprintf(w, "likelihood\t%.1f nats on %s; ± %.2f over the images, ± %.2f from the estimate\n", *l.Nats, on, l.DataError, l.Error)
	}
	if l.Nats != nil && l.Chains > 0 {
		fmt.Fprintf(w, "\tby AIS with %d chains of %d temperatures", l.Chains, l.Temperatures)
		if l.Reverse != nil {
			fmt.Fprintf(w, "; %.1f in reverse", *l.Reverse)
		}
		fmt.Fprintln(w)
		if l.Warning != "" && l.quick {
			fmt.Fprintln(w, "\tthis quick estimate cannot be trusted; for a careful one, run: kronoscope eval RUN.npz --likelihood")
		} else if l.Warning != "" {
			fmt.Fprintf(w, "\t%s\n", l.Warning)
		}
	}
	fmt.Fprintf(w, "baseline\t%.1f nats, for independent pixels\n", l.Baseline)
	if l.PPCA != nil {
		fmt.Fprintf(w, "baseline\t%.1f nats, for probabilistic PCA with as many weights\n", *l.PPCA)
	}
}
