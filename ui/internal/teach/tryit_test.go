package teach

import (
	"math"
	"slices"
	"strings"
	"testing"

	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/picture"
)

func tried(t *testing.T, choices ...string) (*TryIt, *model.Model) {
	t.Helper()
	d := runtest.Bars(t, true)
	r, state := runtest.Trained(t, d, choices...), new(TryIt)
	state.Fit(r.Model.Shape(), r.Settings.Split(d).Test)
	return state, r.Model
}

// with is the model with one array altered.
func with(t *testing.T, m *model.Model, name string, alter func([]float32)) *model.Model {
	t.Helper()
	arrays := m.Arrays()
	alter(arrays[slices.IndexFunc(arrays, func(a model.Array) bool { return a.Name == name })].Values)
	altered, err := model.FromArrays(m.Shape(), arrays)
	if err != nil {
		t.Fatal(err)
	}
	return altered
}

func near(a, b []float32) bool { return picture.Norm(picture.Difference(a, b)) <= 1e-3*picture.Norm(b) }

func TestEveryModelIsPicturedAndPointedAt(t *testing.T) {
	for _, kind := range model.Kinds() {
		state, m := tried(t, "model="+string(kind))
		state.Hold(1)
		state.StepChain(m)
		pass := state.Through(m, runtest.Classes)
		for _, p := range []picture.Picture{pass.DrawSteps(), pass.DrawFilter(), pass.DrawChainOrEvidence(), pass.DrawEnergy()} {
			new(picture.Screen).Draw(p, 400, 200, 1)
		}
		steps := pass.DrawSteps().Picture.(picture.Grid).Pictures
		hidden := slices.IndexFunc(steps, func(p picture.Picture) bool {
			return strings.HasPrefix(p.(picture.LabelledMatrix).Heading, "Hidden")
		})
		shown := map[string]picture.LabelledMatrix{}
		for _, step := range steps {
			shown[step.(picture.LabelledMatrix).Heading] = step.(picture.LabelledMatrix)
		}
		for heading, want := range map[string]bool{
			"Image, X": true, "Rows mixed, UX": m.Shape().Has("U"),
			"Rebuilt, X′": m.Shape().Reconstructs(), "Class chances": m.Shape().Predicts(),
		} {
			if _, got := shown[heading]; got != want {
				t.Errorf("%s has the step %s: %v", kind, heading, got)
			}
		}
		Y := pass.model.Hidden(state.x)
		Y[state.Unit] = 1
		if !slices.Equal(shown["Image, X"].Values.Data, state.x) || !near(steps[hidden].(picture.LabelledMatrix).Values.Data, Y) {
			t.Errorf("%s: X is not the image, or Y not its hidden means with the unit held", kind)
		}
		if again, ok := shown["Rebuilt, X′"]; ok && !near(again.Values.Data, pass.model.Visible(Y)) {
			t.Errorf("%s: X′ is not made from Y", kind)
		}
		centre := picture.Point{X: 800 * (float64(hidden) + 0.5) / float64(len(steps)), Y: 140}
		spot, _ := picture.Locate(pass.DrawSteps(), picture.Style{}, 800, 300, 1, centre)
		if _, ok := state.UnitAt(spot); !ok {
			t.Errorf("%s: no unit lies in the middle of Y, at %+v", kind, spot)
		}
	}
}

func TestTheStepsAreTheModelsOwn(t *testing.T) {
	state, m := tried(t)
	pass := state.Through(m, nil)
	UX, V, Y := pass.rowsMixed(), pass.array("V"), pass.array("C")
	L := state.shape.Hidden.Cols
	for unit := range Y {
		for j, v := range UX.Row(unit / L) {
			Y[unit] += v * V[unit%L*UX.Cols+j]
		}
	}
	if !near(Y, pass.hidden) || !near(pass.outputStep().Values.Data, m.Reconstruct(state.x)) {
		t.Error("C + (UX)Vᵀ is not the hidden layer, or X′ not the reconstruction")
	}
}

func TestAHeldUnitsFilterComesThrough(t *testing.T) {
	state, m := tried(t)
	before := state.Through(m, nil)
	value, _, reach := before.Unit()
	state.Hold(value + reach)
	change, filter := picture.Difference(state.Through(m, nil).outputStep().Values.Data, before.outputStep().Values.Data),
		slices.Clone(before.filter)
	for i := range filter {
		filter[i] /= picture.Extreme(before.filter)
	}
	if !near(change, filter) {
		t.Errorf("X′ moved by %v, and the filter is %v", change, filter)
	}
}

func TestHoldingAClassifiersUnitOnIsAHugeBias(t *testing.T) {
	for _, kind := range []string{"classmvrbm", "classrbm"} {
		state, m := tried(t, "model="+kind, "hidden=2x2", "epochs=1")
		state.Hold(1)
		want := with(t, m, "C", func(C []float32) { C[state.Unit] += 25 }).Classify(state.x)
		if got := state.Through(m, runtest.Classes).probabilities(); !near(got, want) || near(got, m.Classify(state.x)) {
			t.Errorf("%s gives %v; want %v, from %v", kind, got, want, m.Classify(state.x))
		}
	}
}

func TestRestoringFillsOnlyWhatWasErased(t *testing.T) {
	state, m := tried(t, "hidden=3x1", "epochs=60")
	original := *state
	state.Stroke(picture.Point{X: 0.5}, picture.Point{X: 0.5, Y: 8}, true)
	damage := state.ImageError()
	for state.Restore(); state.Restoring(); {
		state.Advance(m)
	}
	if !(state.ImageError() < damage/2) || original.ImageError() != 0 {
		t.Errorf("the damage went from %g to %g", damage, state.ImageError())
	}
	for i, x := range state.x {
		if i%6 != 0 && x != original.x[i] {
			t.Fatalf("pixel %d was not erased, and has changed", i)
		}
	}
}

func TestAChainWithoutAStableDistributionSaysSoAndStops(t *testing.T) {
	state, m := tried(t)
	for gain, want := range map[float64]string{0.5: "settles", 1.5: "grows without end"} {
		scaled := with(t, m, "U", func(U []float32) {
			for i := range U {
				U[i] *= float32(gain / m.LoopGain())
			}
		})
		state.ResetChain()
		state.Running = true
		said := state.stability(scaled)
		for range 200 {
			state.Advance(scaled)
		}
		last := state.chain[len(state.chain)-1]
		if !strings.Contains(said, want) || state.Running != (gain < 1) || math.IsNaN(0*picture.Norm(last.x)) {
			t.Errorf("at gain %g it said %q, and reached step %d", gain, said, last.step)
		}
	}
}
