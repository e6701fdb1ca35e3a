package train

import (
	"cmp"
	"math"
)

// forModelling trains a generative model to be a good model of its images. Classifiers, edge
// filters and super-resolution have other ends, and keep their own recipes.
//
// All of it was chosen on the validation images of digits, letters, silhouettes, faces and spins.
func (s *Settings) forModelling(chosen Settings, d Data) {
	switch shape := d.shape(*s); {
	case shape.Predicts() || d.multimodal() || d.findsEdges(shape):
		s.forChosenChains(chosen, d)
	case shape.Linear():
		s.asOneGaussian(chosen, d)
	default:
		s.forBinaryUnits(chosen, d, 1)
	}
}

// forBinaryUnits is for a model with binary hidden units, trained so many times as long as by default.
func (s *Settings) forBinaryUnits(chosen Settings, d Data, longer float64) {
	const leastSteps, longChains, unhurried = 1600, 12, 1500
	shape := d.shape(*s)
	// Momentum goes on pushing where the chains have already left, and costs a nat or more at any rate.
	s.Adam, s.Centred, s.Persistent, s.Momentum, s.Schedule = true, true, true, 0, scheduleCosine
	s.Visible, s.CD, s.Sparsity, s.Batch = visibleBinary, 3, 0, min(max(d.Train/20, 32), 100)
	// Decay in inverse proportion to the images is a fixed prior on the weights, under which long training does little harm.
	s.Decay = twoDigits(min(6/float64(d.Train), 0.1))
	images, epochs := 500_000.0, 500.0 // that are shown, and the most that it may take
	pixels := float64(max(d.Channels, 1) * d.Image.Rows * d.Image.Cols)
	s.Decay = twoDigits(s.Decay * min(pixels/64, 1)) // a few pixels need large weights to say anything
	if hasFactors(shape) {
		s.Hidden, s.Rate, s.Precondition = atMost(scaled(d.Image, 25.0/28), 32), 0.03, true
		images *= min(1, math.Sqrt(784/pixels))
	} else {
		side := min(max(int(math.Sqrt(float64(d.Train)/2)), 16), 24)                     // few images need few units
		s.Hidden, s.Rate, s.CD = atMost(scaled(d.Image, 24.0/28), side), denseRate(d), 5 // its further steps cost little
		images, epochs = 220_000*min(784*576/(pixels*float64(s.Hidden.Rows*s.Hidden.Cols)), 3), max(200, 200_000/float64(max(d.Train, s.Batch)))
		if d.Train < 2*fewImages {
			images *= 0.7
		}
	}
	if longer > 1 {
		if !hasFactors(shape) {
			s.Rate = twoDigits(0.75 * s.Rate)
		}
		// A long run on few images digs narrow modes, which only long chains get into and fill again.
		if d.Train < 2*fewImages && !hasNoise(shape) {
			longer *= float64(s.CD+2) / (longChains + 2)
			s.CD = longChains
		}
	}
	if hasNoise(shape) {
		// The noise is the least that σ may learn. Every product is dense, so each step costs more.
		s.Visible, s.Noise, s.Variances, s.CD, s.Rate = visibleSampled, 0.6, variancesLearned, 2, 0.012
		if !hasFactors(shape) {
			s.Hidden, s.Rate = atMost(s.Hidden, 16), 0.004
		}
	}
	s.CD *= int(min(max(64/pixels, 1), 5)) // few pixels make for sharp modes, and for cheap steps
	s.Batch = min(s.Batch, d.Train)
	epochs = max(epochs, leastSteps/math.Ceil(float64(d.Train)/float64(s.Batch)))
	s.Epochs = int(max(twoDigits(longer*min(images/float64(d.Train), epochs))+0.5, 1))
	s.Restart = twoDigits(min(80/float64(d.Train), 0.02)) // the fewer the images, the sooner one is learned by heart
	s.Balance = balanceFor(float64(cmp.Or(chosen.Epochs, s.Epochs)*d.Train*(s.CD+2)) * min(max(784/pixels, 1), 4))
	// Annealing misses some of a large dense model's modes if they are narrow or it is hurried, and a tilt then costs several nats.
	if !hasFactors(shape) && pixels > 400 && (d.Train < 2*fewImages || s.Balance < unhurried) {
		s.Balance = 0
	}
}

// denseRate falls as the images vary more, since under Adam every weight takes a step of the same length.
func denseRate(d Data) float64 {
	var variance float64
	for _, shade := range d.meanImage() {
		variance += float64(shade * (1 - shade))
	}
	return twoDigits(min(0.75/max(variance, 1), 0.012))
}

// balanceFor returns as many chains as take two thirds so many Gibbs steps, or none if that is too few.
func balanceFor(steps float64) int {
	const fewest, most = 400, 2500
	chains := math.Sqrt(0.45 * steps) // each is annealed over half as many steps again as there are chains
	if chains < fewest {
		return 0
	}
	return int(twoDigits(min(chains, most)))
}

// forGreyImages suits binary pixels that are mostly drawn from mid-tones. Their noise keeps the chains mixing, so they need
// no balancing. With factors, the time of long chains goes into more epochs. A dense model still needs them, and the
// noise does most of its decay's work.
func (s *Settings) forGreyImages(d Data) {
	steps, longer := 1, 1.7
	if !hasFactors(d.shape(*s)) {
		steps, longer, s.Decay = min(s.CD, 4), 0.9, twoDigits(s.Decay/4)
	}
	s.CD, s.Balance, s.Epochs = steps, 0, int(twoDigits(longer*float64(s.Epochs))+0.5)
}
