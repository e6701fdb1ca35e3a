package guess

import (
	"math"
	"slices"

	"kronoscope/data/internal/array"

	"gonum.org/v1/gonum/stat"
)

// Profile measures how values that lie some distance apart in flattened images
// differ. A pixel is like the one below it, so the difference dips at the length of a line.
type Profile struct {
	rows  [][]float64
	width int
	known map[int]float64
}

// NewProfile samples a matrix with an image in each row. Stray columns at the ends do it no harm.
func NewProfile(rows, width int, at func(row, col int) float64) *Profile {
	const budget, longest = 1 << 16, 1 << 14
	p := &Profile{width: width, known: map[int]float64{}}
	from, to := 0, width
	if width >= 16 {
		from, to = 2, width-1
	}
	if width > longest {
		from, to = (width-longest)/2, (width+longest)/2
	}
	count := min(rows, budget/max(to-from, 1))
	for k := range count {
		row := make([]float64, to-from)
		for j := range row {
			row[j] = at(k*rows/count, from+j)
		}
		if !slices.ContainsFunc(row, func(v float64) bool { return math.IsNaN(v - v) }) {
			p.rows = append(p.rows, row)
		}
	}
	return p
}

// Difference returns the mean squared difference between values that are lag apart.
func (p *Profile) Difference(lag int) float64 {
	if _, found := p.known[lag]; !found {
		p.known[lag] = p.difference(lag, 0, 1)
	}
	return p.known[lag]
}

func (p *Profile) difference(lag, start, step int) float64 {
	sum, count := 0.0, 0
	for _, row := range p.rows {
		for j := start; j+lag < len(row); j += step {
			d := row[j] - row[j+lag]
			sum, count = sum+d*d, count+1
		}
	}
	if count == 0 {
		return math.Inf(1)
	}
	return sum / float64(count)
}

// Dips reports whether the values repeat as they would with lines of this length.
func (p *Profile) Dips(line int) bool {
	const depth = 0.75
	return line >= 3 && p.least(line) && p.Difference(line) < depth*max(p.Difference(line/2), p.Difference(line-1))
}

// least reports whether the difference has a local minimum at lag, however shallow.
func (p *Profile) least(lag int) bool {
	return p.Difference(lag) < min(p.Difference(lag-1), p.Difference(lag+1))
}

// Smooth reports whether neighbouring values are alike, as pixels are.
func (p *Profile) Smooth(line int) bool {
	far := max(p.Difference(2), p.Difference(line/3), p.Difference(line/2))
	return p.Difference(1) < 0.8*far || line >= 12 && p.Difference(3) < 0.5*far // channels may be interleaved
}

// line returns the likeliest length of a line, or 0.
func (p *Profile) line() int {
	const longestAspect = 8
	best := 0
	for line := 4; line*line <= longestAspect*p.width && 2*line <= p.width && line < 1<<12; line++ {
		if p.Dips(line) && (best == 0 || p.Difference(line) < p.Difference(best)) {
			best = line
		}
	}
	return best
}

// Colour is how a flat row holds its channels.
type Colour int

// Planar is all the red, then all the green, then all the blue; Interleaved is red, green and blue for each pixel in turn.
const (
	Grey Colour = iota
	Planar
	Interleaved
)

// Layout is how an image lies in a flat row: so many lines of so many pixels.
type Layout struct {
	Lines, Line int
	Colour      Colour
	Evident     bool // the values bear it out; if not, it is only that their number is a square
}

// Width returns the number of values in an image.
func (l Layout) Width() int {
	if l.Colour == Grey {
		return l.Lines * l.Line
	}
	return 3 * l.Lines * l.Line
}

// Side returns the square root of n, or 0 if that is no integer.
func Side(n int) int {
	if side := int(math.Round(math.Sqrt(float64(max(n, 0))))); side*side == n {
		return side
	}
	return 0
}

// Layout finds how images of one of the given widths lie. It returns the zero Layout if it cannot tell.
func (p *Profile) Layout(widths ...int) Layout {
	const nearlyAsGood = 1.25
	line := p.line()
	var square Layout
	for _, width := range widths {
		if side := Side(width); side >= 3 {
			square = Layout{Lines: side, Line: side, Evident: line > 0 || p.Dips(side) || p.least(side) && p.Smooth(side)}
			// n² − 1 is (n − 1)(n + 1), so a dip that slanted strokes have moved would fit too.
			if line == 0 || max(line-side, side-line) == 1 && width == widths[0] || p.Difference(side) <= nearlyAsGood*p.Difference(line) {
				return square
			}
		}
	}
	// Slanted strokes can move the dip by one.
	fits := func(line int) bool {
		return slices.ContainsFunc(widths, func(width int) bool { return width%line == 0 })
	}
	for _, near := range []int{line + 1, line - 1} {
		if line > 0 && !fits(line) && fits(near) && p.Difference(near) <= nearlyAsGood*p.Difference(line) {
			line = near
		}
	}
	for _, width := range widths {
		if line == 0 || width%line != 0 || width < 2*line {
			continue
		}
		switch lines := width / line; {
		case line%3 == 0 && line >= 12 && p.Interleaved(line):
			return Layout{lines, line / 3, Interleaved, true}
		case lines == 3*line && p.Difference(width/3) < 0.75*p.Difference(width/6):
			return Layout{line, line, Planar, true}
		default:
			return Layout{lines, line, Grey, true}
		}
	}
	square.Evident = false
	return square
}

