package model

import "kronoscope/model/internal/kernel"

// units is a kind of unit. Its methods work on any number of a layer's states,
// laid end to end. An input is all that a unit receives, its bias included.
type units interface {
	describe() Units
	modelled() bool     // the model gives them a distribution, and so a bias
	hasDeviation() bool // each has a standard deviation
	linear() bool       // the mean is the input

	// mean turns inputs into the units' means, in place (G 6 and 7). The temperature
	// divides the energy; the model's own is 1.
	mean(l *layer, input []float32, temperature float32)
	// sample replaces means by a draw.
	sample(l *layer, mean []float32, temperature float32, noise *kernel.Noise)
	// draw replaces inputs by a draw, at the model's own temperature. It is quicker than mean and sample.
	draw(l *layer, input []float32, noise *kernel.Noise)
	// binarise replaces standardised pixels by draws of black or white, unless the units take shades.
	binarise(l *layer, x []float32, noise *kernel.Noise)
	// inputFor is the inverse of mean, for one state.
	inputFor(l *layer, mean []float32)
	// energy is that of one state of the layer alone, up to a constant.
	energy(l *layer, x []float32, bar scaled) float32
	// logPartition sums or integrates the layer out, given one input, all but
	// logConstant. It turns the input into the means, and may overwrite the buffer.
	logPartition(l *layer, input, buffer []float32) float32
	// logConstant is what a visible layer's log-partition lacks, in units of pixels.
	logConstant(l *layer) float64
	// independent returns the mean log-likelihood of the test images, were the
	// layer's pixels fitted to the training images one by one.
	independent(l *layer, train, test pixelMoments) float64

	// gain scales the gradients that reach these units, at a noise of that variance.
	gain(variance float64) float64
	// startVisible chooses how a visible layer sees pixels, and its first bias.
	startVisible(l *layer, pixels pixelStats)
}

// pixelStats describes one layer of the training images.
type pixelStats struct {
	mean   []float32
	sd     float32 // about the mean image, over all pixels
	signed bool    // they are features, not shades in [0, 1]
}

// layer is a matrix of units, with their parameters.
type layer struct {
	units     units
	size      int
	bias      *param    // B or C; nil unless the units are modelled
	sd        *param    // Σ or Γ; nil unless the units have one
	precision []float32 // 1/sd²
	uniform   bool      // every unit has the same sd
	*moments            // nil for the hidden layer
}

func (l *layer) refreshPrecision() {
	if l.sd == nil {
		return
	}
	if l.precision == nil {
		l.precision = make([]float32, l.size)
	}
	l.uniform = true
	for i, sd := range l.sd.values {
		l.precision[i] = 1 / (sd * sd)
		l.uniform = l.uniform && sd == l.sd.values[0]
	}
}

// scaled is some states times a factor, which is left to be applied where that is cheapest.
type scaled struct {
	states []float32
	factor float32
}

// times returns w times the scaled states: in buffer, unless they need no change.
func (s scaled) times(buffer []float32, w float32) []float32 {
	if w*s.factor == 1 {
		return s.states
	}
	kernel.Scale(buffer[:len(s.states)], w*s.factor, s.states)
	return buffer[:len(s.states)]
}

// scaledBar returns X̄ = X/Σ². It needs buffer only where Σ differs from unit to unit.
func (l *layer) scaledBar(buffer, x []float32) scaled {
	switch {
	case l.sd == nil:
		return scaled{x, 1}
	case l.uniform:
		return scaled{x, l.precision[0]}
	}
	for i := 0; i < len(x); i += l.size {
		kernel.Times(buffer[i:i+l.size], x[i:i+l.size], l.precision)
	}
	return scaled{buffer[:len(x)], 1}
}

// bar returns X̄ multiplied out, which may be x itself.
func (l *layer) bar(buffer, x []float32) []float32 { return l.scaledBar(buffer, x).times(buffer, 1) }

// addBias completes the input that the other layer sends, which is first multiplied by factor.
func (l *layer) addBias(input []float32, factor float32) {
	kernel.AddToRows(input, factor, input, l.bias.values)
}
