package teach

import (
	"math"
	"slices"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/picture"
)

func triedInColour(t *testing.T, choices ...string) (*TryIt, *model.Model) {
	t.Helper()
	d := runtest.ColourBars(t)
	r, state := runtest.Trained(t, d, choices...), new(TryIt)
	state.Fit(r.Model.Shape(), r.Settings.Split(d).Test)
	return state, r.Model
}

func TestEveryModelIsTriedInColour(t *testing.T) {
	for _, kind := range model.Kinds() {
		state, m := triedInColour(t, "model="+string(kind))
		if want, err := metric.ReconstructionError(t.Context(), m, state.images.Subset([]int{0}), 1); err == nil &&
			math.Abs(state.ReconstructionError(m)-want) > 1e-4 {
			t.Errorf("%s shows an error of %v, and is measured at %v", kind, state.ReconstructionError(m), want)
		}
		state.Hold(1)
		state.StepChain(m)
		pass := state.Through(m, runtest.Classes)
		for _, p := range []picture.Picture{pass.DrawSteps(), pass.DrawFilter(), pass.DrawChainOrEvidence()} {
			new(picture.Screen).Draw(p, 400, 200, 1)
		}
		if !pass.inputStep().Values.InColour() || !state.image(pass.filter).InColour() {
			t.Errorf("%s: the image or the filter is not in colour", kind)
		}
	}
}

func TestAHeldUnitCountsEveryTermAndLayer(t *testing.T) {
	for name, try := range map[string]func(*testing.T, ...string) (*TryIt, *model.Model){"grey": tried, "colour": triedInColour} {
		state, m := try(t, "model=classmvrbm", "hidden=2x2", "epochs=1", "terms=3")
		state.Hold(1)
		want := with(t, m, "C", func(C []float32) { C[state.Unit] += 25 }).Classify(state.x)
		pass := state.Through(m, runtest.Classes)
		if got := pass.probabilities(); !near(got, want) || near(got, m.Classify(state.x)) {
			t.Errorf("%s gives %v; want %v", name, got, want)
		}
		if step := pass.mixedStep(); step.Values.Rows != 2 || step.Values.InColour() {
			t.Errorf("%s: UX is %d×%d", name, step.Values.Rows, step.Values.Cols)
		}
	}
}

func TestThePenIsWhiteAndTheRubberBlackInColour(t *testing.T) {
	state, _ := triedInColour(t)
	state.Stroke(picture.Point{X: 0.5, Y: 0.5}, picture.Point{X: 0.5, Y: 0.5}, false)
	state.Stroke(picture.Point{X: 5.5, Y: 7.5}, picture.Point{X: 5.5, Y: 7.5}, true)
	rgb := slices.Clone(state.x)
	data.ToRGB(rgb)
	if got := []float32{rgb[0], rgb[48], rgb[96], rgb[47], rgb[95], rgb[143]}; !near(got, []float32{1, 1, 1, 0, 0, 0}) {
		t.Errorf("the two pixels are %v", got)
	}
	state.Clear()
	data.ToRGB(state.x)
	if picture.Norm(state.x) != 0 {
		t.Errorf("a cleared image is %v", state.x)
	}
}
