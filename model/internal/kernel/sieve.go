package kernel

import (
	"iter"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// A sieve finds the points that lie near any of a strip of others. It adds up their squared distances StageAxes
// axes at a time, and drops a point after any such stage that leaves it too far from the whole strip.
// Coordinates are whole numbers of 16 bits, so the sums are exact, and x86 multiplies twice as many at once as floats.
const (
	SieveRows   = 1024 // the most points that are sifted at a time
	StageAxes   = 30
	stageWords  = StageAxes/2 + 1
	widestStrip = 32
)

// SieveWidth is the number of points in a strip, under the kernel in use. It divides 64.
func SieveWidth() int { return max(2*lanes, 16) }

type stage struct {
	z       [StageAxes]int16
	squares int32 // |z|²
}

// Points have whole coordinates. The zero value has none.
type Points struct {
	count, depth int
	reach        int32
	stages       []stage // the first of every point, then the second, …
	groups       []screenGroup
}

// Reach is the largest coordinate that a point with so many axes can have, so that no squared distance overflows.
func Reach(axes int) float32 { return float32(int(min(math.Sqrt((1<<29-1)/float64(axes)), 1<<14-1))) }

// Resize makes room for so many points, each of which must then be set.
func (p *Points) Resize(count, axes int) {
	p.count, p.depth, p.reach = count, (axes+StageAxes-1)/StageAxes, int32(Reach(axes))
	p.stages, p.groups = resized(p.stages, count*p.depth), resized(p.groups, (count+markBits-1)/markBits)
}

// Set puts point i at scale·z, rounded and held within [Reach]. z is finite. Different points may be set at once.
func (p *Points) Set(i int, z []float32, scale float32) {
	const rounder = 3 << 22 // adding it rounds to an integer, and leaves that in the low bits
	zero := int32(math.Float32bits(rounder))
	least, most := zero-p.reach, zero+p.reach // a number that the addition leaves negative has negative bits
	for k := range p.depth {
		s, part := &p.stages[k*p.count+i], z[k*StageAxes:min((k+1)*StageAxes, len(z))]
		clear(s.z[len(part):])
		var squares int32
		for axis, v := range part {
			whole := min(max(int32(math.Float32bits(float32(v*scale)+rounder)), least), most) - zero
			s.z[axis], squares = int16(whole), squares+whole*whole
		}
		s.squares = squares
	}
	p.setScreen(i)
}

// Strip holds up to [SieveWidth] points side by side, its members.
type Strip struct {
	// For each stage, a row for each pair of axes of −2·z, and then a row of |z|². A squared distance is |z|² + |g|² − 2·z·g.
	words  []int32
	starts []int32 // for each member, minus what a squared distance must be below
	screen screen
}

// Set takes some of the points for members. Nothing is near them until [Strip.Limit] says so.
func (s *Strip) Set(p *Points, members []int) {
	width := SieveWidth()
	require(len(members) <= width)
	s.words, s.starts = resized(s.words, p.depth*stageWords*width), resized(s.starts, width)
	clear(s.words)
	clear(s.starts)
	s.screen.set(p, members)
	for k := range p.depth {
		words := s.words[k*stageWords*width:]
		for j, member := range members {
			from := &p.stages[k*p.count+member]
			for pair := range StageAxes / 2 {
				words[pair*width+j] = int32(uint16(-2*from.z[2*pair])) | int32(-2*from.z[2*pair+1])<<16
			}
			words[StageAxes/2*width+j] = from.squares
		}
	}
}

// Limit sets the squared distance below which a point is near a member. It is not negative, and may be infinite.
func (s *Strip) Limit(member int, squared float64) {
	s.starts[member] = -int32(min(math.Ceil(squared), math.MaxInt32))
	s.screen.limit(member, squared)
}

// Sieve is working memory. Its zero value is ready.
type Sieve struct {
	sums   [SieveRows * widestStrip]int32
	kept   [SieveRows]int
	marks  [SieveRows]uint64
	passed lists
}

// Points are listed as the offsets of [lists], counted from the start of the first one's [screenGroup].
var everyPoint = func() (offsets [SieveRows + markBits]int) {
	for i := range offsets {
		offsets[i] = i * rowBytes
	}
	return offsets
}()

// Sift yields, in order, each point in [from, to) with each member that it is near. Limits are read before the first.
func (s *Sieve) Sift(p *Points, from, to int, strip *Strip) iter.Seq2[int, int] {
	return func(yield func(point, member int) bool) {
		kept := s.sift(p, from, to, strip)
		shift := bits.TrailingZeros(uint(len(strip.starts)))
		for word, mark := range s.markNegative(len(kept) << shift) {
			for ; mark != 0; mark &= mark - 1 {
				at := markBits*word + bits.TrailingZeros64(mark)
				if !yield(from&-markBits+kept[at>>shift]/rowBytes, at&(1<<shift-1)) {
					return
				}
			}
		}
	}
}

// sift lists the points that are never dropped, and leaves a row of sums for each.
func (s *Sieve) sift(p *Points, from, to int, strip *Strip) (kept []int) {
	width := SieveWidth()
	require(0 <= from && from <= to && to <= min(p.count, from+SieveRows) && p.depth > 0 && len(strip.words) == p.depth*stageWords*width)
	kept, sums := s.screen(p, from, to, strip), strip.starts
	for k := 0; k < p.depth && len(kept) > 0; k++ {
		stages, words := p.stages[k*p.count+from&-markBits:], strip.words[k*stageWords*width:]
		left, step := 0, min(k, 1)*width
		if lanes > 0 {
			left = simdSieve(&s.sums[0], &sums[0], (*int32)(unsafe.Pointer(&stages[0])), &words[0], &s.kept[0], &kept[0], len(kept), step)
		} else {
			for i, row := range kept {
				next := s.sums[left*width:][:width]
				copy(next, sums[i*step:])
				stages[row/rowBytes].addDistances(next, words)
				s.kept[left] = row
				left += bit(slices.Min(next) < 0)
			}
		}
		kept, sums = s.kept[:left], s.sums[:]
	}
	return kept
}

func (s *stage) addDistances(sums, words []int32) {
	for pair := range StageAxes / 2 {
		low, high := int32(s.z[2*pair]), int32(s.z[2*pair+1])
		for j, word := range nthRow(words, pair, len(sums)) {
			sums[j] += low*int32(int16(word)) + high*(word>>16)
		}
	}
	for j, squares := range nthRow(words, StageAxes/2, len(sums)) {
		sums[j] += squares + s.squares
	}
}

func nthRow(words []int32, i, width int) []int32 { return words[i*width:][:width] }

// markNegative marks those of the first n sums that are below 0.
func (s *Sieve) markNegative(n int) []uint64 {
	marks := s.marks[:(n+markBits-1)/markBits]
	clear(s.sums[n : markBits*len(marks)])
	if lanes > 0 && n > 0 {
		simdMarkNegative(marks, &s.sums[0])
		return marks
	}
	clear(marks)
	for i, sum := range s.sums[:n] {
		marks[i/markBits] |= uint64(bit(sum < 0)) << (i % markBits)
	}
	return marks
}
