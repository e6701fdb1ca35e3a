package playground

import (
	"math/rand/v2"
	"slices"
	"time"

	"kronoscope/model"
	"kronoscope/model/toy"
	"kronoscope/ui/internal/picture"
)

// walkers are chains to watch. They follow the rule of training's own, which move too fast to be seen.
type walkers struct {
	rng      *rand.Rand
	chains   *model.Chains
	from, to []float32 // where they were before their last step, and after it
	taken    int       // steps since they began at the data; below zero while they come down from a scatter
	stepped  time.Time
	glide    float64 // how far they are shown along the way
}

const walkerCount = 120

func (w *walkers) scatter() {
	const stepsToSettle = 40
	w.to = make([]float32, 2*walkerCount)
	for i := range w.to {
		w.to[i] = planeHalf * (2*w.rng.Float32() - 1)
	}
	w.from, w.taken = w.to, -stepsToSettle
}

// move takes a step now and then. There must be a point.
func (w *walkers) move(r *toy.Run, points *toy.Points, now time.Time) {
	const stepEvery = 220 * time.Millisecond
	if now.Sub(w.stepped) >= stepEvery {
		w.stepped = now
		if s := r.Settings(); !s.Persistent && w.taken >= s.CD {
			w.beginAt(points)
		} else {
			w.step(r)
		}
	}
	w.glide = float64(now.Sub(w.stepped)) / float64(stepEvery)
}

func (w *walkers) beginAt(points *toy.Points) {
	w.to, w.taken = nil, 0
	for range walkerCount {
		w.to = append(w.to, points.Train[2*w.rng.IntN(points.Len()):][:2]...)
	}
	w.from = w.to
}

func (w *walkers) step(r *toy.Run) {
	const leapers, tries = 4, 30 // few at a time, so that the eye can follow them
	if w.chains == nil {
		w.chains = must(r.Model().NewChains(walkerCount, nil, w.rng.Uint64()))
	}
	_ = w.chains.Follow(r.Model()) // it is always a machine of two values
	_ = w.chains.Restart(w.to)     // and there is a place for each chain
	w.chains.Step()
	w.from, w.to, w.taken = w.to, w.chains.Images(), w.taken+1
	if r.Leaping() && w.taken > 0 {
		some := w.to[2*leapers*(w.taken%(walkerCount/leapers)):][:2*leapers]
		copy(some, r.Leap(some, tries, w.rng))
	}
}

// places are where they show.
func (w *walkers) places() (at []picture.Point) {
	eased := w.glide * w.glide * (3 - 2*w.glide)
	for from := range slices.Chunk(w.from, 2) {
		at = append(at, pointOf(from).Towards(pointOf(w.to[2*len(at):]), eased))
	}
	return at
}
