package app

import (
	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/model/train"
)

func addInitFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "init", "", "start from the weights in `FILE.npz`: a run, or plain arrays under a run's names")
}

// openInit reads the weights of --init, or gives nil without it. Unless the flags name other data, that of those weights is taken.
func (f *trainFlags) openInit() (*train.Init, error) {
	if f.init == "" {
		return nil, nil
	}
	init, err := train.OpenInit(f.init)
	if err != nil {
		return nil, err
	}
	switch own, named := init.Source(), f.data.source.Data; {
	case named == "":
		f.data.fillFrom(own)
	case data.SameImages(named, own.Data): // another split would test on images that the weights have learned
		f.data.fillFrom(data.Source{}.With(data.Splitting, own))
	}
	return init, nil
}

// fillFrom takes the settings that no flag gives from another source. Any flag that splits the images replaces its whole split.
func (f *dataFlags) fillFrom(other data.Source) {
	if f.splits() {
		other = other.With(data.Splitting, data.Source{})
	}
	for _, setting := range f.given() {
		_ = setting.Set(&other, setting.Get(f.source)) // a valid value is read back exactly
	}
	f.source = other
}
