package explore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
)

// maxCells bounds a sweep, so that a slip in a range cannot fill a disk.
const maxCells = 10_000

var seedAxis = train.Seed.Name

// Recipe is what the flags of a training command say.
type Recipe struct {
	Choices []train.Choice `json:"choices"`        // the other settings take their defaults
	Plan    []train.Change `json:"plan,omitempty"` // of each, only the Choice and Epoch count
	// Base holds the layers that every run stands on, if any.
	Base train.Origin `json:"-"`
}

func (r Recipe) gives(name string) bool {
	return slices.ContainsFunc(r.Choices, func(c train.Choice) bool { return c.Name == name })
}

// start returns a trainer that has the recipe's plan.
func (r Recipe) start(d *data.Dataset, s train.Settings, o train.Options) (*train.Trainer, error) {
	return Training{Base: r.Base, Data: d, Settings: s, Plan: r.Plan, Options: o}.start(nil)
}

// canonical gives recipes that mean the same one spelling and one order.
func (r Recipe) canonical() (Recipe, error) {
	var s train.Settings
	spell := func(c train.Choice) (train.Choice, error) {
		setting, err := train.Lookup(c.Name)
		if err != nil {
			return c, err
		}
		err = setting.Set(&s, c.Value)
		return train.Choice{Name: c.Name, Value: setting.Get(s)}, err
	}
	clean := Recipe{Choices: []train.Choice{}, Base: r.Base.Base()}
	for _, c := range r.Plan {
		choice, err := spell(c.Choice)
		if err != nil {
			return r, err
		}
		clean.Plan = append(clean.Plan, train.Change{Choice: choice, Epoch: c.Epoch})
	}
	slices.SortStableFunc(clean.Plan, func(a, b train.Change) int { return cmp.Compare(a.Epoch, b.Epoch) })
	for _, c := range r.Choices {
		if _, err := spell(c); err != nil {
			return r, err
		}
	}
	for _, setting := range train.Table() {
		if r.gives(setting.Name) {
			clean.Choices = append(clean.Choices, train.Choice{Name: setting.Name, Value: setting.Get(s)})
		}
	}
	slices.SortFunc(clean.Choices, func(a, b train.Choice) int { return cmp.Compare(a.Name, b.Name) })
	return clean, nil
}

// flags writes the recipe as a command line does.
func (r Recipe) flags() string {
	var words []string
	for _, c := range r.Choices {
		words = append(words, "--"+c.Name+" "+c.Value)
	}
	for _, c := range r.Plan {
		words = append(words, fmt.Sprintf("--at %v:%s=%s", c.Epoch, c.Name, c.Value))
	}
	return cmp.Or(strings.Join(words, " "), "the default settings")
}

// Sweep is a grid of runs, or of searches. Make one with [NewSweep], and do not change it.
type Sweep struct {
	Data        string      `json:"data"` // its name, for people
	Source      data.Source `json:"source"`
	Fingerprint string      `json:"fingerprint"`
	Below       string      `json:"below,omitzero"` // the [train.Stack.Fingerprint] of the recipe's Base
	Recipe                  // what all cells share
	Axes        []Axis      `json:"axes"` // the last is the seed, and any fold comes just before it
	Search                  // none unless [Sweep.Searching] added one
	RankBy      Criterion   `json:"rank_by,omitzero"` // see [Sweep.RankedBy]

	oldFormat  bool // it is of format 1 or 2, where each cell was validated by a second run
	oldPresets bool // its presets' names stood for other recipes than today's
}

// NewSweep checks that every combination of the axes' values can be trained.
// Each is repeated with so many seeds, counting up from the recipe's. Seeds may
// be 0 for 1, and must be 0 if the seed is an axis. An axis of folds takes the
// place of the data's split.
func NewSweep(d *data.Dataset, shared Recipe, axes []Axis, seeds int) (*Sweep, error) {
	recipe, err := shared.canonical()
	if err != nil {
		return nil, err
	}
	s := &Sweep{Data: d.Name, Source: d.Source, Fingerprint: d.Fingerprint(), Below: recipe.Base.Below().Fingerprint(), Recipe: recipe}
	for _, a := range axes {
		a, err = a.canonical()
		if err != nil {
			return nil, err
		}
		if s.axis(a.Name) >= 0 {
			return nil, fmt.Errorf("%s is an axis twice: list its values once, as %[1]s=A,B", a.Name)
		}
		if recipe.gives(a.Name) {
			return nil, fmt.Errorf("%s is both an axis and a fixed setting: leave out --%[1]s", a.Name)
		}
		s.Axes = append(s.Axes, a)
	}
	if i := s.axis(foldAxis); i >= 0 {
		if s.Below != "" {
			return nil, errors.New("the layers below have learned the images that other folds test on: give each fold its own stack")
		}
		folds := s.Axes[i]
		s.Axes = append(slices.Delete(s.Axes, i, i+1), folds)
		s.Source = s.Source.With(data.Splitting, data.Source{})
	}
	if err := s.addSeeds(seeds); err != nil {
		return nil, err
	}
	if err := s.checkSize(); err != nil {
		return nil, err
	}
	return s, s.checkCells(d)
}

