package app

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"kronoscope/model/train"
)

func addBaselinesFlag(cmd *cobra.Command, wanted *bool) {
	cmd.Flags().BoolVar(wanted, "baselines", false, "measure the untrained model and 1-NN on raw pixels too")
}

// baselines are the figures that a model's stand beside. Their JSON keys are a contract.
type baselines struct {
	UntrainedAccuracy   *float64 `json:"untrained_accuracy,omitzero"`
	UntrainedReconError *float64 `json:"untrained_recon_error,omitzero"`
	RawAccuracy         *float64 `json:"raw_accuracy,omitzero"`
}

// measureBaselines works on the images that gave the summary its figures.
func (s *summary) measureBaselines(cmd *cobra.Command, r *train.Run, parts train.Parts, threads int) error {
	result, err := r.WithBaselines(cmd.Context(), train.Result{Accuracy: s.Accuracy}, parts.Train, parts.Test, threads)
	if err != nil {
		return err
	}
	s.baselines = baselines{result.Untrained.Accuracy, result.Untrained.ReconError, result.RawAccuracy}
	return nil
}

func (b baselines) print(w io.Writer) {
	if b.UntrainedReconError != nil {
		fmt.Fprintf(w, "untrained\t%.4f  error of the same model with random weights\n", *b.UntrainedReconError)
	}
	if b.UntrainedAccuracy != nil {
		fmt.Fprintf(w, "untrained\t%.4f  accuracy of the same model with random weights\n", *b.UntrainedAccuracy)
	}
	if b.RawAccuracy != nil {
		fmt.Fprintf(w, "raw pixels\t%.4f  accuracy of 1-NN\n", *b.RawAccuracy)
	}
}
