package app

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/model/apply"
	"kronoscope/model/train"
)

type evalFlags struct {
	data       *dataFlags
	threads    int
	json       *bool
	likelihood likelihoodFlags
	baselines  bool

	ownPath string         // where the run's own data is; never an export that stands in for it
	heldOut *data.Set      // the run's own test images, if they are at hand
	novelty *apply.Novelty // nil unless --test has classes that the run never saw
}

func evalCommand() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval RUN.npz",
		Short: "Measure a saved run",
		Long: `Measure a saved run on its whole test set, or on all the images of --test.

Those are resized to fit the model, and their classes are matched by name. The
flags that say how to read data apply to them. Give --data if the run's own data
has moved, or for release 0.1's export of it. If they have classes that the run
never saw, novelty_auc says how well free energy tells those from its own.

--likelihood is exact for MVGRBM and for a binary layer of up to 20 units. For the
rest it is estimated by annealed importance sampling (AIS), forwards and in reverse,
until the two agree or about five processor minutes have gone. A figure of the run's
own test images is kept in RUN.npz, unless that holds a better one or is read-only.`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	f.json, f.data = addJSONFlag(cmd), addDataFlags(cmd)
	f.likelihood.addTo(cmd)
	addBaselinesFlag(cmd, &f.baselines)
	addThreadsFlag(cmd, &f.threads)
	return cmd
}

func (f *evalFlags) run(cmd *cobra.Command, path string) error {
	if err := f.likelihood.check(cmd); err != nil {
		return err
	}
	r, err := train.Open(path)
	if err != nil {
		return err
	}
	if err := f.checkData(r); err != nil {
		return err
	}
	parts, err := f.images(cmd, r)
	if err != nil {
		return err
	}
	if err := f.checkOtherImages(cmd, r, &parts, path); err != nil {
		return err
	}
	r.Result, err = r.Evaluate(cmd.Context(), parts.Train, parts.Test, f.threads)
	if err != nil {
		return err
	}
	s := summarise(r)
	if f.novelty != nil {
		s.novelty, s.NoveltyAUC = f.novelty, &f.novelty.AUC
	}
	if f.baselines {
		if err := s.measureBaselines(cmd, r, parts, f.threads); err != nil {
			return err
		}
	}
	if f.likelihood.wanted {
		if s.TimedLikelihood, err = f.likelihood.measure(cmd, r, parts, f.threads); err != nil {
			return err
		}
		if f.data.source.Test == "" {
			s.keepLikelihood(cmd, path)
		}
	}
	return s.print(cmd, *f.json)
}

// checkData refuses flags that would prepare or split the images in another way than the run's.
// Those that say how to read them are for the images of --test, if there are any.
func (f *evalFlags) checkData(r *train.Run) error {
	if f.data.source.Test == "" {
		return f.data.checkKept(r.Data.Source)
	}
	return f.data.checkKept(r.Data.Source, data.Preparing, data.Splitting, data.Labelling, data.Versioning)
}

// images returns the test images, and the training images if they can be had.
func (f *evalFlags) images(cmd *cobra.Command, r *train.Run) (train.Parts, error) {
	own, other := r.Data.Source, f.data.source
	if other.Data != "" {
		own.Data = other.Data
	}
	own.Validation = cmp.Or(other.Validation, own.Validation)
	if other.Test == "" {
		own.Labels = cmp.Or(other.Labels, own.Labels) // a file of them may have moved too
	}
	var parts train.Parts
	f.ownPath = own.Data
	switch trainedOn, err := openRunData(cmd, r, own); {
	case err == nil:
		parts, f.ownPath = r.Settings.Split(trainedOn), trainedOn.Source.Data
	case other.Data != "" || f.likelihood.wanted || f.baselines || cmd.Context().Err() != nil:
		return parts, err
	case other.Test == "":
		return parts, fmt.Errorf("%w. Without its data, --test DATA still measures the run on other images", err)
	case !r.Shape().Predicts():
		warn(cmd, "1-NN needs the training images, so there is no accuracy: %v", err)
	}
	if other.Test == "" {
		return parts, nil
	}
	moved := new(*r)
	moved.Data.Source.Data = own.Data
	d, err := f.data.openOthers(r, other.Test)
	if err != nil {
		return parts, err
	}
	f.heldOut, parts.Test = parts.Test, d.All
	f.novelty, err = apply.FindNovelty(cmd.Context(), moved, d, f.heldOut, f.threads)
	return parts, err
}

// checkOtherImages says where the images of --test give no figure, or one that flatters.
// It drops labels that cannot be scored.
func (f *evalFlags) checkOtherImages(cmd *cobra.Command, r *train.Run, parts *train.Parts, path string) error {
	test := f.data.source.Test
	if test == "" {
		return nil
	}
	ownData := data.SameImages(test, f.ownPath) || data.SameImages(test, f.data.source.Data)
	if ownData && f.novelty != nil { // it is named for its other classes
		parts.Test = f.heldOut
		return nil
	}
	if parts.Test.Classes == nil && r.Data.Classes != nil {
		text := fmt.Sprintf("%s has no labels, so there is no accuracy; for the class of each image, run: kronoscope apply %s "+
			"%[1]s --out predictions.csv", test, path)
		if !r.Shape().Reconstructs() {
			return errors.New(text)
		}
		warn(cmd, "%s", text)
	}
	if mismatch := apply.CheckClasses(r, parts.Test); mismatch != nil {
		text := fmt.Sprintf("there is no accuracy on the images of %s: %v", test, mismatch)
		if !r.Shape().Reconstructs() && f.novelty == nil {
			return errors.New(text)
		}
		warn(cmd, "%s", text)
		parts.Test = parts.Test.Unlabelled()
	}
	if r.Data.Classes != nil {
		parts.Test = parts.Test.WithClasses(r.Data.Classes)
	}
	if ownData {
		return misuse("--test names the training data, so the figures would flatter the model: without it, eval takes the run's own test images")
	}
	return nil
}
