package explore

import (
	"sync"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
)

// baselines measures each untrained model once, for all the cells that begin with it.
type baselines struct {
	mu    sync.Mutex
	known map[beginning]func() *train.Result
}

// beginning is all that an untrained model's figures can depend on.
type beginning struct {
	split    data.Source
	settings train.Settings
	shape    model.Shape
}

// of returns what measure does, or did for an earlier run that began as r.
func (b *baselines) of(d *data.Dataset, r *train.Run, measure func() *train.Result) *train.Result {
	s := r.Start
	s.Rate, s.Momentum, s.Decay, s.Batch, s.CD, s.Epochs, s.Schedule = 0, 0, 0, 0, 0, 0, "" // only steps use these
	key := beginning{d.Source, s, r.Shape()}

	b.mu.Lock()
	if b.known == nil {
		b.known = map[beginning]func() *train.Result{}
	}
	if b.known[key] == nil {
		b.known[key] = sync.OnceValue(measure)
	}
	result := b.known[key]
	b.mu.Unlock()
	return result()
}
