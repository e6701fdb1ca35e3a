// Package reproduce runs the experiments of the two papers. It needs no display.
package reproduce

import (
	"context"

	"kronoscope/data"
	"kronoscope/ui/internal/study"
)

// Options say what to run, and where.
type Options struct {
	Experiments  []string // none means all
	DataDir, Out string
	Quick        bool
	Threads      int // 0 means every core
}

// Run measures whatever the folder Out does not hold yet.
func Run(ctx context.Context, o Options, progress data.Progress) error {
	experiments, err := study.Select(o.Experiments)
	if err != nil {
		return err
	}
	options := study.Options{Experiments: experiments, DataDir: o.DataDir, Out: o.Out}
	if o.Quick {
		options.Scale = study.Quick
	}
	s, err := study.Open(ctx, options, progress)
	if err != nil {
		return err
	}
	return s.Run(ctx, o.Threads, progress)
}
