package lesson

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/playground"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/session"
	"kronoscope/ui/internal/teach"
)

// A figure is a number that a lesson can quote, expect or set as a goal. It is NaN where the run does not have it.
type figure struct {
	name string
	// machine names the small machine that has it. It is "" for a figure of the run.
	machine string
	// write sets it as the panels do. If it is nil, the figure gets three digits.
	write func(float64) string
	// of reads it from the window.
	of func(observed) float64
	// ready, if set, reports whether a figure that is measured in the background is up to date.
	ready func(observed) bool
	// measure, if set, finds it from a model's weights and the data alone, and trusts nothing that the run records.
	measure func(context.Context, trained) (float64, error)
}

// observed is what the window shows.
type observed struct {
	plot.Input
	*Pages
	session  *session.Session
	earlier  map[Operand]float64 // the figures of named runs
	machines *playground.Machines
}

// trained is a run with its images, or work on a small machine with the script that sets its task.
type trained struct {
	*train.Run
	parts   *train.Parts
	threads int

	work   *playground.Work
	script playground.Script
}

func (s observed) point() train.Point {
	if len(s.Run.Curve) == 0 {
		return train.Point{Test: math.NaN()}
	}
	return s.Run.Curve[len(s.Run.Curve)-1]
}

func idle(s observed) bool { return !s.session.Jobs.Busy() }

const (
	accuracy   = "accuracy"
	diverged   = "diverged"
	likelihood = "likelihood"
)

// runFigures are those of the run itself, which no page needs to be open for.
var runFigures = []figure{
	{name: "error", write: decimals(3), of: func(s observed) float64 { return s.point().Test }, measure: errorOn((*train.Parts).HeldOut)},
	{name: "train-error", write: decimals(3), of: func(s observed) float64 { return s.point().Train }, measure: errorOn(trainingImages)},
	{name: "limit", write: decimals(3), ready: idle, of: func(s observed) float64 { return known(s.Limit) }, measure: measureLimit},
	{name: accuracy, write: words.Percent, ready: idle, measure: measureAccuracy, of: func(s observed) float64 {
		if s.Score == nil {
			return math.NaN()
		}
		return s.Score.Accuracy()
	}},
	{name: "baseline", write: words.Percent, ready: idle, measure: measureBaseline, of: func(s observed) float64 { return known(s.Baseline) }},
	{name: "untrained", write: words.Percent, ready: idle, of: func(s observed) float64 { return known(s.Untrained) }},
	{name: likelihood, write: words.Nats, measure: measureLikelihood, of: func(s observed) float64 {
		s.session.FollowLikelihood()
		point, _ := s.Likelihoods.Latest(s.Run)
		return known(point.Nats)
	}, ready: func(s observed) bool {
		s.session.FollowLikelihood()
		_, measured := s.Likelihoods.Of(s.Run)
		return measured || !s.Run.Shape().Generates()
	}},
	{name: "epoch", of: func(s observed) float64 { return s.Run.Epoch() }},
	ofShape("hidden-units", func(s model.Shape) int { return s.Hidden.Rows * s.Hidden.Cols }),
	ofShape("layers", model.Shape.Layers),
	ofShape("weights", model.Shape.Weights),
	ofShape("parameters", model.Shape.Parameters),
	ofShape("multiplications", teach.Multiplications),
	{name: "capped", write: percent(0), of: func(s observed) float64 { return s.point().Capped }},
	ofModel("loop-gain", decimals(3), (*model.Model).LoopGain),
	ofModel("least-sigma", decimals(2), leastSigma),
	ofModel("fineness", nil, fineness),
	{
		name: "likeness", write: decimals(2), of: func(s observed) float64 { return likeness(s.Run.Model, s.Parts) },
		measure: func(_ context.Context, t trained) (float64, error) { return likeness(t.Model, t.parts), nil },
	},
	{name: diverged, of: func(s observed) float64 {
		if s.Run.Trouble != nil {
			return 1
		}
		return 0
	}},
}

var allFigures = slices.Concat(runFigures, triedFigures, explainedFigures, machineFigures())

func findFigure(name string) (figure, error) {
	return find("figure", name, allFigures, func(f figure) string { return f.name })
}

func ofModel(name string, write func(float64) string, of func(*model.Model) float64) figure {
	return figure{
		name: name, write: write,
		of:      func(s observed) float64 { return of(s.Run.Model) },
		measure: func(_ context.Context, t trained) (float64, error) { return of(t.Model), nil },
	}
}

func ofShape(name string, of func(model.Shape) int) figure {
	return ofModel(name, count, func(m *model.Model) float64 { return float64(of(m.Shape())) })
}

func leastSigma(m *model.Model) float64 {
	if Sigma, ok := m.Array("Sigma"); ok {
		return float64(slices.Min(Sigma.Values))
	}
	return math.NaN()
}

func trainingImages(p *train.Parts) *data.Set { return p.Train }

// errorOn measures what the end of a curve shows.
func errorOn(part func(*train.Parts) *data.Set) func(context.Context, trained) (float64, error) {
	return func(ctx context.Context, t trained) (float64, error) {
		probe := train.Probe(part(t.parts), t.Settings.Model)
		if !t.Shape().Predicts() {
			return metric.ReconstructionError(ctx, t.Model, probe, t.threads)
		}
		right, err := shareRight(metric.Classify(ctx, t.Model, nil, probe, t.threads))
		return 1 - right, err
	}
}

func measureAccuracy(ctx context.Context, t trained) (float64, error) {
	return shareRight(metric.Classify(ctx, t.Model, t.parts.Train.Labelled(), t.parts.HeldOut(), t.threads))
}

func measureBaseline(ctx context.Context, t trained) (float64, error) {
	return shareRight(metric.ClassifyPixels(ctx, t.parts.Train.Labelled(), t.parts.HeldOut(), t.threads))
}

// shareRight is NaN for images without labels.
func shareRight(confusion *metric.Confusion, err error) (float64, error) {
	if confusion == nil {
		return math.NaN(), err
	}
	return confusion.Accuracy(), nil
}

func measureLimit(ctx context.Context, t trained) (float64, error) {
	limit, err := train.Limit(ctx, t.Shape(), t.parts.Train, t.parts.HeldOut(), t.threads)
	return known(limit), err
}

func measureLikelihood(ctx context.Context, t trained) (float64, error) {
	point, err := t.MeasureLikelihood(ctx, t.parts, train.Efforts[1], t.threads)
	return known(point.Nats), err
}

func known(v *float64) float64 { return *cmp.Or(v, new(math.NaN())) }

// text writes a value of the figure for people to read.
func (f figure) text(v float64) string {
	switch {
	case math.IsNaN(0 * v):
		return "…"
	case f.write == nil:
		return words.Number(v, 3)
	}
	return f.write(v)
}

func count(v float64) string { return words.Count(int(v)) }

func decimals(places int) func(float64) string {
	return func(v float64) string { return strings.Replace(strconv.FormatFloat(v, 'f', places, 64), "-", "−", 1) }
}

func percent(places int) func(float64) string {
	return func(share float64) string { return decimals(places)(100*share) + "%" }
}
