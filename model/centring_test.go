package model

import (
	"math"
	"slices"
	"testing"

	"kronoscope/data"
)

// With B = B̃ − WᵀΛ and C = C̃ − W M̄, the chain rule takes from each weight's
// gradient that of its coupling of M with ∂C, and of ∂B with Λ.
func TestTheCentredGradientMatchesTheExactLikelihood(t *testing.T) {
	for name, shape := range tinyShapes() {
		if !shape.Centres() {
			continue
		}
		t.Run(name, func(t *testing.T) {
			if shape.Has("Sigma") {
				shape.Image.Rows, shape.Image.Cols, shape.Hidden.Rows = 1, 2/shape.channels(), 2 // for the quadrature
			}
			rng := newRand(1, 2)
			m, x := randomModel(shape, rng), randomImage(shape, rng)
			o := oracleOf(m)
			M, centre := o.standardised(randomImage(shape, rng)), make([]float64, m.hidden.size)
			for unit := range centre {
				centre[unit] = rng.Float64()
			}
			m.centre = narrow(centre)
			b, got := newBatch(m, 1), make([]float32, len(m.theta))
			b.centring = &centring{mean: newBatch(m, 1)}
			b.centring.mean.exchange(narrow(M), func(x, given []float32) { copy(x, given) })
			b.centring.mean.sendUp()
			for _, p := range append(modelPoints(o, 0), point{o.standardised(x), -1}) {
				b.exchange(narrow(p.at), func(x, given []float32) { copy(x, given) })
				b.up()
				b.addStatistics(got, float32(-p.weight), true)
			}

			want := likelihoodGradient(m, x, 0)
			dC := want[m.hidden.bias.from:m.hidden.bias.to]
			var dB []float64 // times Σ², which the coupling divides by
			for _, v := range m.visible {
				layer := slices.Clone(want[v.bias.from:v.bias.to])
				for u, precision := range v.precision {
					layer[u] /= float64(precision)
				}
				dB = append(dB, layer...)
			}
			coupled := func(x, y []float64) float64 {
				o, noX, noY := o.unpack(), make([]float64, len(x)), make([]float64, len(y))
				return o.energy(x, noY, 0) + o.energy(noX, y, 0) - o.energy(x, y, 0) - o.energy(noX, noY, 0)
			}
			for _, p := range m.params {
				if p.role == weight {
					offsets := make([]float32, len(p.values))
					for i := range offsets {
						offsets[i] = float32(derivative(o.arrays[p.name], i, func() float64 { return coupled(M, dC) + coupled(dB, centre) }))
					}
					if p.flipped {
						swapAxes(offsets, slices.Clone(offsets), p.shape[0], p.shape[1])
					}
					for i, v := range offsets {
						want[p.from+i] -= float64(v)
					}
				}
				checkClose(t, "∂"+p.name, p.in(got), want[p.from:p.to], 1e-3)
			}
		})
	}
}

var centredAdam = Hyper{
	Rate: 0.005, Momentum: 0.5, Decay: 1e-3, Batch: 60, CD: 2, Noise: 0.5, Persistent: true, Binarise: true,
	Centred: true, Adam: true,
}

// Each step moves the centred biases by their own delta, and nothing else.
func TestACentredStepFoldsTheOffsetsIntoTheBiases(t *testing.T) {
	set, _ := specks(t, 240)
	for i, kind := range []Kind{RBM, MVRBM, IGBRBM, MVIGRBM, IGBRBM, MVIGRBM} {
		h := centredAdam
		h.LearnVariances = i > 3
		l := trained(t, kind, set, h, 30, 1)
		centre := slices.Clone(l.m.centre)
		inputs := func() (hidden, visible []float32) { // at the offsets, where they are C̃ and B̃
			b := newBatch(l.Snapshot(nil), 1)
			b.put(0, MeanImage(set))
			b.sendUp()
			hidden = slices.Clone(b.y)
			copy(b.y, centre)
			b.sendDown()
			return hidden, b.visible[0].x
		}
		C, B := inputs()
		stepOnce(l, 30, firstImages(60), h)
		gotC, gotB := inputs()
		for i, delta := range l.m.hidden.bias.in(l.m.delta) {
			C[i] += delta
		}
		for i, delta := range l.m.visible[0].bias.in(l.m.delta) {
			B[i] += delta
		}
		checkClose(t, string(kind)+" C̃", gotC, widen(C), 1e-5)
		checkClose(t, string(kind)+" B̃", gotB, widen(B), 1e-5)
	}
}

