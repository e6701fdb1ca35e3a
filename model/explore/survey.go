package explore

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"kronoscope/model/internal/surrogate"
	"kronoscope/model/table"
	"kronoscope/model/train"
)

// A Survey is what a set of runs shows: which is best, which settings matter, and which runs are best for their cost.
type Survey struct {
	By      Criterion // never zero
	Ranges  []Range   // of the settings that differ
	Entries []Entry   // best first; those without a score come last
	// Importance has each range's share of the score's variance. It is nil if the runs are too few to tell.
	Importance []float64
}

// An Entry is one choice of settings, with the mean over its repeats.
type Entry struct {
	Group
	Run     *train.Run // the first of the repeats
	File    string
	Seconds float64 // of training
}

// Survey is that of the cells which have been trained.
func (f *Folder) Survey() *Survey {
	var ranges []Range
	for _, a := range f.Sweep.Varied() {
		if len(a.Values) > 1 {
			ranges = append(ranges, spanning(a))
		}
	}
	groups := f.Groups()
	return newSurvey(f.Sweep.RankBy, append(ranges, f.Sweep.Ranges...), groups, func(c Cell) string { return filepath.Join(f.Dir, c.File()) })
}

// SurveyOf surveys any runs, which file gives the paths of. They must be of the same images. One whose
// likelihood is on another scale than the first's has no score. With the zero criterion they are
// ranked by their [Purpose], once one of them has that figure.
func SurveyOf(runs []*train.Run, file func(*train.Run) string, by Criterion) *Survey {
	var ranges []Range
	for _, s := range train.Table() {
		differs := func(r *train.Run) bool { return s.Applies(r.Start) && !r.StartsLike(runs[0], s) }
		if !s.Is(train.Seed, train.Holdout) && slices.ContainsFunc(runs, differs) {
			ranges = append(ranges, rangeOver(s, runs))
		}
	}
	if by == "" && slices.ContainsFunc(runs, func(r *train.Run) bool { return scoreOf(r.Validation).Likelihood != nil }) {
		starts := make([]train.Settings, len(runs))
		for i, r := range runs {
			starts[i] = r.Start
		}
		by = Purpose(runs[0].Data.Kind, starts...)
	}
	groups := make([]Group, len(runs))
	for i, r := range runs {
		c := Cell{Run: r}
		for _, over := range ranges {
			c.Choices = append(c.Choices, over.setting().From(r.Start))
		}
		groups[i] = groupOf([]Cell{c})
		if by == ByLikelihood && r.Shape().VisibleUnits().Name != runs[0].Shape().VisibleUnits().Name {
			groups[i].Score = Score{}
		}
	}
	return newSurvey(by, ranges, groups, func(c Cell) string { return file(c.Run) })
}

// rangeOver spans the values that a setting has in some runs.
func rangeOver(s train.Setting, runs []*train.Run) Range {
	var values []string
	for _, same := range table.GroupBy(runs, func(r *train.Run) string { return s.Get(r.Start) }) {
		values = append(values, s.Get(same[0].Start))
	}
	return spanning(Axis{s.Name, values})
}

// spanning lists an axis's values in order or, if they are many numbers, gives their ends.
func spanning(a Axis) Range {
	const many = 12
	values := slices.SortedStableFunc(slices.Values(a.Values), bySize)
	if from, to := values[0], values[len(values)-1]; len(values) > many && bySize(from, to) < 0 {
		return Range{Name: a.Name, From: from, To: to}
	}
	return Range{Name: a.Name, Values: values}
}

func newSurvey(by Criterion, ranges []Range, groups []Group, file func(Cell) string) *Survey {
	groups = bestFirst(by, groups)
	s := &Survey{By: cmp.Or(by, ByAccuracy), Ranges: ranges}
	if len(groups) > 0 && by.Of(groups[0].Score) != nil {
		s.By = by.resolve(groups[0].Score)
	}
	for _, g := range groups {
		if i := slices.IndexFunc(g.Cells, func(c Cell) bool { return c.Run != nil }); i >= 0 {
			e := Entry{Group: g, Run: g.Cells[i].Run, File: file(g.Cells[i])}
			for _, r := range g.runs() {
				e.Seconds += r.Seconds / float64(g.Done)
			}
			s.Entries = append(s.Entries, e)
		}
	}
	s.weigh(by)
	return s
}

// Merit is an entry's figure, with the sign that makes more better, and whether it has one.
func (s *Survey) Merit(e Entry) (float64, bool) { return s.By.merit(e.Score) }

