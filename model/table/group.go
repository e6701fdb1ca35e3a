package table

import (
	"fmt"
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
	return a.Start == start && sameProtocol(a, b) && slices.EqualFunc(a.Changes, b.Changes, sameChange)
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

func sameProtocol(a, b *train.Run) bool {
	return a.Data.Fingerprint == b.Data.Fingerprint && protocol(a) == protocol(b)
}

// protocol words how a run's images were split, whichever its fold.
func protocol(r *train.Run) string {
	source := r.Data.Source
	if _, count, isFold := strings.Cut(source.Fold, "/"); isFold {
		return count + "-fold cross-validation"
	}
	for _, s := range data.Table() {
		if value := s.Get(source); s.Stage == data.Splitting && value != "" {
			return strings.ToLower(s.Label) + " " + value
		}
	}
	return ""
}

func protocolTitle(r *train.Run) string {
	return strings.TrimSuffix(fmt.Sprintf("%s, %s, %s", r.Data.Name, size(r.Data.Image), protocol(r)), ", ")
}

func size(s data.Size) string { return fmt.Sprintf("%d×%d", s.Rows, s.Cols) }

// gather groups the repeats. Runs that stopped part way go only with those that stopped there too.
func (b *builder) gather(runs []*train.Run) []group {
	var groups []group
	for _, r := range runs {
		i := slices.IndexFunc(groups, func(g group) bool { return Repeats(g[0], r) && stoppedAt(g[0]) == stoppedAt(r) })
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

func stoppedAt(r *train.Run) string {
	if r.Status != train.Interrupted {
		return ""
	}
	return fmt.Sprintf("stopped at epoch %.3g", r.Epoch())
}

// methodNames names each group as its user did, or else by its model and by what
// sets it apart from the other groups of that model.
func methodNames(groups []group) []string {
	names := make([]string, len(groups))
	for i, g := range groups {
		r := g[0]
		if r.Name != "" && !slices.ContainsFunc(g, func(other *train.Run) bool { return other.Name != r.Name }) {
			names[i] = r.Name
			continue
		}
		words := []string{r.Settings.Model.Title() + " " + size(r.Settings.Hidden)}
		for _, s := range train.Table() {
			differs := func(other group) bool {
				return other[0].Start.Model == r.Start.Model && s.Get(other[0].Start) != s.Get(r.Start)
			}
			if s.Name != "hidden" && s.Name != "seed" && s.Affects(r.Start) && slices.ContainsFunc(groups, differs) {
				words = append(words, s.Name+" "+s.Get(r.Start))
			}
		}
		if n := len(r.Changes); n > 0 {
			last := r.Changes[n-1]
			words = append(words, fmt.Sprintf("%s %s from epoch %.3g", last.Name, last.Value, last.Epoch))
		}
		names[i] = strings.TrimSuffix(strings.Join(append(words, stoppedAt(r)), ", "), ", ")
	}
	return names
}
