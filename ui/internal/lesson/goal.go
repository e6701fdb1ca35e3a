package lesson

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/playground"
)

func (p *parser) goal(rest string) error {
	for written := range strings.SplitSeq(strings.ToLower(tidy(rest)), " and ") {
		c, err := p.comparison(written)
		if err != nil {
			return err
		}
		if c.Left.Figure == "" || c.Left.Of+c.Right.Of > 0 {
			return fmt.Errorf(`a goal begins with a figure and speaks of one run, as in "error < 0.3", and %q does not`, written)
		}
		for _, o := range []Operand{c.Left, c.Right} {
			if o.Figure == "" {
				continue
			}
			if err := checkMeasured(o.Figure, "be a goal"); err != nil {
				return err
			}
		}
		p.step.Goal = append(p.step.Goal, c)
	}
	return nil
}

// Goals lists the indices of the steps that set one. A lesson that has any is an exercise.
func (l *Lesson) Goals() (indices []int) {
	for i, s := range l.Steps {
		if s.Goal != nil {
			indices = append(indices, i)
		}
	}
	return indices
}

// GoalText is the step's goal as the lesson has it.
func (s *Step) GoalText() string {
	var conditions []string
	for _, c := range s.Goal {
		conditions = append(conditions, signs.Replace(c.Text))
	}
	return strings.Join(conditions, " and ")
}

// A Judge measures runs against a step's goal. The window and the marking of homework both use one, so they agree.
type Judge struct {
	step   *Step
	data   *data.Dataset
	set    train.Settings // those that the lesson begins the run with, or its lowest layer
	top    model.Kind
	layers int
}

// NewJudge makes the judge of a step, whose data d is.
func (l *Lesson) NewJudge(index int, d *data.Dataset) (*Judge, error) {
	top := l.beginning(index)
	lowest, layers := top, 1
	for ; l.Steps[lowest].Base > 0; layers++ {
		lowest = l.beginning(l.Steps[lowest].Base - 1)
	}
	set, err := train.Resolve(d, l.Steps[lowest].Start...)
	j := &Judge{&l.Steps[index], d, set, set.Model, layers}
	for _, c := range l.Steps[top].Start {
		if c.Is(train.Model) {
			j.top = model.Kind(c.Value)
		}
	}
	return j, l.fault(lowest, err)
}

// beginning is the index of the step that began this one's run.
func (l *Lesson) beginning(index int) int {
	for !l.Steps[index].Fresh {
		index--
	}
	return index
}

// A Verdict says how a run stands against a goal.
type Verdict struct {
	Met bool
	// Readings has one for each part of the goal, unless Unfit says why the run does not count.
	Readings []Reading
	Unfit    string
}

// A Reading is the figure that one part of a goal is about.
type Reading struct {
	Figure string
	Label  string  // the figure's name, for people
	Value  float64 // NaN if the model has none
	Text   string  // the value, for people
	Needs  string  // such as "< 0.3"
	Met    bool
}

// A Candidate is what a student offers for a goal: a run or, if the step is about a small machine, work on that.
type Candidate struct {
	Run  *train.Run
	Work *playground.Work
}

// Seed is the one that it was made with.
func (c Candidate) Seed() uint64 {
	if c.Work != nil {
		return c.Work.Seed()
	}
	return c.Run.Settings.Seed
}

// Measure judges a candidate by its weights. It fails only if the context ends.
func (j *Judge) Measure(ctx context.Context, offered Candidate, threads int) (Verdict, error) {
	if err := j.admit(offered); err != nil {
		return Verdict{Unfit: err.Error()}, nil //nolint:nilerr // that is a verdict
	}
	t, v := trained{Run: offered.Run, threads: threads, work: offered.Work, script: j.step.Script}, Verdict{Met: true}
	if t.Run != nil {
		t.parts = new(t.Settings.Split(j.data))
	}
	for _, c := range j.step.Goal {
		sides := []float64{0, c.Right.Number}
		for i, o := range []Operand{c.Left, c.Right} {
			var err error
			if o.Figure != "" {
				sides[i], err = o.figure().measure(ctx, t)
			}
			if err != nil {
				return Verdict{Unfit: err.Error()}, ctx.Err()
			}
		}
		v.Readings = append(v.Readings, c.reading(sides[0], sides[1]))
		v.Met = v.Met && c.holds(sides[0], sides[1])
	}
	return v, nil
}

func (c Comparison) reading(left, right float64) Reading {
	_, bound, _ := strings.Cut(signs.Replace(c.Text), c.Relation)
	needs := c.Relation + " " + strings.Replace(tidy(bound), "-", "−", 1)
	if c.Right.Figure != "" {
		needs = fmt.Sprintf("%s %s (%s)", c.Relation, tidy(bound), c.Right.figure().text(right))
	}
	f := c.Left.figure()
	label := strings.ReplaceAll(strings.TrimPrefix(f.name, f.machine+"-"), "-", " ")
	if f.name == accuracy { // the panel's is on a sample until the run ends
		label += " on all held-out images"
	}
	return Reading{f.name, label, left, f.text(left), needs, c.holds(left, right)}
}

// admit refuses a run whose figures would mean something else than the lesson's.
func (j *Judge) admit(offered Candidate) error {
	run := offered.Run
	if (offered.Work != nil) != (j.step.Machine != "") {
		return errors.New("the goal is set for another kind of machine")
	} else if run == nil {
		return nil
	}
	own, set, lowest := run.Model.Shape(), model.Shape{Kind: j.top}, model.Shape{Kind: j.set.Model}
	by := func(figure string) bool {
		return slices.ContainsFunc(j.step.Goal, func(c Comparison) bool { return c.Left.Figure == figure })
	}
	switch {
	case run.Settings.Holdout != j.set.Holdout || run.Check(j.data) != nil:
		return errors.New("the run is not on the lesson's data, split as the lesson splits it")
	case own.Kind != set.Kind && slices.Contains(j.step.Hidden, train.Model.Name):
		return fmt.Errorf("the goal is set for %s, and the run is of %s", set.Kind.Title(), own.Kind.Title())
	case own.Layers() != j.layers && !by("layers"): // or a small top could stand on layers of any size
		return fmt.Errorf("the goal is set for %s, and the run has %d", words.Counted(j.layers, "hidden layer"), own.Layers())
	case own.Predicts() != set.Predicts():
		return errors.New("a classifier's figures and another model's cannot be compared, and the lesson sets the other sort")
	case by(likelihood) && own.VisibleUnits().Bounded() != lowest.VisibleUnits().Bounded():
		return errors.New("the likelihoods of binary and of Gaussian pixels cannot be compared, and the lesson sets the other sort")
	}
	return nil
}
