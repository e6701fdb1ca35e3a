package explore

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kronoscope/model/internal/surrogate"
	"kronoscope/model/train"
)

// A Range is a setting, and the values that a search may give it: all from one end to the other, or those of a list.
type Range struct {
	Name   string   `json:"name"`
	From   string   `json:"from,omitzero"`
	To     string   `json:"to,omitzero"`
	Values []string `json:"values,omitempty"` // in place of the ends
}

// String gives the range as [ParseRange] reads it.
func (r Range) String() string {
	if r.Values != nil {
		return Axis{r.Name, r.Values}.String()
	}
	return r.Name + "=" + r.From + ".." + r.To
}

// ParseRange reads NAME=FROM..TO, or a list as [ParseAxis] does.
func ParseRange(text string) (Range, error) {
	name, values, ok := strings.Cut(text, "=")
	if !ok {
		return Range{}, fmt.Errorf("write NAME=FROM..TO or NAME=A,B,C, such as lr=0.001..1, not %q", text)
	}
	if from, to, ok := strings.Cut(values, ".."); ok && !strings.ContainsAny(values, ",/") {
		return Range{Name: strings.TrimSpace(name), From: from, To: to}.canonical()
	}
	a, err := ParseAxis(text)
	if err != nil {
		return Range{}, err
	}
	return Range{Name: a.Name, Values: a.Values}.canonical()
}

// canonical spells the values as their setting does, and refuses a range that cannot be searched.
func (r Range) canonical() (Range, error) {
	if r.Name == foldAxis || (train.Choice{Name: r.Name}).Is(train.Seed, train.Holdout) {
		return r, fmt.Errorf("%s chooses the validation images, so a search would only find the easiest: give it to --grid", r.Name)
	}
	a := Axis{r.Name, r.Values}
	if r.Values == nil {
		a.Values = []string{strings.TrimSpace(r.From), strings.TrimSpace(r.To)}
	}
	a, err := a.canonical()
	switch {
	case err != nil:
		return r, err
	case len(a.Values) < 2:
		return r, fmt.Errorf("%s has only one value, so there is nothing to search: give it as --%s %s", r, r.Name, a.Values[0])
	case r.Values != nil:
		slices.SortStableFunc(a.Values, bySize)
		return Range{Name: r.Name, Values: a.Values}, nil
	case numbers(a.Values[0]) == nil:
		return r, fmt.Errorf("%s is no number, so it has no range: list its values, as %s", r.Name, a)
	}
	r.From, r.To = a.Values[0], a.Values[1]
	for k, from := range numbers(r.From) {
		if from > numbers(r.To)[k] {
			return r, fmt.Errorf("%s runs backwards: the lower end comes first", r)
		}
	}
	return r, nil
}

// magnitude is a value's number, the side of a square of its size, or 0 for a word.
func magnitude(value string) float64 {
	switch n := numbers(value); len(n) {
	case 1:
		return n[0]
	case 2:
		return math.Sqrt(n[0] * n[1])
	}
	return 0
}

func bySize(a, b string) int { return cmp.Compare(magnitude(a), magnitude(b)) }

func (r Range) setting() train.Setting {
	s, _ := train.Lookup(r.Name) // it has been checked
	return s
}

// Place says where a value lies in the range, from 0 to 1: by ratios if the setting is best explored so, and neither
// end is 0. The values of a list lie evenly. It is NaN for one that a list lacks.
func (r Range) Place(value string) float64 {
	if r.Values != nil {
		if i := slices.Index(r.Values, value); i >= 0 {
			return (float64(i) + 0.5) / float64(len(r.Values))
		}
		return math.NaN()
	}
	v, from, to := magnitude(value), magnitude(r.From), magnitude(r.To)
	if from > 0 && r.setting().Log {
		return math.Log(max(v, from*1e-6)/from) / math.Log(to/from)
	}
	return (v - from) / (to - from)
}

// Steps gives at most n values that are spread over the range, its ends among them.
func (r Range) Steps(n int) []string {
	var values []string
	if r.Values != nil {
		for i := range n {
			values = append(values, r.Values[i*(len(r.Values)-1)/(n-1)])
		}
		return slices.Compact(values)
	}
	values = append(values, r.From)
	for i := 1; i < n-1; i++ {
		if v := r.at(float64(i) / float64(n-1)); r.Place(v) > 0 && r.Place(v) < 1 {
			values = append(values, v)
		}
	}
	return slices.Compact(append(values, r.To))
}

