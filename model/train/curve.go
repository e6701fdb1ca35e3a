package train

import (
	"context"
	"math"
	"slices"
	"sort"

	"kronoscope/model"
)

// Point is one measurement along a run. Every figure in it is finite.
type Point struct {
	Step    int64   `json:"step"`
	Epoch   float64 `json:"epoch"`
	Seconds float64 `json:"seconds"`
	// Train and Test are the reconstruction error, or the share that a classifier
	// gets wrong, on the [Probe] of the training and of the held-out images.
	Train float64 `json:"train"`
	Test  float64 `json:"test"`
	Rate  float64 `json:"lr"` // in effect

	// Means over the steps since the last point; see [model.Report].
	UpdateRatio float64 `json:"update_ratio"`
	Capped      float64 `json:"capped"`

	LoopGain float64 `json:"loop_gain,omitzero"`
	// EnergyGap is the mean free energy of held-out images less that of training
	// images. It grows as a generative model overfits. Other models leave it 0.
	EnergyGap float64 `json:"energy_gap,omitzero"`
	// Accuracy is that of 1-NN on hidden means, from the probe of the held-out images to that
	// of the training images. Classified says that it was measured: a model that predicts has
	// its own figure in Test.
	Accuracy   float64 `json:"accuracy,omitzero"`
	Classified bool    `json:"classified,omitzero"`
}

const (
	pointsPerRun = 60    // once the first quick changes are over
	leastBetween = 10000 // images between two of those, or an epoch, so that measuring stays cheap
	maxPoints    = 1200  // a curve is thinned to half of this when it gets there
)

// recorder decides when the curve gets a point, and gathers what goes into it.
type recorder struct {
	probes        probes
	spacing       int64 // how many times as far apart as usual the points lie
	fresh         bool  // the last point is of the model as it is now
	steps         int   // since then
	ratio, capped float64
	repeated      *Run // see [Live.Repeat]; nil for none
}

func newRecorder(p Parts, kind model.Kind, o Options) recorder {
	on := probes{train: Probe(p.Train, kind), gallery: Probe(p.Train.Labelled(), kind), heldOut: Probe(p.HeldOut(), kind), threads: o.Threads}
	if o.FewPoints {
		return recorder{probes: on, spacing: 3}
	}
	return recorder{probes: on, spacing: 1}
}

func (c *recorder) note(report model.Report) {
	c.fresh = false
	c.steps++
	c.ratio += report.UpdateRatio
	c.capped += report.Capped
}

func (c *recorder) restart(r *Run) {
	c.steps, c.ratio, c.capped = 0, 0, 0
	c.fresh = endsAt(r.Curve, r.Step)
}

func endsAt(curve []Point, step int64) bool {
	return len(curve) > 0 && curve[len(curve)-1].Step == step
}

func (c *recorder) due(r *Run) bool {
	images, batch := max(r.total()/pointsPerRun, int64(min(leastBetween, r.Data.Train))), int64(min(r.Settings.Batch, r.Data.Train))
	early := r.Step * c.spacing / (c.spacing + 2)
	if c.spacing > 1 { // nobody watches such a run begin, and its later points lie further apart still
		early = max(early, r.total()/batch/100)
	}
	return int64(c.steps) >= max(1, min(early, c.spacing*images/batch))
}

// follow brings the curve up to date from that of the run which is being repeated, and reports whether that covers this step.
func (t *Trainer) follow() bool {
	if t.curve.repeated == nil {
		return false
	}
	r, all := &t.run, t.curve.repeated.Curve
	if len(all) == 0 || r.Step < all[0].Step || r.Step > all[len(all)-1].Step {
		return false
	}
	reached := slices.Clip(all[:sort.Search(len(all), func(i int) bool { return all[i].Step > r.Step })])
	switch {
	case endsAt(reached, r.Step):
		r.Curve = reached
		t.curve.restart(r)
	case !t.curve.fresh: // a point of its own, made for a pause, lasts only as long as that
		r.Curve = reached
	}
	return true
}

// record adds a point to the curve, unless it has one for this state.
func (t *Trainer) record() {
	t.collect()
	t.follow()
	if t.curve.fresh || t.options.NoCurve {
		return
	}
	t.run.Curve = t.curve.extended(context.Background(), t.Snapshot())
	t.curve.restart(&t.run)
}

// extended returns the snapshot's curve with a point for it, if its figures are finite.
func (c *recorder) extended(ctx context.Context, r *Run) []Point {
	on := c.probes
	on.ctx = ctx
	p := Point{Step: r.Step, Epoch: r.Epoch(), Seconds: r.Seconds, Rate: r.Rate()}
	if c.steps > 0 {
		p.UpdateRatio, p.Capped = c.ratio/float64(c.steps), c.capped/float64(c.steps)
	} else if n := len(r.Curve); n > 0 {
		p.UpdateRatio, p.Capped = r.Curve[n-1].UpdateRatio, r.Curve[n-1].Capped
	}
	for _, measure := range measures {
		if measure.applies(r.Shape()) && ctx.Err() == nil {
			measure.take(&p, r.Model, on)
		}
	}
	if math.IsNaN(0 * (p.Train + p.Test + p.LoopGain + p.EnergyGap)) {
		return r.Curve
	}
	curve := append(slices.Clip(r.Curve), p)
	if len(curve) >= maxPoints {
		return thin(curve, maxPoints/2, func(p Point) int64 { return p.Step })
	}
	return curve
}

// thin returns a new list of at most n+1 of the items, the first and last among
// them. They are spread evenly in the square root of the step, since runs
// change fastest at the start.
func thin[T any](items []T, n int, step func(T) int64) []T {
	at := func(i int) float64 { return math.Sqrt(float64(step(items[i]))) }
	last := len(items) - 1
	width := max((at(last)-at(0))/float64(n), 1e-9)
	kept, next := make([]T, 0, 2*n), 0.0
	for i := range last {
		if cell := math.Floor((at(i) - at(0)) / width); cell >= next && cell < float64(n) {
			kept, next = append(kept, items[i]), cell+1
		}
	}
	return append(kept, items[last])
}