func (s *Sweep) axis(name string) int {
	return slices.IndexFunc(s.Axes, func(a Axis) bool { return a.Name == name })
}

// addSeeds makes the seed the last axis.
func (s *Sweep) addSeeds(count int) error {
	if i := s.axis(seedAxis); i >= 0 {
		if count != 0 {
			return errors.New("give either --seeds or an axis of seeds, not both")
		}
		seeds := s.Axes[i]
		s.Axes = append(slices.Delete(s.Axes, i, i+1), seeds)
		return nil
	}
	if count < 0 || count > maxCells {
		return fmt.Errorf("seeds must be a whole number from 1 to %d, not %d", maxCells, count)
	}
	first := uint64(1)
	if i := slices.IndexFunc(s.Choices, func(c train.Choice) bool { return c.Name == seedAxis }); i >= 0 {
		first, _ = strconv.ParseUint(s.Choices[i].Value, 10, 64)
		s.Choices = slices.Delete(s.Choices, i, i+1)
	}
	seeds := Axis{Name: seedAxis}
	for i := range uint64(max(count, 1)) {
		seeds.Values = append(seeds.Values, strconv.FormatUint(first+i, 10))
	}
	seeds, err := seeds.canonical()
	s.Axes = append(s.Axes, seeds)
	return err
}

func (s *Sweep) checkSize() error {
	cells := float64(max(s.Trials, 1))
	for _, a := range s.Axes {
		cells *= float64(len(a.Values))
	}
	if cells > maxCells {
		return fmt.Errorf("that makes %.0f cells, and a sweep may have %d: take fewer values or trials, or use several folders", cells, maxCells)
	}
	return nil
}

// checkCells finds now what would otherwise stop the sweep half way.
func (s *Sweep) checkCells(d *data.Dataset) error {
	type planKey struct {
		model  model.Kind
		epochs int
	}
	planned := map[planKey]bool{}
	for _, c := range s.examples() {
		settings, err := s.settings(d, c)
		if key := (planKey{settings.Model, settings.Epochs}); err == nil && len(s.Plan) > 0 && !planned[key] {
			var t *train.Trainer
			t, err = s.start(d, settings, train.Options{Threads: 1, NoCurve: true})
			if err == nil {
				t.Close()
			}
			planned[key] = true
		}
		if err != nil {
			return fmt.Errorf("with %s: %w", c, err)
		}
	}
	return nil
}

// settings resolves the defaults for one cell, since they follow its model.
func (s *Sweep) settings(d *data.Dataset, c Cell) (train.Settings, error) {
	d, err := s.dataOf(d, c)
	if err != nil {
		return train.Settings{}, err
	}
	choices := s.choicesOf(c)
	settings, err := s.Base.Resolve(d, choices...)
	if err != nil {
		return settings, err
	}
	validating, err := withValidation(d, settings)
	switch {
	case err != nil || validating == settings:
		return settings, err
	case (Recipe{Choices: choices}).gives(train.Holdout.Name):
		return settings, errors.New("a sweep ranks its cells on validation images, so holdout must be above 0")
	}
	return s.Base.Resolve(d, append(choices, train.Holdout.To(format(validating.Holdout)))...)
}

// Cell is one run of a sweep.
type Cell struct {
	Choices []train.Choice // one for each axis, and for each range of a search
	Trial   int            // its number in a search, from 1
	Stopped bool           // the search gave it up as hopeless
	// Run is nil until the cell has been trained. It may lack its Model, which
	// the cell's file has.
	Run *train.Run

	record trial
}

// Cells lists the cells of the sweep's grid, without runs. The last axis changes fastest. Those of a search are in its [Folder].
func (s *Sweep) Cells() []Cell {
	cells := []Cell{{}}
	for _, a := range s.Axes {
		var longer []Cell
		for _, c := range cells {
			for _, v := range a.Values {
				longer = append(longer, Cell{Choices: append(slices.Clip(c.Choices), train.Choice{Name: a.Name, Value: v})})
			}
		}
		cells = longer
	}
	return cells
}

// String names the cell, as "lr=0.1 seed=1".
func (c Cell) String() string {
	words := make([]string, len(c.Choices))
	for i, choice := range c.Choices {
		words[i] = choice.Name + "=" + choice.Value
	}
	if c.Trial > 0 {
		words = slices.Insert(words, 0, fmt.Sprintf("trial=%03d", c.Trial))
	}
	return strings.Join(words, " ")
}

// File is the name of the cell's run file. Values are spelt as their settings
// spell them, and fold 2/5 as 2of5, so it is safe on every file system and in every shell.
func (c Cell) File() string { return safeName.Replace(c.String()) + ".npz" }

var safeName = strings.NewReplacer(" ", "_", "/", "of")
