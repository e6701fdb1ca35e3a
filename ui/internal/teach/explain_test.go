package teach

import (
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/session"
)

func until(t *testing.T, s *session.Session, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		s.Tick()
		if done() {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal("it never came")
		}
	}
}

func inColour(t *testing.T) *data.Dataset {
	t.Helper()
	grey, pixels, labels := runtest.Bars(t, true).All, make([]float32, 40*3*48), make([]int, 40)
	for i := range 3 * len(labels) {
		grey.Image(i, pixels[i*48:][:48])
		labels[i/3] = i % 2
	}
	set, err := data.NewColourSet(data.Size{Rows: 8, Cols: 6}, pixels, labels, []string{"a", "b"})
	if err != nil {
		t.Fatal(err)
	}
	d, err := data.NewDataset("colour", set, nil)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestEveryModelIsExplainedAndTakesTheStepThatWasShown(t *testing.T) {
	all := [][]string{{"terms=2"}, {"model=classmvrbm", "generative=0.2", "hidden=4x4"}, {"model=rbm", "preset=generative"}}
	for _, kind := range model.Kinds() {
		all = append(all, []string{"model=" + string(kind), "hidden=4x3"})
	}
	for _, d := range []*data.Dataset{runtest.Bars(t, true), inColour(t)} {
		for _, choices := range all {
			s, state := session.New(1, ""), &Explain{Unit: 5}
			if err := s.Adopt(runtest.Trained(t, d, append(choices, "schedule=cosine", "epochs=1")...), d, ""); err != nil {
				t.Fatal(err)
			}
			var step *Step
			var energies *Energies
			until(t, s, func() bool {
				var traced, measured bool
				step, traced = state.Step(s)
				energies, measured = state.Energies(s)
				return traced && measured
			})
			pictures := []picture.Picture{energies.DrawHistograms(), energies.DrawExamples()}
			for state.Weights = range Weights(len(WeightNames)) {
				pictures = append(pictures, state.DrawDiagram(s.Run(), s.Subject().Parts))
			}
			for stage := range step.Stages() {
				pictures = append(pictures, step.Draw(stage))
			}
			for _, p := range pictures {
				picture.Locate(p, picture.Style{}, 600, 300, 1, picture.Point{X: 350, Y: 180})
			}
			if generates := s.Run().Shape().Generates(); (energies.absent == "") != generates || (len(step.Stages()) == 7) != generates {
				t.Errorf("%v: %d stages, and of energy it says %q", choices, len(step.Stages()), energies.absent)
			}

			steps := s.Run().Step
			if err := s.Step(); err != nil {
				t.Fatal(err)
			}
			until(t, s, func() bool { return s.Run().Step > steps })
			if !slices.EqualFunc(step.After.Arrays(), s.Run().Model.Arrays(), func(a, b model.Array) bool {
				return slices.Equal(a.Values, b.Values)
			}) {
				t.Errorf("%v on %s: the run took another step than was shown", choices, d.Name)
			}
			_, _ = s.Close()
		}
	}
}

// byDefinition sums exp(−E) over every hidden state, for each image of a dense RBM.
func byDefinition(m *model.Model) []float64 {
	W, _ := m.Array("W")
	B, _ := m.Array("B")
	C, _ := m.Array("C")
	P := make([]float64, 1<<len(B.Values))
	for x := range P {
		P[x] = 1
		for pixel, b := range B.Values {
			P[x] *= math.Exp(float64(b) * float64(x>>pixel&1))
		}
		for unit, c := range C.Values { // the sum over the hidden states is a product over the units
			input := float64(c)
			for pixel := range B.Values {
				input += float64(W.Values[unit*len(B.Values)+pixel]) * float64(x>>pixel&1)
			}
			P[x] *= 1 + math.Exp(input)
		}
	}
	floats.Scale(1/floats.Sum(P), P)
	return P
}

func TestTheSmallMachinesProbabilitiesMatchALongChain(t *testing.T) {
	d, err := data.Open(t.Context(), SmallData, nil)
	if err != nil {
		t.Fatal(err)
	}
	settings, err := train.Resolve(d, SmallSettings...)
	if err != nil {
		t.Fatal(err)
	}
	trainer, err := train.New(d, settings, train.Options{Threads: 1, NoCurve: true})
	if err != nil {
		t.Fatal(err)
	}
	defer trainer.Close()
	r, parts := trainer.Train(t.Context(), nil), settings.Split(d)
	var walk Walk
	distribution := walk.Follow(r, &parts)
	if sum, off := floats.Sum(distribution.P), floats.Distance(distribution.P, byDefinition(r.Model), 1); math.Abs(sum-1) > 1e-9 ||
		off > 1e-4 {
		t.Errorf("the probabilities sum to %g, and are %g from their definition", sum, off)
	}
	onData, images := distribution.OnData()
	walk.Hurry(400_000)
	for caughtUp := false; !caughtUp; {
		caughtUp = walk.CatchUp()
	}
	t.Logf("%.3f of the probability is on %d images; the chain is %.4f off", onData, images, walk.Mismatch())
	if images != 14 || onData < 0.8 || !(walk.Mismatch() < 0.05) {
		t.Fail()
	}
	for _, p := range []picture.Picture{walk.DrawDistribution(), walk.DrawLikeliest()} {
		picture.Locate(p, picture.Style{}, 600, 300, 1, picture.Point{X: 20, Y: 100})
	}
}

func TestNoiseHasEachPixelsShadesAndNoImage(t *testing.T) {
	d := runtest.Bars(t, true)
	images, noise := metric.RealAndNoise(model.Shape{Image: data.Size{Rows: 8, Cols: 6}}, d.All, 100)
	for pixel := range 48 {
		var a, b []float32
		for at := pixel; at < len(images); at += 48 {
			a, b = append(a, images[at]), append(b, noise[at])
		}
		if slices.Equal(a, b) || !slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))) {
			t.Fatalf("pixel %d of the noise is no shuffle of the images'", pixel)
		}
	}
}

func TestTheDiagramShowsWHoweverLargeItIs(t *testing.T) {
	set, err := data.NewSet(data.Size{Rows: 64, Cols: 64}, slices.Repeat([]float32{0.2, 0.9, 0.5}, 8*64*64)[:8*64*64], nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	d, err := data.NewDataset("large", set, nil)
	if err != nil {
		t.Fatal(err)
	}
	drawn := new(Explain).DrawDiagram(runtest.Untrained(t, d, "model=mvrbm", "hidden=32x32"), nil)
	wide := func(r picture.Rect) bool { return math.Abs(r.W/r.H-4) < 0.01 } // 4,096 pixels by 1,024 units
	if !slices.ContainsFunc(picture.Measure(drawn, picture.Page{Width: 900, Height: 500}, picture.Style{}).Data, wide) {
		t.Error("no picture has the shape of W")
	}
}

func TestBinaryUnitsScoreADrawAndShowItsShades(t *testing.T) {
	m, grey := runtest.Untrained(t, runtest.Bars(t, true), "model=rbm").Model, slices.Repeat([]float32{0.25}, 100*48)
	s, white := score(m, grey), 0
	for _, state := range s.Images {
		if state != 0 && state != 1 {
			t.Fatalf("a unit is at %v", state)
		}
		white += int(state)
	}
	if math.Abs(float64(white)/float64(len(grey))-0.25) > 0.03 || !slices.Equal(s.F, m.FreeEnergy(s.Images)) || slices.Max(s.Shades) != 0.25 {
		t.Errorf("%d of %d pixels are white, and the lightest shade is %v", white, len(grey), slices.Max(s.Shades))
	}
}
