package plot

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"kronoscope/data"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// A bank of over mostLegible units is too dense to read, so by default it shows fewSide×fewSide of them.
const (
	mostLegible = 256
	fewSide     = 8
)

// An Arrangement is the units that a bank shows, in reading order.
type Arrangement struct {
	Units   []int
	Cols    int
	summary string // for the caption, such as "The 24 strongest"; empty if every unit shows
}

// Rows is the number of rows of tiles.
func (a Arrangement) Rows() int { return (len(a.Units) + a.Cols - 1) / a.Cols }

// errUnmeasured says that a bank cannot be sorted by use, for want of its [metric.UnitUse].
var errUnmeasured = errors.New("the order of use needs the run's images")

// arrange chooses and sorts a bank's units. use may be nil, and onAxes says that the bank is on principal axes.
func (o BankOptions) arrange(bank picture.FilterBank, use []float64, onAxes bool) (Arrangement, error) {
	hidden, all := data.Size{Rows: bank.K, Cols: bank.L}, bank.K*bank.L
	units, width, err := cmp.Or(o.Units, AllUnits).In(hidden)
	if err != nil {
		return Arrangement{}, err
	}
	a, top := Arrangement{Units: units, Cols: width}, o.Top
	if len(units) < all {
		a.summary = words.Count(len(units))
	}
	merit, best := use, "most used"
	if o.Order != ByUse {
		merit, best = bank.Strengths(), "strongest"
	} else if len(use) != all {
		return a, errUnmeasured
	}

	if o.Units == "" && top == 0 && all > mostLegible && o.Room == (Block{}) {
		if o.Order == InPlace && bank.Separable() {
			a = strongestBlock(bank, merit, onAxes)
		} else {
			top = fewSide * fewSide
		}
	}
	if top > 0 || o.Order != InPlace {
		slices.SortStableFunc(a.Units, func(x, y int) int { return cmp.Compare(merit[y], merit[x]) })
	}
	if top > 0 && top < len(a.Units) {
		a.Units, a.Cols, a.summary = a.Units[:top], 0, fmt.Sprintf("The %s %s", words.Count(top), best)
	}
	if o.Order == ByLikeness {
		chainByLikeness(bank, a.Units)
	}
	if o.Order != InPlace && top == 0 && len(a.Units) > o.Room.Rows*o.Room.Cols { // so that the best are those in view
		a.Cols = cmp.Or(o.Room.Cols, a.Cols)
	}
	a.Cols = min(cmp.Or(o.Columns, a.Cols, columnsFor(len(a.Units), bank)), len(a.Units))
	return a, nil
}

// View is the block of an arrangement that shows: the zoom, or else as much as there is room for.
func (o BankOptions) View(a Arrangement) Block {
	const squeeze = 1.2 // filters shrink this much if all then show
	whole := Block{Rows: a.Rows(), Cols: a.Cols}
	fits := float64(whole.Rows) <= squeeze*float64(o.Room.Rows) && float64(whole.Cols) <= squeeze*float64(o.Room.Cols)
	if o.Units != "" || o.Top != 0 || fits {
		return cmp.Or(o.Zoom, whole).Within(a)
	}
	return cmp.Or(o.Zoom, o.Room, whole).Within(a)
}

// zoomed is the part of an arrangement that lies in a block, which is first moved inside it.
func (a Arrangement) zoomed(b Block) Arrangement {
	b = b.Within(a)
	if b.Rows == a.Rows() && b.Cols == a.Cols {
		return a
	}
	part := Arrangement{Cols: b.Cols}
	for _, place := range b.of(a.Cols) {
		if place < len(a.Units) {
			part.Units = append(part.Units, a.Units[place])
		}
	}
	if len(part.Units) == 0 { // the block lies past the end of a short last row
		part.Units = a.Units[len(a.Units)-1:]
	}
	part.summary = words.Count(len(part.Units))
	return part
}

// Within moves a block, and shrinks it if need be, so that it lies in an arrangement.
func (b Block) Within(a Arrangement) Block {
	b.Rows, b.Cols = min(max(b.Rows, 1), a.Rows()), min(max(b.Cols, 1), a.Cols)
	b.Row, b.Col = min(max(b.Row, 0), a.Rows()-b.Rows), min(max(b.Col, 0), a.Cols-b.Cols)
	return b
}

