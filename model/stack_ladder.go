package model

import (
	"fmt"
	"math"

	"kronoscope/data"
	"kronoscope/model/internal/memo"
)

// A ladder takes a few images up through fixed layers. It has a batch for each, the lowest first.
type ladder []*batch

func newLadder(below *Model, n int) (l ladder) {
	for _, layer := range below.Layers() {
		l = append(l, newBatch(layer, n))
	}
	return l
}

// rung is how many images climb a ladder together. Their random numbers depend on it.
const rung = 16

// A climb says how images go up a ladder.
type climb struct {
	drawn              bool // each layer, the pixels too, is drawn; otherwise the next one gets its means
	seed, step, stream uint64
	// ratios, unless nil, gains log p(X | Y) − log p(Y | X) of each layer, for each image.
	ratios []float64
}

// up takes the images that the lowest batch holds to the highest hidden layer. The result is the ladder's own memory.
func (l ladder) up(c climb) []float32 {
	const ofLadders = 1 << 61 // sets their noise apart from that of the step's shards
	for i, b := range l {
		if i > 0 {
			b.use(l[0].n)
			for slot := range b.n {
				b.put(slot, nth(l[i-1].y, slot, b.m.shape.pixels()))
			}
		}
		if c.drawn {
			b.noise.Seed(c.seed, c.step, ofLadders+c.stream*maxLayers+uint64(i))
			b.binarise()
		}
		b.addLogVisible(c.ratios)
		b.up()
		if c.drawn {
			b.sampleHidden()
		}
		b.subtractLogHidden(c.ratios)
	}
	return l[len(l)-1].y
}

// Since p(X | Y)/p(Y | X) = p(X)/p(Y), the ratio needs only the two layers' marginals, and Z cancels.

// addLogVisible adds log p*(X) to each of the sums, if there are any.
func (b *batch) addLogVisible(sums []float64) {
	if sums == nil {
		return
	}
	var constant float64 // which the free energy leaves out
	if sd := b.m.hidden.sd; sd != nil {
		for _, gamma := range sd.values {
			constant += math.Log(float64(gamma) * math.Sqrt(2*math.Pi))
		}
	}
	F := make([]float64, b.n)
	b.freeEnergies(F)
	for slot := range sums {
		sums[slot] += constant - F[slot]
	}
}

// subtractLogHidden likewise subtracts log p*(Y). It overwrites the images.
func (b *batch) subtractLogHidden(sums []float64) {
	if sums == nil {
		return
	}
	logs := make([]float64, b.n)
	b.logHidden(logs)
	for slot := range sums {
		sums[slot] -= logs[slot]
	}
}

// inputSample images are enough to fit a layer's first weights and its defaults to, and to balance it on.
const inputSample = 4000

// InputsOf returns, for a sample of the images, what a layer of that kind would see if it stood on m. They have no labels.
// If m is nil, they are the images themselves.
func (m *Model) InputsOf(top Kind, images *data.Set) (*data.Set, error) {
	if m == nil {
		return images, nil
	}
	if err := m.Shape().holds(images); err != nil {
		return nil, err
	}
	key := inputsKey{m, Shape{Kind: top}.On(m.Shape()).HasLikelihood()}
	known := knownInputs.Get(images, key, func() (in sampledInputs) {
		in.set, in.err = m.climbSample(images, key.drawn)
		return in
	})
	return known.set, known.err
}

type sampledInputs struct {
	set *data.Set
	err error
}

var knownInputs = memo.Table[inputsKey, sampledInputs]{Most: 4} // the images outlive the stacks that are built on them

func (m *Model) climbSample(images *data.Set, drawn bool) (*data.Set, error) {
	n, l := min(images.Len(), inputSample), newLadder(m, rung)
	var states []float32
	for first := 0; first < n; first += rung {
		l[0].use(min(rung, n-first))
		for slot := range l[0].n {
			l[0].load(slot, images, (first+slot)*images.Len()/n, 0, 0)
		}
		states = append(states, l.up(climb{drawn: drawn, stream: uint64(first)})...)
	}
	inputs, err := data.NewSet(m.shape.Hidden, states, nil, nil)
	if err != nil {
		return nil, fmt.Errorf("the layers below overflow on these images: %w", err)
	}
	return inputs, nil
}

type inputsKey struct {
	below *Model
	drawn bool
}
