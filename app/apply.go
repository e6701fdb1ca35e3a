package app

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model"
	"kronoscope/model/apply"
	"kronoscope/model/train"
)

type applyFlags struct {
	data      *dataFlags
	out, mask string
	threads   int
	json      *bool
}

func applyCommand() *cobra.Command {
	var f applyFlags
	cmd := &cobra.Command{
		Use:   "apply RUN.npz DATA --out FILE.csv|FILE.npz|DIR/",
		Short: "Take new images through a saved run",
		Long: `Take new images, labelled or not, through a saved run. They are prepared as its
training images were, and come out in the order of inspect --export.

  FILE.csv   a row for each: its file, class, probabilities, error, free energy and features
  FILE.npz   the same as arrays, with the reconstructions
  DIR/       the reconstructions as pictures, with results.csv; a model that only
             classifies sorts the images into a folder for each class

A model that is no classifier predicts by 1-NN on its features, which needs its
training images: give --data if they have moved.`,
		Example: `  kronoscope apply run.npz new-faces --out predictions.csv
  kronoscope apply run.npz damaged --mask holes.png --out mended/`,
		Args: arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0], args[1]) },
	}
	cmd.Flags().StringVar(&f.out, "out", "", "write to `PATH`, which ends in .csv, .npz or /")
	cmd.Flags().StringVar(&f.mask, "mask", "", "fill in the pixels that are white in this `IMAGE`")
	_ = cmd.MarkFlagRequired("out")
	f.data = &dataFlags{cmd: cmd}
	for _, setting := range data.Table() {
		if setting.Name == "data" {
			setting.Help = "the `PATH` of the run's training images, if they have moved"
		}
		if setting.Name == "data" || setting.Stage == data.Reading {
			f.data.add(setting)
		}
	}
	addThreadsFlag(cmd, &f.threads)
	f.json = addJSONFlag(cmd)
	return cmd
}

func (f *applyFlags) toFolder() bool {
	return os.IsPathSeparator(f.out[len(f.out)-1]) || isFolder(f.out)
}

func (f *applyFlags) run(cmd *cobra.Command, runPath, images string) error {
	ending := strings.ToLower(filepath.Ext(f.out))
	inputs := []string{runPath, images, f.mask, f.data.source.Data, f.data.source.Labels}
	switch {
	case f.toFolder():
		guardOf(cmd).protect(inputs...)
	case ending != ".csv" && ending != ".npz":
		return misuse("--out must end in .csv or .npz, or in / for a folder of pictures, and %q does not", f.out)
	default:
		if err := checkOutput(cmd, f.out, output.Results, inputs...); err != nil {
			return err
		}
	}
	job, err := f.prepare(cmd, runPath, images)
	if err != nil {
		return err
	}
	bar := newProgress(cmd)
	job.Progress = bar.show
	switch {
	case f.toFolder():
		err = job.SavePictures(cmd.Context(), f.out, &guardOf(cmd).Guard)
	case ending == ".csv":
		err = apply.Save(cmd.Context(), f.out, job.WriteCSV)
	default:
		err = apply.Save(cmd.Context(), f.out, job.WriteNPZ)
	}
	bar.close()
	if err != nil {
		return refusalAsMisuse(err)
	}
	s := job.Run.Settings
	if *f.json {
		return printJSON(cmd, applied{Out: f.out, Model: s.Model, Images: job.Images.Len(), Predicted: job.Predicts()})
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s %v%s on %d images: %s\n", s.Model.Title(), s.Hidden, job.Run.Data.Below.Words(),
		job.Images.Len(), f.out)
	return err
}

// applied is what apply prints. Its JSON keys are a contract.
type applied struct {
	Out       string     `json:"out"`
	Model     model.Kind `json:"model"`
	Images    int        `json:"images"`
	Predicted bool       `json:"predicted"` // whether each image was given a class
}

func (f *applyFlags) prepare(cmd *cobra.Command, runPath, images string) (job apply.Job, err error) {
	if err := f.data.check(); err != nil {
		return job, err
	}
	job.Threads = f.threads
	job.Run, err = train.Open(runPath)
	if err == nil && f.data.source.Data != "" && !searchesTraining(job.Run) {
		err = misuse("--data gives 1-NN its training images, and this run has no use for them: " +
			"it is a classifier, or learned from no labels")
	}
	if err == nil && f.mask != "" {
		job.Mask, err = apply.OpenMask(cmd.Context(), job.Run, f.mask)
	}
	if err != nil {
		return job, err
	}
	source := f.data.source
	source.Data = images
	d, err := f.data.load(func(progress data.Progress) (*data.Dataset, error) {
		return apply.Open(cmd.Context(), job.Run, source, progress)
	})
	if err != nil {
		return job, err
	}
	job.Images, job.Data = d.All, d
	job.Training, err = f.training(cmd, job.Run)
	if mismatch := apply.CheckClasses(job.Run, job.Images); mismatch != nil && job.Predicts() {
		warn(cmd, "the predictions cannot be compared with the labels: %v", mismatch)
	}
	return job, err
}

func searchesTraining(r *train.Run) bool { return !r.Shape().Predicts() && r.Data.Classes != nil }

// training returns the images that 1-NN searches, or nil if the run needs none or they have gone.
func (f *applyFlags) training(cmd *cobra.Command, r *train.Run) (*data.Set, error) {
	if !searchesTraining(r) {
		return nil, nil
	}
	own, moved := r.Data.Source, f.data.source.Data
	own.Data = cmp.Or(moved, own.Data)
	d, err := openRunData(cmd, r, own)
	switch {
	case err == nil:
		return r.Settings.Split(d).Train, nil
	case moved != "" || cmd.Context().Err() != nil:
		return nil, err
	}
	warn(cmd, "1-NN needs the training images, so there are no predictions: %v", err)
	return nil, nil
}
