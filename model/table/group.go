package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/model/words"
)

// group is the runs of one row.
type group = []*train.Run

// recipe is what runs must share to be repeats of each other, apart from the epochs of their changes.
type recipe struct {
	start    train.Settings // without the seed, and the rate and noise, whose defaults follow it
	protocol protocol
	changes  string
	init     string // the file of the first weights, if they were not random
	below    string // the layers that it stands on, which may differ by their seeds
}

func recipeOf(r *train.Run) recipe {
	key := recipe{start: r.Start, protocol: protocolOf(r)}
	key.start.Seed, key.start.SplitSeed, key.start.Rate, key.start.Noise = 0, 0, 0, 0
	for _, l := range r.Data.Below {
		s := l.Settings
		key.below += fmt.Sprintln(s.Model, s.Preset, s.Hidden, s.Terms, math.Round(l.Epoch))
	}
	if r.Init != nil {
		key.init = "from " + r.Init.Path
	}
	for _, c := range r.Changes {
		key.changes += c.Name + "=" + c.Value + " "
	}
	return key
}

// draw is what tells one repeat from another.
type draw struct {
	seed uint64
	fold string
}

func drawOf(r *train.Run) draw { return draw{r.Start.Seed, r.Data.Source.Fold} }

// Repeats reports whether two runs were made alike, but for their seeds and their folds.
func Repeats(a, b *train.Run) bool {
	together := func(x, y train.Change) bool { return math.Abs(x.Epoch-y.Epoch) < 0.01 }
	return recipeOf(a) == recipeOf(b) && a.StartsLike(b, train.Rate) && a.StartsLike(b, train.Noise) &&
		slices.EqualFunc(a.Changes, b.Changes, together)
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
	var firsts []*train.Run // the first run of each group
	index := RepeatIndex{}
	groups := GroupBy(runs, func(r *train.Run) *train.Run {
		if i := index.Find(r, func(i int) bool { return stoppedTogether(firsts[i], r) && Repeats(firsts[i], r) }); i >= 0 {
			return firsts[i]
		}
		index.Add(r, len(firsts))
		firsts = append(firsts, r)
		return r
	})
	for i, g := range groups {
		groups[i] = nil
		for _, same := range GroupBy(g, drawOf) {
			groups[i] = append(groups[i], same[0])
			if len(same) > 1 {
				b.warn("a run of %s with seed %d is given twice, and counts once", same[0].Settings.Model.Title(), same[0].Start.Seed)
			}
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
	names, descriptions := make([]string, len(groups)), describe(groups)
	for i, g := range groups {
		names[i] = cmp.Or(givenName(g), descriptions[i])
		if r := g[0]; stopped(r) {
			names[i] += ", stopped at epoch " + words.Epoch(r.Epoch())
		}
	}
	return tellApart(names, func(i int) string { return descriptions[i] })
}

// givenName returns the name that the user gave to all the runs, if any.
func givenName(g group) string {
	if slices.ContainsFunc(g, func(r *train.Run) bool { return r.Name != g[0].Name }) {
		return ""
	}
	return g[0].Name
}

// describe gives each group's model and size, the settings that differ among the groups of that model, and its last change.
func describe(groups []group) []string {
	differing := map[model.Kind][]train.Setting{}
	for _, alike := range GroupBy(groups, func(g group) model.Kind { return g[0].Start.Model }) {
		first := alike[0][0]
		differing[first.Start.Model] = slices.DeleteFunc(train.Table(), func(s train.Setting) bool {
			differs := func(g group) bool { return !g[0].StartsLike(first, s) }
			return s.Is(train.Hidden, train.Seed) || !slices.ContainsFunc(alike, differs)
		})
	}
	descriptions := make([]string, len(groups))
	for i, g := range groups {
		r := g[0]
		clauses := []string{r.Settings.Model.Title() + " " + size(r.Settings.Hidden) + strings.ReplaceAll(r.Data.Below.Words(), "x", "×")}
		for _, s := range differing[r.Start.Model] {
			if s.Applies(r.Start) {
				clauses = append(clauses, s.Name+" "+s.Get(r.Start))
			}
		}
		if n := len(r.Changes); n > 0 {
			last := r.Changes[n-1]
			clauses = append(clauses, fmt.Sprintf("%s %s from epoch %s", last.Name, last.Value, words.Epoch(last.Epoch)))
		}
		descriptions[i] = strings.Join(clauses, ", ")
	}
	return descriptions
}

// tellApart adds details to names that are the same, one after another, and at last numbers, until they
// differ. A detail is added only where it differs among equal names.
func tellApart(names []string, details ...func(i int) string) []string {
	uses := map[string]int{}
	number := func(i int) string {
		uses[names[i]]++
		return fmt.Sprintf("no. %d", uses[names[i]])
	}
	for _, detail := range append(details, number) {
		texts, firsts, differs := make([]string, len(names)), map[string]string{}, map[string]bool{}
		for i, name := range names {
			texts[i] = detail(i)
			if first, seen := firsts[name]; !seen {
				firsts[name] = texts[i]
			} else if first != texts[i] {
				differs[name] = true
			}
		}
		names = slices.Clone(names)
		for i, name := range names {
			if differs[name] && texts[i] != "" {
				names[i] += ", " + texts[i]
			}
		}
	}
	return names
}
