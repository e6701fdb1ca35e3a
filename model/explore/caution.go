package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// Cautions says, a sentence each, why the first of [Folder.Ranking] may not be the
// best: it does not beat the untrained model, its lead is within the spread, or
// likelihoods are doubtful or absent.
func (f *Folder) Cautions() []string {
	ranking := f.Ranking()
	var cautions []string
	if f.Sweep.RankBy == ByLikelihood {
		cautions = f.likelihoodCautions(ranking)
	}
	if len(ranking) == 0 {
		return cautions
	}
	best := ranking[0]
	by := f.Sweep.RankBy.resolve(best.Score)
	against := untrainedCaution(by, best.Score, best.Untrained, best.chance(by))
	if best.runs()[0].Step == 0 {
		against = "The best is the untrained model: no training beat it." + randomFeatures(by, best.Score)
	}
	cautions = append(cautions, against)
	if len(ranking) > 1 {
		cautions = append(cautions, f.leadCaution(by, best, ranking[1]))
	}
	return slices.DeleteFunc(cautions, func(text string) bool { return text == "" })
}

// untrainedCaution is "" if the best leads its untrained self by more than chance, or that has no figure.
func untrainedCaution(by Criterion, best, untrained Score, chance float64) string {
	own, other := by.Of(best), by.Of(untrained)
	if own == nil || other == nil || by.lead(*own, *other) > chance {
		return ""
	}
	verb := "does not beat the untrained model"
	if by.lead(*own, *other) > 0 {
		verb += " by more than chance would"
	}
	return fmt.Sprintf("The best %s: its validation %s is %s, against %s.",
		verb, by, by.write(*own), by.write(*other)) + randomFeatures(by, best)
}

func randomFeatures(by Criterion, s Score) string {
	if by != ByAccuracy || s.ReconError == nil {
		return ""
	}
	return " 1-NN does well on random features, so ranking by error or likelihood may tell more."
}

// leadCaution is "" if the best leads the next by more than chance.
func (f *Folder) leadCaution(by Criterion, best, next Group) string {
	if by.Of(next.Score) == nil || best.trust() != next.trust() {
		return ""
	}
	own, other := *by.Of(best.Score), *by.Of(next.Score)
	lead, spread := by.lead(own, other), max(best.spread(by), next.spread(by))
	figures := fmt.Sprintf("%s against %s for %s", by.write(own), by.write(other), next)
	switch {
	case lead <= spread && spread > 0:
		return fmt.Sprintf("The best has no lead beyond the spread of the %s: %s, with a standard deviation of %s.",
			f.Sweep.RepeatedOver(), figures, by.write(spread))
	case lead <= max(best.chance(by), next.chance(by)):
		return fmt.Sprintf("The best has no lead beyond the standard error: %s. More seeds would show the spread.", figures)
	}
	return ""
}

// spread is the standard deviation of a figure over the group's cells, or 0 if only one is done.
func (g Group) spread(by Criterion) float64 {
	var values []float64
	for _, r := range g.runs() {
		values = append(values, *by.Of(scoreOf(r.Validation)))
	}
	if len(values) < 2 {
		return 0
	}
	return stat.StdDev(values, nil)
}

// chance is the largest lead that chance could explain: the spread of the group's cells, or the standard error of its metric.
func (g Group) chance(by Criterion) float64 {
	switch by {
	case ByAccuracy:
		return max(g.spread(by), g.accuracyError())
	case ByLikelihood:
		return max(g.spread(by), g.LikelihoodError)
	}
	return g.spread(by)
}

// likelihoodCautions names what was left out of the ranking or put last, and a winner that cannot be trusted.
func (f *Folder) likelihoodCautions(ranking []Group) []string {
	var cautions []string
	absent := slices.DeleteFunc(f.Groups(), func(g Group) bool { return g.Likelihood != nil || g.Score == Score{} })
	if len(absent) > 0 {
		reason := "it has yet to be measured, which the sweep does when it is run again"
		if !absent[0].runs()[0].Shape().Generates() {
			reason = "the model only classifies"
		}
		cautions = append(cautions, fmt.Sprintf("Not ranked, for want of a likelihood: %s. For %s, %s.",
			someOf(absent), absent[0], cmp.Or(absent[0].Doubt, reason)))
	}
	if len(ranking) == 0 {
		return cautions
	}
	best := ranking[0]
	if best.Doubt != "" {
		return append(cautions, "No likelihood can be trusted, so neither can the ranking. For the best, "+best.Doubt+".")
	}
	higher := slices.DeleteFunc(slices.Clone(ranking), func(g Group) bool { return *g.Likelihood <= *best.Likelihood })
	if len(higher) > 0 {
		cautions = append(cautions,
			fmt.Sprintf("Ranked lower, though higher by an estimate that cannot be trusted: %s. For %s, with %s, %s.",
				someOf(higher), higher[0], ByLikelihood.write(*higher[0].Likelihood), higher[0].Doubt))
	}
	return cautions
}

// String names the group, as "lr=0.1 hidden=10x10".
func (g Group) String() string { return cmp.Or(Cell{Choices: g.Choices()}.String(), "these settings") }

// someOf names the first few groups, and counts the rest.
func someOf(groups []Group) string {
	const few = 3
	var names []string
	for _, g := range groups[:min(few, len(groups))] {
		names = append(names, g.String())
	}
	if len(groups) > few {
		names = append(names, fmt.Sprintf("and %d more", len(groups)-few))
	}
	return strings.Join(names, "; ")
}
