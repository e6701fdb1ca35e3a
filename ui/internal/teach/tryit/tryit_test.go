package tryit

import (
	"math"
	"slices"
	"strings"
	"testing"

	"kronoscope/model"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/runtest"
)

func tried(t *testing.T, choices ...string) (*State, *model.Model) {
	t.Helper()
	d := runtest.Bars(t, true)
	r, trial := runtest.Trained(t, d, choices...), new(State)
	trial.Fit(r.Model.Shape(), r.Settings.Split(d).Test)
	return trial, r.Model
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

func near(a, b []float32) bool { return norm(difference(a, b)) <= 1e-3*norm(b) }

func TestEveryModelIsPicturedAndPointedAt(t *testing.T) {
	for _, kind := range model.Kinds() {
		trial, m := tried(t, "model="+string(kind))
		trial.Hold(1)
		trial.StepChain(m)
		pass := trial.Through(m, runtest.Classes)
		for _, p := range []picture.Picture{pass.DrawSteps(), pass.DrawFilter(), pass.DrawChainOrEvidence()} {
			new(picture.Screen).Draw(p, 400, 200, 1)
		}
		stages := pass.DrawSteps().Picture.(picture.Grid).Pictures
		if hasUX := stages[1].(picture.LabelledMatrix).Heading == "UX"; hasUX == kind.Dense() {
			t.Errorf("%s has a stage UX: %v", kind, hasUX)
		}
		centre := picture.Point{X: 800 * (float64(len(stages)) - 1.5) / float64(len(stages)), Y: 140}
		spot, _ := picture.Locate(pass.DrawSteps(), picture.Style{}, 800, 300, 1, centre)
		if _, ok := trial.UnitAt(spot); !ok {
			t.Errorf("%s: the last stage but one is not the hidden layer: %+v", kind, spot)
		}
	}
}

func TestTheStagesAreTheModelsOwn(t *testing.T) {
	trial, m := tried(t)
	pass := trial.Through(m, nil)
	UX, V, Y := pass.half(), pass.array("V"), pass.array("C")
	L := trial.shape.Hidden.Cols
	for unit := range Y {
		for j, v := range UX.Row(unit / L) {
			Y[unit] += v * V[unit%L*UX.Cols+j]
		}
	}
	if !near(Y, pass.hidden) || !near(pass.output().Values.Data, m.Reconstruct(trial.x)) {
		t.Error("C + (UX)Vᵀ is not the hidden layer, or X′ not the reconstruction")
	}
}

func TestAHeldUnitsFilterComesThrough(t *testing.T) {
	trial, m := tried(t)
	before := trial.Through(m, nil)
	value, _, reach := before.Unit()
	trial.Hold(value + reach)
	change, filter := difference(trial.Through(m, nil).output().Values.Data, before.output().Values.Data), slices.Clone(before.filter)
	for i := range filter {
		filter[i] /= picture.Extreme(before.filter)
	}
	if !near(change, filter) {
		t.Errorf("X′ moved by %v, and the filter is %v", change, filter)
	}
}

func TestHoldingAClassifiersUnitOnIsAHugeBias(t *testing.T) {
	for _, kind := range []string{"classmvrbm", "classrbm"} {
		trial, m := tried(t, "model="+kind, "hidden=2x2", "epochs=1")
		trial.Hold(1)
		want := with(t, m, "C", func(C []float32) { C[trial.Unit] += 25 }).Classify(trial.x)
		if got := trial.Through(m, runtest.Classes).probabilities(); !near(got, want) || near(got, m.Classify(trial.x)) {
			t.Errorf("%s gives %v; want %v, from %v", kind, got, want, m.Classify(trial.x))
		}
	}
}

func TestRestoringFillsOnlyWhatWasErased(t *testing.T) {
	trial, m := tried(t, "hidden=3x1", "epochs=60")
	original := *trial
	trial.Stroke(picture.Point{X: 0.5}, picture.Point{X: 0.5, Y: 8}, true)
	damage := trial.ImageError()
	for trial.Restore(); trial.Restoring(); {
		trial.Advance(m)
	}
	if !(trial.ImageError() < damage/2) || original.ImageError() != 0 {
		t.Errorf("the damage went from %g to %g", damage, trial.ImageError())
	}
	for i, x := range trial.x {
		if i%6 != 0 && x != original.x[i] {
			t.Fatalf("pixel %d was not erased, and has changed", i)
		}
	}
}

func TestAChainWithoutAStableDistributionSaysSoAndStops(t *testing.T) {
	trial, m := tried(t)
	for gain, want := range map[float64]string{0.5: "settles", 1.5: "no stable distribution"} {
		scaled := with(t, m, "U", func(U []float32) {
			for i := range U {
				U[i] *= float32(gain / m.LoopGain())
			}
		})
		trial.ResetChain()
		trial.Running = true
		said := trial.stability(scaled)
		for range 200 {
			trial.Advance(scaled)
		}
		last := trial.chain[len(trial.chain)-1]
		if !strings.Contains(said, want) || trial.Running != (gain < 1) || math.IsNaN(0*norm(last.x)) {
			t.Errorf("at gain %g it said %q, and reached step %d", gain, said, last.step)
		}
	}
}
