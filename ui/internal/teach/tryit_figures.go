package teach

import (
	"math"
	"slices"

	"kronoscope/model"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// Multiplications is how many it takes to give every hidden unit its input.
func Multiplications(shape model.Shape) int {
	if shape.Has("W") {
		return shape.Weights()
	}
	K, L, I, J := shape.Hidden.Rows, shape.Hidden.Cols, shape.Image.Rows, shape.Image.Cols
	return products(shape) * (K*I*J + K*J*L)
}

// HiddenRange is the least and the greatest of the hidden means. Like each figure of a pass, they are NaN where the model has none.
func (p *Pass) HiddenRange() (least, most float64) {
	if p.free == nil {
		return math.NaN(), math.NaN()
	}
	return float64(slices.Min(p.free)), float64(slices.Max(p.free))
}

// Distortion says how far X′ is from following the unit in hand in exact proportion. The unit goes to each end of
// its range, and the changes in X′ are fitted by one multiple of its filter times its move. This is the share left over.
func (p *Pass) Distortion() float64 {
	if p.free == nil || !p.state.shape.Reconstructs() {
		return math.NaN()
	}
	_, least, most := p.Unit()
	unit, before := p.state.Unit, p.model.Visible(p.free)
	var changes, filters []float32
	for _, value := range []float32{least, most} {
		held := slices.Clone(p.free)
		held[unit] = value
		for i, change := range picture.Difference(p.model.Visible(held), before)[:p.state.pixels()] {
			changes, filters = append(changes, change), append(filters, (value-p.free[unit])*p.filter[i])
		}
	}
	var dot float64
	for i, change := range changes {
		dot += float64(change) * float64(filters[i])
	}
	cosine := dot / (picture.Norm(changes) * picture.Norm(filters))
	return math.Sqrt(max(0, 1-cosine*cosine))
}

// Confidence is the probability of the likeliest class.
func (p *Pass) Confidence() float64 {
	if p.free == nil || !p.state.shape.Predicts() {
		return math.NaN()
	}
	return float64(slices.Max(p.model.Classify(p.state.x)))
}

// InkToSway counts the pixels that must be inked before the runner-up is the likeliest class, each
// where ink would add most to the evidence for it. It is infinite if 200 are too few.
func (p *Pass) InkToSway() float64 {
	const most = 200
	if math.IsNaN(p.Confidence()) || len(p.classes) < 2 {
		return math.NaN()
	}
	x := slices.Clone(p.state.x)
	order := func() []int { return ranked(p.classes, p.model.Classify(x)).Order }
	runnerUp := order()[1]
	for inked := range most + 1 {
		if order()[0] == runnerUp {
			return float64(inked)
		}
		gains := plot.Evidence(p.model, x, runnerUp)[:p.state.pixels()]
		for i := range gains {
			gains[i] *= 1 - x[i]
		}
		best := slices.Max(gains)
		if !(best > 0) {
			break
		}
		x[slices.Index(gains, best)] = 1
	}
	return math.Inf(1)
}

// Drift is the error against X of what a chain from X rebuilds after 50 steps, averaged over several chains.
func (p *Pass) Drift() float64 {
	const steps, chains = 50, 16
	if p.free == nil || !p.state.shape.Generates() {
		return math.NaN()
	}
	images := slices.Repeat(p.state.x, chains)
	for step := range steps {
		images = p.model.Gibbs(images, uint64(step))
	}
	var sum float64
	for image := range slices.Chunk(p.model.Reconstruct(images), len(p.state.x)) {
		sum += p.state.errorOf(image)
	}
	return sum / chains
}
