package app

import (
	"cmp"
	"fmt"
	"maps"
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

	Stopped    int                `json:"stopped_early,omitzero"`
	Importance map[string]float64 `json:"importance"` // each setting's share of the variance; empty if the runs are too few
	Front      []string           `json:"front"`      // the files of the runs that no smaller one beats, smallest first
	Finding    string             `json:"finding,omitzero"`
}

type sweepBest struct {
	explore.Score
	UntrainedAccuracy *float64       `json:"validation_untrained_accuracy,omitzero"`
	Settings          train.Settings `json:"settings"`
	File              string         `json:"file"` // of its first seed
}

func summariseSweep(f *explore.Folder) sweepSummary {
	s := sweepSummary{Status: train.Finished, Cells: f.Sweep.Size(), Results: filepath.Join(f.Dir, "results.csv")}
	s.RankBy, s.Cautions = f.Sweep.RankBy, f.Cautions()
	for _, setting := range f.Derived() {
		s.Derived = append(s.Derived, setting.Name)
	}
	for _, g := range f.Groups() {
		s.Done, s.Diverged = s.Done+g.Done, s.Diverged+g.Diverged
	}
	for _, c := range f.Cells {
		if c.Stopped && c.Run != nil {
			s.Stopped++
		}
	}
	survey := f.Survey()
	if best, found := survey.Best(); found {
		s.Best = &sweepBest{best.Score, best.Untrained.Accuracy, best.Run.Start, best.File}
	}
	s.Importance, s.Front, s.Finding = map[string]float64{}, []string{}, survey.Finding()
	for i, share := range survey.Importance {
		s.Importance[survey.Ranges[i].Name] = share
	}
	for _, i := range survey.Front(explore.Entry.Weights) {
		s.Front = append(s.Front, survey.Entries[i].File)
	}
	return s
}

// bestShown is how much of a ranking is printed.
const bestShown = 10

func (s sweepSummary) print(cmd *cobra.Command, f *explore.Folder) error {
	text := fmt.Sprintf("%d of %d cells done (%d just now), %d diverged: %s\n", s.Done, s.Cells, s.Trained, s.Diverged, s.Results)
	if best := f.RankingTable(); len(best.Rows) > 0 {
		by := ""
		if s.RankBy != "" {
			by = " by " + string(s.RankBy)
		}
		best.Rows = best.Rows[:min(bestShown, len(best.Rows))]
		text += "\nThe best" + by + ", on validation images:\n" + best.Text()
		if s.Derived != nil {
			text += "\nDefaults that follow the axes differ too: " + strings.Join(s.Derived, ", ") +
				". Give one as a flag to hold it still.\n"
		}
	}
	if len(s.Importance) > 1 {
		var shares []string
		for _, name := range slices.SortedFunc(maps.Keys(s.Importance), func(a, b string) int { return cmp.Compare(s.Importance[b], s.Importance[a]) }) {
			shares = append(shares, fmt.Sprintf("%s %.0f%%", name, 100*s.Importance[name]))
		}
		text += "\nShares of the variance: " + strings.Join(shares, ", ") + ".\n"
	}
	if s.Finding != "" {
		text += "\n" + s.Finding + "\n"
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), text)
	return err
}

// bestCell returns the arguments that open the best run of a sweep: none if it has none yet.
func bestCell(folder *explore.Folder) []string {
	if best := summariseSweep(folder).Best; best != nil {
		return []string{best.File}
	}
	return nil
}
