package train

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"kronoscope/data"
	"kronoscope/model"
)

func live(t *testing.T, d *data.Dataset, settings string) *Live {
	t.Helper()
	s, err := Resolve(d, choices(settings)...)
	must(t, err)
	trainer, err := New(d, s, Options{Threads: 1})
	must(t, err)
	return Start(trainer)
}

func TestRaceARunSteeredAtRandomReplays(t *testing.T) {
	d := spots(t)
	knobs := choices("lr=0.001 lr=0.03 lr=1000 momentum=0 momentum=0.9 hidden=2x3 hidden=6x6 hidden=12x3 batch=7 batch=64 " +
		"cd=1 cd=3 noise=0.2 noise=1 decay=0.01 persistent=true persistent=false variances=learned variances=fixed " +
		"shift=1 schedule=cosine terms=1 terms=3 generative=0 generative=0.1 visible=binary visible=mean gain-cap=0.9 sparsity=0.1")
	for seed, kind := range model.Kinds() {
		l, rng := live(t, d, "epochs=1000 hidden=4x4 model="+string(kind)), rand.New(rand.NewPCG(uint64(seed), 0))
		for range 100 {
			c := knobs[rng.IntN(len(knobs))]
			must(t, l.Set(c.Name, c.Value))
			[]func(){l.Play, l.Play, l.Pause, l.Step, func() { l.SetPace(time.Duration(rng.IntN(2)) * time.Second) }}[rng.IntN(5)]()
			if rng.IntN(3) == 0 {
				l.Sync().Run.Model.Hidden(make([]float32, 72)) // a snapshot is read while training goes on
			}
		}
		r := l.Close()
		if !slices.IsSortedFunc(r.Curve, func(a, b Point) int { return cmp.Compare(a.Step, b.Step) }) || !endsAt(r.Curve, r.Step) {
			t.Errorf("%s: the curve does not lead up to step %d: %v", kind, r.Step, r.Curve)
		}
		checkSame(t, string(kind), opened(t)(Replay(d, throughFile(t, r), Options{})).Train(t.Context(), nil), r)
	}
}

func TestPaceAndPausesSetTheTimeAlone(t *testing.T) {
	d := spots(t)
	want := begin(t, d, "epochs=400").Train(t.Context(), nil)
	synctest.Test(t, func(t *testing.T) { // on a simulated clock
		l := live(t, d, "epochs=400")
		l.Step()
		if f := l.Sync(); f.Playing || f.Run.Step != 1 {
			t.Errorf("a single step led to step %d, playing: %v", f.Run.Step, f.Playing)
		}
		l.SetPace(20 * time.Second)
		l.Play()
		time.Sleep(10 * time.Second)
		l.Pause()
		paused := l.Sync()
		if epoch := paused.Run.Epoch(); epoch < 95 || epoch > 125 {
			t.Errorf("half the time covered %v epochs, not a quarter of 400", epoch)
		}
		time.Sleep(time.Minute)
		if l.Latest().Run.Step != paused.Run.Step {
			t.Error("it trained while paused")
		}
		l.Play()
		time.Sleep(11 * time.Second)
		end := l.Latest()
		l.Close()
		if end.Playing || end.Run.Status != Finished {
			t.Fatalf("after 21 s of play it is %s", end.Run.Status)
		}
		checkSame(t, "paced", end.Run, want)

		if n := len(end.History); n < 50 || n > maxHistory || end.History[0].Step != 0 {
			t.Fatalf("the history has %d snapshots, from step %d", n, end.History[0].Step)
		}
		branch, err := Resume(d, end.Run.Rewound(end.History[30]), Options{Threads: 1})
		must(t, err)
		defer branch.Close()
		checkSame(t, "branch", branch.Train(t.Context(), nil), want)
	})
}

func TestRaceALiveCurveIsThatOfAnUnwatchedRun(t *testing.T) {
	d := spots(t)
	for _, settings := range []string{"epochs=40", "epochs=40 model=classmvrbm"} {
		synctest.Test(t, func(t *testing.T) { // the clock stands still, so there are no extra points
			plain := begin(t, d, settings)
			want := plain.Train(t.Context(), nil).Curve
			plain.Close()
			l := live(t, d, settings)
			l.Play()
			synctest.Wait()
			if got := l.Close().Curve; len(want) < 20 || !slices.Equal(got, want) {
				t.Errorf("%s: the curve is\n%v\nand not\n%v", settings, got, want)
			}
			history := l.Latest().History
			if !slices.EqualFunc(history, want, func(r *Run, p Point) bool { return r.Step == p.Step && r.Curve[len(r.Curve)-1] == p }) {
				t.Errorf("%s: the %d snapshots are not those of the %d points", settings, len(history), len(want))
			}
		})
	}
}

func TestRaceSlowPointsDoNotHoldUpALiveRun(t *testing.T) {
	d := spots(t)
	plain := begin(t, d, "epochs=40")
	defer plain.Close()
	defer func(usual []measure) { measures = usual }(measures)
	synctest.Test(t, func(t *testing.T) { // time passes only in sleeps
		l := live(t, d, "epochs=40")
		measures = append(slices.Clip(measures), measure{model.Shape.Linear, func(*Point, *model.Model, probes) {
			time.Sleep(200 * time.Millisecond)
		}})
		l.Play()
		for step := int64(0); step < 30; step = l.Latest().Run.Step {
			time.Sleep(2 * pointPatience)
			synctest.Wait()
			if l.Latest().Run.Step == step {
				t.Fatalf("the run stands at step %d", step)
			}
		}
		curve := l.Close().Curve
		if len(curve) < 5 {
			t.Errorf("the curve has only %d points", len(curve))
		}
		for _, p := range curve[1:] {
			for plain.run.Step < p.Step {
				plain.options.NoCurve = true
				plain.Step()
			}
			want := plain.curve.extended(t.Context(), plain.Snapshot())[1]
			if p.Step != want.Step || p.Test != want.Test {
				t.Errorf("step %d has the error %v, and not %v", p.Step, p.Test, want.Test)
			}
		}
	})
}

func TestHistoryIsBoundedInBytes(t *testing.T) {
	l := live(t, spots(t), "model=rbm hidden=100x100 batch=2 lr=0.001")
	defer l.Close()
	for range 15 {
		l.Step()
		l.Sync()
	}
	if history := l.Latest().History; historySize(history) > maxHistoryBytes || len(history) < 3 || history[len(history)-1].Step != 15 {
		t.Errorf("%d snapshots historySize %d bytes", len(history), historySize(history))
	}
}
