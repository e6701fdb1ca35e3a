package explore

import (
	"slices"

	"kronoscope/model/train"
)

// Tuning is what a search for good settings tried, and what it found.
type Tuning struct {
	Trials []Trial `json:"trials"` // best first
	Rates  []Trial `json:"rates"`  // the same, from the lowest rate up
	// Images is how many validation images the trials were measured on.
	Images int `json:"validation_images"`
	// Winner has the Chosen values, and the epochs of a whole run. Reason says in a sentence why it won.
	Winner train.Settings `json:"winner"`
	Chosen []train.Choice `json:"-"`
	Reason string         `json:"reason"`
	// Cautions say why the winner may be no good, a sentence each.
	Cautions []string  `json:"cautions,omitempty"`
	RankBy   Criterion `json:"rank_by,omitzero"`
	Folder   string    `json:"folder"`

	run *train.Run // the winner's trial, if it has a score
}

// Trial is one choice of settings, and how it did.
type Trial struct {
	Choices  []train.Choice `json:"choices"` // of the settings that were searched, the rate first
	Default  bool           `json:"default,omitzero"`
	Steps    int64          `json:"steps"`
	Diverged bool           `json:"diverged,omitzero"`
	Score
}

// verdict picks the winner from the folder of the plan's search.
func (p *TuningPlan) verdict(f *Folder) (t Tuning, err error) {
	survey := f.Survey()
	t = Tuning{Trials: []Trial{}, RankBy: f.Sweep.RankBy, Folder: f.Dir}
	for _, e := range survey.Entries {
		t.Trials = append(t.Trials, Trial{e.Choices(), e.isDefault(), e.Run.Step, e.Diverged > 0, e.Score})
	}
	t.Rates = slices.Clone(t.Trials)
	slices.SortStableFunc(t.Rates, func(a, b Trial) int { return bySize(a.Choices[0].Value, b.Choices[0].Value) })
	winner, reason := decide(survey)
	t.Reason = reason
	if winner != nil {
		t.Chosen, t.run, t.Images = winner.Choices(), winner.Run, winner.Run.Validation.Images
		if caution := untrainedCaution(survey.By, winner.Score, winner.Untrained, winner.chance(survey.By)); caution != "" {
			t.Cautions = append(t.Cautions, caution)
		}
		if winner.Doubt != "" {
			t.Cautions = append(t.Cautions, "For the winner, "+winner.Doubt+".")
		}
	}
	t.Winner, err = p.resolve(t.Chosen)
	return t, err
}

// isDefault holds for the first trial, since a plan's ranges lie around the defaults.
func (e Entry) isDefault() bool { return e.Cells[0].Trial == 1 }

// decide picks the winner, or nil if no trial has a score. The best of many noisy figures flatters,
// so the defaults lose only by a clear margin.
func decide(s *Survey) (*Entry, string) {
	best, found := s.Best()
	i := slices.IndexFunc(s.Entries, Entry.isDefault)
	switch {
	case !found:
		return nil, "No trial could be measured, so these are the defaults."
	case i == 0:
		return &best, "The defaults did best."
	case i < 0 || s.By.Of(s.Entries[i].Score) == nil:
		return &best, "These did best, and the defaults did not stay the course."
	case s.By.clearlyBeats(best.Score, s.Entries[i].Score, best.Run.Validation.Images):
		return &best, "These did best, and clearly better than the defaults."
	}
	return &s.Entries[i], "Nothing beat the defaults by more than chance would."
}
