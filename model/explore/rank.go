package explore

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model/train"
)

// withValidation returns settings that hold validation images out, even where a single run would not.
func withValidation(d *data.Dataset, s train.Settings) (train.Settings, error) {
	if s.Holdout == 0 {
		s.Holdout = d.NeededHoldout(s.SeedOfSplit())
	}
	if s.Split(d).Validation == nil {
		return s, errors.New("ranking needs validation images, and there are too few training images to hold any out")
	}
	return s, nil
}

// Group is the cells of a sweep that differ only in their seed or fold.
type Group struct {
	Cells          []Cell
	Done, Diverged int
	// Score is the mean over the cells that are done. It is empty if any of them diverged.
	Score
	// Untrained is that of the same models before their first step. It is empty
	// for cells that the first release measured.
	Untrained Score
}

// Choices returns the group's value on each axis of [Sweep.Varied], and in each range.
func (g Group) Choices() []train.Choice {
	return slices.DeleteFunc(slices.Clone(g.Cells[0].Choices), func(c train.Choice) bool { return c.Name == seedAxis || isFold(c) })
}

// runs returns those of the cells that are done.
func (g Group) runs() []*train.Run {
	var runs []*train.Run
	for _, c := range g.Cells {
		if c.Run != nil {
			runs = append(runs, c.Run)
		}
	}
	return runs
}

// Groups gathers the folder's cells by all axes but the seed and the fold, in the cells' order.
func (f *Folder) Groups() []Group {
	var groups []Group
	for cells := range slices.Chunk(f.Cells, f.Sweep.repeats()) {
		groups = append(groups, groupOf(cells))
	}
	return groups
}

func groupOf(cells []Cell) Group {
	g := Group{Cells: cells}
	var scores, untrained []Score
	for _, r := range g.runs() {
		g.Done++
		if r.Status == train.Diverged {
			g.Diverged++
		}
		scores = append(scores, scoreOf(r.Validation))
		untrained = append(untrained, scoreOf(cmp.Or(r.Validation, &train.Result{}).Untrained))
	}
	if g.Diverged == 0 {
		g.Score, g.Untrained = meanScore(scores), meanScore(untrained)
	}
	return g
}

// Ranking lists the groups that have the figure of the sweep's criterion, best first.
//
// By accuracy, those within a standard error of the best count as tied, and go by their
// reconstruction error: 1-NN can hardly tell a well-trained model from a ruined one.
func (f *Folder) Ranking() []Group { return rank(f.Sweep.RankBy, f.Groups()) }

func rank(by Criterion, groups []Group) []Group {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g Group) bool { return by.Of(g.Score) == nil })
	slices.SortStableFunc(groups, func(a, b Group) int { return by.compare(a.rankingScore(), b.rankingScore()) })
	if len(groups) == 0 || by.resolve(groups[0].Score) != ByAccuracy {
		return groups
	}
	least, tied := *groups[0].Accuracy-groups[0].accuracyError(), 0
	for ; tied < len(groups) && groups[tied].Accuracy != nil && *groups[tied].Accuracy >= least; tied++ {
		if groups[tied].ReconError == nil {
			return groups // a classifier has no error to go by
		}
	}
	slices.SortStableFunc(groups[:tied], func(a, b Group) int {
		return cmp.Compare(*a.rankingScore().ReconError, *b.rankingScore().ReconError)
	})
	return groups
}

// bestFirst is the ranking, followed by the groups that have no place in it.
func bestFirst(by Criterion, groups []Group) []Group {
	return append(rank(by, groups), slices.DeleteFunc(slices.Clone(groups), func(g Group) bool { return by.Of(g.Score) != nil })...)
}

// rankingScore is the group's score, unless a cell's own training error is far above the
// validation error. In sweeps of formats 1 and 2 a second run validated each cell, and a
// rate on the edge of stability could spare that one alone.
func (g Group) rankingScore() Score {
	const far = 1.25
	s := g.Score
	for _, c := range g.Cells {
		if s.ReconError != nil && c.Run != nil && len(c.Run.Curve) > 0 {
			if own := c.Run.Curve[len(c.Run.Curve)-1].Train; own > far**g.ReconError {
				s.ReconError = new(max(own, *s.ReconError))
			}
		}
	}
	return s
}

// accuracyError is the standard error of the group's accuracy.
func (g Group) accuracyError() float64 {
	images := 0
	for _, r := range g.runs() {
		images += r.Validation.Images
	}
	return math.Sqrt(*g.Accuracy * (1 - *g.Accuracy) / float64(images))
}

// Derived lists the settings that are no axis and yet differ between groups, since
// their defaults follow one: a smaller hidden layer gets more noise. See [Group.Value].
func (f *Folder) Derived() []train.Setting {
	groups := f.Groups()
	return slices.DeleteFunc(train.Table(), func(s train.Setting) bool {
		values := map[string]bool{}
		for _, g := range groups {
			values[g.Value(s)] = true
		}
		delete(values, "")
		return f.Sweep.varies(s.Name) || len(values) < 2
	})
}

// Value returns what a setting was in the group's first run: "" if there is none
// yet, or if the setting has no effect on it.
func (g Group) Value(s train.Setting) string {
	if runs := g.runs(); len(runs) > 0 && s.Applies(runs[0].Start) {
		return s.Get(runs[0].Start)
	}
	return ""
}
