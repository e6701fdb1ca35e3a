package explore

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/model/train"
)

// Axis is a setting, and the values that a sweep gives it.
type Axis struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// String gives the axis as [ParseAxis] reads it.
func (a Axis) String() string { return a.Name + "=" + strings.Join(a.Values, ",") }

// ParseAxis reads NAME=VALUES. Commas part the values, and FROM..TO/N stands for
// N of them: in equal ratios if the setting is best explored by factors and
// neither end is 0, and otherwise in equal steps. A repeated value counts once.
//
// NAME is a setting of package train, or "fold": 1..5/5 stands for all five folds.
func ParseAxis(text string) (Axis, error) {
	name, list, ok := strings.Cut(text, "=")
	if !ok {
		return Axis{}, fmt.Errorf("write NAME=VALUES, such as lr=0.01,0.1 or lr=0.001..1/4, not %q", text)
	}
	a := Axis{Name: strings.TrimSpace(name)}
	for item := range strings.SplitSeq(list, ",") {
		values, err := a.expand(item)
		if err != nil {
			return Axis{}, err
		}
		a.Values = append(a.Values, values...)
	}
	return a.canonical()
}

// expand returns the values that one item of the axis's list stands for.
func (a Axis) expand(item string) ([]string, error) {
	if a.Name == foldAxis {
		return parseFolds(item)
	}
	setting, err := train.Lookup(a.Name)
	if err == nil && strings.Contains(item, "..") && setting.Choices == nil {
		return expandRange(setting, item)
	}
	return []string{strings.TrimSpace(item)}, err
}

// spell writes a value as the axis's setting does.
func (a Axis) spell(text string) (string, error) {
	if a.Name == foldAxis {
		return spellFold(text)
	}
	setting, err := train.Lookup(a.Name)
	if err != nil {
		return "", err
	}
	var s train.Settings
	err = setting.Set(&s, text)
	return setting.Get(s), err
}

// canonical spells each value as its setting does, and drops repeats.
func (a Axis) canonical() (Axis, error) {
	if len(a.Values) == 0 || len(a.Values) > maxCells {
		return Axis{}, fmt.Errorf("%s has %d values, and an axis takes from 1 to %d", a.Name, len(a.Values), maxCells)
	}
	clean, seen := Axis{Name: a.Name}, map[string]bool{}
	for _, text := range a.Values {
		v, err := a.spell(text)
		if err != nil {
			return Axis{}, err
		}
		if !seen[v] {
			clean.Values, seen[v] = append(clean.Values, v), true
		}
	}
	if a.Name == foldAxis {
		return clean, checkFolds(clean.Values)
	}
	return clean, nil
}

func expandRange(setting train.Setting, item string) ([]string, error) {
	ends, count, _ := strings.Cut(item, "/")
	n, err := strconv.Atoi(strings.TrimSpace(count))
	if err != nil || n < 2 || n > maxCells {
		return nil, fmt.Errorf("write a range as FROM..TO/N, with N from 2 to %d, not %q", maxCells, item)
	}
	first, last, _ := strings.Cut(ends, "..")
	var limits [2]train.Settings
	if err := cmp.Or(setting.Set(&limits[0], first), setting.Set(&limits[1], last)); err != nil {
		return nil, err
	}
	r := Range{Name: setting.Name, From: setting.Get(limits[0]), To: setting.Get(limits[1])}
	values := []string{first}
	for i := 1; i < n-1; i++ {
		values = append(values, r.at(float64(i)/float64(n-1)))
	}
	return append(values, last), nil
}

func between(setting train.Setting, from, to, share float64) string {
	v := from + share*(to-from)
	if setting.Log && from > 0 && to > 0 {
		v = from * math.Pow(to/from, share)
	}
	v = min(max(v, setting.Min), setting.Max)
	if setting.Whole {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	digits := 3
	for span := 10 * math.Abs(to-from); span > 0 && span < v; span *= 10 { // as from 0.99 to 0.9999
		digits++
	}
	return strconv.FormatFloat(v, 'g', digits, 64)
}

func format(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }

// numbers returns the number in a value, the two of a size, the first of a fold, or none for a word.
func numbers(value string) []float64 {
	value, _, _ = strings.Cut(value, "/")
	if v, err := strconv.ParseFloat(value, 64); err == nil {
		return []float64{v}
	}
	if size, err := data.ParseSize(value); err == nil {
		return []float64{float64(size.Rows), float64(size.Cols)}
	}
	return nil
}

// joined returns the axis with the values of another, in rising order if any are new.
func (a Axis) joined(other Axis) Axis {
	values := slices.Clone(a.Values)
	for _, v := range other.Values {
		if !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	if len(values) > len(a.Values) {
		slices.SortStableFunc(values, func(x, y string) int { return slices.Compare(numbers(x), numbers(y)) })
	}
	return Axis{a.Name, values}
}
