package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/explore"
	"kronoscope/model/superres"
	"kronoscope/model/train"
)

// writing gives --force to a command that writes files.
func writing(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Bool("force", false, "replace a file of another kind, though never an input or a run's data")
	return cmd
}

// fileGuard is a command's [output.Guard]. [checkOutput] tells it of each output
// and [load] of each data set, in either order.
type fileGuard struct {
	output.Guard
	outputs []string
	refusal error
	stop    context.CancelFunc // ends the command, even one that could do without its data
}

type fileGuardKey struct{}

func withFileGuard(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	return context.WithValue(ctx, fileGuardKey{}, &fileGuard{stop: stop}), stop
}

func guardOf(cmd *cobra.Command) *fileGuard {
	g := &fileGuard{stop: func() {}}
	if ctx := cmd.Context(); ctx != nil {
		if own, ok := ctx.Value(fileGuardKey{}).(*fileGuard); ok {
			g = own
		}
	}
	g.Force, _ = cmd.Flags().GetBool("force") // a command that writes nothing has no such flag
	return g
}

// checkOutput finds out, before the work is done, whether a result of that kind may and can be
// written to path. The inputs are the files and folders that the command was given.
func checkOutput(cmd *cobra.Command, path string, kind output.Kind, inputs ...string) error {
	g := guardOf(cmd)
	if _, err := os.Stat(path); err == nil {
		g.protect(inputs...)
		g.outputs = append(g.outputs, path)
	}
	if err := g.Check(path, kind); err != nil {
		return refusalAsMisuse(err)
	}
	return data.CheckWritable(path)
}

// protect adds inputs, and the data of those that are runs or sweeps, whether or not the command opens it.
func (g *fileGuard) protect(inputs ...string) {
	for _, path := range inputs {
		if explore.IsFolder(path) { // its figures and tables may lie in it
			g.Protect(append(archivesIn(path), filepath.Join(path, "sweep.json"), filepath.Join(path, "results.csv"))...)
		} else {
			g.Protect(path)
		}
		g.ProtectSource(dataBehind(path))
	}
}

// dataBehind returns the data that the run, sweep, dictionary or mixture at path was made from. Anything else is data itself.
func dataBehind(path string) data.Source {
	switch method, fitted := superres.MethodOf(path); {
	case output.KindOf(path) == output.Run:
		if r, err := train.OpenRecord(path); err == nil {
			return r.Data.Source
		}
	case fitted:
		if learned, err := method.Open(path); err == nil {
			return learned.Source()
		}
	case explore.IsFolder(path):
		if folder, err := explore.OpenFolder(path); err == nil {
			return folder.Sweep.Source
		}
	}
	return data.Source{Data: path}
}

func (g *fileGuard) addData(d *data.Dataset) error {
	g.ProtectData(d)
	for _, path := range g.outputs {
		if err := g.CheckInput(path); err != nil {
			g.refusal = refusalAsMisuse(err)
			g.stop()
			return g.refusal
		}
	}
	return nil
}

func refusalAsMisuse(err error) error {
	if errors.Is(err, output.ErrInput) || errors.Is(err, output.ErrOtherKind) {
		return usageError{err}
	}
	return err
}
