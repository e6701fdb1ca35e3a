package homework

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/lesson"
)

// Marks are those of a class. Their JSON keys are a contract.
type Marks struct {
	Exercises []Exercise `json:"exercises"`
	Students  []*Student `json:"students"`
	// Skipped lists the files that are no homework.
	Skipped []string `json:"skipped"`
}

// An Exercise says which goals were marked, and where they came from.
type Exercise struct {
	Title string   `json:"title"`
	From  string   `json:"from"` // the lesson's file, or "built in"
	Goals []string `json:"goals"`
}

// A Student is one file that was handed in.
type Student struct {
	Name     string `json:"name"`
	File     string `json:"file"` // from the folder that was marked
	Exercise string `json:"exercise"`
	Met      int    `json:"goals_met"`
	Goals    []Goal `json:"goals"`
	// SameWeights lists the other files that hold one of these very models, and SameSeed
	// those with other weights from the seed that this student's window drew.
	SameWeights []string `json:"same_weights"`
	SameSeed    []string `json:"same_seed"`
	// Problem says why the file could not be marked, if so.
	Problem string `json:"problem,omitzero"`

	weights, seeds []string // what tells its runs from others'
}

// A Goal is one student's result for one goal.
type Goal struct {
	Met     bool     `json:"met"`
	Figures []Figure `json:"figures"`
	// Note says why there are no figures, or that the student's copy of the lesson set another goal.
	Note string `json:"note,omitzero"`
}

// A Figure was measured from the student's weights.
type Figure struct {
	Name  string   `json:"name"`
	Value *float64 `json:"value"` // nil if the model has none
	Met   bool     `json:"met"`

	text string
}

// Options say how to mark. The zero value will do.
type Options struct {
	// Lesson, unless it is "", is the file of the only exercise to mark. Otherwise each is looked for
	// by its title, among the lessons at the top of the folder and the built-in ones.
	Lesson string
	// Preferred, if set, is taken before any other lesson of its title.
	Preferred *lesson.Lesson
	Threads   int
	Progress  data.Progress
	// Opened, if set, is told of each data set.
	Opened func(*data.Dataset) error
}

// marker marks one folder. Goals and data come from the teacher's lesson: no path that a student's file names is ever opened.
type marker struct {
	Options
	Marks
	exercises []*exercise
	data      map[data.Source]*data.Dataset
}

type exercise struct {
	*lesson.Lesson
	from   string
	judges []*lesson.Judge // of each goal; nil until they are needed
}

const builtIn = "built in"

