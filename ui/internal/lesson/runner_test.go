package lesson

import (
	"errors"
	"fmt"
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
		c.pages.Playground.Work(c.session.Jobs, time.Now())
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
			c.pages.TryIt.CutHalf()
			c.pages.TryIt.Restore()
			for _, f := range allFigures {
				if f.name == likelihood || f.machine != "" { // the first is slow, and all have lessons to themselves
					continue
				}
				c.until(func() bool { return f.ready == nil || f.ready(c.observe()) })
				c.checkMeasure(f, run, d)
				measured[f.name] = !math.IsNaN(f.of(c.observe())) || measured[f.name]
			}
		}
	}
	for name, ever := range measured {
		if ofSmallMachine := name == "on-data" || name == "rarest" || name == "staying" || name == "mismatch"; !ever && !ofSmallMachine {
			t.Errorf("no model has the figure %s", name)
		}
	}
}

// checkMeasure holds what a figure measures from the weights against what the window shows.
func (c *classroom) checkMeasure(f figure, run *train.Run, d *data.Dataset) {
	c.t.Helper()
	if f.measure == nil || f.name == accuracy || f.name == "baseline" { // the window turns to the test images once a run has finished
		return
	}
	got, err := f.measure(c.t.Context(), trained{Run: run, parts: new(run.Settings.Split(d)), threads: 1})
	if shown := f.of(c.observe()); err != nil || math.Abs(got-shown) > 1e-6 || math.IsNaN(got) != math.IsNaN(shown) {
		c.t.Errorf("%s of %s is measured as %v (%v), and shown as %v", f.name, run.Settings.Model, got, err, shown)
	}
}

func TestTheManualListsEveryFigure(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/lessons.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range allFigures {
		if f.machine == "" && !strings.Contains(string(manual), "`"+f.name+"`") {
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
	l, err := Parse(filepath.Join(folder, "bars.txt"), []byte("Kronoscope lesson, format 3\n@data bars.npz\n"+steps), nil)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

const threeSteps = "## a\n@start preset=features batch=10\n@until 1.5\n## b\n@set lr=0.2 hidden=3x3\n@until 4\n## c\n@until 6\n"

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

func TestTheTextQuotesThisRunAndEarlierOnesHoweverItIsReached(t *testing.T) {
	l := barsLesson(t, "## a\n@start preset=features hidden=2x2\n@until 2\n@name Small one\nIt is {{error}}.\n"+
		"## b\n@again hidden=5x5\n@until 2\n{{weights}} against {{weights of small one}}; {{error}} against {{Error of small one}}.\n"+
		"@expect weights > weights of small one")
	c := newClassroom(t)
	quoted := func(step int) (text string, shown float64, weights int) {
		c.weights(step)
		return c.Paragraphs()[0], c.observe().point().Test, c.session.Run().Shape().Weights()
	}
	c.Begin(l)
	jumped, second, more := quoted(1)
	text, first, fewer := quoted(0)
	if want := fmt.Sprintf("It is %.3f.", first); text != want {
		t.Errorf("the first step says %q, want %q", text, want)
	}
	inOrder, _, _ := quoted(1)
	if want := fmt.Sprintf("%d against %d; %.3f against %.3f.", more, fewer, second, first); jumped != want || inOrder != want {
		t.Errorf("the second says %q after a jump and %q in order, want %q", jumped, inOrder, want)
	}
}

func TestAGoalIsMetLiveAndItsRunIsKept(t *testing.T) {
	l := barsLesson(t, "## a\n@start preset=features hidden=5x5 epochs=3\n@goal weights <= 60 and error < 10")
	c := newClassroom(t)
	resize := func(hidden string, met bool) {
		t.Helper()
		if err := c.session.Set(train.Hidden.To(hidden)); err != nil {
			t.Fatal(err)
		}
		c.until(func() bool {
			judged := c.attempting.verdict.Of.Run
			return judged != nil && judged.Settings.Hidden.String() == hidden
		})
		if v := c.Verdict(); v.Met != met || v.Readings[0].Needs != "≤ 60" || v.Readings[0].Value != float64(c.session.Run().Shape().Weights()) {
			t.Errorf("with %s hidden units the verdict is %+v", hidden, v)
		}
	}
	c.Begin(l)
	c.until(c.Begun)
	resize("7x7", false)
	resize("2x2", true)
	resize("6x6", false)
	c.End()
	c.Begin(l)
	c.until(func() bool { return c.Verdict().Readings != nil })
	if kept := c.Work()[0]; !kept.Met || kept.Run.Settings.Hidden.String() != "2x2" {
		t.Errorf("the work is %+v", kept)
	}
	other := newClassroom(t)
	other.Begin(l)
	other.until(other.Begun)
	if seed := c.session.Run().Settings.Seed; seed == other.session.Run().Settings.Seed || !c.attempting.judge.OwnSeed(seed) {
		t.Errorf("two students have the seed %d", seed)
	}
}

func TestMeddlingWithASmallMachineIsNoFaultOfTheLesson(t *testing.T) {
	l := barsLesson(t, "## a\n@hand example, x=1100, y=10, steps=100000\n@name first\n@expect hand-staying < 40%\n"+
		"## b\n@hand example, temperature=0.1\n{{hand-staying of first}}, {{hand-staying}}\n@expect hand-staying < 40%")
	c := newClassroom(t)
	c.Begin(l)
	c.until(c.Begun)
	c.pages.Playground.Hand().SetTemperature(0.1)
	if _ = c.finish(); !c.Strayed() {
		t.Error("a cold machine was taken for the lesson's")
	}
	c.Go(1)
	if err := c.finish(); err == nil || c.Strayed() || c.Paragraphs()[0] != "32.0%, 100.0%" {
		t.Errorf("a step that is wrong gives %v, and says %q", err, c.Paragraphs())
	}
}

func TestFormat3PlaysHoweverItIsTyped(t *testing.T) {
	raw, err := os.ReadFile("testdata/format3-additions.txt")
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"It has 36 weights.", "It has 81, against 36.", "It has 2 layers and 99 weights.", "The energy is −1.25."}
	typed := strings.NewReplacer("1.5", "1,5", "-0.25", "−0,25", "12.5%", "12,5 %", "<=", "≤", " and e", " AND e", "{{w", "{{ W",
		"of small one", "of Small  One", "blank, ", "blank; ", "\n", "\r\n")
	for _, text := range []string{string(raw), typed.Replace(string(raw))} {
		l, err := Parse("a.txt", []byte(text), nil)
		if err != nil {
			t.Fatal(err)
		}
		c := newClassroom(t)
		c.Begin(l)
		for i := range l.Steps {
			c.Go(i)
			if err := c.finish(); err != nil || c.Paragraphs()[0] != want[i] {
				t.Errorf("step %d says %q (%v), want %q", i+1, c.Paragraphs(), err, want[i])
			}
			if l.Steps[i].Goal != nil {
				c.until(func() bool { return c.Verdict().Met || c.Verdict().Unfit != "" })
			}
		}
		if len(c.Work()) != 2 {
			t.Errorf("the work is %+v", c.Work())
		}
	}
}
