package explore

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"kronoscope/model/train"
	"kronoscope/model/words"
)

// Score is a measurement on validation images. A figure is nil where the model
// or the data has none.
type Score struct {
	Accuracy   *float64 `json:"validation_accuracy,omitzero"`
	ReconError *float64 `json:"validation_recon_error,omitzero"`

	// The likelihood, in nats for each image, is measured only where it ranks.
	Likelihood      *float64 `json:"validation_log_likelihood,omitzero"`
	LikelihoodError float64  `json:"validation_log_likelihood_error,omitzero"`
	// Bound says that the estimate was in doubt, and so this is the lower of it and the reverse one.
	Bound bool `json:"likelihood_is_bound,omitzero"`
	// Doubt says why the likelihood is absent, or cannot be trusted.
	Doubt string `json:"likelihood_warning,omitzero"`
}

func scoreOf(r *train.Result) Score {
	if r == nil {
		return Score{}
	}
	s := Score{Accuracy: r.Accuracy, ReconError: r.ReconError}
	if l := r.Likelihood; l != nil {
		s.Likelihood, s.LikelihoodError, s.Doubt = l.Nats, l.Error, l.Warning
		if bound := l.Bound(); bound != nil {
			s.Likelihood, s.Bound, s.Doubt = bound, true, ""
		}
	}
	return s
}

// meanScore averages the metrics that every one of the scores has, and keeps the first of their doubts.
func meanScore(scores []Score) Score {
	mean := func(metric func(Score) *float64) *float64 {
		var sum float64
		for _, s := range scores {
			if metric(s) == nil {
				return nil
			}
			sum += *metric(s)
		}
		return new(sum / float64(len(scores)))
	}
	if len(scores) == 0 {
		return Score{}
	}
	m := Score{Accuracy: mean(ByAccuracy.Of), ReconError: mean(ByError.Of), Likelihood: mean(ByLikelihood.Of)}
	for _, s := range scores {
		m.LikelihoodError, m.Doubt = math.Hypot(m.LikelihoodError, s.LikelihoodError/float64(len(scores))), cmp.Or(m.Doubt, s.Doubt)
		m.Bound = m.Bound || s.Bound
	}
	return m
}

// Of returns the criterion's figure in a score, or nil if it has none.
func (c Criterion) Of(s Score) *float64 {
	switch c.resolve(s) {
	case ByError:
		return s.ReconError
	case ByLikelihood:
		return s.Likelihood
	}
	return s.Accuracy
}

// merit is the criterion's figure, with the sign that makes more better, and whether the score has one.
func (c Criterion) merit(s Score) (float64, bool) {
	v := c.Of(s)
	return c.resolve(s).lead(*cmp.Or(v, new(0.0)), 0), v != nil
}

// resolve turns the zero criterion into accuracy or, for a score that has none, error.
func (c Criterion) resolve(s Score) Criterion {
	if c == "" && s.Accuracy == nil {
		return ByError
	}
	return cmp.Or(c, ByAccuracy)
}

// lead is how much better one figure is than another.
func (c Criterion) lead(a, b float64) float64 {
	if c == ByError {
		return b - a
	}
	return a - b
}

// write gives a figure for a sentence.
func (c Criterion) write(v float64) string {
	switch c {
	case ByLikelihood:
		return strings.Replace(fmt.Sprintf("%.2f nats", v), "-", "−", 1)
	case ByAccuracy:
		return words.Percent(v)
	}
	return fmt.Sprintf("%.4f", v)
}

// compare puts the better score first. Equal accuracies go by error.
func (c Criterion) compare(a, b Score) int {
	or := func(v *float64, worst float64) float64 { return *cmp.Or(v, &worst) }
	byError := cmp.Compare(or(a.ReconError, math.Inf(1)), or(b.ReconError, math.Inf(1)))
	switch c {
	case ByError:
		return byError
	case ByLikelihood:
		return cmp.Or(cmp.Compare(b.trust(), a.trust()), cmp.Compare(or(b.Likelihood, 0), or(a.Likelihood, 0)))
	}
	return cmp.Or(cmp.Compare(or(b.Accuracy, -1), or(a.Accuracy, -1)), byError)
}

// trust is 2 for a likelihood that can be trusted, 1 for one that cannot, and 0 for none.
func (s Score) trust() int {
	switch {
	case s.Likelihood == nil:
		return 0
	case s.Doubt != "":
		return 1
	}
	return 2
}

// clearlyBeats asks for a standard error of accuracy, and two images at least; or
// for 2% less error; or for a trusted likelihood that leads by two standard errors and half a nat.
func (c Criterion) clearlyBeats(a, b Score, images int) bool {
	switch c.resolve(a) {
	case ByError:
		return *a.ReconError < 0.98**b.ReconError
	case ByLikelihood:
		return a.Doubt == "" && *a.Likelihood-*b.Likelihood > max(2*math.Hypot(a.LikelihoodError, b.LikelihoodError), 0.5)
	}
	p, n := *b.Accuracy, float64(images)
	return *a.Accuracy-p > max(math.Sqrt(p*(1-p)/n), 1.5/n)
}
