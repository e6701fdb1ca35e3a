package teach

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/model/words"
)

// mostPixels bounds the machines whose every image is listed.
const mostPixels = 12

// SmallData and SmallSettings make a machine that can be listed, and that learns in a moment.
var (
	SmallData     = data.Source{Data: "bars-and-stripes"}
	SmallSettings = []train.Choice{train.Model.To("rbm"), train.Hidden.To("4x4"), train.Decay.To("0.001")}
)

// WhyNotSmall says why a model's images cannot all be listed, or "" if they can.
func WhyNotSmall(shape model.Shape) string {
	pixels := max(shape.Channels, 1) * shape.Image.Rows * shape.Image.Cols
	switch {
	case !shape.Generates():
		return "This model learns only to classify, so it has no distribution over images."
	case shape.Layers() > 1:
		return "A stack gives only a bound on each image's probability."
	case !shape.VisibleUnits().Bounded():
		return "Gaussian pixels make too many images to list."
	case pixels > mostPixels || shape.Channels > 1:
		return fmt.Sprintf("%s pixels make 2 to the power of %[1]s black-and-white images, which is too many to list. "+
			"The limit is %d pixels, with no colour.", words.Count(pixels), mostPixels)
	}
	return ""
}

// A Distribution gives every image of a small machine its exact probability.
// An image's number has a bit for each pixel.
type Distribution struct {
	model   *model.Model
	images  []float32 // all of them, in order
	F       []float64
	P, Data []float64 // the model's, and each image's share of the training set
}

// NewDistribution lists the images of a model that is small: see [WhyNotSmall]. The training set may be nil.
func NewDistribution(m *model.Model, training *data.Set) *Distribution {
	pixels := m.Shape().Image.Rows * m.Shape().Image.Cols
	states := 1 << pixels
	d := &Distribution{model: m, images: make([]float32, states*pixels), P: make([]float64, states), Data: make([]float64, states)}
	for i := range d.images {
		d.images[i] = float32(i / pixels >> (i % pixels) & 1)
	}
	d.F = m.FreeEnergy(d.images)
	floats.ScaleTo(d.P, -1, d.F)
	logZ := floats.LogSumExp(d.P)
	for state, F := range d.F {
		d.P[state] = math.Exp(-F - logZ)
	}
	if training == nil {
		return d
	}
	image := make([]float32, pixels)
	for i := range training.Len() {
		training.Image(i, image)
		d.Data[numberOf(image)] += 1 / float64(training.Len())
	}
	return d
}

// numberOf takes each shade for the nearer of black and white.
func numberOf(image []float32) (state int) {
	for pixel, shade := range image {
		if shade > 0.5 {
			state |= 1 << pixel
		}
	}
	return state
}

// OnData is the probability that the model gives to the images of the training set, and their number.
func (d *Distribution) OnData() (probability float64, images int) {
	for state, share := range d.Data {
		if share > 0 {
			probability, images = probability+d.P[state], images+1
		}
	}
	return probability, images
}

// Rarest is the least probability that the model gives to any image of the training set.
func (d *Distribution) Rarest() float64 {
	least := math.Inf(1)
	for state, share := range d.Data {
		if share > 0 {
			least = min(least, d.P[state])
		}
	}
	return least
}

// Staying is the chance that a step of a settled chain ends on the image that it began with, from a few tries at each.
func (d *Distribution) Staying() (chance float64) {
	const tries = 200
	pixels := len(d.images) / len(d.P)
	for try := range tries {
		next := d.model.Gibbs(d.images, uint64(try))
		for state, p := range d.P {
			chance += p * oneIf(numberOf(next[state*pixels:][:pixels]) == state) / tries
		}
	}
	return chance
}

// A Walk is one Gibbs chain on a small machine, with a count of its visits. The zero value is ready.
type Walk struct {
	// Paused stops [Walk.Stroll].
	Paused bool

	distribution *Distribution
	chain        *model.Chains
	visits       []int
	steps        int
	asked, owed  int   // in a hurry
	recent       []int // the latest images, oldest first
}

// Follow suits the walk to a snapshot, and gives its distribution, or nil if it is not
// small. A new model keeps the chain where it is, and starts the count again.
func (w *Walk) Follow(r *train.Run, parts *train.Parts) *Distribution {
	m := r.Model
	switch {
	case WhyNotSmall(m.Shape()) != "":
		*w = Walk{Paused: w.Paused}
		return nil
	case w.distribution != nil && w.distribution.model == m:
		return w.distribution
	}
	if w.chain == nil || w.chain.Follow(m) != nil {
		w.chain, _ = r.Chains(1, 1) // a small machine generates, and one chain always fits
		w.recent = []int{numberOf(w.chain.Images())}
	}
	var training *data.Set
	if parts != nil {
		training = parts.Train
	}
	if w.owed > 0 {
		w.owed = w.asked
	}
	w.distribution = NewDistribution(m, training)
	w.visits, w.steps = make([]int, len(w.distribution.P)), 0
	return w.distribution
}

// Steps is how many the count holds.
func (w *Walk) Steps() int { return w.steps }

// Stroll takes one step, unless the walk is paused.
func (w *Walk) Stroll() {
	if !w.Paused {
		w.take(1)
	}
}

// Hurry asks for so many steps, in place of any still owed. [Walk.CatchUp] takes them.
func (w *Walk) Hurry(steps int) { w.asked, w.owed = steps, steps }

// CatchUp takes as many of the owed steps as suit one frame, and reports whether none is left.
func (w *Walk) CatchUp() bool {
	const atOnce = 2500
	n := min(w.owed, atOnce)
	w.owed -= n
	w.take(n)
	return w.owed == 0
}

func (w *Walk) take(steps int) {
	const remembered = 8
	if w.chain == nil || steps == 0 {
		return
	}
	for range steps {
		w.chain.Step()
		state := numberOf(w.chain.Images())
		w.visits[state]++
		w.recent = append(w.recent[max(0, len(w.recent)-remembered+1):], state)
	}
	w.steps += steps
}

func (w *Walk) shares() []float64 {
	shares := make([]float64, len(w.visits))
	for state, n := range w.visits {
		shares[state] = float64(n) / float64(max(w.steps, 1))
	}
	return shares
}

// Mismatch is the share of the visits that would have to move for them to match the
// model's probabilities: their total variation distance. It is NaN before the first step.
func (w *Walk) Mismatch() float64 {
	if w.steps == 0 {
		return math.NaN()
	}
	return floats.Distance(w.shares(), w.distribution.P, 1) / 2
}
