package train

import (
	"context"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
)

// measure fills in some figures of a curve's point. It is given a snapshot and
// never the trainer, so it cannot alter the run.
type measure struct {
	applies func(model.Shape) bool
	take    func(p *Point, m *model.Model, on probes)
}

// measures are taken at every point, so each costs at most a pass over the probes.
var measures = []measure{
	{model.Shape.Predicts, measureMistakes},
	{func(s model.Shape) bool { return s.Reconstructs() && !s.Predicts() }, measureReconstructions},
	{func(s model.Shape) bool { return !s.Predicts() }, measureNeighbours},
	{model.Shape.Generates, measureEnergyGap},
	{model.Shape.Linear, measureLoopGain},
}

// probes are the images that a curve is measured on.
type probes struct {
	ctx            context.Context
	train, heldOut *data.Set
	gallery        *data.Set // labelled training images
	threads        int
}

// Probe returns the images of a set that a model's curve is measured on. An
// error rate takes more of them than a mean error does.
func Probe(set *data.Set, kind model.Kind) *data.Set {
	if (model.Shape{Kind: kind}).Predicts() {
		return metric.Sample(set.Labelled(), 1000)
	}
	return metric.Sample(set, 500)
}

// each scores the model on both probes. They fit it, so a score fails only
// if the context ends, and the point is then dropped.
func (on probes) each(m *model.Model, score func(context.Context, *model.Model, *data.Set, int) (float64, error)) (train, heldOut float64) {
	train, _ = score(on.ctx, m, on.train, on.threads)
	heldOut, _ = score(on.ctx, m, on.heldOut, on.threads)
	return train, heldOut
}

func measureMistakes(p *Point, m *model.Model, on probes) {
	p.Train, p.Test = on.each(m, func(ctx context.Context, m *model.Model, set *data.Set, threads int) (float64, error) {
		confusion, err := metric.Classify(ctx, m, nil, set, threads)
		if confusion == nil {
			return 0, err
		}
		return 1 - confusion.Accuracy(), nil
	})
}

func measureReconstructions(p *Point, m *model.Model, on probes) {
	p.Train, p.Test = on.each(m, metric.ReconstructionError)
}

// measureNeighbours leaves the point as it is where there are no labels, or the features overflow.
func measureNeighbours(p *Point, m *model.Model, on probes) {
	confusion, _ := metric.Classify(on.ctx, m, on.gallery, on.heldOut, on.threads)
	if confusion != nil {
		p.Accuracy, p.Classified = confusion.Accuracy(), true
	}
}

func measureEnergyGap(p *Point, m *model.Model, on probes) {
	train, heldOut := on.each(m, metric.FreeEnergy)
	p.EnergyGap = heldOut - train
}

func measureLoopGain(p *Point, m *model.Model, _ probes) { p.LoopGain = m.LoopGain() }
