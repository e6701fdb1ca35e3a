package model

import "kronoscope/model/internal/kernel"

// layer is a matrix of units, Gaussian if it has a standard deviation and
// Bernoulli if not. Its methods work on any number of states laid end to end.
type layer struct {
	size      int
	bias      *param    // B or C
	sd        *param    // Σ or Γ
	precision []float32 // 1/sd²
	uniform   bool      // every unit has the same sd
}

func (l *layer) gaussian() bool { return l.sd != nil }

func (l *layer) refreshPrecision() {
	l.uniform = true
	for i := range l.precision {
		sd := l.sd.values[i]
		l.precision[i] = 1 / (sd * sd)
		l.uniform = l.uniform && sd == l.sd.values[0]
	}
}

// scaled is some states times a factor, which is left to be applied where that is cheapest.
type scaled struct {
	states []float32
	factor float32
}

// times returns w times the scaled states: in room, unless they need no change.
func (s scaled) times(room []float32, w float32) []float32 {
	if w*s.factor == 1 {
		return s.states
	}
	kernel.Scale(room[:len(s.states)], w*s.factor, s.states)
	return room[:len(s.states)]
}

// scaledBar returns X̄ = X/Σ². It needs room only where Σ differs from unit to unit.
func (l *layer) scaledBar(room, x []float32) scaled {
	switch {
	case !l.gaussian():
		return scaled{x, 1}
	case l.uniform:
		return scaled{x, l.precision[0]}
	}
	for i := 0; i < len(x); i += l.size {
		kernel.Times(room[i:i+l.size], x[i:i+l.size], l.precision)
	}
	return scaled{room[:len(x)], 1}
}

// bar returns X̄ multiplied out, which may be x itself.
func (l *layer) bar(room, x []float32) []float32 { return l.scaledBar(room, x).times(room, 1) }

// addBias completes the input that the other layer sends.
func (l *layer) addBias(input []float32) {
	for i := 0; i < len(input); i += l.size {
		kernel.Add(input[i:i+l.size], input[i:i+l.size], l.bias.values)
	}
}

// activate turns the complete input into the units' means, in place (G 6 and 7).
func (l *layer) activate(input []float32) {
	if !l.gaussian() {
		kernel.Sigmoid(input, input)
	}
}

// sample replaces the units' means by a draw.
func (l *layer) sample(mean []float32, noise *kernel.Noise) {
	if !l.gaussian() {
		noise.Bernoulli(mean, mean)
		return
	}
	for i := 0; i < len(mean); i += l.size {
		noise.AddGaussian(mean[i:i+l.size], l.sd.values)
	}
}

// addVarianceGradient adds w·(½(x − b)² − x·input)/σ² to grad. These are G 16
// and 17, taken with respect to log σ²: the printed ones times σ/2.
func (l *layer) addVarianceGradient(grad []float32, w float32, x, input []float32) {
	grad, bias, precision := l.sd.in(grad)[:l.size], l.bias.values[:l.size], l.precision[:l.size]
	for i := 0; i < len(x); i += l.size {
		x, input := x[i:i+l.size], input[i:i+l.size]
		for u := range grad {
			off := x[u] - bias[u]
			grad[u] += w * (0.5*off*off - x[u]*input[u]) * precision[u]
		}
	}
}
