package app

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kronoscope/data"
	"kronoscope/model/train"
)

// dataFlags gathers the flags that say which data to open, and how.
type dataFlags struct {
	cmd    *cobra.Command
	source data.Source
}

// addDataFlags gives a command --data and the flags that go with it.
func addDataFlags(cmd *cobra.Command) *dataFlags {
	return addFlagsOf(cmd, data.Table())
}

// addReadingFlags is addDataFlags for a command that takes the data as an argument.
func addReadingFlags(cmd *cobra.Command) *dataFlags {
	return addFlagsOf(cmd, slices.DeleteFunc(data.Table(), func(s data.Setting) bool { return s.Name == "data" }))
}

func addFlagsOf(cmd *cobra.Command, settings []data.Setting) *dataFlags {
	f := &dataFlags{cmd: cmd}
	cmd.Flags().SetNormalizeFunc(americanSpelling)
	for _, setting := range settings {
		f.add(setting)
	}
	return f
}

// americanSpelling lets --color stand for --colour.
func americanSpelling(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	if name == "color" {
		return "colour"
	}
	return pflag.NormalizedName(name)
}

func (f *dataFlags) add(setting data.Setting) {
	set := func(text string) error {
		if setting.Path && text == "" {
			return fmt.Errorf("it %w", errEmpty)
		}
		return setting.Set(&f.source, text)
	}
	if setting.Switch {
		f.cmd.Flags().BoolFunc(setting.Name, setting.Help, set)
	} else {
		f.cmd.Flags().Func(setting.Name, setting.Help, set)
	}
	annotate(f.cmd, setting.Name, headingKey, dataHeading)
}

// open reads the data that the flags name.
func (f *dataFlags) open() (*data.Dataset, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	return f.load(func(progress data.Progress) (*data.Dataset, error) {
		return data.Open(f.cmd.Context(), f.source, progress)
	})
}

// load is like the function [load], and also refuses any flag that had no effect on the data.
func (f *dataFlags) load(open func(data.Progress) (*data.Dataset, error)) (*data.Dataset, error) {
	return load(f.cmd, func(progress data.Progress) (*data.Dataset, error) {
		d, err := open(progress)
		if err != nil {
			return nil, err
		}
		for _, unused := range d.Unused {
			if f.cmd.Flags().Changed(unused.Setting) {
				return nil, misuse("%s", unused.Reason)
			}
		}
		return d, nil
	})
}

func (f *dataFlags) check() error {
	if err := f.source.Validate(); err != nil {
		return usageError{err}
	}
	return nil
}

// splits reports whether any flag says which images are for testing.
func (f *dataFlags) splits() bool {
	return f.source.Test != "" || data.Source{}.With(data.Splitting, f.source) != data.Source{}
}

// given lists the data settings that have a flag on the command line, of these stages or of all.
func (f *dataFlags) given(stages ...data.Stage) []data.Setting {
	return slices.DeleteFunc(data.Table(), func(s data.Setting) bool {
		return !f.cmd.Flags().Changed(s.Name) || stages != nil && !slices.Contains(stages, s.Stage)
	})
}

// checkKept refuses flags, of these stages or of all, that would read a saved run's data in another way than it was.
func (f *dataFlags) checkKept(kept data.Source, stages ...data.Stage) error {
	for _, setting := range f.given(stages...) {
		if !setting.Path && setting.Get(f.source) != setting.Get(kept) {
			return misuse("a saved run reads and splits its images as it first did: to change --%s, start a new run", setting.Name)
		}
	}
	return nil
}

// relocate returns a run's source, with the paths given for data that has moved.
func (f *dataFlags) relocate(source data.Source) data.Source {
	for _, setting := range data.Table() {
		if given := setting.Get(f.source); setting.Path && given != "" {
			_ = setting.Set(&source, given) // any text will do as a path
		}
	}
	return source
}

// openOthers opens the images at path for a run's model. They are read as the flags
// say, and prepared as the run's own were.
func (f *dataFlags) openOthers(r *train.Run, path string) (*data.Dataset, error) {
	source := data.Source{Data: path}.With(data.Reading, f.source)
	return f.load(func(progress data.Progress) (*data.Dataset, error) {
		return r.Data.OpenImages(f.cmd.Context(), source, progress)
	})
}

// load reads data with a progress bar, and passes its warnings on.
func load(cmd *cobra.Command, open func(data.Progress) (*data.Dataset, error)) (*data.Dataset, error) {
	bar := newProgress(cmd)
	d, err := open(bar.show)
	bar.close()
	if err != nil {
		return nil, err
	}
	for _, warning := range d.Warnings {
		warn(cmd, "%s", warning)
	}
	return d, guardOf(cmd).addData(d)
}
