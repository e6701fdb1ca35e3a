package surrogate

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Shares gives the share of the function's variance over the space that each dimension explains alone: its first-order
// Sobol index. What they leave of 1 is due to dimensions acting together, or to noise. It is nil if the values do not vary.
//
// The kernel is a product, so the means and the variance of the model are exact sums, dimension by dimension.
func (s Space) Shares(observed []Observation) []float64 {
	observed = slices.Clone(observed)
	shuffle(observed, rand.New(rand.NewPCG(1, 1)))
	p := fit(s, observed[:min(len(observed), mostObserved)])
	if p == nil {
		return nil
	}
	sections := make([]section, len(s))
	for j := range s {
		sections[j] = p.section(j)
	}
	var mean, square float64
	for a := range p.observed {
		mean += p.coefficient(a, sections, -1)
		for b := range p.observed {
			term := p.signal * p.signal * p.alpha[a] * p.alpha[b]
			for _, along := range sections {
				term *= floats.Dot(along.weighted[a], along.kernel[b])
			}
			square += term
		}
	}
	shares := make([]float64, len(s))
	for j, along := range sections {
		effect := make([]float64, len(along.weights)) // the model's mean at each place
		for a := range p.observed {
			floats.AddScaled(effect, p.coefficient(a, sections, j), along.kernel[a])
		}
		for i, w := range along.weights {
			shares[j] += w * (effect[i] - mean) * (effect[i] - mean) / (square - mean*mean + p.noise)
		}
	}
	return shares
}

// A section holds one dimension's kernel between each observation and each place.
type section struct {
	weights          []float64
	kernel, weighted [][]float64
}

func (p *process) section(j int) section {
	s := section{weights: p.space[j].weights()}
	for _, o := range p.observed {
		row := make([]float64, len(s.weights))
		for i, place := range p.space[j].Places {
			r := p.scaled(j, o.At[j], place)
			row[i] = polynomial(r) * math.Exp(-r)
		}
		s.kernel, s.weighted = append(s.kernel, row), append(s.weighted, floats.MulTo(make([]float64, len(row)), row, s.weights))
	}
	return s
}

// coefficient is observation a's part in the model, averaged over every dimension but one.
func (p *process) coefficient(a int, sections []section, but int) float64 {
	c := p.signal * p.alpha[a]
	for j, along := range sections {
		if j != but {
			c *= floats.Sum(along.weighted[a])
		}
	}
	return c
}