// Mark measures the homework in some files or folders. A file that cannot be marked gets a row that says why.
func Mark(ctx context.Context, o Options, paths ...string) (*Marks, error) {
	files, err := list(paths)
	if err != nil {
		return nil, err
	}
	m := &marker{Options: o, data: map[data.Source]*data.Dataset{}}
	m.Marks = Marks{Exercises: []Exercise{}, Skipped: []string{}}
	for _, file := range files.others {
		m.Skipped = append(m.Skipped, files.name(file))
	}
	if err := m.findExercises(&files); err != nil {
		return nil, err
	}
	for i, file := range files.handIns {
		if o.Progress != nil {
			o.Progress("measuring the runs", int64(i), int64(len(files.handIns)))
		}
		s := &Student{File: files.name(file), Goals: []Goal{}}
		if err := cmp.Or(m.markFile(ctx, file, s), ctx.Err()); err != nil {
			return nil, err
		}
		m.Students = append(m.Students, s)
	}
	slices.SortStableFunc(m.Students, func(a, b *Student) int {
		return cmp.Or(cmp.Compare(a.Exercise, b.Exercise), cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	findCopies(m.Students)
	return &m.Marks, nil
}

// findExercises lists the lessons that homework may be for.
func (m *marker) findExercises(files *listing) error {
	if m.Lesson != "" {
		l, err := lesson.Open(m.Lesson, nil)
		if err != nil {
			return err
		}
		if l.Goals() == nil {
			return fmt.Errorf("%s sets no @goal, so there is nothing to mark", m.Lesson)
		}
		m.exercises = []*exercise{{Lesson: l, from: m.Lesson}}
		return nil
	}
	for _, l := range lesson.BuiltIn() {
		m.exercises = append(m.exercises, &exercise{Lesson: l, from: builtIn})
	}
	for _, path := range files.lessons {
		if l, err := lesson.Open(path, nil); err != nil {
			m.Skipped = append(m.Skipped, fmt.Sprintf("%s (%s)", files.name(path), oneLine(err.Error())))
		} else {
			m.exercises = append(m.exercises, &exercise{Lesson: l, from: files.name(path)})
		}
	}
	if l := m.Preferred; l != nil && l.Goals() != nil && !slices.Contains(lesson.BuiltIn(), l) {
		m.exercises = slices.DeleteFunc(m.exercises, func(e *exercise) bool { return e.Title == l.Title })
		m.exercises = append(m.exercises, &exercise{Lesson: l, from: l.File})
	}
	return nil
}

// exerciseTitled gives nil if there is none. Of two that differ it takes neither, since a student may have put one in the folder.
func (m *marker) exerciseTitled(title string) (found *exercise, err error) {
	for _, e := range m.exercises {
		switch {
		case oneLine(e.Title) != title || e.Goals() == nil:
		case found == nil:
			found = e
		case !bytes.Equal(found.Text, e.Text):
			return nil, fmt.Errorf("two exercises are titled %q (%s, and %s): take away the one that is not yours, "+
				"or choose yours with --lesson, or by opening it in the window", title, found.from, e.from)
		}
	}
	return found, nil
}

// markFile fills in a student's row. It fails only for a fault that is not the student's.
func (m *marker) markFile(ctx context.Context, path string, s *Student) error {
	h, err := open(path)
	if err != nil {
		s.Problem = oneLine(err.Error())
		return nil //nolint:nilerr // the row has it
	}
	defer h.Close()
	s.Name, s.Exercise = h.Name, h.Exercise
	e, err := m.exerciseTitled(h.Exercise)
	switch {
	case err != nil:
		return err
	case e == nil && m.Lesson != "":
		s.Problem = "it is for another exercise"
		return nil
	case e == nil:
		s.Problem = "its exercise is not built in: put the lesson's file in the folder"
		return nil
	}
	if err := m.prepare(ctx, e); err != nil {
		return err
	}
	for i := range e.judges {
		g := Goal{Figures: []Figure{}}
		// Even a fault of ours that one file brings out must not cost the others their marks.
		if err := jobs.Try(func() error { return m.markGoal(ctx, h, e, i, s, &g) }); err != nil {
			g.Note = oneLine(err.Error())
		}
		if s.Goals = append(s.Goals, g); g.Met {
			s.Met++
		}
	}
	return nil
}

// prepare opens an exercise's data, the first time that it is needed.
func (m *marker) prepare(ctx context.Context, e *exercise) error {
	if e.judges != nil {
		return nil
	}
	marked := Exercise{Title: oneLine(e.Title), From: e.from}
	for _, index := range e.Goals() {
		step := &e.Steps[index]
		d, err := m.open(ctx, step.Data)
		if err != nil {
			return &lesson.Error{File: e.File, Line: step.Line, Cause: err}
		}
		judge, err := e.NewJudge(index, d)
		if err != nil {
			return err
		}
		e.judges, marked.Goals = append(e.judges, judge), append(marked.Goals, step.GoalText())
	}
	m.Exercises = append(m.Exercises, marked)
	return nil
}

func (m *marker) open(ctx context.Context, src data.Source) (d *data.Dataset, err error) {
	if d = m.data[src]; d != nil {
		return d, nil
	}
	if d, err = data.Open(ctx, src, m.Progress); err == nil && m.Opened != nil {
		err = m.Opened(d)
	}
	m.data[src] = d
	return d, err
}

func (m *marker) markGoal(ctx context.Context, h *openHandIn, e *exercise, nth int, s *Student, g *Goal) error {
	if nth >= len(h.Answers) || h.Answers[nth].File == "" {
		g.Note = "not tried"
		return nil
	}
	offered, fingerprint, err := h.read(h.Answers[nth])
	if err != nil {
		return err
	}
	judge := e.judges[nth]
	s.weights = append(s.weights, fingerprint)
	if seed := offered.Seed(); judge.OwnSeed(seed) {
		s.seeds = append(s.seeds, strconv.FormatUint(seed, 10))
	}
	verdict, err := judge.Measure(ctx, offered, m.Threads)
	g.Met, g.Note = verdict.Met, oneLine(verdict.Unfit)
	if g.Note == "" && h.Answers[nth].Goal != e.Steps[e.Goals()[nth]].GoalText() {
		g.Note = "the student's copy of the lesson set another goal"
	}
	for _, r := range verdict.Readings {
		f := Figure{Name: r.Figure, Met: r.Met, text: r.Text}
		if !math.IsNaN(0 * r.Value) {
			f.Value = &r.Value
		}
		g.Figures = append(g.Figures, f)
	}
	return err
}

func findCopies(students []*Student) {
	share := func(a, b []string) bool {
		return slices.ContainsFunc(a, func(key string) bool { return slices.Contains(b, key) })
	}
	for _, s := range students {
		s.SameWeights, s.SameSeed = []string{}, []string{}
		for _, other := range students {
			switch {
			case other == s:
			case share(s.weights, other.weights):
				s.SameWeights = append(s.SameWeights, other.File)
			case share(s.seeds, other.seeds):
				s.SameSeed = append(s.SameSeed, other.File)
			}
		}
	}
}
