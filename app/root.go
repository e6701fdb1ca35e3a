// Package app is Kronoscope's command line, and the start of its window.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/train"
)

// Exit statuses, which scripts depend on.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitDiverged    = 3
	exitInterrupted = 130
)

// identity is the program's own part of FyneApp.toml.
type identity struct {
	Name, ID, Version string
	Build             int
}

// Main runs a command line, without the program's name, and returns the exit
// status. The manifest is the text of FyneApp.toml.
func Main(manifest string, args []string) int {
	var file struct{ Details identity }
	if _, err := toml.Decode(manifest, &file); err != nil {
		fmt.Fprintln(os.Stderr, "kronoscope: FyneApp.toml:", err)
		return exitFailed
	}

	limitHeap()
	cobra.MousetrapHelpText = "" // or a double-click on Windows would only print a notice
	ctx, stop := untilSignalled()
	defer stop()
	ctx, cancel := withFileGuard(ctx)
	defer cancel()

	root := rootCommand(file.Details)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups(), checkNotEmpty(cmd), train.CheckKernel()); err != nil {
			return err
		}
		started = true
		return nil
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		err = usageError{err} // cobra refused the flags or arguments
	}
	return conclude(cmd, cmp.Or(guardOf(cmd).refusal, err))
}

// limitHeap keeps garbage from doubling a heap that is mostly pixels and weights, which cost nothing to scan.
func limitHeap() {
	debug.SetMemoryLimit(data.Memory())
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(40)
	}
}

func rootCommand(self identity) *cobra.Command {
	root := windowCommand(self)
	root.Version = self.Version
	root.SilenceErrors, root.SilenceUsage = true, true
	setUsage(root)
	root.AddCommand(
		writing(trainCommand()),
		evalCommand(),
		writing(sampleCommand()),
		writing(figureCommand()),
		writing(screenshotCommand()),
		writing(inspectCommand()),
		fetchCommand(),
		writing(sweepCommand()),
		writing(tableCommand()),
		writing(applyCommand()),
		writing(tuneCommand()),
		writing(reproduceCommand()),
		writing(upscaleCommand()),
		writing(markCommand()),
		benchCommand(),
	)
	return root
}

// usageError is a mistake in the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func misuse(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// divergedError ends a command whose run has diverged.
type divergedError struct{ *train.Trouble }

func (e divergedError) Error() string {
	return fmt.Sprintf("diverged in epoch %.4g. %s %s", e.Epoch, e.Cause, e.Advice)
}

// conclude reports a command's error, and returns its exit status.
func conclude(cmd *cobra.Command, err error) int {
	if err == nil {
		return exitDone
	}
	if errors.Is(err, context.Canceled) {
		cmd.PrintErrln("kronoscope: interrupted")
		return exitInterrupted
	}
	cmd.PrintErrln("kronoscope:", err)
	if errors.Is(err, output.ErrOtherKind) {
		cmd.PrintErrln("Choose another name, or give --force.")
	}
	switch {
	case errors.As(err, new(usageError)), errors.As(err, new(*train.SettingError)):
		cmd.PrintErrf("See '%s --help'.\n", cmd.CommandPath())
		return exitUsage
	case errors.As(err, new(divergedError)):
		return exitDiverged
	}
	return exitFailed
}
