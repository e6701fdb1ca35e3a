package plot

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/model/words"
)

// BankOptions say which filters a bank shows, and how. The zero value shows
// them all, or the strongest if there are too many to make out.
type BankOptions struct {
	Units    UnitList // to choose from; empty is all
	Top      int      // keep so many of the strongest or, in order of use, of the most used
	Order    Order
	Columns  int // 0 suits the number of tiles
	Term     int // from 1; 0 is the sum, and [EachTerm] the sum beside every term
	Contrast Contrast

	Zoom   Block    // the tiles in view, of those that the rest arrange; see [BankOptions.View]
	Room   Block    // so many rows and columns can be made out in the window's panel; zero elsewhere
	Picked UnitList // outlined
	Detail *Unit    // show this filter alone, with its [FilterDetail]
}

// EachTerm is the [BankOptions.Term] that shows them all.
const EachTerm = -1

// An Order is a way to sort filters.
type Order int

// The orders.
const (
	InPlace    Order = iota // as in the hidden layer, or as listed
	ByStrength              // the length of the filter
	ByUse                   // the variance of the unit's mean over training images
	ByLikeness              // each beside the one most like it
)

// orders names them, for flags and captions.
var orders = []string{"grid", "strength", "use", "likeness"}

// A Contrast says whether filters share a scale.
type Contrast int

// The contrasts.
const (
	AutoContrast Contrast = iota // each its own on principal axes, where strength falls steeply; otherwise shared
	SharedContrast
	OwnContrast
)

// A Unit is a place in the hidden layer, counting from 0.
type Unit struct{ K, L int }

// A Block is some neighbouring rows and columns, counting from 0.
type Block struct{ Row, Col, Rows, Cols int }

// of lists the block's places in a grid that is so wide.
func (b Block) of(width int) []int {
	places := make([]int, 0, b.Rows*b.Cols)
	for i := range b.Rows * b.Cols {
		places = append(places, (b.Row+i/b.Cols)*width+b.Col+i%b.Cols)
	}
	return places
}

// A UnitList names hidden units as people type them, counting from 1: "all", or
// blocks of rows and columns joined by "+", as in "1-6,1-6+9,2".
type UnitList string

// AllUnits names every unit, however many there are.
const AllUnits UnitList = "all"

var blockPattern = regexp.MustCompile(`^\s*(\d{1,6})\s*(?:[-–]\s*(\d{1,6})\s*)?,\s*(\d{1,6})\s*(?:[-–]\s*(\d{1,6})\s*)?$`)

func (u UnitList) isAll() bool {
	return strings.EqualFold(strings.TrimSpace(string(u)), string(AllUnits))
}

// Check says what the list must be, if it is not that.
func (u UnitList) Check() error {
	_, err := u.blocks()
	return err
}

func (u UnitList) blocks() ([]Block, error) {
	if u == "" || u.isAll() {
		return nil, nil
	}
	var blocks []Block
	for text := range strings.SplitSeq(strings.ReplaceAll(string(u), ";", "+"), "+") {
		var ends [4]int // the first and last row, and column
		for i, digits := range blockPattern.FindStringSubmatch(text) {
			if i > 0 && digits != "" {
				ends[i-1], _ = strconv.Atoi(digits) // the pattern lets nothing else through
			} else if i > 0 {
				ends[i-1] = ends[i-2]
			}
		}
		if min(ends[0], ends[2]) < 1 || ends[1] < ends[0] || ends[3] < ends[2] {
			return nil, errors.New("all, or rows and columns that count up from 1, as in 1-6,1-6 or 2,3+5,1")
		}
		blocks = append(blocks, Block{ends[0] - 1, ends[2] - 1, ends[1] - ends[0] + 1, ends[3] - ends[2] + 1})
	}
	return blocks, nil
}

// In gives each unit that the list names, once, as k·L + l. If they form one block, it gives its width too.
func (u UnitList) In(hidden data.Size) (units []int, width int, err error) {
	blocks, err := u.blocks()
	if u.isAll() {
		blocks = []Block{{Rows: hidden.Rows, Cols: hidden.Cols}}
	}
	listed := make([]bool, hidden.Rows*hidden.Cols)
	for _, b := range blocks {
		if b.Row+b.Rows > hidden.Rows || b.Col+b.Cols > hidden.Cols {
			return nil, 0, fmt.Errorf("the hidden layer is %s, so it has no unit %d,%d", words.Size(hidden), b.Row+b.Rows, b.Col+b.Cols)
		}
		for _, unit := range b.of(hidden.Cols) {
			if !listed[unit] {
				listed[unit], units = true, append(units, unit)
			}
		}
	}
	if len(blocks) == 1 {
		width = blocks[0].Cols
	}
	return units, width, err
}

// ListUnits is the inverse of [UnitList.In].
func ListUnits(units []int, hidden data.Size) UnitList {
	if len(units) == 0 {
		return ""
	}
	L, first, last := hidden.Cols, units[0], units[len(units)-1]
	b := Block{first / L, first % L, last/L - first/L + 1, last%L - first%L + 1}
	if len(units) > 1 && b.Rows > 0 && b.Cols > 0 && slices.Equal(b.of(L), units) {
		return UnitList(fmt.Sprintf("%d-%d,%d-%d", b.Row+1, b.Row+b.Rows, b.Col+1, b.Col+b.Cols))
	}
	names := make([]string, len(units))
	for i, unit := range units {
		names[i] = fmt.Sprintf("%d,%d", unit/L+1, unit%L+1)
	}
	return UnitList(strings.Join(names, "+"))
}
