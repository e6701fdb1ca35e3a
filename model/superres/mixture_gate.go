package superres

import (
	"image"
	"slices"

	"kronoscope/model/internal/kernel"
)

// A gate chooses a patch's expert in three steps. The family is the filter that answers
// most strongly, under any turn and either sign. The answer's strength picks a band, and
// family and band make a group. The expert is the member of that group whose filter
// answers most to the patch, once that is turned.
type gate struct {
	families kernel.Matrix // a filter in each row
	members  kernel.Matrix // likewise, for each expert

	turned  kernel.Matrix   // a column for each family under each turn
	columns []kernel.Matrix // for each group, a column for each member
}

// bandLimits part faint patches, which are mostly noise, from clear ones and from those of high contrast. They are in levels of luma.
var bandLimits = [...]float32{8, 30}

const bands = len(bandLimits) + 1

func (g *gate) groups() int { return g.families.Rows * bands }

func (g *gate) setFamilies(filters kernel.Matrix, v view) {
	g.families, g.turned = filters, transpose(underEachTurn(filters, v.side))
}

// underEachTurn returns, for each filter and turn, the filter that answers to a patch as the first does to the turned patch.
func underEachTurn(filters kernel.Matrix, side int) kernel.Matrix {
	all, s := newMatrix(filters.Rows*turns, filters.Cols), newSquares(side, plane{w: side})
	for k := range all.Rows {
		for i, at := range s[k%turns] {
			all.Row(k)[at] = filters.Row(k / turns)[i]
		}
	}
	return all
}

func transpose(m kernel.Matrix) kernel.Matrix {
	t := newMatrix(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			t.Data[j*m.Rows+i] = v
		}
	}
	return t
}

// A place is a low-resolution pixel of some tile, with the gate's first choices for its patch.
type place struct {
	tile, x, y int32
	mean       float32 // of the patch
	group      uint16
	turn       turn
	negated    uint8 // 0 or 1
}

func (p place) sign() float32 { return 1 - 2*float32(p.negated) }

// places chooses the group, turn and sign for each pixel in a rectangle of one of the tiles.
func (r *round) places(tiles []tile, n int, within image.Rectangle) []place {
	seen, places := tiles[n].seenBy(r.view), make([]place, 0, within.Dx()*within.Dy())
	patches, answers := newMatrix(within.Dx(), r.area()), newMatrix(within.Dx(), r.turned.Cols)
	averaging := slices.Repeat([]float32{1 / float32(r.area())}, r.area())
	for y := int32(within.Min.Y); y < int32(within.Max.Y); y++ {
		for i := range patches.Rows {
			r.copyPatch(patches.Row(i), seen, int32(within.Min.X+i), y)
		}
		kernel.Mul(answers, patches, r.turned)
		for i := range patches.Rows {
			best, strength := largest(answers.Row(i))
			p := place{
				tile: int32(n), x: int32(within.Min.X + i), y: y, mean: kernel.Dot(patches.Row(i), averaging),
				group: uint16(best / turns * bands), turn: turn(best % turns),
			}
			if answers.Row(i)[best] < 0 {
				p.negated = 1
			}
			for _, limit := range bandLimits {
				if strength > limit {
					p.group++
				}
			}
			places = append(places, p)
		}
	}
	return places
}

func (v view) copyPatch(dst []float32, seen plane, x, y int32) {
	from := seen.pix[v.corner(y)*seen.w+v.corner(x):]
	for i := range v.side {
		copy(dst[i*v.side:][:v.side], from[i*seen.w:])
	}
}

// byGroup sorts places into their groups, keeping their order.
func (g *gate) byGroup(lists ...[]place) [][]place {
	counts, groups := make([]int, g.groups()), make([][]place, g.groups())
	for _, places := range lists {
		for _, p := range places {
			counts[p.group]++
		}
	}
	for group, n := range counts {
		groups[group] = make([]place, 0, n)
	}
	for _, places := range lists {
		for _, p := range places {
			groups[p.group] = append(groups[p.group], p)
		}
	}
	return groups
}

// routedTogether is how many patches a sorter holds. They stay in the cache.
const routedTogether = 1024

// A sorter is one goroutine's buffers for taking patches to their experts.
type sorter struct {
	*round
	tiles           []tile
	squares         map[int]*squares // by the width of the plane
	patches, sorted kernel.Matrix
	places          []place
}

func (r *round) newSorter(tiles []tile) *sorter {
	return &sorter{
		r, tiles,
		map[int]*squares{},
		newMatrix(routedTogether, r.area()), newMatrix(routedTogether, r.area()), make([]place, routedTogether),
	}
}

// take fills a row for each place with its patch: turned, less its mean, and with its sign.
func (s *sorter) take(patches kernel.Matrix, places []place) {
	var seen plane
	var around *squares
	for i, p := range places {
		if i == 0 || p.tile != places[i-1].tile {
			seen = s.tiles[p.tile].seenBy(s.view)
			if s.squares[seen.w] == nil {
				s.squares[seen.w] = newSquares(s.side, seen)
			}
			around = s.squares[seen.w]
		}
		from, row, sign := seen.pix[s.corner(p.y)*seen.w+s.corner(p.x):], patches.Row(i), p.sign()
		for j, at := range around[p.turn][:len(row)] {
			row[j] = (from[at] - p.mean) * sign
		}
	}
}

// sort gives the places of one group to its experts, some at a time, with their patches. use must keep neither.
func (s *sorter) sort(group int, all []place, use func(expert int, places []place, patches kernel.Matrix)) {
	members := s.columns[group].Cols
	answers, chosen, next := newMatrix(min(len(all), routedTogether), members), [routedTogether]int{}, make([]int, members+1)
	for places := range slices.Chunk(all, routedTogether) {
		patches := s.patches.Slice(0, len(places))
		s.take(patches, places)
		kernel.Mul(answers.Slice(0, len(places)), patches, s.columns[group])
		clear(next)
		for i := range places {
			chosen[i] = highest(answers.Row(i))
			next[chosen[i]+1]++
		}
		for member := range members {
			next[member+1] += next[member]
		}
		for i, p := range places {
			to := next[chosen[i]]
			s.places[to], next[chosen[i]] = p, to+1
			copy(s.sorted.Row(to), patches.Row(i))
		}
		from := 0
		for member, to := range next[:members] {
			if to > from {
				use(group*members+member, s.places[from:to], s.sorted.Slice(from, to))
			}
			from = to
		}
	}
}

// highest returns the place of the first of the greatest values.
func highest(x []float32) (at int) {
	most := x[0]
	for i, v := range x {
		if v > most {
			at, most = i, v
		}
	}
	return at
}