// Setting gives the entry's value of a setting that differs among the runs.
func (e Entry) Setting(name string) string { return valueOf(e.Cells[0].Choices, name) }

// Weights is the size of the entry's model.
func (e Entry) Weights() float64 { return float64(e.Run.Shape().Weights()) }

// weigh finds the importances. One disaster would otherwise be all the variance, so a run that diverged or did worse
// than the untrained model counts as that model does, or as the lower quartile if that is lower.
func (s *Survey) weigh(by Criterion) {
	var merits []float64
	for _, e := range s.Entries {
		if merit, scored := s.Merit(e); scored {
			merits = append(merits, merit)
		}
	}
	if len(s.Ranges) == 0 || len(merits) < 2*len(s.Ranges)+1 {
		return
	}
	slices.Sort(merits)
	floor := merits[0]
	if untrained, known := s.By.merit(s.Entries[0].Untrained); known {
		floor = max(floor, min(untrained, merits[len(merits)/4]))
	}
	var observed []surrogate.Observation
	for _, e := range s.Entries {
		x, placed := pointOf(s.Ranges, e.Cells[0].Choices)
		if merit, scored := e.expected(by); placed && scored {
			observed = append(observed, surrogate.Observation{At: x, Value: max(merit, floor)})
		} else if placed && e.Diverged > 0 {
			observed = append(observed, surrogate.Observation{At: x, Value: floor})
		}
	}
	ranges, _ := space(s.Ranges)
	s.Importance = ranges.Shares(observed)
}

// Front lists the entries that none beats or equals at the same cost or less, by their indices, cheapest first.
func (s *Survey) Front(cost func(Entry) float64) (front []int) {
	type point struct {
		index       int
		cost, merit float64
	}
	var points []point
	for i, e := range s.Entries {
		if merit, scored := s.Merit(e); scored && (s.By != ByLikelihood || e.trust() == s.Entries[0].trust()) {
			points = append(points, point{i, cost(e), merit})
		}
	}
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(b.merit, a.merit)) })
	best := math.Inf(-1)
	for _, p := range points {
		if p.merit > best {
			front, best = append(front, p.index), p.merit
		}
	}
	return front
}

// Best returns the first entry, if it has a score.
func (s *Survey) Best() (Entry, bool) {
	if len(s.Entries) == 0 || s.By.Of(s.Entries[0].Score) == nil {
		return Entry{}, false
	}
	return s.Entries[0], true
}

// Wider lists the ranges whose edge the best lies at, each widened beyond that edge.
func (s *Survey) Wider() (wider []Range) {
	best, found := s.Best()
	for _, r := range s.Ranges {
		if found && best.Cells[0].Trial > 0 {
			if r, atEdge := r.widened(best.Setting(r.Name)); atEdge {
				wider = append(wider, r)
			}
		}
	}
	return wider
}

// Finding says in a sentence what was found. It is "" until a run has a score.
func (s *Survey) Finding() string {
	best, found := s.Best()
	if !found {
		return ""
	}
	text := fmt.Sprintf("The best run's validation %s is %s", s.By, s.By.write(*s.By.Of(best.Score)))
	if s.By == ByLikelihood && best.Run.Shape().Layers() > 1 {
		text += ", by the variational bound"
	}
	if s.By == ByAccuracy && slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Accuracy != nil && *e.Accuracy > *best.Accuracy }) {
		text += ", which ties with the highest within a standard error, and its error is lower"
	}
	if s.Importance != nil {
		most := slices.Max(s.Importance)
		text += fmt.Sprintf("; %s matters most, and explains %.0f%% of the variance", s.Ranges[slices.Index(s.Importance, most)].InWords(), 100*most)
	}
	var edges []string
	for _, r := range s.Wider() {
		edges = append(edges, r.InWords())
	}
	if len(edges) > 2 {
		text += fmt.Sprintf("; the best lies at the edge of %d ranges", len(edges))
	} else if edges != nil {
		text += "; the best lies at the edge of the range of " + strings.Join(edges, " and ")
	}
	return text + "."
}

// InWords names the range's setting within a sentence.
func (r Range) InWords() string { return strings.ToLower(r.setting().Label) }

// Widened returns the search with wider ranges in place of its own, and half as many trials again.
func (s *Sweep) Widened(wider []Range) *Sweep {
	more := *s
	more.Ranges, more.Trials = slices.Clone(s.Ranges), s.Trials+(s.Trials+1)/2
	for _, r := range wider {
		more.Ranges[s.rangeOf(r.Name)] = r
	}
	return &more
}
