package explore

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/model/train"
)

// foldAxis is the one axis that is a setting of the data. Like the seed, it
// repeats a combination, and does not tell one from another.
const foldAxis = "fold"

// parseFolds reads "2/5", or a range as "1..5/5" or "1/5..5/5".
func parseFolds(item string) ([]string, error) {
	from, to, isRange := strings.Cut(item, "..")
	if !isRange {
		return []string{item}, nil
	}
	to, count, _ := strings.Cut(to, "/")
	first, firstErr := strconv.Atoi(strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(from), "/"+strings.TrimSpace(count))))
	last, lastErr := strconv.Atoi(strings.TrimSpace(to))
	if firstErr != nil || lastErr != nil || count == "" || first < 1 || first > last || last > maxCells {
		return nil, fmt.Errorf("write folds as 1..K/K, such as 1..5/5, not %q", item)
	}
	var folds []string
	for i := first; i <= last; i++ {
		folds = append(folds, fmt.Sprintf("%d/%s", i, count))
	}
	return folds, nil
}

// spellFold gives a fold its one spelling.
func spellFold(text string) (string, error) {
	var source data.Source
	setting, _ := data.Lookup(foldAxis)
	if strings.TrimSpace(text) == "" {
		return "", fmt.Errorf("fold must be I/K, such as 1/5, not %q", text)
	}
	err := setting.Set(&source, text)
	return source.Fold, err
}

// checkFolds refuses folds of different partitions, whose mean would say nothing.
func checkFolds(folds []string) error {
	_, count, _ := strings.Cut(folds[0], "/")
	for _, fold := range folds {
		if !strings.HasSuffix(fold, "/"+count) {
			return fmt.Errorf("the folds %s and %s are of different partitions: keep to one K", folds[0], fold)
		}
	}
	return nil
}

// Varied returns the axes that tell one [Group] from another: all but the fold and the seed.
func (s *Sweep) Varied() []Axis {
	return slices.DeleteFunc(slices.Clone(s.Axes), func(a Axis) bool { return a.Name == foldAxis || a.Name == seedAxis })
}

// repeats is how many cells each group has.
func (s *Sweep) repeats() int {
	count := len(s.Axes[len(s.Axes)-1].Values)
	if i := s.axis(foldAxis); i >= 0 {
		count *= len(s.Axes[i].Values)
	}
	return count
}

// RepeatedOver says what a group's cells differ in: "seeds", "folds" or "folds and seeds".
func (s *Sweep) RepeatedOver() string {
	switch {
	case s.axis(foldAxis) < 0:
		return "seeds"
	case len(s.Axes[len(s.Axes)-1].Values) == 1:
		return "folds"
	}
	return "folds and seeds"
}

func isFold(c train.Choice) bool { return c.Name == foldAxis }

// split returns the splitting settings of a cell.
func (s *Sweep) split(c Cell) data.Source {
	if i := slices.IndexFunc(c.Choices, isFold); i >= 0 {
		return data.Source{Fold: c.Choices[i].Value, SplitRules: s.Source.SplitRules}
	}
	return s.Source.Splitting()
}

// dataOf returns the data as a cell splits it.
func (s *Sweep) dataOf(d *data.Dataset, c Cell) (*data.Dataset, error) { return d.Resplit(s.split(c)) }

// choicesOf returns all that a cell is given of the trainer's settings.
func (s *Sweep) choicesOf(c Cell) []train.Choice {
	return slices.DeleteFunc(slices.Concat(s.Choices, c.Choices), isFold)
}