func TestAdamFollowsItsEquations(t *testing.T) {
	set, h := blobs(t, 240), centredAdam
	h.Centred, h.Rate = false, 1e-3 // far from the cap
	l := trained(t, MVRBM, set, h, 0, 1)
	U, _ := l.m.Array("U")
	want, squares, delta := widen(U.Values), make([]float64, len(U.Values)), make([]float64, len(U.Values))
	for step := range 5 {
		trace := l.TraceNextStep()
		stepOnce(l, uint64(step), firstImages(60), h)
		for i, gradient := range trace.Gradient[slices.IndexFunc(trace.Gradient, func(a Array) bool { return a.Name == "U" })].Values {
			g := float64(gradient) - h.Decay*want[i]
			squares[i] = 0.995*squares[i] + 0.005*g*g
			delta[i] = h.Momentum*delta[i] + h.Rate*g/(math.Sqrt(squares[i]/(1-math.Pow(0.995, float64(step+1))))+0.001)
			want[i] += delta[i]
		}
	}
	U, _ = l.m.Array("U")
	checkClose(t, "U", U.Values, want, 1e-5)
}

func TestRaceCentredAdamIsTheSameOnAnyThreadsAndThroughItsArrays(t *testing.T) {
	set := blobs(t, 240)
	for _, kind := range []Kind{RBM, MVRBM, IGBRBM, MVIGRBM} {
		one, five := trained(t, kind, set, centredAdam, 10, 1), trained(t, kind, set, centredAdam, 10, 5)
		stored, err := FromArrays(five.m.shape, five.m.Arrays())
		if err != nil {
			t.Fatal(err)
		}
		five.Restore(stored)
		for _, l := range []*Learner{one, five} {
			stepOnce(l, 10, firstImages(60), centredAdam)
			if err := l.Balance(t.Context(), 60, 10); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(one.m.theta, five.m.theta) {
			t.Errorf("%s differs", kind)
		}
	}
}

// Chains seldom cross between a dark and a bright mode, so only balancing can give each its share.
func TestBalancingGivesTheModesTheirShares(t *testing.T) {
	const images, bright = 480, 0.25
	rng, size := newRand(2, 2), data.Size{Rows: 4, Cols: 5}
	pixels := make([]float32, images*area(size))
	for i := range pixels {
		if (i/area(size)%4 == 0) != (rng.Float64() < 0.12) {
			pixels[i] = 1
		}
	}
	set, err := data.NewSet(size, pixels, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	l := trainedAs(t, Shape{Kind: RBM, Image: size, Hidden: data.Size{Rows: 2, Cols: 2}}, set, centredAdam, 600, 1)
	share := func() float64 {
		samples, err := l.Snapshot(nil).Sample(t.Context(), SampleOptions{Count: 1000, Steps: 1000, MeanImage: MeanImage(set)})
		if err != nil {
			t.Fatal(err)
		}
		count := 0.0
		for image := range slices.Chunk(samples, area(size)) {
			if means(image, 1)[0] > 0.5 {
				count++
			}
		}
		return count / 1000
	}
	for i := range l.m.visible[0].bias.values {
		l.m.visible[0].bias.values[i] += 0.2
	}
	before := share()
	if err := l.Balance(t.Context(), 2000, 1); err != nil {
		t.Fatal(err)
	}
	if after := share(); math.Abs(after-bright) > 0.06 || math.Abs(before-bright) < 0.2 {
		t.Errorf("the bright mode's share goes from %.2f to %.2f, and should be %v", before, after, bright)
	}
}
