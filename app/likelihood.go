package app

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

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
	flags.IntVar(&f.options.Chains, "chains", 256, "where the likelihood must be estimated, anneal `N` chains; fewer flatter the model")
	flags.IntVar(&f.options.Temperatures, "temperatures", 10_000, "and take each through `N` temperatures")
}

func (f *likelihoodFlags) check(cmd *cobra.Command) error {
	switch {
	case !f.wanted && (cmd.Flags().Changed("chains") || cmd.Flags().Changed("temperatures")):
		return misuse("--chains and --temperatures go with --likelihood")
	case f.options.Chains == 0 || f.options.Temperatures == 0:
		return misuse("--chains and --temperatures cannot be 0")
	}
	if err := f.options.Check(); err != nil {
		return misuse("--%v", err)
	}
	return nil
}

// timedLikelihood adds its keys to a summary's.
type timedLikelihood struct {
	model.Likelihood
	Seconds float64 `json:"likelihood_seconds"`
}

// measure returns nil unless the likelihood is wanted.
func (f *likelihoodFlags) measure(cmd *cobra.Command, r *train.Run, parts train.Parts, threads int) (*timedLikelihood, error) {
	if !f.wanted {
		return nil, nil
	}
	bar, began := newProgress(cmd), time.Now()
	o := f.options
	o.Threads, o.Progress = threads, func(done, total int64) { bar.show("measuring the likelihood", done, total) }
	l, err := r.Model.Likelihood(cmd.Context(), parts.Train, parts.Test, o)
	bar.close()
	if err != nil {
		return nil, err
	}
	switch {
	case l.Nats == nil && r.Shape().Linear():
		warn(cmd, "%s; train it with --gain-cap 0.999, or --preset generative", l.Warning)
	case l.Warning != "":
		warn(cmd, "%s", l.Warning)
	}
	return &timedLikelihood{*l, time.Since(began).Seconds()}, nil
}

// printRows adds to a summary's table.
func (l *timedLikelihood) printRows(w io.Writer, on string) {
	switch {
	case l.Nats == nil:
		fmt.Fprintf(w, "likelihood\tnone: %s\n", l.Warning)
	case l.Chains == 0:
		fmt.Fprintf(w, "likelihood\t%.1f nats, exactly, on %s\n", *l.Nats, on)
	default:
		fmt.Fprintf(w, "likelihood\t%.1f ± %.2f nats, on %s\n", *l.Nats, l.Error, on)
		fmt.Fprintf(w, "\tby AIS with %d temperatures; %.0f of %d chains count", l.Temperatures, l.EffectiveChains, l.Chains)
		if l.Warning != "" {
			fmt.Fprint(w, ", so it cannot be trusted")
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintf(w, "baseline\t%.1f nats, for independent pixels\n", l.Baseline)
}
