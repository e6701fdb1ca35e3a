package model

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// modelPoints returns images whose weighted statistics are the model's expectation,
// given the label.
func modelPoints(o oracle, label int) []point {
	pixels, _ := o.sizes()
	if !o.has("Sigma") || o.has("Gamma") {
		logZ, points := o.overVisible(func(x []float64) float64 { return o.freeEnergy(x, label) })
		share := math.Exp(logZ - o.partition())
		for i := range points {
			points[i].weight *= share
		}
		return points
	}
	// A mixture of Gaussians, whose statistics are not quadratic: the trapezoid
	// rule is exact to rounding for such smooth, fast-falling functions.
	const side, spacing = 61, 0.35
	var points []point
	logZ := o.partition()
	for n := range int(math.Pow(side, float64(pixels))) {
		x := make([]float64, pixels)
		for i := range x {
			x[i], n = float64(n%side-side/2)*spacing, n/side
		}
		points = append(points, point{x, math.Exp(-o.freeEnergy(x, 0)-logZ) * math.Pow(spacing, float64(pixels))})
	}
	return points
}

// exactGradient is the package's gradient with the model's own distribution in
// place of the chain.
func exactGradient(m *Model, x []float64, label int) []float32 {
	b, grad, o := newBatch(m, 1), make([]float32, len(m.theta)), oracleOf(m)
	add := func(x []float64, label int, w float64) {
		b.exchange(narrow(x), func(x, given []float32) { copy(x, given) })
		copy(b.label, []int{label})
		b.up()
		b.addStatistics(grad, float32(w), true)
	}
	w := 1.0
	if m.labels != nil {
		b.put(0, narrow(x))
		discriminative{}.addGradient(b, &task{grad: grad, labels: []int{label}}, 1)
		w = jointWeight
	}
	if m.shape.Generates() {
		add(o.standardised(x), label, w)
		for t := range o.labels() {
			for _, p := range modelPoints(o, t) {
				add(p.at, t, -w*p.weight)
			}
		}
	}
	return grad
}

// likelihoodGradient differentiates the oracle's likelihood, in theta's layout.
func likelihoodGradient(m *Model, x []float64, label int) []float64 {
	o := oracleOf(m)
	x = o.standardised(x)
	var all []float64
	for _, p := range m.params {
		array, want := o.arrays[p.name], make([]float32, len(p.values))
		for i := range array {
			want[i] = float32(derivative(array, i, func() float64 { return o.logLikelihood(x, label) }))
			if p.role == deviation {
				want[i] *= p.values[i] / 2 // by log σ²
			}
		}
		if p.flipped {
			swapAxes(want, narrow(widen(want)), p.shape[0], p.shape[1])
		}
		all = append(all, widen(want)...)
	}
	return all
}

func TestGradientsMatchTheExactLikelihood(t *testing.T) {
	for name, shape := range tinyShapes() {
		t.Run(name, func(t *testing.T) {
			if shape.Has("Sigma") && !shape.Linear() {
				shape.Image.Rows, shape.Image.Cols, shape.Hidden.Rows = 1, 2/shape.channels(), 2 // for the quadrature
			}
			rng := newRand(1, 2)
			m, x := randomModel(shape, rng), randomImage(shape, rng)
			eachNoise(t, m, func(t *testing.T) {
				got, want := exactGradient(m, x, 1), likelihoodGradient(m, x, 1)
				for _, p := range m.params {
					if floats.Norm(want[p.from:p.to], 2) < 1e-3 {
						t.Errorf("∂%s vanishes, so this case proves nothing", p.name)
					}
					checkClose(t, "∂"+p.name, p.in(got), want[p.from:p.to], 1e-4)
				}
			})
		})
	}
}

// Long chains forget their start, so CD-k tends to the likelihood's gradient.
// This tests the sampling of both layers along with the statistics.
func TestLongChainsGiveTheLikelihoodGradient(t *testing.T) {
	const chains = 20000
	for name, shape := range tinyShapes() {
		if !shape.Generates() {
			continue
		}
		t.Run(name, func(t *testing.T) {
			rng := newRand(3, 4)
			m, x := randomModel(shape, rng), randomImage(shape, rng)
			b, grad := newBatch(m, chains), make([]float32, len(m.theta))
			for slot := range chains {
				b.put(slot, narrow(x))
			}
			b.noise.Seed(5, 6, 7)
			// Persistent chains start from images alone, which is the longer path.
			job := &task{Hyper: &Hyper{CD: 20, LearnVariances: true, Generative: jointWeight}, grad: grad, sampler: persistent{}}
			m.chains = make([]float32, chains*shape.pixels())
			if shape.Predicts() {
				job.labels = make([]int, chains)
			}
			b.addGradient(job)
			for i := range grad {
				grad[i] /= chains
			}
			checkClose(t, "gradient", grad, likelihoodGradient(m, x, 0), 0.06)
		})
	}
}

