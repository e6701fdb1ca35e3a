package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/model/train"
)

// fileGuard keeps a command from writing over what it reads. [checkOutput] tells it
// of each output and [load] of each data set, in either order.
type fileGuard struct {
	outputs []string // that exist already
	data    []*data.Dataset
	refusal error
	stop    context.CancelFunc // ends the command, even one that could do without its data
}

type fileGuardKey struct{}

func withFileGuard(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	return context.WithValue(ctx, fileGuardKey{}, &fileGuard{stop: stop}), stop
}

func guardOf(cmd *cobra.Command) *fileGuard {
	if ctx := cmd.Context(); ctx != nil {
		if g, ok := ctx.Value(fileGuardKey{}).(*fileGuard); ok {
			return g
		}
	}
	return &fileGuard{stop: func() {}}
}

// checkOutput finds out, before the work is done, whether its result could be written
// to path. It refuses to write over a file that the command's data is read from, or
// over any of its other inputs.
func checkOutput(cmd *cobra.Command, path string, inputs ...string) error {
	if err := checkReplaceable(cmd, path, inputs...); err != nil {
		return err
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".kronoscope-*")
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, cause.Err)
	} else if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// checkReplaceable is the part of [checkOutput] that concerns a file that is there already.
func checkReplaceable(cmd *cobra.Command, path string, inputs ...string) error {
	existing, err := os.Stat(path)
	switch {
	case err != nil:
		return nil
	case existing.IsDir():
		return fmt.Errorf("cannot write %s: it is a folder", path)
	case !existing.Mode().IsRegular():
		return fmt.Errorf("cannot write %s: it is not an ordinary file", path)
	}
	for _, input := range inputs {
		if other, err := os.Stat(input); err == nil && os.SameFile(existing, other) {
			return overwrites(path)
		}
	}
	// A run that lies among the data has been looked into, but is no part of it.
	if _, err := train.OpenRecord(path); err == nil {
		return nil
	}
	g := guardOf(cmd)
	g.outputs = append(g.outputs, path)
	return g.compare(g.data, []string{path})
}

func (g *fileGuard) addData(d *data.Dataset) error {
	g.data = append(g.data, d)
	return g.compare([]*data.Dataset{d}, g.outputs)
}

func (g *fileGuard) compare(sets []*data.Dataset, outputs []string) error {
	for _, d := range sets {
		for _, path := range outputs {
			if d.ReadFrom(path) {
				g.refusal = overwrites(path)
				g.stop()
				return g.refusal
			}
		}
	}
	return nil
}

func overwrites(path string) error {
	return misuse("%s is an input of this command, and would be overwritten", path)
}
