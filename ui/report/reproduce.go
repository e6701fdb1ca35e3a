package report

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/study"
)

// Options say what to run, and where.
type Options struct {
	Experiments []string // by name, or by the papers' numbers; none means all
	DataDir     string   // without it, only data that is embedded or fetched is used
	Out         string   // the folder for results and the report
	Quick       bool     // a minute's run, whose figures are not comparable
	ReportOnly  bool     // train nothing, and report the results that Out holds
	Force       bool     // replace files in Out that are no report's
	Threads     int      // jobs at a time; 0 means one for each core

	// Warn, if set, is told what is missing from the data or amiss with it, as that is found.
	Warn func(warning string)
}

// Experiments describes the experiments, one to a line.
func Experiments() string {
	var lines []string
	for _, e := range study.Experiments {
		lines = append(lines, fmt.Sprintf("  %-15s %s", e.Name, e.Title))
	}
	return strings.Join(lines, "\n")
}

// Check says what is wrong with the options themselves, if anything.
func (o Options) Check() error {
	_, err := study.Select(o.Experiments)
	switch {
	case o.Out == "":
		return errors.New("name a folder for the report")
	case o.Threads < 0:
		return fmt.Errorf("threads must be 0 or more, not %d", o.Threads)
	}
	return err
}

// Run measures whatever the folder Out does not hold yet, and writes the report
// there. If the context ends, a later call goes on from where this one stopped.
// Data that is missing is no error: its rows are marked as not run.
func Run(ctx context.Context, o Options, progress data.Progress) (*Summary, error) {
	if err := errors.Join(o.Check(), o.checkOut()); err != nil {
		return nil, err
	}
	options := study.Options{DataDir: o.DataDir, Out: o.Out}
	options.Experiments, _ = study.Select(o.Experiments)
	if o.Quick {
		options.Scale = study.Quick
	}
	s, err := study.Open(ctx, options, progress)
	if err != nil {
		return nil, err
	}
	early := Warnings(s)
	o.warn(early)
	if !o.ReportOnly {
		if err := s.Run(ctx, o.Threads, progress); err != nil {
			return nil, err
		}
	}
	summary, err := Write(ctx, s, progress)
	if err != nil {
		return nil, err
	}
	o.warn(summary.Warnings[len(early):])
	return summary, nil
}

func (o Options) checkOut() error {
	guard := output.Guard{Force: o.Force}
	guard.Protect(o.DataDir)
	return Check(o.Out, &guard)
}

func (o Options) warn(warnings []string) {
	for _, warning := range warnings {
		if o.Warn != nil {
			o.Warn(warning)
		}
	}
}