// columnsFor is the width of a grid of n tiles that is full, if it can be, and a little wider than high.
func columnsFor(n int, bank picture.FilterBank) int {
	const wide = 1.3
	cost := func(cols int) float64 {
		rows := (n + cols - 1) / cols
		shape := float64(cols*bank.J) / float64(rows*bank.I)
		return math.Abs(math.Log(shape/wide)) + 0.4*float64(min(rows*cols-n, 1)) + float64(rows*cols-n)/float64(n)
	}
	best := 1
	for cols := 2; cols <= n; cols++ {
		if cost(cols) < cost(best) {
			best = cols
		}
	}
	return best
}

// strongestBlock shows the filters made from the strongest rows of U and of V. On principal axes those are the first.
// Otherwise they are sorted by where their weights lie, so that local filters form a map of the image.
func strongestBlock(bank picture.FilterBank, strengths []float64, onAxes bool) Arrangement {
	ofU, ofV := make([]float64, bank.K), make([]float64, bank.L)
	for unit, strength := range strengths {
		ofU[unit/bank.L] += strength
		ofV[unit%bank.L] += strength
	}
	choose := func(strength []float64, rows picture.Matrix) []int {
		chosen := Block{Rows: 1, Cols: len(strength)}.of(0)
		if onAxes {
			return chosen[:min(len(chosen), fewSide)]
		}
		slices.SortStableFunc(chosen, func(a, b int) int { return cmp.Compare(strength[b], strength[a]) })
		chosen = chosen[:min(len(chosen), fewSide)]
		slices.SortStableFunc(chosen, func(a, b int) int { return cmp.Compare(centreOf(rows.Row(a)), centreOf(rows.Row(b))) })
		return chosen
	}
	ks := choose(ofU, picture.Matrix{Rows: bank.K, Cols: bank.I, Data: bank.U})
	ls := choose(ofV, picture.Matrix{Rows: bank.L, Cols: bank.J, Data: bank.V})
	a := Arrangement{Cols: len(ls), summary: fmt.Sprintf("The strongest %d×%d", len(ks), len(ls))}
	for _, k := range ks {
		for _, l := range ls {
			a.Units = append(a.Units, k*bank.L+l)
		}
	}
	return a
}

// centreOf is where along a row its largest weights lie.
func centreOf(row []float32) float64 {
	var moment, mass float64
	for i, w := range row {
		weight := math.Pow(float64(w), 4)
		moment, mass = moment+float64(i)*weight, mass+weight
	}
	return moment / max(mass, math.SmallestNonzeroFloat64)
}

// chainByLikeness follows the first unit with the one most like it, and so on. Likeness is the
// cosine of two filters, whatever its sign, plus that of their magnitudes: filters on
// principal axes are all at right angles, and yet some cover the same ground.
func chainByLikeness(bank picture.FilterBank, units []int) {
	const mostChained = 1024 // the work grows as the square
	units = units[:min(len(units), mostChained)]
	type sketch struct {
		unit              int
		signed, magnitude blas32.Vector
	}
	sketches := make([]sketch, len(units))
	for i, unit := range units {
		signed, magnitude := reduce(bank.Filter(unit/bank.L, unit%bank.L))
		sketches[i] = sketch{unit, signed, magnitude}
	}
	for i := range sketches {
		units[i] = sketches[i].unit
		from, nearest, most := sketches[i], i+1, math.Inf(-1)
		for j := i + 1; j < len(sketches); j++ {
			likeness := math.Abs(float64(blas32.Dot(from.signed, sketches[j].signed))) +
				float64(blas32.Dot(from.magnitude, sketches[j].magnitude))
			if likeness > most {
				nearest, most = j, likeness
			}
		}
		if nearest < len(sketches) {
			sketches[i+1], sketches[nearest] = sketches[nearest], sketches[i+1]
		}
	}
}

// reduce sums a filter's weights, and their magnitudes, in a coarse grid, and gives both a length of 1.
func reduce(m picture.Matrix) (signed, magnitude blas32.Vector) {
	const side = 14
	signed = blas32.Vector{N: side * side, Inc: 1, Data: make([]float32, side*side)}
	magnitude = blas32.Vector{N: side * side, Inc: 1, Data: make([]float32, side*side)}
	for i := range m.Rows {
		for j, w := range m.Row(i) {
			at := i*side/m.Rows*side + j*side/m.Cols
			signed.Data[at] += w
			magnitude.Data[at] += max(w, -w)
		}
	}
	for _, v := range []blas32.Vector{signed, magnitude} {
		if length := blas32.Nrm2(v); length > 0 {
			blas32.Scal(1/length, v)
		}
	}
	return signed, magnitude
}
