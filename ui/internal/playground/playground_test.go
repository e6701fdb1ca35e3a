package playground

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"kronoscope/model/toy"
	"kronoscope/model/train"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
)

// A bench drives the machines on a clock of its own.
type bench struct {
	*Machines
	t     testing.TB
	queue *jobs.Queue
	now   time.Time
}

func newBench(t testing.TB) *bench {
	b := &bench{Machines: &Machines{Hurry: true}, t: t, queue: jobs.New(1), now: time.Now()}
	b.queue.Report = func(err error) { t.Error(err) }
	t.Cleanup(func() { _ = b.queue.Close() })
	return b
}

func (b *bench) frame() {
	b.now = b.now.Add(time.Second / 30)
	b.queue.Tick()
	b.Work(b.queue, b.now)
}

func (b *bench) settle() {
	b.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !b.Settled(); time.Sleep(time.Millisecond) {
		if b.frame(); time.Now().After(deadline) {
			b.t.Fatal("it never settled")
		}
	}
}

func (b *bench) begin(machine, text string) Script {
	b.t.Helper()
	script, err := Parse(machine, text)
	if err != nil {
		b.t.Fatal(err)
	}
	b.Begin(script)
	return script
}

func (b *bench) play(machine, text string) Script {
	b.t.Helper()
	defer b.settle()
	return b.begin(machine, text)
}

func (b *bench) figure(name string) float64 {
	return Figures[slices.IndexFunc(Figures, func(f Figure) bool { return f.Name == name })].Of(b.Machines)
}

func (b *bench) expect(name string, least, most float64) {
	b.t.Helper()
	if got := b.figure(name); !(got >= least-1e-6 && got <= most+1e-6) {
		b.t.Errorf("%s is %v, and should be from %v to %v", name, got, least, most)
	}
}

func TestScriptsLeadWhereTheySay(t *testing.T) {
	oneWeight := math.E * math.E
	for _, c := range []struct {
		machine, script, figure string
		least, most             float64
	}{
		{"hand", "", "hand-energy", -3, -3},
		{"hand", "blank", "hand-probability", 1.0 / 64, 1.0 / 64},
		{"hand", "blank, w23=1.5, b3=−0.25, c2=2, x=0010, y=01", "hand-energy", -3.25, -3.25},
		{"hand", "blank, hidden=1, w11=1, temperature=0.5, clamp x1 x2 x3 x4", "hand-probability", oneWeight / (1 + oneWeight), oneWeight / (1 + oneWeight)},
		{"hand", "steps=50000", "hand-mismatch", 0, 0.03},
		{"hand", "blank, patterns 1010 0101 1111, learned", "hand-on-patterns", 0.85, 1},
		{"memory", "store=6", "memory-recalled", 1, 1},
		{"memory", "damage=25", "memory-wrong", 25, 25},
		{"memory", "pick=2, damage, recall", "memory-wrong", 0, 0},
		{"memory", "cut, recall", "memory-drop", 5, 100},
		{"memory", "invert, recall", "memory-wrong", 100, 100},
		{"memory", "store=35", "memory-recalled", 0, 0.15},
		{"memory", "store=35, rbm", "memory-recalled", 0.9, 1},
		{"plane", "moons", "plane-gain", -30, -1},
		{"plane", "hidden=16, cd=2, learned", "plane-gain", 1, 1.5},
	} {
		t.Run(c.machine+" "+c.script, func(t *testing.T) {
			b := newBench(t)
			b.play(c.machine, c.script)
			b.expect(c.figure, c.least, c.most)
		})
	}
}

func TestAMistakeInAScriptIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"hand: y=101": "give 2 digits", "hand: x=12ab": "each 0 or 1", "hand: w31=1": "no action", "hand: w11=NaN": "from -8 to 8",
		"hand: clamp z": "x1", "hand: temperature=0": "from 0.1", "hand: patterns": "one or more", "hand: blank random": "comma",
		"memory: pick=4": "from 1 to 3", "memory: damage=101": "from 0 to 100", "plane: lr=-1": "lr", "plane: empty, learn": "no points",
		"plane: no idea": "chains", "plane: hidden=65": "to 64", "lathe: turn": "no machine",
	} {
		machine, script, _ := strings.Cut(text, ": ")
		s, err := Parse(machine, script)
		if err == nil {
			err = s.Try()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestChangesMadeDuringATurnAreKeptWithItsSteps(t *testing.T) {
	b, term := newBench(t), toy.Term{From: 0, To: toy.Visible}
	b.begin("hand", "learn")
	b.frame()
	h := b.Hand()
	h.SetWeight(term, -7)
	if err := h.Set(train.Rate.To("0.125")); err != nil {
		t.Fatal(err)
	}
	h.Pause()
	b.settle()
	if h.Weights().Value(term) != -7 || h.Run().Settings().Rate != 0.125 || h.Run().Steps() == 0 {
		t.Errorf("the weight is %v and the rate %v, after %d steps", h.Weights().Value(term), h.Run().Settings().Rate, h.Run().Steps())
	}
}

func TestPointsDrawnWhileItLearnsAreLearned(t *testing.T) {
	b := newBench(t)
	b.begin("plane", "ring, learn")
	p := b.Plane()
	for p.Run().Done() < 0.3 {
		b.frame()
		time.Sleep(time.Millisecond)
	}
	p.Draw(picture.Point{X: -0.6}, picture.Point{X: 0.6}, false)
	b.settle()
	if middle := p.fit.machine.logs[gridSide*gridSide/2+gridSide/2]; middle < -1.5 {
		t.Errorf("the log density on the new line is %v", middle)
	}
	b.expect("plane-astray", 0, 0.03)
}

func TestAQuickStrokeOfTheEraserLeavesNothingBetweenItsEnds(t *testing.T) {
	p := newPlane(1)
	p.Draw(picture.Point{X: -1}, picture.Point{X: 1}, true)
	for at := range slices.Chunk(p.points.Train, 2) {
		if math.Abs(float64(at[1])) < 0.1 {
			t.Fatalf("a point is left at %v", at)
		}
	}
	if p.points.Len() < 800 {
		t.Errorf("only %d points of the ring are left", p.points.Len())
	}
}

// handIn takes the work on a script's machine through a file.
func (b *bench) handIn(s Script) *Work {
	var file bytes.Buffer
	if err := b.WorkOf(s).Encode(&file); err != nil {
		b.t.Fatal(err)
	}
	return must(DecodeWork(file.Bytes()))
}

func TestHandedInWorkGivesTheFiguresThatWereOnShow(t *testing.T) {
	for machine, done := range map[string]string{"hand": "hidden=3, w32=2", "memory": "store=20, rbm", "plane": "hidden=5"} {
		b, task := newBench(t), must(Parse(machine, ""))
		b.Seed = 9
		b.play(machine, done)
		work := b.handIn(task)
		if first := b.WorkOf(task); first != b.WorkOf(task) || work.Seed() != 9 {
			t.Errorf("%s: the same work is given anew, or its seed is %d", machine, work.Seed())
		}
		for _, f := range Figures {
			got, err := task.Measure(work, f.Name)
			if given := f.Measured && strings.HasPrefix(f.Name, machine); given != (err == nil) || given && got != f.Of(b.Machines) {
				t.Errorf("%s: %s is %v, %v, and was %v", machine, f.Name, got, err, f.Of(b.Machines))
			}
		}
	}
}

func TestWorkIsMeasuredOnTheScriptsOwnTask(t *testing.T) {
	b := newBench(t)
	task := b.play("hand", "patterns 1100")
	want := b.figure("hand-on-patterns")
	b.Hand().TogglePattern(0)
	b.Hand().SetTemperature(0.1)
	if got, err := task.Measure(b.handIn(task), "hand-on-patterns"); got != want || err != nil {
		t.Errorf("it measures %v, %v, and should %v", got, err, want)
	}
	if _, err := must(Parse("plane", "")).Measure(b.handIn(task), "plane-gain"); err == nil {
		t.Error("it measured the work of another machine")
	}
}

func TestDamagedWorkIsRefused(t *testing.T) {
	for _, text := range []string{
		``, `{}`, `{"machine":"hand"}`, `{"machine":"memory","patterns":[[1,0]]}`,
		`{"machine":"plane","weights":{"W":[1],"B":[0,0],"C":[0]}}`, `{"machine":"plane","weights":{"W":[1,1e99],"B":[0,0],"C":[0]}}`,
		`{"machine":"hand","weights":{"W":[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0],"B":[0,0,0,0],"C":[0,0,0,0]}}`,
	} {
		if _, err := DecodeWork([]byte(text)); err == nil {
			t.Errorf("it took %s", text)
		}
	}
}

func (b *bench) pictures() []picture.Titled {
	hand, memory, plane := b.Hand().View(), b.Memory().View(), b.Plane().View()
	return []picture.Titled{
		hand.DrawGraph(), hand.DrawStates(), memory.DrawRecall(), memory.DrawStored(), memory.DrawCapacity(),
		plane.DrawMap(), plane.DrawLandscape(), plane.DrawCurve(),
	}
}

func TestEveryPictureDrawsAtAnySizeAndKeepsItsTextOnThePage(t *testing.T) {
	b := newBench(t)
	check := func() {
		for _, p := range b.pictures() {
			for _, size := range [][2]int{{1, 1}, {60, 400}, {400, 40}, {300, 300}} {
				screen := picture.Screen{Style: picture.Style{Panel: true}, Pointer: &picture.Point{X: 150, Y: 150}}
				screen.Draw(p, size[0], size[1], 1)
			}
			boxes := picture.Measure(p, picture.Page{Width: 420, Height: 480, DPI: 72}, picture.Style{Panel: true, TextScale: 1.6})
			for _, text := range boxes.Texts {
				if text.X < 0 || text.Right() > boxes.Page.Right() || text.Y < 0 || text.Bottom() > boxes.Page.Bottom() {
					t.Errorf("%s: %q leaves the page", p.Title, text.Text)
				}
			}
			if boxes.Unprintable() != "" {
				t.Errorf("%s: the font lacks %s", p.Title, boxes.Unprintable())
			}
		}
	}
	check()
	b.play("hand", "hidden=3, w11=8, w12=8, c1=8, temperature=0.1, clamp y1, steps=10")
	b.play("memory", "store=60, damage, recall")
	b.play("plane", "spiral")
	check()
	b.play("plane", "empty, gaussian")
	b.Memory().SetStored(0)
	b.current = b.Memory()
	b.settle()
	check()
}

func TestEveryPartOfTheHandMachineCanBePointedAt(t *testing.T) {
	b := newBench(t)
	b.play("hand", "hidden=3")
	view, found := b.Hand().View(), map[picture.Spot]bool{}
	for _, p := range []picture.Titled{view.DrawGraph(), view.DrawStates()} {
		for at := range 42 * 48 {
			place := picture.Point{X: float64(at % 42 * 10), Y: float64(at / 42 * 10)}
			if spot, ok := picture.Locate(p.Picture, picture.Style{}, 420, 480, 1, place); ok {
				found[spot] = true
			}
		}
	}
	if want := 2*view.weights.Units() + len(view.weights.Terms()) + len(view.p) + columns; len(found) != want {
		t.Errorf("the pointer finds %d parts of %d", len(found), want)
	}
}

func BenchmarkPlanePictures(b *testing.B) {
	machines := newBench(b)
	machines.play("plane", "spiral, learned")
	view := machines.Plane().View()
	for _, p := range []picture.Titled{view.DrawMap(), view.DrawLandscape(), view.DrawCurve()} {
		b.Run(p.Title, func(b *testing.B) {
			var screen picture.Screen
			for b.Loop() {
				screen.Draw(p, 700, 700, 1)
			}
		})
	}
}
