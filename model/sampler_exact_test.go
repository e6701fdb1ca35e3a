package model

import (
	"testing"

	"kronoscope/data"
)

func TestTheExactSamplerGivesTheLikelihoodGradient(t *testing.T) {
	shapes := tinyShapes()
	shapes["more units than go down at once"] = Shape{Kind: MVGRBM, Image: data.Size{Rows: 1, Cols: 2}, Hidden: data.Size{Rows: 6, Cols: 3}}
	for name, shape := range shapes {
		if !shape.Linear() {
			continue
		}
		t.Run(name, func(t *testing.T) {
			rng := newRand(1, 2)
			m, x := randomModel(shape, rng), randomImage(shape, rng)
			eachNoise(t, m, func(t *testing.T) {
				want := likelihoodGradient(m, x, 0)
				for _, variances := range []bool{false, true} {
					l := &Learner{m: m, hyper: Hyper{Sampler: Exact, LearnVariances: variances}}
					job := &task{Hyper: &l.hyper, grad: make([]float32, len(m.theta)), sampler: l.hyper.sampler()}
					job.sampler.begin(l)
					b := newBatch(m, 2)
					b.put(0, narrow(x))
					b.put(1, narrow(x))
					contrastive{}.addGradient(b, job, 0.5)
					for _, p := range m.params {
						if variances || p.role != deviation {
							checkClose(t, "∂"+p.name, p.in(job.grad), want[p.from:p.to], 1e-4)
						}
					}
				}
			})
		})
	}
}

func TestTheExactSamplerKeepsADensity(t *testing.T) {
	set := blobs(t, 40)
	for _, c := range []struct {
		terms     int
		variances bool
	}{{1, false}, {1, true}, {3, false}} {
		shape := Shape{Kind: MVGRBM, Image: data.Size{Rows: set.Rows, Cols: set.Cols}, Hidden: data.Size{Rows: 5, Cols: 4}, Terms: c.terms}
		m, err := New(shape, set, Start{Seed: 1, Noise: 0.3})
		if err != nil {
			t.Fatal(err)
		}
		m.visible[0].rescale(20) // it starts with none
		l, err := NewLearner(m, set, 1, 1)
		if err != nil {
			t.Fatal(err)
		}
		h := Hyper{Sampler: Exact, Adam: true, Rate: 0.1, Batch: 4, CD: 1, Noise: 0.3, LearnVariances: c.variances}
		for step := range 200 {
			if _, err := l.Step(t.Context(), uint64(step), []int{step % 10, 10 + step%30}, h); err != nil {
				t.Fatal(err)
			}
			if _, err := l.m.normal(); err != nil {
				t.Fatalf("%+v, after step %d: %v", c, step, err)
			}
		}
		l.Close()
	}
}
