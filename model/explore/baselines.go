package explore

import (
	"sync"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
)

// baselines caches the metrics of untrained models, since many cells begin with the same one.
type baselines struct {
	mu    sync.Mutex
	known map[baselineKey]func() *train.Result
}

// baselineKey is the cache's key: all that an untrained model's metrics can depend on.
type baselineKey struct {
	split    data.Source
	settings train.Settings
	shape    model.Shape
}

// of returns the metrics of r's untrained model. It calls measure only if they are not in the cache.
func (b *baselines) of(d *data.Dataset, r *train.Run, measure func() *train.Result) *train.Result {
	s := r.Start
	s.Rate, s.Momentum, s.Decay, s.Batch, s.CD, s.Epochs, s.Schedule = 0, 0, 0, 0, 0, 0, "" // these matter only once training begins
	key := baselineKey{d.Source, s, r.Shape()}

	b.mu.Lock()
	if b.known == nil {
		b.known = map[baselineKey]func() *train.Result{}
	}
	if b.known[key] == nil {
		b.known[key] = sync.OnceValue(measure)
	}
	result := b.known[key]
	b.mu.Unlock()
	return result()
}
