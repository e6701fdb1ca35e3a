package app

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/ui"
	"kronoscope/ui/homework"
)

const withoutWindow = "Use 'kronoscope train' to train without one, and 'kronoscope figure' or 'kronoscope screenshot' to see the result"

// windowFlags say what a window opens with, on a display or in a screenshot.
type windowFlags struct {
	settings *settingFlags
	data     *dataFlags
	options  ui.Options
	origin   *originFlags
}

func windowCommand(self identity) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "kronoscope [DATA | RUN.npz | SWEEP | LESSON]",
		Short: "Watch matrix-variate RBMs learn, and steer them",
		Long: `Watch matrix-variate Restricted Boltzmann Machines learn, and steer them.

With no command this opens the window, already training: on MNIST, on the
images at DATA, or paused at a saved run. Given the folder of a sweep it shows
that, and given a lesson's file it begins the lesson.`,
		Example: `  kronoscope
  kronoscope faces/ --model classmvrbm
  kronoscope run.npz`,
		Args:                       arguments(0, 1),
		SuggestionsMinimumDistance: 2,
	}
	f := addWindowFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && ui.IsLesson(args[0]) {
			f.options.Lesson, args = args[0], nil
		}
		if err := f.check(cmd, args); err != nil {
			return err
		}
		if err := checkDisplay(); err != nil {
			return err
		}
		if err := f.open(cmd, args, false); err != nil {
			return err
		}
		return showWindow(cmd.Context(), self, f.options)
	}
	return cmd
}

func addWindowFlags(cmd *cobra.Command) *windowFlags {
	f := &windowFlags{}
	cmd.Flags().StringVar(&f.options.Tab, "tab", "", "open at the tab of this `NAME`")
	cmd.Flags().StringVar(&f.options.Theme, "theme", "", "the colours: `light|dark`")
	_ = cmd.RegisterFlagCompletionFunc("tab", cobra.FixedCompletions(ui.Tabs(), cobra.ShellCompDirectiveNoFileComp))
	f.origin = addOriginFlags(cmd)
	f.settings, f.data = addSettingFlags(cmd), addDataFlags(cmd)
	return f
}

// check refuses a bad command line before any slow work.
func (f *windowFlags) check(cmd *cobra.Command, args []string) error {
	if err := f.options.Check(); err != nil {
		return usageError{err}
	}
	if f.options.Lesson != "" && (f.settings.given() || len(f.data.given()) > 0) {
		return misuse("a lesson chooses its own data and settings, so it takes no flags for those")
	}
	stored := len(args) > 0 && (ui.IsRun(args[0]) || explore.IsFolder(args[0]))
	if *f.origin != (originFlags{}) && (stored || f.options.Lesson != "" || strings.EqualFold(f.options.Tab, "upscale")) {
		return misuse("--init and --on begin a new run on images, so they go with no saved run, sweep, lesson or upscaling")
	}
	if len(args) == 0 || stored {
		return nil
	}
	if homework.Is(args[0]) {
		return misuse("%s is homework: give it to 'kronoscope mark', or drop it on the window", args[0])
	}
	if cmd.Flags().Changed("data") {
		return misuse("give the data as an argument or with --data, not both")
	}
	if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 && !namesData(args[0]) {
		return misuse("there is no command, file or data set %q; did you mean %s?", args[0], similar[0])
	} else if !namesData(args[0]) {
		return misuse("there is no command, file or data set %q", args[0])
	}
	return cmd.Flags().Set("data", args[0])
}

func namesData(arg string) bool {
	_, err := os.Stat(arg)
	return err == nil || slices.ContainsFunc(data.Catalogue(), func(e data.Entry) bool { return strings.EqualFold(e.Name, arg) })
}

// open finds the window's first run: a saved one, or a new one, which may be trained to its end.
func (f *windowFlags) open(cmd *cobra.Command, args []string, finishNew bool) (err error) {
	o := &f.options
	o.Threads = f.settings.threads
	if len(args) > 0 && explore.IsFolder(args[0]) {
		if o.Sweep, err = explore.OpenFolder(args[0]); err != nil {
			return err
		}
		args = bestCell(o.Sweep)
	}
	steering := trainFlags{settings: f.settings, data: f.data, origin: f.origin}
	var t *train.Trainer
	switch isNew := len(args) == 0 || !ui.IsRun(args[0]); {
	case isNew && strings.EqualFold(o.Tab, "upscale"):
		for _, setting := range f.data.given() {
			if setting.Name != "data" {
				return misuse("--tab upscale cuts its own patches from the photographs, so it takes no --%s", setting.Name)
			}
		}
		o.Data, t, err = startOnPatches(cmd, f.data.source.Data, f.settings, f.settings.options())
	case isNew:
		o.Data, t, err = steering.start(cmd)
	default:
		o.Path, steering.resume = args[0], args[0]
		o.Run, err = train.Open(o.Path)
		if err != nil {
			return err
		}
		if err := f.data.checkKept(o.Run.Data.Source); err != nil {
			return err
		}
		o.Data, o.DataError = openRunData(cmd, o.Run, f.data.relocate(o.Run.Data.Source))
		if o.DataError != nil && f.settings.given() {
			return fmt.Errorf("the run's settings cannot change without its data: %w", o.DataError)
		} else if o.DataError != nil {
			warn(cmd, "%v", o.DataError)
			return cmd.Context().Err()
		}
		t, err = train.Resume(o.Data, o.Run, f.settings.options())
	}
	if err != nil {
		return err
	}
	defer t.Close()
	if err := steering.steer(cmd, t); err != nil {
		return err
	}
	if finishNew && o.Path == "" {
		trainWithProgress(cmd, t)
	}
	if len(f.settings.choices) > 0 {
		o.Path = "" // the file no longer holds this run
	}
	o.Run = t.Snapshot()
	return cmd.Context().Err()
}
