package homework

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/internal/lesson"
	"kronoscope/ui/internal/playground"
)

const exerciseText = `Kronoscope lesson, format 3
# Few weights
@data bars-and-stripes
@hide model
## Small
@start preset=features model=rbm hidden=4x4
@goal weights <= 40
## Good
@goal error < 0.7 and hidden-units >= 9
## By hand
@hand blank, patterns 1111
@goal hand-on-patterns > 90%
`

// A class is a folder with the exercise in it.
type class struct {
	*testing.T
	folder string
	lesson *lesson.Lesson
	data   *data.Dataset
}

func (c class) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func newClass(t *testing.T) class {
	t.Helper()
	c := class{T: t, folder: t.TempDir()}
	var err error
	c.lesson, err = lesson.Open(c.write("exercise.txt", []byte(exerciseText)), nil)
	c.must(err)
	c.data, err = data.Open(t.Context(), c.lesson.Steps[0].Data, nil)
	c.must(err)
	return c
}

func (c class) write(name string, content []byte) string {
	c.Helper()
	path := filepath.Join(c.folder, name)
	c.must(os.WriteFile(path, content, 0o600))
	return path
}

func (c class) run(seed int, choices ...string) *train.Run {
	c.Helper()
	usual := []string{"preset=features", "model=rbm", "lr=0.1", "momentum=0.9", "decay=0.0008", "cd=5", "batch=70", "epochs=1", fmt.Sprint("seed=", 5_000_000+seed)}
	return runtest.Trained(c.T, c.data, append(usual, choices...)...)
}

func (c class) stacked() *train.Run {
	c.Helper()
	origin, err := c.run(4, "hidden=2x2").AsBase()
	c.must(err)
	settings, err := origin.Resolve(c.data, train.Model.To("rbm"))
	c.must(err)
	t, err := train.NewFrom(origin, c.data, settings, train.Options{Threads: 1})
	c.must(err)
	defer t.Close()
	return t.Snapshot()
}

func (c class) handIn(file, name string, runs ...*train.Run) string {
	c.Helper()
	work := map[int]lesson.Attempt{}
	for i, r := range runs {
		work[i] = lesson.Attempt{Candidate: lesson.Candidate{Run: r}, Verdict: lesson.Verdict{Met: true}}
	}
	h, err := New(name, c.lesson, work)
	c.must(err)
	path := filepath.Join(c.folder, file)
	c.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), h.Save(path)))
	return path
}

func (c class) mark() (*Marks, map[string]*Student) {
	c.Helper()
	marks, err := Mark(c.Context(), Options{Threads: 1}, c.folder)
	c.must(err)
	byFile := map[string]*Student{}
	for _, s := range marks.Students {
		byFile[s.File] = s
	}
	return marks, byFile
}

func TestAClassOfAHundredIsMarkedInOneStep(t *testing.T) {
	c, runs := newClass(t), map[string]*train.Run{}
	for i := range 100 {
		file := fmt.Sprintf("%d/work.handin", i) // a folder each, as course sites give them
		runs[file] = c.run(i, fmt.Sprintf("hidden=%dx%[1]d", 1+i%4), fmt.Sprint("epochs=", 1+i/98*500))
		c.handIn(file, fmt.Sprint("Student ", i), runs[file], runs[file])
	}
	marks, students := c.mark()
	tally := map[int]int{}
	for file, r := range runs {
		s, units, shown := students[file], r.Settings.Hidden.Rows*r.Settings.Hidden.Cols, r.Curve[len(r.Curve)-1].Test
		if s.Goals[0].Met != (9*units <= 40) || s.Goals[1].Met != (shown < 0.7 && units >= 9) ||
			math.Abs(*s.Goals[1].Figures[0].Value-shown) > 1e-6 || s.notes() != "goal 3: not tried" {
			t.Errorf("%s, with %d units and an error of %g, is marked %+v", file, units, shown, s)
		}
		tally[s.Met]++
	}
	if len(marks.Students) != 100 || tally[0] == 0 || tally[1] <= 50 || !Is(c.folder) {
		t.Errorf("%d students met so many goals: %v", len(marks.Students), tally)
	}
}

