package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/model/train"
)

// group is the runs of one row.
type group []*train.Run

// Repeats reports whether two runs were made alike, but for their seeds and their folds.
func Repeats(a, b *train.Run) bool {
	start := b.Start
	start.Seed = a.Start.Seed
	sameChange := func(x, y train.Change) bool {
		return x.Choice == y.Choice && max(x.Epoch-y.Epoch, y.Epoch-x.Epoch) < 0.01
	}
	return a.Start == start && protocolOf(a) == protocolOf(b) && slices.EqualFunc(a.Changes, b.Changes, sameChange)
}

// RepeatedOver says what some repeats differ in: "seeds", "folds", or for both "runs".
func RepeatedOver(runs []*train.Run) string {
	folds := slices.ContainsFunc(runs, func(r *train.Run) bool { return r.Data.Source.Fold != runs[0].Data.Source.Fold })
	seeds := slices.ContainsFunc(runs, func(r *train.Run) bool { return r.Start.Seed != runs[0].Start.Seed })
	switch {
	case folds && seeds:
		return "runs"
	case folds:
		return "folds"
	}
	return "seeds"
}

func size(s data.Size) string { return fmt.Sprintf("%d×%d", s.Rows, s.Cols) }

// gather groups the repeats. Runs that stopped part way go only with those that stopped there too.
func (b *builder) gather(runs []*train.Run) []group {
	var groups []group
	for _, r := range runs {
		i := slices.IndexFunc(groups, func(g group) bool { return Repeats(g[0], r) && stoppedTogether(g[0], r) })
		same := func(other *train.Run) bool {
			return other.Start.Seed == r.Start.Seed && other.Data.Source.Fold == r.Data.Source.Fold
		}
		switch {
		case i < 0:
			groups = append(groups, group{r})
		case slices.ContainsFunc(groups[i], same):
			b.warn("a run of %s with seed %d is given twice, and counts once", r.Settings.Model.Title(), r.Start.Seed)
		default:
			groups[i] = append(groups[i], r)
		}
	}
	return groups
}

// stopped reports whether a run was left before its last epoch, by an interruption or on purpose.
func stopped(r *train.Run) bool {
	return r.Status != train.Diverged && r.Epoch() < float64(r.Settings.Epochs)
}

// stoppedTogether allows for folds, whose epochs differ by an image.
func stoppedTogether(a, b *train.Run) bool {
	if !stopped(a) || !stopped(b) {
		return stopped(a) == stopped(b)
	}
	return math.Abs(a.Epoch()-b.Epoch()) <= 0.02*max(a.Epoch(), b.Epoch())
}

// methodNames names each group as its user did, or else by its model and by what
// sets it apart from the other groups of that model. No two names are the same.
func methodNames(groups []group) []string {
	names := make([]string, len(groups))
	for i, g := range groups {
		names[i] = cmp.Or(g.name(), g.describe(groups))
		if r := g[0]; stopped(r) {
			names[i] += fmt.Sprintf(", stopped at epoch %.3g", r.Epoch())
		}
	}
	return tellApart(names,
		func(i int, _ []int) string { return groups[i].describe(groups) },
		func(i int, alike []int) string { return fmt.Sprintf("no. %d", 1+slices.Index(alike, i)) })
}

// name returns the one that the user gave to all the runs, if any.
func (g group) name() string {
	if slices.ContainsFunc(g, func(r *train.Run) bool { return r.Name != g[0].Name }) {
		return ""
	}
	return g[0].Name
}

func (g group) describe(among []group) string {
	r := g[0]
	words := []string{r.Settings.Model.Title() + " " + size(r.Settings.Hidden)}
	for _, s := range train.Table() {
		differs := func(other group) bool {
			return other[0].Start.Model == r.Start.Model && s.Get(other[0].Start) != s.Get(r.Start)
		}
		if s.Name != "hidden" && s.Name != "seed" && s.Applies(r.Start) && slices.ContainsFunc(among, differs) {
			words = append(words, s.Name+" "+s.Get(r.Start))
		}
	}
	if n := len(r.Changes); n > 0 {
		last := r.Changes[n-1]
		words = append(words, fmt.Sprintf("%s %s from epoch %.3g", last.Name, last.Value, last.Epoch))
	}
	return strings.Join(words, ", ")
}

// tellApart adds details to names that are the same, in order, until they differ. A detail is
// given the indices of all that share a name, and is added only if it is not the same for all of them.
func tellApart(names []string, details ...func(i int, alike []int) string) []string {
	for _, detail := range details {
		longer := slices.Clone(names)
		for i, name := range names {
			var alike []int
			for j, other := range names {
				if other == name {
					alike = append(alike, j)
				}
			}
			own := detail(i, alike)
			if own != "" && slices.ContainsFunc(alike, func(j int) bool { return detail(j, alike) != own }) {
				longer[i] += ", " + own
			}
		}
		names = longer
	}
	return names
}
