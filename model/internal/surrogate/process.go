package surrogate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// The work grows with the cube of the observations, so a process takes no more than these.
const (
	mostObserved = 300
	mostFitted   = 100 // for its length scales
)

// A process is a Gaussian process whose kernel is a product of Matérn 5/2 kernels, one for each
// dimension (Rasmussen and Williams, "Gaussian Processes for Machine Learning", chapters 2, 4 and 5).
type process struct {
	space         Space
	lengths       []float64
	signal, noise float64 // variances

	observed []Observation
	inverse  *mat.SymDense // of the observations' covariance
	alpha    []float64     // inverse × values
}

// fit returns the process of the observations, once those have mean 0 and variance 1. It is nil if they do not vary.
func fit(space Space, observed []Observation) *process {
	mean, spread := stat.MeanStdDev(values(observed), nil)
	if !(spread > 1e-12*math.Abs(mean)) {
		return nil
	}
	observed = slices.Clone(observed)
	for i := range observed {
		observed[i].Value = (observed[i].Value - mean) / spread
	}
	p := &process{space: space}
	p.learnScales(observed[:min(len(observed), mostFitted)])
	p.condition(observed)
	return p
}

// Predict gives the mean and the standard deviation of what would be observed at x, from the observations that are nearest to it.
func (s Space) Predict(observed []Observation, x Point) (mean, deviation float64) {
	observed = slices.SortedStableFunc(slices.Values(observed), func(a, b Observation) int {
		return cmp.Compare(floats.Distance(a.At, x, 2), floats.Distance(b.At, x, 2))
	})
	observed = observed[:min(len(observed), mostFitted/2)]
	centre, spread := stat.MeanStdDev(values(observed), nil)
	p := fit(s, observed)
	if p == nil {
		return centre, 0
	}
	mean, deviation = p.predict(x)
	return centre + spread*mean, spread * math.Sqrt(deviation*deviation+p.noise)
}

func values(observed []Observation) []float64 {
	all := make([]float64, len(observed))
	for i, o := range observed {
		all[i] = o.Value
	}
	return all
}

// learnScales climbs the marginal likelihood with Adam, under a log-normal prior on each scale.
func (p *process) learnScales(observed []Observation) {
	const steps, rate, leastNoise = 50, 0.25, 1e-6
	d := len(p.space)
	centres := append(slices.Repeat([]float64{math.Log(0.3 * math.Sqrt(float64(d)))}, d), 0, math.Log(0.01))
	widths := append(slices.Repeat([]float64{1}, d), 1, 3)
	logs, first, second := slices.Clone(centres), make([]float64, d+2), make([]float64, d+2)
	p.lengths = make([]float64, d)
	for step := 1.0; ; step++ {
		for j := range d {
			p.lengths[j] = math.Exp(logs[j])
		}
		p.signal, p.noise = math.Exp(logs[d]), math.Exp(logs[d+1])+leastNoise
		if step > steps {
			return
		}
		p.condition(observed)
		for j, g := range p.gradient() {
			g -= (logs[j] - centres[j]) / (widths[j] * widths[j])
			first[j], second[j] = 0.7*first[j]+0.3*g, 0.9*second[j]+0.1*g*g
			logs[j] += rate * first[j] / (1 - math.Pow(0.7, step)) / (math.Sqrt(second[j]/(1-math.Pow(0.9, step))) + 1e-9)
		}
	}
}

// gradient is that of the log marginal likelihood, by the logarithms of the lengths, the signal and the noise.
func (p *process) gradient() []float64 {
	d := len(p.space)
	g := make([]float64, d+2)
	for a, x := range p.observed {
		own := (p.alpha[a]*p.alpha[a] - p.inverse.At(a, a)) / 2
		g[d], g[d+1] = g[d]+own*p.signal, g[d+1]+own*p.noise
		for b, y := range p.observed[:a] {
			pair := (p.alpha[a]*p.alpha[b] - p.inverse.At(a, b)) * p.covariance(x.At, y.At)
			g[d] += pair
			for j := range d {
				r := p.scaled(j, x.At[j], y.At[j])
				g[j] += pair * r * r * (1 + r) / (3 * polynomial(r))
			}
		}
	}
	return g
}

// scaled is the distance r along dimension j, at which the kernel is polynomial(r) × exp(−r).
func (p *process) scaled(j int, a, b float64) float64 {
	return math.Sqrt(5) * p.space[j].distance(a, b) / p.lengths[j]
}

func polynomial(r float64) float64 { return 1 + r + r*r/3 }

func (p *process) covariance(x, y Point) float64 {
	product, sum := p.signal, 0.0
	for j := range x {
		r := p.scaled(j, x[j], y[j])
		product, sum = product*polynomial(r), sum+r
	}
	return product * math.Exp(-sum)
}

func (p *process) condition(observed []Observation) {
	n := len(observed)
	k := mat.NewSymDense(n, nil)
	for a, x := range observed {
		k.SetSym(a, a, p.signal+p.noise)
		for b, y := range observed[:a] {
			k.SetSym(b, a, p.covariance(x.At, y.At))
		}
	}
	var factor mat.Cholesky
	if !factor.Factorize(k) {
		p.noise *= 10 // rounding has outweighed it
		p.condition(observed)
		return
	}
	p.observed, p.inverse, p.alpha = observed, k, make([]float64, n)
	_ = factor.InverseTo(p.inverse) // the error only warns of a large condition number, which the noise bounds
	mat.NewVecDense(n, p.alpha).MulVec(p.inverse, mat.NewVecDense(n, values(observed)))
}

// predict gives the mean and the standard deviation of the function at x.
func (p *process) predict(x Point) (mean, deviation float64) {
	k := make([]float64, len(p.observed))
	for a, o := range p.observed {
		k[a] = p.covariance(x, o.At)
	}
	v := mat.NewVecDense(len(k), k)
	return floats.Dot(k, p.alpha), math.Sqrt(max(p.signal-mat.Inner(v, p.inverse, v), 1e-12))
}
