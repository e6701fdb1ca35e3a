package app

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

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
	w := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d of %d cells done (%d just now), %d diverged: %s\n", s.Done, s.Cells, s.Trained, s.Diverged, s.Results)
	ranking, derived := f.Ranking(), f.Derived()
	if len(ranking) == 0 {
		return w.Flush()
	}
	if s.RankBy == "" {
		fmt.Fprintln(w, "\nThe best, on validation images:")
	} else {
		fmt.Fprintf(w, "\nThe best by %s, on validation images:\n", s.RankBy)
	}
	for _, a := range f.Sweep.Varied() {
		fmt.Fprintf(w, "%s\t", a.Name)
	}
	repeats := strings.Replace(f.Sweep.RepeatedOver(), "folds and seeds", "runs", 1)
	fmt.Fprintln(w, strings.Join(slices.Concat([]string{repeats, scoreHeadings(s.RankBy), "untrained"}, s.Derived), "\t"))
	for _, g := range ranking[:min(shown, len(ranking))] {
		var row []string
		for _, c := range g.Choices() {
			row = append(row, c.Value)
		}
		row = append(row, strconv.Itoa(g.Done), scoreColumns(g.Score, s.RankBy), fourPlaces(s.RankBy.Of(g.Untrained)))
		for _, setting := range derived {
			row = append(row, cmp.Or(g.Value(setting), "-"))
		}
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	if s.Derived != nil {
		fmt.Fprintf(w, "\nDefaults that follow the axes differ too: %s. Give one as a flag to hold it still.\n", strings.Join(s.Derived, ", "))
	}
	return w.Flush()
}

func scoreHeadings(by explore.Criterion) string {
	if by == explore.ByLikelihood {
		return "accuracy\terror\tlog-likelihood"
	}
	return "accuracy\terror"
}

func scoreColumns(s explore.Score, by explore.Criterion) string {
	columns := fourPlaces(s.Accuracy) + "\t" + fourPlaces(s.ReconError)
	switch {
	case by != explore.ByLikelihood:
		return columns
	case s.Likelihood == nil:
		return columns + "\tnone"
	case s.Doubt != "":
		return columns + fmt.Sprintf("\t%.2f (doubtful)", *s.Likelihood)
	case s.LikelihoodError > 0:
		return columns + fmt.Sprintf("\t%.2f ± %.2f", *s.Likelihood, s.LikelihoodError)
	}
	return columns + fmt.Sprintf("\t%.2f", *s.Likelihood)
}

func fourPlaces(v *float64) string {
	if v == nil {
		return "-"
	}
	return fmt.Sprintf("%.4f", *v)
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
