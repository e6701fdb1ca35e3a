package superres

import (
	"image"

	"kronoscope/model/internal/kernel"
)

// An expert gives the 4×4 of detail about one low-resolution pixel.
const (
	detailSide = 4
	detailArea = detailSide * detailSide
)

// A view says what the experts of one round see about a low-resolution pixel.
type view struct {
	side     int     // of a patch
	step     int     // 1 for a patch of the input, and 2 for one of the enlargement so far
	keyWidth float64 // of the Gaussian by which the gate weighs a patch
	margin   int     // of a tile, in which the round has too little to go on
	hidden   int     // units of each expert that is learned
}

// views has a row for each round. The second corrects what the first has made.
var views = []view{
	{side: 7, step: 1, keyWidth: 0.9, margin: 3, hidden: 48},
	{side: 8, step: 2, keyWidth: 1.5, margin: reach - 1, hidden: 64},
}

func (v view) area() int { return v.side * v.side }

// corner is where the patch about a low-resolution pixel begins, across or down.
func (v view) corner(at int32) int { return v.step*int(at) - (v.side-v.step)/2 }

// A Mixture is many multimodal Gaussian RBMs, the experts, each for patches of one look.
// A gate gives every patch to one of them. A Mixture never changes.
type Mixture struct {
	origin
	rounds []*round
}

// A round is one pass of gate and experts over a photograph.
type round struct {
	view
	gate
	experts []expert
	maps    []kernel.Matrix // for each expert, from a patch to the mean of its detail
}

// A tile is a piece of a photograph, with a margin of reach all round, on its way through the rounds.
type tile struct {
	low, high plane
	truth     plane // only in training
}

func newTile(low plane) tile { return tile{low: low, high: low.enlarge()} }

func (t *tile) seenBy(v view) plane {
	if v.step == 1 {
		return t.low
	}
	return t.high
}

// Upscaler returns the upscaler that asks an expert at every low-resolution pixel, in each round.
func (m *Mixture) Upscaler() Upscaler {
	return Upscaler{estimate: func(low plane) plane {
		t := newTile(low)
		bicubic := t.high.crop(t.high.bounds().Inset(2 * reach))
		for _, r := range m.rounds {
			r.improve(t)
		}
		detail := t.high.crop(t.high.bounds().Inset(2 * reach))
		kernel.AddScaled(detail.pix, -1, bicubic.pix)
		return detail
	}}
}

// detailWeights blend the four details that cover each pixel, and favour their middles.
var detailWeights = func() (w [2][detailArea]float32) {
	const edge = 0.45
	taper := [detailSide]float32{edge, 1, 1, edge}
	for i := range detailArea {
		w[0][i] = taper[i/detailSide] * taper[i%detailSide] / ((1 + edge) * (1 + edge))
		w[1][i] = -w[0][i] // for a patch that was negated
	}
	return w
}()

// improve adds the experts' detail to the tile's enlargement.
func (r *round) improve(t tile) {
	sum, details := newPlane(t.high.w, t.high.h), newMatrix(routedTogether, detailArea)
	around := newSquares(detailSide, sum)
	r.route(t, t.low.bounds().Inset(r.margin), func(expert int, places []place, patches kernel.Matrix) {
		kernel.Mul(details.Slice(0, len(places)), patches, r.maps[expert])
		for i, p := range places {
			around.addBack(sum, p.turn, 2*int(p.x)-1, 2*int(p.y)-1, details.Row(i), detailWeights[p.negated][:])
		}
	})
	kernel.Add(t.high.pix, t.high.pix, sum.pix)
}

// route gives each expert its patches from a rectangle of the tile.
func (r *round) route(t tile, within image.Rectangle, use func(expert int, places []place, patches kernel.Matrix)) {
	tiles := []tile{t}
	s := r.newSorter(tiles)
	for group, places := range r.byGroup(r.places(tiles, 0, within)) {
		s.sort(group, places, use)
	}
}

// Experts counts the experts of one round.
func (m *Mixture) Experts() int { return len(m.rounds[0].experts) }

// An ExpertPicture shows one expert of the first round. Each image is Side×Side.
type ExpertPicture struct {
	Side    int
	Typical []float32    // the patch that it expects most, less its mean
	Filters [4][]float32 // from a patch to the detail at each quarter of its middle pixel, row by row
}

// Picture shows an expert, in the one orientation and sign that it sees patches in.
func (m *Mixture) Picture(expert int) ExpertPicture {
	r := m.rounds[0]
	p := ExpertPicture{Side: r.side, Typical: make([]float32, r.area())}
	strongest := r.experts[expert].W.Row(0)[:r.area()]
	sign := float32(1)
	if kernel.Dot(strongest, r.families.Row(m.FamilyOf(expert))) < 0 {
		sign = -1
	}
	kernel.Scale(p.Typical, sign, strongest)
	for quarter := range p.Filters {
		for i := range r.area() {
			p.Filters[quarter] = append(p.Filters[quarter], r.maps[expert].Row(i)[(1+quarter/2)*detailSide+1+quarter%2])
		}
	}
	return p
}

// Families counts the gate's first choices. The experts of one family are numbered together, those for faint patches first.
func (m *Mixture) Families() int { return m.rounds[0].families.Rows }

// FamilyOf returns the family that an expert belongs to.
func (m *Mixture) FamilyOf(expert int) int { return expert * m.Families() / m.Experts() }

// Choices returns the expert that the first round asks at each pixel of an image, row by row.
func (m *Mixture) Choices(img image.Image) []int {
	low := lumaOf(img)
	t, chosen := tile{low: low.crop(low.bounds().Inset(-reach))}, make([]int, len(low.pix))
	m.rounds[0].route(t, t.low.bounds().Inset(reach), func(expert int, places []place, _ kernel.Matrix) {
		for _, p := range places {
			chosen[int(p.y-reach)*low.w+int(p.x-reach)] = expert
		}
	})
	return chosen
}
