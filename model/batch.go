package model

import (
	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// batch holds the state of every layer for a few images. One goroutine uses it
// at a time, and none of its methods allocates.
type batch struct {
	m           *Model
	n, capacity int
	visible     []visibleState
	y           []float32 // hidden means, or a draw from them
	yBuffer     []float32
	yWeighted   []float32 // Ȳ times the weight of its statistic
	weights     []float32 // one number for each image
	image       []float32 // one image, all layers
	shifted     []float32
	classes     classState
	label       []int     // a classifier's label for each image, which its hidden layer depends on
	centring    *centring // nil unless its statistics are centred
	noise       kernel.Noise

	// What the Gibbs step draws from; see gibbs.go. At 1 and 1 it is the model itself.
	beta, temperature float32
	base              [][]float32 // the bias of the independent pixels at β = 0, for each visible layer
	labelsHeld        bool        // a classifier's labels are not drawn
}

type visibleState struct {
	x, buffer []float32
	bar       scaled // X̄, as of the last pass up
	barBuffer []float32
	scratch   scratch
}

// newBatch returns a batch with a capacity of n images.
func newBatch(m *Model, n int) *batch {
	s := m.shape
	buffer := func(each int) []float32 { return make([]float32, n*each, n*each+kernel.Slack) }
	b := &batch{
		m: m, n: n, capacity: n, beta: 1, temperature: 1,
		y: buffer(m.hidden.size), yBuffer: buffer(m.hidden.size), yWeighted: buffer(m.hidden.size), weights: buffer(1),
		image: make([]float32, s.pixels()), shifted: make([]float32, s.pixels()),
	}
	for _, v := range m.visible {
		state := visibleState{x: buffer(v.size), buffer: buffer(v.size), scratch: v.newScratch(n)}
		if v.sd != nil {
			state.barBuffer = buffer(v.size)
		}
		b.visible = append(b.visible, state)
	}
	if m.labels != nil {
		b.classes, b.label = newClassState(s), make([]int, n)
	}
	return b
}

// use makes the batch n images long, within its capacity.
func (b *batch) use(n int) {
	b.n = n
	b.y, b.yBuffer, b.weights = b.y[:n*b.m.hidden.size], b.yBuffer[:n*b.m.hidden.size], b.weights[:n]
	for i, v := range b.m.visible {
		s := &b.visible[i]
		s.x, s.buffer = s.x[:n*v.size], s.buffer[:n*v.size]
	}
}

// put standardises pixels into the given slot.
func (b *batch) put(slot int, pixels []float32) {
	for i, v := range b.m.visible {
		x := nth(b.visible[i].x, slot, v.size)
		kernel.AddToRows(x, 1/v.scale, nth(pixels, i, v.size), v.offset)
		if b.m.clips(v) {
			for u := range x {
				x[u] = min(max(x[u], 0), 1)
			}
		}
	}
}

// clips reports whether a layer takes signed features for probabilities, which their tails overflow.
func (m *Model) clips(v *visible) bool {
	return m.shape.signed() && v.units.modelled() && v.units.describe().Bounded()
}

// get is the inverse of put.
func (b *batch) get(pixels []float32, slot int) {
	for i, v := range b.m.visible {
		kernel.AddToRows(nth(pixels, i, v.size), v.scale, nth(b.visible[i].x, slot, v.size), v.mean)
	}
}

// load puts an image of the set in the given slot, moved down and right.
func (b *batch) load(slot int, set *data.Set, index, down, right int) {
	moved := down != 0 || right != 0
	if raw := set.Bytes(index); raw != nil && !moved && len(b.visible) == 1 {
		v := b.m.visible[0]
		kernel.Widen(nth(b.visible[0].x, slot, v.size), raw, 1/(255*v.scale), v.offset)
		return
	}
	readImage(b.image, set, index)
	if !moved {
		b.put(slot, b.image)
		return
	}
	size := b.m.shape.Image
	for i := range b.visible {
		shift(nth(b.shifted, i, area(size)), nth(b.image, i, area(size)), size, down, right)
	}
	b.put(slot, b.shifted)
}

// loadAll makes the batch n of the set's images, from first on.
func (b *batch) loadAll(set *data.Set, first, n int) {
	b.use(n)
	for slot := range n {
		b.load(slot, set, first+slot, 0, 0)
	}
}

// readImage is set.Image, by way of the vector kernel where the set is 8-bit.
func readImage(dst []float32, set *data.Set, index int) {
	raw := set.Bytes(index)
	if raw == nil {
		set.Image(index, dst)
		return
	}
	clear(dst)
	kernel.Widen(dst, raw, 1.0/255, dst)
}

// shift moves an image, repeating its edge: that suits a background of any shade.
func shift(dst, src []float32, size data.Size, down, right int) {
	J := size.Cols
	right = min(max(right, 1-J), J-1)
	for r := range size.Rows {
		from, to := nth(src, min(max(r-down, 0), size.Rows-1), J), nth(dst, r, J)
		if right >= 0 {
			copy(to[right:], from)
			fill(to[:right], from[0])
		} else {
			copy(to, from[-right:])
			fill(to[J+right:], from[J-1])
		}
	}
}

// sendUp sets y to A = C + Σ U X̄ Vᵀ, summed over the visible layers.
func (b *batch) sendUp() {
	var factor float32 // by which y is still to be multiplied
	for i, v := range b.m.visible {
		s := &b.visible[i]
		s.bar = v.scaledBar(s.barBuffer, s.x)
		if i == 0 {
			v.up(b.y, s.bar.states, &s.scratch)
			factor = s.bar.factor
			continue
		}
		scaled{b.y, factor}.times(b.y, 1)
		factor = 1
		v.up(b.yBuffer, s.bar.states, &s.scratch)
		kernel.AddScaled(b.y, s.bar.factor, b.yBuffer)
	}
	b.m.hidden.addBias(b.y, factor)
}

// features sets y to the mean of Y given X alone.
func (b *batch) features() {
	if b.m.labels != nil {
		b.expectHidden()
	} else {
		b.up()
	}
}

// sendDown sets x to B + Uᵀ Ȳ V.
func (b *batch) sendDown() {
	yBar := b.m.hidden.bar(b.yBuffer, b.y)
	for i, v := range b.m.visible {
		s := &b.visible[i]
		v.down(s.x, yBar, &s.scratch)
		v.addBias(s.x, 1)
	}
}

// binarise replaces each shade by a draw of black or white, where the visible units are binary.
func (b *batch) binarise() {
	for i, v := range b.m.visible {
		v.units.binarise(v.layer, b.visible[i].x, &b.noise)
	}
}

// addSum adds w times the sum over the batch of states to dst.
func (b *batch) addSum(dst []float32, w float32, states []float32) {
	fill(b.weights, w)
	kernel.MulAdd(stack(dst, len(dst)), stack(b.weights, b.n), stack(states, len(dst)))
}

// nth returns the i-th run of size values.
func nth(flat []float32, i, size int) []float32 { return flat[i*size : (i+1)*size] }

func fill(dst []float32, v float32) {
	for i := range dst {
		dst[i] = v
	}
}

// exchange pairs each layer of each image with its place in images, which are laid out as pixels are.
func (b *batch) exchange(images []float32, move func(x, kept []float32)) {
	for slot := range b.n {
		image := nth(images, slot, b.m.shape.pixels())
		for i, v := range b.m.visible {
			move(nth(b.visible[i].x, slot, v.size), nth(image, i, v.size))
		}
	}
}