// Interleaved reports whether the step from one value to the next depends on its
// place in a group of three, given the number of values in a line.
func (p *Profile) Interleaved(line int) bool {
	steps := make([]float64, line)
	for k := range steps {
		steps[k] = p.difference(1, k, line)
	}
	// The largest is the step from one line to the next, which says nothing of colour.
	wrap := slices.Index(steps, slices.Max(steps))
	var sums, counts [3]float64
	for k, step := range steps {
		if k != wrap {
			sums[k%3], counts[k%3] = sums[k%3]+step, counts[k%3]+1
		}
	}
	phases := []float64{sums[0] / counts[0], sums[1] / counts[1], sums[2] / counts[2]}
	return slices.Max(phases) > 3*slices.Min(phases) || p.Difference(3) < min(p.Difference(1), p.Difference(2))
}

// Faint returns the layout that the values hint at, however slightly, or the zero Layout. It is never Evident.
func (p *Profile) Faint() Layout {
	const longestAspect = 3
	var best Layout
	for line := 4; line*line <= longestAspect*p.width; line++ {
		fits := p.width%line == 0 && p.width <= longestAspect*line*line
		if fits && p.least(line) && (best.Line == 0 || p.Difference(line) < p.Difference(best.Line)) {
			best = Layout{Lines: p.width / line, Line: line}
		}
	}
	return best
}

// PaddedSquare returns the area of a square whose last few lines are missing, if the values repeat at its side; or else their own number.
func (p *Profile) PaddedSquare() int {
	const blankLines = 3
	best, smallest := 0, int(math.Ceil(math.Sqrt(float64(p.width))))
	for side := smallest; side <= smallest+blankLines; side++ {
		if p.Dips(side) && (best == 0 || p.Difference(side) < p.Difference(best)) {
			best = side
		}
	}
	if best > 0 && p.Layout(best*best).Line == best {
		return best * best
	}
	return p.width
}

// Curve recognises values such as a spectrum's. They are smooth, but only grow more unlike with distance, where pixels come round again.
func (p *Profile) Curve(line int) bool {
	return p.Difference(line) > max(1.3*p.Difference(line/2), 4*p.Difference(1))
}

// Unrelated recognises values such as principal components, which say nothing of their neighbours from one row to the next.
// Each is measured against its own spread, so that a few large ones cannot hide the rest.
func (p *Profile) Unrelated() bool {
	const fewestRows, slight = 10, 0.1
	if len(p.rows) < fewestRows {
		return false
	}
	columns := make([][]float64, len(p.rows[0]))
	for _, row := range p.rows {
		for j, v := range row {
			columns[j] = append(columns[j], v)
		}
	}
	for _, lag := range []int{1, 3} { // channels may be interleaved
		var sum, count float64
		for j := lag; j < len(columns); j++ {
			if r := stat.Correlation(columns[j-lag], columns[j], nil); !math.IsNaN(r) {
				sum, count = sum+r, count+1
			}
		}
		if !(math.Abs(sum/count) < slight) {
			return false
		}
	}
	return true
}

// CountsFromZero judges images whose pixels are numbered, with none numbered 0 and so with the first taken for 1. It reports
// whether they would lie in the middle of their lines only if a blank pixel came first.
func CountsFromZero(rows, width, line int, at func(row, col int) float64) bool {
	const sampled, near = 1000, 0.25
	var moment, downward, mass, edge float64
	for row := 0; row < rows; row += 1 + rows/sampled {
		for col := range width {
			ink, place := math.Abs(at(row, col)), (col+1)%line
			moment, downward, mass = moment+ink*float64(place), downward+ink*float64((col+1)/line), mass+ink
			if place == 0 {
				edge += ink
			}
		}
	}
	blankEdge := 10*edge*float64(line) < mass // or else a shift only wraps the images round, and they stay as central as they were
	middle := float64(line-1) / 2
	// The middle may have been rounded up, as MNIST's was. The rows show that, since a shift does not move them.
	if math.Abs(downward/mass-math.Ceil(middle)) < near/2 {
		middle = math.Ceil(middle)
	}
	return blankEdge && math.Abs(moment/mass-middle) < near
}

// InkedWidth returns how many columns of a row-major matrix there are up to the last that is not blank.
func InkedWidth(a array.Array) (width int) {
	for i := range a.Values.Len() {
		if a.Values.At(i) != 0 {
			width = max(width, i%a.Dims[1]+1)
		}
	}
	return width
}

// SquareSide returns the side of the squares that lie one below another in a row-major matrix, or 0. Blank columns
// may have been stripped from its end or added to it, but then the ink of its rows has to repeat with each square.
func SquareSide(a array.Array) int {
	const narrowest, slack = 16, 5 // narrower rows may well be chains of spins
	rows, width := a.Dims[0], a.Dims[1]
	ink := NewProfile(1, rows, func(_, row int) (sum float64) {
		for col := range width {
			sum += a.Values.At(row*width + col)
		}
		return sum
	})
	if rows%width == 0 && width >= narrowest && !a.Ragged {
		return width
	}
	for side := max(InkedWidth(a), width-slack, narrowest); side <= width+slack; side++ {
		if rows%side == 0 && ink.Difference(side) < min(ink.Difference(side-3), ink.Difference(side+3), 0.75*ink.Difference(side/2)) {
			return side
		}
	}
	return 0
}