func TestOnlyTheWeightsAndTheTeachersGoalsCount(t *testing.T) {
	c := newClass(t)
	boasting := *c.run(1, "hidden=3x3", "lr=0.00001")
	boasting.Curve = []train.Point{{Step: boasting.Step, Test: 0.01}}
	c.handIn("boast.handin", "a", nil, &boasting)
	c.handIn("model.handin", "b", c.run(2, "model=mvrbm", "hidden=2x2"))
	c.handIn("data.handin", "c", runtest.Trained(t, runtest.Bars(t, true), "model=rbm", "hidden=1x1"))
	c.handIn("stack.handin", "e", nil, c.stacked())
	var err error
	c.lesson, err = lesson.Parse("easy.txt", []byte(strings.Replace(exerciseText, "<= 40", "<= 4000", 1)), nil)
	c.must(err)
	c.handIn("easy.handin", "d", c.run(3, "hidden=4x4"))
	_, students := c.mark()
	for file, want := range map[string]string{
		"boast.handin": "goal 1: not tried", "model.handin": "set for RBM", "data.handin": "not on the lesson's data",
		"easy.handin": "set another goal", "stack.handin": "set for 1 hidden layer",
	} {
		if s := students[file]; s.Met != 0 || !strings.Contains(s.notes(), want) {
			t.Errorf("%s met %d goals, with the notes %q; want none, and %q", file, s.Met, s.notes(), want)
		}
	}

	c.write("a student's copy.txt", c.lesson.Text)
	if _, err := Mark(t.Context(), Options{}, c.folder); err == nil || !strings.Contains(err.Error(), "two exercises are titled") {
		t.Errorf("a second lesson of the title gave %v", err)
	}
	marks, err := Mark(t.Context(), Options{Lesson: filepath.Join(c.folder, "exercise.txt")}, c.folder)
	if err != nil || marks.Exercises[0].Goals[0] != "weights ≤ 40" {
		t.Errorf("marked %+v, %v", marks, err)
	}
}

func TestSharedWorkIsMarked(t *testing.T) {
	c := newClass(t)
	original := c.run(1, "hidden=2x2")
	disguised := *original
	disguised.Name, disguised.Settings.Rate, disguised.Settings.Seed = "mine", 0.123, 7_000_000
	c.handIn("original.handin", "a", original, original)
	c.handIn("copy.handin", "b", c.run(2), &disguised)
	c.handIn("further.handin", "c", c.run(1, "hidden=2x2", "epochs=2"))
	c.handIn("honest.handin", "d", c.run(3, "hidden=2x2"))
	_, students := c.mark()
	for file, want := range map[string][2][]string{
		"original.handin": {{"copy.handin"}, {"further.handin"}},
		"copy.handin":     {{"original.handin"}, nil},
		"further.handin":  {nil, {"original.handin"}},
		"honest.handin":   {},
	} {
		if s := students[file]; !slices.Equal(s.SameWeights, want[0]) || !slices.Equal(s.SameSeed, want[1]) {
			t.Errorf("%s shares weights with %q and a seed with %q; want %q", file, s.SameWeights, s.SameSeed, want)
		}
	}
}

// byHand gives work on the hand machine.
func (c class) byHand(seed uint64, actions string) lesson.Attempt {
	c.Helper()
	script, err := playground.Parse("hand", actions)
	c.must(err)
	m := playground.Machines{Seed: seed}
	m.Begin(script)
	return lesson.Attempt{Candidate: lesson.Candidate{Work: m.WorkOf(script)}}
}

func TestASmallMachineIsMeasuredOnTheTeachersTask(t *testing.T) {
	const allOn = "blank, b1=4, b2=4, b3=4, b4=4"
	c := newClass(t)
	for name, work := range map[string]map[int]lesson.Attempt{
		"good": {2: c.byHand(2e6, allOn)}, "copy": {2: c.byHand(2e6, allOn)}, "alike": {2: c.byHand(3e6, allOn)},
		"cold":    {2: c.byHand(4e6, "blank, b1=1, b2=1, b3=1, b4=1, temperature=0.1, clamp x1 x2, patterns 1111 1110")},
		"swapped": {0: c.byHand(5e6, allOn), 2: {Candidate: lesson.Candidate{Run: c.run(1, "hidden=1x1")}}},
	} {
		h, err := New(name, c.lesson, work)
		c.must(errors.Join(err, h.Save(filepath.Join(c.folder, name))))
	}
	_, students := c.mark()
	for name, bias := range map[string]float64{"good": 4, "alike": 4, "cold": 1} {
		g, want := students[name].Goals[2], math.Pow(1+math.Exp(-bias), -4)
		if math.Abs(*g.Figures[0].Value-want) > 1e-6 || g.Met != (want > 0.9) {
			t.Errorf("%s is marked %+v, and 1111 has the probability %g", name, g, want)
		}
	}
	if s := students["good"]; !slices.Equal(s.SameWeights, []string{"copy"}) || len(s.SameSeed) > 0 {
		t.Errorf("good work is shared with %q and %q", s.SameWeights, s.SameSeed)
	}
	if s := students["swapped"]; s.Met != 0 || strings.Count(s.notes(), "another kind of machine") != 2 {
		t.Errorf("work for the wrong goals has the notes %q", s.notes())
	}
}

