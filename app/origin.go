package app

import (
	"cmp"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/model/train"
)

// originFlags name what a new run builds on.
type originFlags struct{ on, init string }

func addOnFlag(cmd *cobra.Command) *originFlags {
	f := new(originFlags)
	cmd.Flags().StringVar(&f.on, "on", "", "train a further layer on the hidden units of `RUN.npz`, which stays fixed")
	return f
}

func addOriginFlags(cmd *cobra.Command) *originFlags {
	f := addOnFlag(cmd)
	cmd.Flags().StringVar(&f.init, "init", "", "start from the weights in `FILE.npz`: a run, or plain arrays under a run's names")
	return f
}

// open reads the origin, and then the data. Unless the flags name other data, the origin's is taken.
func (f *originFlags) open(flags *dataFlags) (o train.Origin, d *data.Dataset, err error) {
	if f.init != "" {
		if o, err = train.OpenInit(f.init); err != nil {
			return o, nil, err
		}
	}
	if f.on != "" {
		base, err := train.OpenBase(f.on)
		if err != nil {
			return o, nil, err
		}
		o = base.WithWeightsOf(o)
	}
	own, named := o.Source(), flags.source.Data
	var kept data.Source
	if o.Below() != nil { // fixed layers take images only as they did
		kept = kept.With(data.Preparing, own)
	}
	switch same := data.SameImages(named, own.Data); {
	case named == "", same && o.Below() != nil && own.Labels != "none":
		kept = own
	case same: // another split would test on images that the weights have learned
		kept = kept.With(data.Splitting, own)
	}
	flags.fillFrom(kept)
	d, err = flags.open()
	return o, d, err
}

// warnOfLeaks says so if a run with these settings would be tested on images that its origin has learned.
func (f *originFlags) warnOfLeaks(cmd *cobra.Command, o train.Origin, d *data.Dataset, s train.Settings) {
	if leaks := o.Leaks(cmd.Context(), d, s); leaks > 0 {
		warn(cmd, "the weights of %s were trained on %d of this run's test images, which flatters it: keep that run's labels and split",
			cmp.Or(f.on, f.init), leaks)
	}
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
