package kernel

import "math"

// A screen comes before a sieve, and spares it most points at a fraction of the cost. It takes the first few axes
// on a grid of bytes, with sums of 16 bits. Those of far points may wrap around, which can only let them through.
const (
	screenReach = 63
	screenAxes  = 18
	screenPairs = screenAxes / 2
)

// A screenGroup holds 64 points: a row for each pair of axes, with screenReach added to each, and then a row of |g|².
// As in a panel, word k of a row has points k and k + 32.
type screenGroup [screenPairs + 1]panelRow

func bytePair(low, high int) int16 { return int16(uint16(uint8(low)) | uint16(uint8(high))<<8) }

// screenScale takes the sieve's grid to the screen's.
func (p *Points) screenScale() float64 { return screenReach / float64(p.reach) }

func (p *Points) setScreen(i int) {
	group, z, scale, squares := &p.groups[i/markBits], &p.stages[i].z, p.screenScale(), 0
	k, side := i%panelWords, i/panelWords%2
	for pair := range screenPairs {
		low, high := int(float64(z[2*pair])*scale+screenReach+0.5), int(float64(z[2*pair+1])*scale+screenReach+0.5)
		group[pair][k][side] = bytePair(low, high)
		squares += (low-screenReach)*(low-screenReach) + (high-screenReach)*(high-screenReach)
	}
	group[screenPairs][k][side] = int16(squares)
}

// screen is a strip's side of it.
type screen struct {
	// A member has its pairs of −2·z, and then what makes |g|² − 2·z·g negative for the points that may be near.
	// Each fills both sides of its word.
	members  [widestStrip][screenPairs + 1]word
	constant [widestStrip]float64 // |z|², less what screenReach adds to a product
	moved    [widestStrip]float64 // how far the grid has moved the member, and may have moved a point
	scale    float64
	open     uint64 // marks the members whose limits are too far for 16 bits
}

func (s *screen) set(p *Points, members []int) {
	s.scale, s.open = p.screenScale(), 0
	clear(s.members[:])
	for j, member := range members {
		var twice [screenAxes]int
		var constant, moved float64
		for axis, v := range p.stages[member].z[:screenAxes] {
			exact := float64(v) * s.scale
			z := math.RoundToEven(2*exact) / 2
			twice[axis], constant, moved = int(-2*z), constant+z*z+2*screenReach*z, moved+(z-exact)*(z-exact)
		}
		for pair := range screenPairs {
			both := bytePair(twice[2*pair], twice[2*pair+1])
			s.members[j][pair] = word{both, both}
		}
		s.constant[j], s.moved[j] = constant, math.Sqrt(moved)+math.Sqrt(screenAxes)/2
	}
}

func (s *screen) limit(member int, squared float64) {
	radius := math.Sqrt(squared)*s.scale + s.moved[member]
	if s.open &^= 1 << member; radius*radius > math.MaxInt16-4 {
		s.open |= 1 << member
		return
	}
	start := int16(int(math.Floor(s.constant[member]-radius*radius)) - 1)
	s.members[member][screenPairs] = word{start, start}
}

// screen lists the points in [from, to) that may be near the strip.
func (s *Sieve) screen(p *Points, from, to int, strip *Strip) []int {
	if lanes == 0 || strip.screen.open != 0 || from == to { // without vectors it would cost as much as it saves
		return everyPoint[from%markBits:][:to-from]
	}
	first := from / markBits
	marks := s.marks[:(to-1)/markBits+1-first]
	simdScreen(marks, &p.groups[first][0][0], &strip.screen.members[0][0])
	marks[0] &= math.MaxUint64 << (from % markBits)
	marks[len(marks)-1] &= math.MaxUint64 >> (-to & (markBits - 1))
	s.passed.set(marks, 1, SieveRows)
	return s.passed.offsets[:s.passed.counts[0]]
}
