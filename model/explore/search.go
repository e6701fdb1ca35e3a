package explore

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"kronoscope/data"
	"kronoscope/model/train"
)

// trialsName is the folder, within a search's, that records what each trial chose.
const trialsName = "trials"

// A Search chooses values from some ranges, in so many trials for each combination of a sweep's axes.
type Search struct {
	Ranges []Range `json:"vary,omitempty"`
	Trials int     `json:"trials,omitzero"`
	// Brief measures the trials on fewer validation images, with less effort, and not at all on test images.
	Brief bool `json:"brief,omitzero"`
}

// TrialsPerRange is how many a search takes unasked.
const TrialsPerRange = 10

// Searching returns the sweep with a search of some ranges.
// Brief trials go without balancing unless the sweep asks for it, since it takes long and hardly changes a ranking.
func (s *Sweep) Searching(d *data.Dataset, search Search) (*Sweep, error) {
	if search.Trials < 0 || search.Trials > maxCells {
		return nil, fmt.Errorf("trials must be a whole number from 1 to %d, not %d", maxCells, search.Trials)
	}
	searching, combinations := *s, 1
	searching.Search = Search{Brief: search.Brief}
	for _, r := range search.Ranges {
		r, err := r.canonical()
		switch {
		case err != nil:
			return nil, err
		case searching.varies(r.Name):
			return nil, fmt.Errorf("%s is varied twice: give it once, to either --vary or --grid", r.Name)
		case s.gives(r.Name):
			return nil, fmt.Errorf("%s is both searched and a fixed setting: leave out --%[1]s", r.Name)
		}
		values, _ := r.dimension()
		searching.Ranges, combinations = append(searching.Ranges, r), min(combinations*len(values), maxCells)
	}
	searching.Trials = min(cmp.Or(search.Trials, TrialsPerRange*len(search.Ranges)), combinations)
	if name := train.Balance.Name; search.Brief && !searching.varies(name) && !s.gives(name) {
		searching.Choices = append(slices.Clip(s.Choices), train.Balance.To("0"))
		searching.Recipe, _ = searching.canonical() // it has been checked
	}
	if err := searching.checkSize(); err != nil {
		return nil, err
	}
	return &searching, searching.checkCells(d)
}

// varies reports whether a setting is an axis or has a range.
func (s *Sweep) varies(name string) bool { return s.axis(name) >= 0 || s.rangeOf(name) >= 0 }

func (s *Sweep) rangeOf(name string) int {
	return slices.IndexFunc(s.Ranges, func(r Range) bool { return r.Name == name })
}

// Size is how many cells the sweep has when it is complete.
func (s *Sweep) Size() int {
	size := max(s.Trials, 1)
	for _, a := range s.Axes {
		size *= len(a.Values)
	}
	return size
}

// examples are the cells that stand for the sweep when it is checked: a grid's own or, in a search, those
// with each end of every range and each value of every list.
func (s *Sweep) examples() []Cell {
	if s.Ranges == nil {
		return s.Cells()
	}
	longest := 2
	for _, r := range s.Ranges {
		longest = max(longest, len(r.Values))
	}
	var cells []Cell
	for repeats := range slices.Chunk(s.Cells(), s.repeats()) {
		for i := range longest {
			var t trial
			for _, r := range s.Ranges {
				values := r.Steps(max(len(r.Values), 2))
				t.Choices = append(t.Choices, train.Choice{Name: r.Name, Value: values[min(i, len(values)-1)]})
			}
			cells = append(cells, s.cellsOf(slot{repeats: repeats[:1]}, t)...)
		}
	}
	return cells
}

// A slot is the place of one trial in a search.
type slot struct {
	repeats []Cell // of one combination of the axes
	number  int    // from 1
}

// slots lists them by number, so that every combination advances at once.
func (s *Sweep) slots() []slot {
	var all []slot
	cells := s.Cells()
	for n := range s.Trials {
		for repeats := range slices.Chunk(cells, s.repeats()) {
			all = append(all, slot{repeats, n + 1})
		}
	}
	return all
}

func (s slot) combination() []train.Choice { return Group{Cells: s.repeats}.Choices() }

func (s slot) String() string { return Cell{Choices: s.combination(), Trial: s.number}.String() }

// file is that of the slot's trial, within the search's folder.
func (s slot) file() string { return filepath.Join(trialsName, safeName.Replace(s.String())+".json") }

// A trial is what a search chose for one slot. Each has a file of its own, so shards need no lock.
type trial struct {
	Choices []train.Choice `json:"choices"` // one for each range
	// Early is the score after half of the epochs, and Stopped says that it was trained no further.
	Early   *Score `json:"early,omitzero"`
	Stopped bool   `json:"stopped,omitzero"`
	// Forgone is what it was then expected to gain from the rest of its epochs, by the criterion By.
	Forgone float64   `json:"forgone,omitzero"`
	By      Criterion `json:"by,omitzero"`
}

// cellsOf gives a trial's cells. Its choices come after the axes', and before the fold and the seed.
func (s *Sweep) cellsOf(in slot, t trial) []Cell {
	cells := make([]Cell, len(in.repeats))
	for i, c := range in.repeats {
		choices := slices.Insert(slices.Clone(c.Choices), len(in.combination()), t.Choices...)
		cells[i] = Cell{Choices: choices, Trial: in.number, Stopped: t.Stopped, record: t}
	}
	return cells
}

func (s *Sweep) readTrial(path string) (t trial, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return t, err
	}
	sound := json.Unmarshal(text, &t) == nil && slices.EqualFunc(t.Choices, s.Ranges, func(c train.Choice, r Range) bool {
		value, err := Axis{Name: c.Name}.spell(c.Value)
		return c.Name == r.Name && err == nil && value == c.Value
	})
	if !sound {
		return trial{}, fmt.Errorf("%s is damaged, so that trial is chosen again when the search goes on", path)
	}
	return t, nil
}