func zipped(name, content string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	w, _ := archive.Create(name)
	_, _ = w.Write([]byte(content))
	_ = archive.Close()
	return file.Bytes()
}

func TestADamagedFileCostsOnlyItself(t *testing.T) {
	c := newClass(t)
	whole, err := os.ReadFile(c.handIn("renamed.zip", "a", c.run(1, "hidden=2x2"), c.run(1, "hidden=2x2")))
	c.must(err)
	flipped := slices.Clone(whole)
	flipped[len(flipped)*3/4] ^= 1
	c.write("flipped.handin", flipped)
	c.write("essay.pdf", []byte("%PDF"))
	c.write("notes.txt", []byte("Kronoscope lesson, format 3\n@nonsense"))
	problems := map[string]string{
		c.write("empty.handin", nil):                                                                 "damaged",
		c.write("short.handin", whole[:len(whole)/2]):                                                "damaged",
		c.write("other.handin", zipped("a.txt", "")):                                                 "has no hand-in.json",
		c.write("newer.handin", zipped(recordName, `{"format": 9}`)):                                 "upgrade",
		c.write("noname.handin", zipped(recordName, `{"format": 1}`)):                                "student's name",
		c.write("unknown.handin", zipped(recordName, `{"format": 1, "name": "b", "exercise": "?"}`)): "not built in",
	}
	marks, students := c.mark()
	for path, want := range problems {
		if s := students[filepath.Base(path)]; !strings.Contains(s.Problem, want) {
			t.Errorf("%s has the problem %q, want %q", s.File, s.Problem, want)
		}
	}
	if s := students["flipped.handin"]; !s.Goals[0].Met || !strings.Contains(s.Goals[1].Note, "damaged") {
		t.Errorf("a file with one damaged run is marked %+v", s)
	}
	if students["renamed.zip"].Met != 1 || len(marks.Skipped) != 2 || !strings.Contains(marks.Summary(), "Of 8 files, 6 could not") {
		t.Errorf("the summary is %q", marks.Summary())
	}
}

func TestNamesStayText(t *testing.T) {
	c := newClass(t)
	names := map[string]string{
		"=1+1": "'=1+1", "@a": "'@a", "Zoë \"Z\", 李": "Zoë \"Z\", 李", "two\nlines\t\x1b[2J": "two lines [2J", "../up": "../up",
	}
	for name := range names {
		c.handIn(data.SafeName(name)+Extension, name)
	}
	marks, _ := c.mark()
	records, err := csv.NewReader(bytes.NewReader(marks.Table().CSV())).ReadAll()
	c.must(err)
	for _, want := range names {
		if !slices.ContainsFunc(records, func(r []string) bool { return r[0] == want }) {
			t.Errorf("no row is named %q in %q", want, records)
		}
	}
	for _, cell := range slices.Concat(records...) {
		if strings.IndexAny(cell, "=@") == 0 {
			t.Errorf("a spreadsheet would run %q", cell)
		}
	}
	if text := marks.Table().Text(); strings.Count(text, "\n") != 1+len(names) || strings.Contains(text, "\x1b") {
		t.Errorf("the table is %q", text)
	}
	if _, err := New(" \n", c.lesson, nil); err == nil {
		t.Error("homework was made without a name")
	}
}

func TestFormat1(t *testing.T) {
	marks, err := Mark(t.Context(), Options{}, "testdata")
	if err != nil {
		t.Fatal(err)
	}
	if s := marks.Students[0]; s.Name != "Student 1" || s.Met != 3 || s.notes() != "" {
		t.Errorf("it is marked %+v", s)
	}
}
