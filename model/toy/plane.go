package toy

import (
	"math"
	"slices"

	"kronoscope/model"
	"kronoscope/model/train"
)

// The plane's machine is an IGBRBM: two Gaussian visible units, and binary hidden ones. Each state of those
// puts a round Gaussian at B + Wᵀy, so n units make a mixture of 2ⁿ.
const (
	// Sigma is the standard deviation of those Gaussians, on the plane.
	Sigma = 0.075
	// modelSigma is the same in the model's own units. Under Adam every parameter takes steps of one length, and C must
	// move further than W. So large a σ, with the points scaled up to match, lets one rate serve both.
	modelSigma = 3
	planeScale = Sigma / modelSigma

	// PlaneHidden is how many hidden units it starts with, and MostPlaneHidden how many it may have.
	PlaneHidden     = 32
	MostPlaneHidden = 64

	planeExamples = 2000 // the points repeat or are thinned to so many, so that a round has one length
)

// NewPlaneRun begins a run on some points. With none it waits for [Run.OnPoints], and must not be trained.
func NewPlaneRun(p Points, hidden int, seed uint64) (*Run, error) {
	r, err := newRun(p.examples(), 2, seed,
		train.Model.To(string(model.IGBRBM)), hiddenUnits(hidden), train.Noise.ToNumber(modelSigma),
		train.Adam.To("true"), train.Centred.To("true"), train.Persistent.To("true"), train.CD.To("3"),
		train.Rate.To("0.008"), train.Decay.To("0"), train.Batch.To("200"), train.Epochs.To("600"))
	if err != nil {
		return nil, err
	}
	zeros := func(name string, n int) model.Array { return model.Array{Name: name, Values: make([]float32, n)} }
	r, err = r.withArrays(zeros("mean", 2), zeros("B", 2), model.Array{Name: "scale", Values: []float32{planeScale}})
	if err != nil {
		return nil, err
	}
	return r.WithLeaps(true).scatterUnits(0)
}

func (p Points) examples() []float32 {
	if p.Len() == 0 {
		return make([]float32, 2*planeExamples)
	}
	return spread(p.Train, 2, planeExamples)
}

// OnPoints gives a run from [NewPlaneRun] other points to learn.
func (r *Run) OnPoints(p Points) (*Run, error) { return r.on(p.examples()) }

// WithPlaneHidden is [Run.WithHidden] for such a run.
func (r *Run) WithPlaneHidden(units int) (*Run, error) {
	next, err := r.WithHidden(units)
	if err != nil {
		return r, err
	}
	return next.scatterUnits(r.Hidden())
}

// scatterUnits starts the hidden units from first on with lines that cross the plane at random.
// The small weights that suit images would put them all through one point.
func (r *Run) scatterUnits(first int) (*Run, error) {
	const weights, biases = 0.2 * modelSigma, 0.5 // standard deviations
	w, rng := r.Weights(), NewRand(r.Settings().Seed, uint64(3+first))
	for unit := first; unit < len(w.C); unit++ {
		w.C[unit] = float32(biases * rng.NormFloat64())
		for axis := range w.B {
			w.W[2*unit+axis] = float32(weights * rng.NormFloat64())
			w.B[axis] -= w.W[2*unit+axis] / 2 // since the unit is on half the time
		}
	}
	return r.WithWeights(w)
}

// A Line is a hidden unit's input, X·x + Y·y + C. The unit is likelier on than off where that is positive.
type Line struct{ X, Y, C float64 }

// At is the input at a place.
func (l Line) At(x, y float64) float64 { return l.X*x + l.Y*y + l.C }

// Lines gives those of a plane's machine.
func Lines(m *model.Model) (lines []Line) {
	const gain = 1 / (planeScale * modelSigma * modelSigma)
	W := values(m, "W")
	for unit, c := range values(m, "C") {
		lines = append(lines, Line{gain * float64(W[2*unit]), gain * float64(W[2*unit+1]), float64(c)})
	}
	return lines
}

// reach gives the least and the greatest value, on one axis, of the centres of the machine's Gaussians.
func reach(m *model.Model, axis int) (least, most float64) {
	least = float64(values(m, "B")[axis])
	most = least
	for w := range slices.Chunk(values(m, "W"), 2) {
		least, most = least+math.Min(float64(w[axis]), 0), most+math.Max(float64(w[axis]), 0)
	}
	return least * planeScale, most * planeScale
}
