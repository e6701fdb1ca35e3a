package app

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kronoscope/model/explore"
	"kronoscope/model/train"
)

// sweepSummary is what sweep prints. Its JSON keys are a contract.
type sweepSummary struct {
	Status  train.Status `json:"status"`  // of this command
	Trained int          `json:"trained"` // by this command
	Skipped int          `json:"skipped"`

	// These count the whole folder.
	Cells    int        `json:"cells"`
	Done     int        `json:"done"`
	Diverged int        `json:"diverged"`
	Results  string     `json:"results"`
	Best     *sweepBest `json:"best,omitzero"`

	RankBy   explore.Criterion `json:"rank_by,omitzero"`
	Cautions []string          `json:"cautions,omitempty"`
	Derived  []string          `json:"derived,omitempty"` // settings that differ between cells, though they are no axis
}

type sweepBest struct {
	explore.Score
	UntrainedAccuracy *float64       `json:"validation_untrained_accuracy,omitzero"`
	Settings          train.Settings `json:"settings"`
	File              string         `json:"file"` // of its first seed
}

func summariseSweep(f *explore.Folder) sweepSummary {
	s := sweepSummary{Status: train.Finished, Cells: len(f.Cells), Results: filepath.Join(f.Dir, "results.csv")}
	s.RankBy, s.Cautions = f.Sweep.RankBy, f.Cautions()
	for _, setting := range f.Derived() {
		s.Derived = append(s.Derived, setting.Name)
	}
	for _, g := range f.Groups() {
		s.Done, s.Diverged = s.Done+g.Done, s.Diverged+g.Diverged
	}
	if ranking := f.Ranking(); len(ranking) > 0 {
		best := ranking[0]
		c := best.Cells[slices.IndexFunc(best.Cells, func(c explore.Cell) bool { return c.Run != nil })]
		s.Best = &sweepBest{best.Score, best.Untrained.Accuracy, c.Run.Start, filepath.Join(f.Dir, c.File())}
	}
	return s
}

func (s sweepSummary) print(cmd *cobra.Command, f *explore.Folder) error {
	const shown = 10
	text := fmt.Sprintf("%d of %d cells done (%d just now), %d diverged: %s\n", s.Done, s.Cells, s.Trained, s.Diverged, s.Results)
	if best := f.RankingTable(); len(best.Rows) > 0 {
		by := ""
		if s.RankBy != "" {
			by = " by " + string(s.RankBy)
		}
		best.Rows = best.Rows[:min(shown, len(best.Rows))]
		text += "\nThe best" + by + ", on validation images:\n" + best.Text()
		if s.Derived != nil {
			text += "\nDefaults that follow the axes differ too: " + strings.Join(s.Derived, ", ") +
				". Give one as a flag to hold it still.\n"
		}
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), text)
	return err
}

// bestCell returns the arguments that open the best run of a sweep: none if it has none yet.
func bestCell(dir string) ([]string, error) {
	folder, err := explore.OpenFolder(dir)
	if err != nil {
		return nil, err
	}
	if best := summariseSweep(folder).Best; best != nil {
		return []string{best.File}, nil
	}
	return nil, nil
}