func TestConditionalsMatchTheEnergy(t *testing.T) {
	for name, shape := range tinyShapes() {
		if shape.Predicts() {
			continue
		}
		t.Run(name, func(t *testing.T) {
			rng := newRand(8, 9)
			m, x, other := randomModel(shape, rng), randomImage(shape, rng), randomImage(shape, rng)
			eachNoise(t, m, func(t *testing.T) {
				o := oracleOf(m)
				_, hidden := o.hiddenGiven(x, 0)
				y := expectation(hidden)
				checkClose(t, "hidden means", m.Hidden(narrow(x)), y, 1e-5)
				_, visible := o.visibleGiven(y)
				checkClose(t, "visible means", m.Visible(narrow(y)), expectation(visible), 1e-5)
				checkClose(t, "reconstruction", m.Reconstruct(narrow(x)), expectation(visible), 1e-5)

				F := m.FreeEnergy(append(narrow(x), narrow(other)...))
				checkClose(t, "free energy gap", []float32{float32(F[0] - F[1])}, []float64{o.freeEnergy(x, 0) - o.freeEnergy(other, 0)}, 1e-4)
			})
		})
	}
}

func TestClassifiersMatchTheEnergy(t *testing.T) {
	for name, shape := range tinyShapes() {
		if !shape.Predicts() || shape.Joint { // the likelihood's tests cover those
			continue
		}
		// A large A saturates a blend, and a large P rules blends out.
		for _, large := range []struct{ A, P float32 }{{0, 0}, {200, 0}, {-200, 0}, {-18, 18}, {18, -18}, {-60, 60}} {
			rng := newRand(10, 11)
			m, x := randomModel(shape, rng), randomImage(shape, rng)
			m.hidden.bias.values[0] += large.A
			for class := range shape.Classes {
				m.labels.P.values[class*m.hidden.size] += large.P
			}
			m.refresh()
			o := oracleOf(m)
			p, hidden := make([]float64, shape.Classes), make([]float64, area(shape.Hidden))
			for class := range p {
				p[class] = math.Exp(o.logLikelihood(x, class))
				_, points := o.hiddenGiven(x, class)
				floats.AddScaled(hidden, p[class], expectation(points))
			}
			evidence := make([]float64, len(x))
			for i := range x {
				evidence[i] = derivative(x, i, func() float64 { return o.logLikelihood(x, 2) })
			}
			F := m.FreeEnergy(narrow(x))[0]
			checkClose(t, name+" free energy", []float32{float32(F)}, []float64{o.freeEnergy(x, 0) + o.logLikelihood(x, 0)}, 1e-3)
			checkClose(t, name+" probabilities", m.Classify(narrow(x)), p, 1e-4)
			checkClose(t, name+" hidden means", m.Hidden(narrow(x)), hidden, 1e-4)
			checkClose(t, name+" evidence", m.Evidence(narrow(x), 2), evidence, 1e-4)
		}
	}
}

func TestLoopGainIsTheLargestSingularValue(t *testing.T) {
	for _, name := range []string{"mvgrbm", "multimodal mvgrbm"} {
		m := randomModel(tinyShapes()[name], newRand(12, 13))
		eachNoise(t, m, func(t *testing.T) {
			o := oracleOf(m)
			pixels, units := o.sizes()
			loop := mat.NewDense(units, pixels, nil)
			loop.Apply(func(unit, p int, _ float64) float64 { return o.w.At(p, unit) * o.gamma[unit] * o.sigma[p] }, loop)
			var svd mat.SVD
			svd.Factorize(loop, mat.SVDNone)
			checkClose(t, name, []float32{float32(m.LoopGain())}, svd.Values(nil)[:1], 1e-4)
		})
	}
}