// Ticks gives values to label an axis with: all of a list, or about n round ones of a range.
func (r Range) Ticks(n int) []string {
	if r.Values != nil {
		return r.Values
	}
	ticks := r.Steps(n)
	for i := 1; i < len(ticks)-1; i++ {
		for digits := 1; digits < 3 && len(numbers(ticks[i])) == 1; digits++ {
			round, err := Axis{Name: r.Name}.spell(strconv.FormatFloat(magnitude(ticks[i]), 'g', digits, 64))
			if err == nil && math.Abs(r.Place(round)-r.Place(ticks[i])) < 0.3/float64(n) {
				ticks[i] = round
				break
			}
		}
	}
	return ticks
}

// at gives the value so far from one end to the other. Beyond the ends, it stops at what the setting takes.
func (r Range) at(share float64) string {
	setting, from, to := r.setting(), numbers(r.From), numbers(r.To)
	sides := make([]string, len(from))
	for k := range sides {
		sides[k] = between(setting, from[k], to[k], share)
	}
	value, _ := Axis{Name: r.Name}.spell(strings.Join(sides, "x")) // between keeps to what the setting takes
	return value
}

// dimension returns the values that a search chooses from, and their places.
func (r Range) dimension() ([]string, surrogate.Dimension) {
	const fine = 201
	values := r.Values
	if values == nil {
		values = r.Steps(fine)
	}
	d := surrogate.Dimension{Unordered: numbers(values[0]) == nil}
	for _, v := range values {
		d.Places = append(d.Places, r.Place(v))
	}
	return values, d
}

// widened returns the range with half as much again beyond the end that a value lies at, and whether there is such an end and such room.
func (r Range) widened(value string) (Range, bool) {
	const edge = 0.05
	wider := r
	switch place := r.Place(value); {
	case r.Values != nil:
	case place <= edge:
		wider.From = r.at(-0.5)
	case place >= 1-edge:
		wider.To = r.at(1.5)
	}
	return wider, wider.From != r.From || wider.To != r.To
}

// joined returns a range that holds both.
func (r Range) joined(other Range) Range {
	values := slices.DeleteFunc(slices.Concat(r.Values, other.Values, []string{r.From, r.To, other.From, other.To}),
		func(v string) bool { return v == "" })
	joined := Range{Name: r.Name, Values: values}
	if r.Values == nil || other.Values == nil {
		joined = Range{Name: r.Name, From: slices.MinFunc(values, bySize), To: slices.MaxFunc(values, bySize)}
	}
	if joined, err := joined.canonical(); err == nil {
		return joined
	}
	return other // sizes of different shapes
}

// SuggestRange gives a range of a setting around its value in a run, and whether there is one.
func SuggestRange(s train.Setting, r *train.Run) (Range, bool) {
	values := s.Around(r)
	if s.Search.Ends != nil {
		values = nil
		for _, v := range s.Search.Ends(s.Number(r.Settings)) {
			values = append(values, format(min(max(v, s.Min), s.Max)))
		}
	}
	suggested := Range{Name: s.Name, Values: values}
	if numbers(values[0]) != nil {
		values = append(values, s.Get(r.Settings))
		suggested = Range{Name: s.Name, From: slices.MinFunc(values, bySize), To: slices.MaxFunc(values, bySize)}
	}
	suggested, err := suggested.canonical()
	return suggested, err == nil
}

// space is that of some ranges, with the values of each.
func space(ranges []Range) (s surrogate.Space, values [][]string) {
	for _, r := range ranges {
		all, d := r.dimension()
		s, values = append(s, d), append(values, all)
	}
	return s, values
}

// pointOf places some choices in the ranges, and reports whether all have a place.
func pointOf(ranges []Range, choices []train.Choice) (surrogate.Point, bool) {
	p := make(surrogate.Point, len(ranges))
	for j, r := range ranges {
		p[j] = r.Place(valueOf(choices, r.Name))
	}
	return p, !slices.ContainsFunc(p, math.IsNaN)
}

// valueOf gives the value that some choices have for a setting, or "".
func valueOf(choices []train.Choice, name string) string {
	if i := slices.IndexFunc(choices, func(c train.Choice) bool { return c.Name == name }); i >= 0 {
		return choices[i].Value
	}
	return ""
}
