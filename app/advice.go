package app

import (
	"strings"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/model/advice"
	"kronoscope/model/train"
)

// addAdvice gives the summary what the window's status bar would say of the run.
func (s *summary) addAdvice(cmd *cobra.Command, r *train.Run, d *data.Dataset, threads int) error {
	s.Advice = []string{}
	found, err := advice.On(cmd.Context(), r, d, threads)
	if cmd.Context().Err() != nil {
		return nil // an interrupted command still prints its figures
	}
	if found.Topic == "" {
		return err
	}
	var flags []string
	for _, c := range found.Remedy {
		if !c.Is(train.Epochs) { // that only gives a live run time to show the change
			flags = append(flags, "--"+c.Name+"="+c.Value)
		}
	}
	s.Advice, s.remedies = []string{found.Sentence}, []string{strings.Join(flags, " ")}
	return nil
}
