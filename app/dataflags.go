package app

import (
	"cmp"

	"github.com/spf13/cobra"

	"kronoscope/data"
)

// dataFlags gathers the flags that say which data to open, and how.
type dataFlags struct {
	cmd    *cobra.Command
	source data.Source
}

// addDataFlags gives a command --data and the flags that go with it.
func addDataFlags(cmd *cobra.Command) *dataFlags {
	f := addReadingFlags(cmd)
	cmd.Flags().StringVar(&f.source.Data, "data", "", "the images, by `NAME|PATH` (default mnist)")
	return f
}

// addReadingFlags is addDataFlags for a command that takes the data as an argument.
func addReadingFlags(cmd *cobra.Command) *dataFlags {
	f := &dataFlags{cmd: cmd}
	flags, s := cmd.Flags(), &f.source
	flags.StringVar(&s.Test, "test", "", "separate test images at `PATH`")
	flags.TextVar(&s.Size, "size", data.Size{}, "resize the images to `RxC`")
	flags.TextVar(&s.Shape, "shape", data.Size{}, "the shape, `RxC`, of images that are stored flat")
	flags.BoolVar(&s.Transpose, "transpose", false, "swap the images' rows and columns")
	flags.StringVar(&s.Labels, "labels", "", "`WHERE` the labels are: first, last, none, a column, a variable or a file")
	flags.StringVar(&s.Variable, "variable", "", "the `NAME` of the images in a MAT or npz file")
	flags.StringVar(&s.Range, "range", "", "the stored values of `BLACK..WHITE`")
	flags.IntVar(&s.TrainPerClass, "train-per-class", 0, "train on `N` images of each class")
	flags.IntVar(&s.TrainPerGroup, "train-per-group", 0, "train on `N` images of each group")
	flags.Float64Var(&s.TestShare, "test-share", 0, "test on this `SHARE` of the images")
	return f
}

// open reads the data that the flags name.
func (f *dataFlags) open() (*data.Dataset, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	return openData(f.cmd, f.source)
}

func (f *dataFlags) check() error {
	s, given := f.source, f.cmd.Flags().Changed
	switch {
	case given("train-per-class") && s.TrainPerClass < 1:
		return misuse("train-per-class must be a whole number from 1 up, not %d", s.TrainPerClass)
	case given("train-per-group") && s.TrainPerGroup < 1:
		return misuse("train-per-group must be a whole number from 1 up, not %d", s.TrainPerGroup)
	case given("test-share") && !(s.TestShare > 0 && s.TestShare < 1):
		return misuse("test-share must be a number between 0 and 1, not %v", s.TestShare)
	}
	if err := s.Validate(); err != nil {
		return usageError{err}
	}
	return nil
}

// checkKept refuses flags that would read a saved run's data in another way than it was.
func (f *dataFlags) checkKept(kept data.Source) error {
	given := f.source
	asked := data.Source{
		Data: kept.Data, Test: kept.Test, Size: cmp.Or(given.Size, kept.Size), Shape: cmp.Or(given.Shape, kept.Shape),
		Transpose: given.Transpose || kept.Transpose, Labels: kept.Labels, Variable: cmp.Or(given.Variable, kept.Variable),
		Range: cmp.Or(given.Range, kept.Range), TrainPerClass: cmp.Or(given.TrainPerClass, kept.TrainPerClass),
		TrainPerGroup: cmp.Or(given.TrainPerGroup, kept.TrainPerGroup), TestShare: cmp.Or(given.TestShare, kept.TestShare),
	}
	if asked != kept {
		return misuse("a saved run reads and splits its images as it first did: to change that, start a new run")
	}
	return nil
}

// relocate returns a run's source, with the paths given for data that has moved.
func (f *dataFlags) relocate(source data.Source) data.Source {
	if f.source.Data != "" {
		source.Data = f.source.Data
	}
	if f.source.Test != "" {
		source.Test = f.source.Test
	}
	source.Labels = cmp.Or(f.source.Labels, source.Labels) // it may be a file
	return source
}

func openData(cmd *cobra.Command, source data.Source) (*data.Dataset, error) {
	return load(cmd, func(progress data.Progress) (*data.Dataset, error) { return data.Open(cmd.Context(), source, progress) })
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
	return d, nil
}
