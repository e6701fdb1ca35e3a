package lesson

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/internal/session"
)

// A classroom stands in for the window: it ticks a session, Try it and a runner.
type classroom struct {
	*Runner
	t       *testing.T
	folder  string
	own     *train.Run
	reports error
}

func newClassroom(t *testing.T) *classroom {
	t.Helper()
	d := runtest.Bars(t, true)
	c := &classroom{t: t, folder: t.TempDir(), own: runtest.Trained(t, d)}
	s := session.New(1, c.folder)
	s.Jobs.Report = func(err error) { c.reports = errors.Join(c.reports, err) }
	if err := s.Adopt(c.own, d, ""); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = s.Close() })
	c.Runner = NewRunner(s, new(Pages))
	c.Hurry = true
	return c
}

func (c *classroom) until(done func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); c.reports == nil; time.Sleep(2 * time.Millisecond) {
		c.session.Tick()
		if c.begun != nil && !c.Strayed() {
			c.pages.TryIt.Advance(c.session.Run().Model)
		}
		c.Tick()
		if done() {
			return
		}
		if time.Now().After(deadline) {
			c.t.Fatal("the step never ended")
		}
	}
}

// finish waits for the end of the step, and gives what went wrong in it.
func (c *classroom) finish() error {
	c.t.Helper()
	c.until(func() bool { return c.checked })
	return errors.Join(c.reports, c.broken)
}

func (c *classroom) weights(step int) []float32 {
	c.t.Helper()
	c.Go(step)
	if err := c.finish(); err != nil {
		c.t.Fatal(err)
	}
	U, _ := c.session.Run().Model.Array("U")
	return U.Values
}

// Every step of a built-in lesson claims something.
func TestEveryStepHasAnExpectation(t *testing.T) {
	for _, l := range BuiltIn() {
		for _, step := range l.Steps {
			if !slices.ContainsFunc(step.Expectations, func(e Expectation) bool { return e.Left.Figure != "" || e.Right.Figure != "" }) {
				t.Errorf("%s, line %d: %q measures nothing", l.File, step.Line, step.Heading)
			}
		}
	}
}

func TestEveryLessonKeepsItsPromises(t *testing.T) {
	if len(BuiltIn()) != 10 {
		t.Fatalf("there are %d lessons", len(BuiltIn()))
	}
	c := newClassroom(t)
	for _, l := range BuiltIn() {
		t.Run(l.File, func(t *testing.T) {
			c.t, c.reports = t, nil
			c.Begin(l)
			for i, step := range l.Steps {
				if err := c.finish(); err != nil {
					t.Error(err)
				}
				for _, e := range step.Expectations {
					now := c.observe()
					t.Logf("line %d: %s (%.4g, %.4g)", e.Line, e.Text, e.Left.figure().of(now), e.Right.figure().of(now))
				}
				c.Go(i + 1)
			}
		})
	}
}

// A lesson may ask any model for any figure. Those that it lacks are NaN.
func TestEveryFigureCanBeAskedOfEveryModel(t *testing.T) {
	measured := map[string]bool{}
	for _, d := range []*data.Dataset{runtest.Bars(t, true), runtest.ColourBars(t)} {
		for _, kind := range model.Kinds() {
			c, run := newClassroom(t), runtest.Trained(t, d, "model="+string(kind))
			if err := c.session.Adopt(run, d, ""); err != nil {
				t.Fatal(err)
			}
			c.pages.TryIt.Fit(run.Shape(), run.Settings.Split(d).Test)
			for _, f := range slices.Concat(figures, triedFigures, explainedFigures) {
				if f.name == "likelihood" { // which is slow, and has a lesson to itself
					continue
				}
				c.until(func() bool { return f.ready == nil || f.ready(c.observe()) })
				measured[f.name] = !math.IsNaN(f.of(c.observe())) || measured[f.name]
			}
		}
	}
	for name, ever := range measured {
		if ofSmallMachine := name == "on-data" || name == "staying" || name == "mismatch"; !ever && !ofSmallMachine {
			t.Errorf("no model has the figure %s", name)
		}
	}
}

