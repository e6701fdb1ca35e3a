package explore

import (
	"context"
	"math"
	"slices"

	"kronoscope/model/train"
)

// decide picks the winner. The best of many noisy figures flatters, so the
// defaults lose only by a clear margin.
func (s *search) decide(finalists []*candidate) (train.Settings, string) {
	if len(finalists) == 0 {
		switch {
		case slices.ContainsFunc(s.found.Trials, func(t Trial) bool { return t.Doubt != "" }):
			return s.defaults, "No trial had a likelihood, so these are the defaults."
		case len(s.found.Trials) > 0:
			return s.defaults, "Every trial diverged, so these are the defaults."
		}
		return s.defaults, "The budget was too short to try anything, so these are the defaults."
	}
	best := finalists[0]
	i := slices.IndexFunc(finalists, func(c *candidate) bool { return c.Default })
	switch {
	case i == 0:
		return s.defaults, "The defaults did best."
	case i < 0:
		return best.settings, "These did best, and the defaults did not stay the course."
	case s.options.RankBy.clearlyBeats(best.Score, finalists[i].Score, s.found.Images):
		return best.settings, "These did best, and clearly better than the defaults."
	case finalists[i].Doubt != "":
		return s.defaults, "Nothing beat the defaults by an estimate that can be trusted."
	}
	return s.defaults, "Nothing beat the defaults by more than chance would."
}

// cautions warns if the winner's likelihood is doubtful, or if it does not beat its untrained model.
func (s *search) cautions(ctx context.Context, finalists []*candidate, winner train.Settings) []string {
	i := slices.IndexFunc(finalists, func(c *candidate) bool { return c.settings == winner })
	if i < 0 {
		return nil
	}
	c := finalists[i]
	var cautions []string
	if c.Doubt != "" {
		cautions = append(cautions, "For the winner, "+c.Doubt+".")
	}
	run, err := c.run.Untrained(c.run.Settings.Split(s.data).Train)
	untrained := &candidate{run: run}
	if err != nil || !s.score(ctx, untrained, s.gallery, s.validation) {
		return cautions
	}
	by, chance := s.options.RankBy.resolve(c.Score), c.LikelihoodError
	if by == ByAccuracy {
		chance = math.Sqrt(*c.Accuracy * (1 - *c.Accuracy) / float64(s.found.Images))
	}
	if text := untrainedCaution(by, c.Score, untrained.Score, chance); text != "" {
		cautions = append(cautions, text)
	}
	return cautions
}
