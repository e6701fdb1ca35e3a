package app

import (
	"context"
	"fmt"
	"math"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/apply"
	"kronoscope/model/train"
	"kronoscope/model/words"
)

// summary is what train, eval and tune print. Its JSON keys are a contract.
type summary struct {
	Status           train.Status   `json:"status"`
	Model            model.Kind     `json:"model"`
	Data             string         `json:"data"`
	Epochs           float64        `json:"epochs"`
	Steps            int64          `json:"steps"`
	Parameters       int            `json:"parameters"`
	Layers           int            `json:"layers"`
	TestImages       int            `json:"test_images"`
	TestCopies       int            `json:"test_copies,omitzero"`
	Accuracy         *float64       `json:"accuracy,omitzero"`
	NoveltyAUC       *float64       `json:"novelty_auc,omitzero"`
	ReconError       *float64       `json:"recon_error,omitzero"`
	TrainSeconds     float64        `json:"train_seconds"`
	EvalSeconds      float64        `json:"eval_seconds"`
	Validation       *train.Result  `json:"validation,omitzero"`
	Trouble          *train.Trouble `json:"trouble,omitzero"`
	Settings         train.Settings `json:"settings"`
	Advice           []string       `json:"advice,omitzero"` // train's alone
	baselines                       // empty unless asked for
	*TimedLikelihood                // nil for a model that has none, and in eval unless asked for

	run      *train.Run
	novelty  *apply.Novelty
	remedies []string // flags, for each sentence of Advice
	predicts bool     // the accuracy is the model's own, not that of 1-NN
}

// summarise describes a run that has its Result.
func summarise(r *train.Run) summary {
	return summary{
		Status: r.Status, Model: r.Settings.Model, Data: r.Data.Name, Epochs: r.Epoch(), Steps: r.Step,
		Parameters: r.Shape().Parameters(), Layers: r.Shape().Layers(), TestImages: r.Result.Images, TestCopies: r.Result.Copies,
		Accuracy: r.Result.Accuracy, ReconError: r.Result.ReconError,
		TrainSeconds: r.Seconds, EvalSeconds: r.Result.Seconds,
		Validation: r.Validation, Trouble: r.Trouble, Settings: r.Settings, predicts: r.Shape().Predicts(), run: r,
	}
}

// measureAndSave measures a run that has stopped, and saves it unless out is
// empty. Both happen after an interruption too; the run is saved beforehand as
// well, so that a second Ctrl-C loses nothing.
func measureAndSave(ctx context.Context, r *train.Run, d *data.Dataset, out string, threads int) (summary, error) {
	save := func(r *train.Run) error {
		if out == "" {
			return nil
		}
		return r.Save(out)
	}
	if err := save(r); err != nil {
		return summary{}, err
	}
	measured, err := r.Measure(context.WithoutCancel(ctx), r.Settings.Split(d), threads)
	if err != nil {
		return summary{}, err
	}
	return summarise(measured), save(measured)
}

// outcome is the error, if any, that a training command ends with.
func (s summary) outcome() error {
	switch s.Status {
	case train.Diverged:
		return divergedError{s.Trouble}
	case train.Interrupted:
		return context.Canceled
	}
	return nil
}

func (s summary) print(cmd *cobra.Command, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, s)
	}
	w := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s %v%s on %s, %d parameters\n", s.Model.Title(), s.Settings.Hidden, s.run.Data.Below.Words(), s.Data, s.Parameters)
	fmt.Fprintf(w, "%s\tat epoch %v of %d, after %s s of training\n", s.Status, math.Round(s.Epochs*100)/100, s.Settings.Epochs,
		words.Number(s.TrainSeconds, 3))
	figures := func(accuracy, reconError *float64, on string) {
		if reconError != nil {
			fmt.Fprintf(w, "error\t%.4f  reconstruction, on %s\n", *reconError, on)
		}
		if accuracy != nil && s.predicts {
			fmt.Fprintf(w, "accuracy\t%.4f  on %s\n", *accuracy, on)
		} else if accuracy != nil {
			fmt.Fprintf(w, "accuracy\t%.4f  1-NN on hidden means, on %s\n", *accuracy, on)
		}
	}
	tested := countedImages(s.TestImages, "test", s.TestCopies)
	if left := s.run.Result.Unlabelled; left > 0 {
		figures(nil, s.ReconError, tested)
		figures(s.Accuracy, nil, fmt.Sprintf("the %d test images that are labelled with the run's classes", s.TestImages-left))
	} else {
		figures(s.Accuracy, s.ReconError, tested)
	}
	if n := s.novelty; n != nil {
		fmt.Fprintf(w, "novelty\t%.4f  AUC of free energy, on %d images of unseen classes and %d of the run's; 0.5 is chance\n",
			n.AUC, len(n.Unseen), len(n.Seen))
	}
	s.baselines.print(w)
	if s.TimedLikelihood != nil {
		s.printRows(w, tested)
	}
	if v := s.Validation; v != nil {
		figures(v.Accuracy, v.ReconError, countedImages(v.Images, "validation", v.Copies))
	}
	for i, sentence := range s.Advice {
		if s.remedies[i] != "" {
			sentence += " Try " + s.remedies[i]
		}
		fmt.Fprintf(w, "advice\t%s\n", sentence)
	}
	return w.Flush()
}

// countedImages says what a figure was measured on.
func countedImages(count int, part string, copies int) string {
	if copies > 0 {
		return fmt.Sprintf("%d %s images, of which %d are copies of training images", count, part, copies)
	}
	return fmt.Sprintf("%d %s images", count, part)
}