func TestTheManualListsEveryFigure(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/teaching.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range slices.Concat(figures, triedFigures, explainedFigures) {
		if !strings.Contains(string(manual), "`"+f.name+"`") {
			t.Errorf("it lacks %s", f.name)
		}
	}
}

// barsLesson reads a lesson beside a small file of data, bars.npz.
func barsLesson(t *testing.T, steps string) *Lesson {
	t.Helper()
	folder := t.TempDir()
	file, err := os.Create(filepath.Join(folder, "bars.npz"))
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(runtest.Bars(t, true).All.WriteNPZ(file), file.Close()); err != nil {
		t.Fatal(err)
	}
	l, err := Parse(filepath.Join(folder, "bars.txt"), []byte("Kronoscope lesson, format 1\n@data bars.npz\n"+steps), nil)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

const threeSteps = "## a\n@start batch=10\n@until 1.5\n## b\n@set lr=0.2 hidden=3x3\n@until 4\n## c\n@until 6\n"

func TestAStepIsTheSameHoweverItIsReachedWithoutARace(t *testing.T) {
	l, c := barsLesson(t, threeSteps), newClassroom(t)
	c.Begin(l)
	inOrder := [][]float32{c.weights(0), c.weights(1), c.weights(2)}
	if slices.Equal(inOrder[1], inOrder[2]) {
		t.Fatal("the last step did not train")
	}
	c.Begin(l)
	for _, step := range []int{2, 0, 1} {
		if !slices.Equal(c.weights(step), inOrder[step]) {
			t.Errorf("step %d ends otherwise after a jump", step+1)
		}
	}
	if err := c.session.Set(train.Choice{Name: "hidden", Value: "1x1"}); err != nil {
		t.Fatal(err)
	}
	c.until(c.Strayed)
	if !slices.Equal(c.weights(2), inOrder[2]) {
		t.Error("the user's change outlasted its step")
	}
}

func TestTheUsersOwnRunIsKeptOnceAndComesBack(t *testing.T) {
	c := newClassroom(t)
	kept := func() []string {
		c.until(func() bool { return !c.session.Jobs.Busy() })
		paths, _ := filepath.Glob(filepath.Join(c.folder, "runs", "*.npz"))
		return paths
	}
	c.Begin(barsLesson(t, threeSteps))
	c.weights(1)
	c.weights(2)
	during := kept()
	c.End()
	if r := c.session.Run(); r.Step != c.own.Step || r.Settings != c.own.Settings || c.session.Pace() != session.DefaultPace {
		t.Errorf("came back at step %d with %+v, at pace %v", r.Step, r.Settings, c.session.Pace())
	}
	if last, err := c.session.Close(); err != nil || len(during) != 1 || last != during[0] {
		t.Errorf("kept %q during the lesson, and closed on %q, %v", during, last, err)
	}
}

func TestFaultsInRunningNameTheirLine(t *testing.T) {
	for steps, want := range map[string]string{
		"## a\n@until 1\n@expect error < 0.001":                          "line 5: expected error < 0.001, but error is 0.",
		"## a\n@expect diverged":                                         "line 4: expected diverged",
		"## a\n@start model=rbm\n@expect least-sigma > 0":                "line 5: expected least-sigma > 0",
		"## a\n@start epochs=2\n@until 3":                                "line 3: this step trains until epoch 3",
		"## a\n@data absent.npz":                                         "absent.npz",
		"## a\n@start preset=paper variances=fixed lr=1000\n@until 1000": "line 3: the run diverged",
	} {
		c := newClassroom(t)
		c.Begin(barsLesson(t, steps))
		if err := c.finish(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v; want %q", steps, err, want)
		}
	}
}
