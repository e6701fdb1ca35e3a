package format

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/table"
	"kronoscope/data/internal/limit"
)

// Pictures drawn in characters have a line for each row of pixels, with nothing between them.
const (
	bitCharacters = "01"
	artCharacters = paper + halfInk + "#*@%Xxo"
	paper         = " .-_"
	halfInk       = "+:"
	narrowest     = 5 // a shorter line of digits is a label
)

var squares = strings.NewReplacer("█", "#", "■", "#", "□", ".")

func shadeOf(c byte) float64 {
	switch {
	case c == '0' || strings.IndexByte(paper, c) >= 0:
		return 0
	case strings.IndexByte(halfInk, c) >= 0:
		return 0.5
	}
	return 1
}

// rowOf returns a line as a row of pixels in the given characters, if it is one.
func rowOf(line []byte, characters string) (row []byte, drawn bool) {
	if characters == bitCharacters {
		line = bytes.TrimSpace(line)
	} else if bytes.IndexByte(line, "█"[0]) >= 0 {
		line = []byte(squares.Replace(string(line)))
	}
	return line, len(bytes.Trim(line, characters)) == 0 && (characters != bitCharacters || len(line) >= narrowest)
}

// charactersOf returns those in which most of a file's first bytes are drawn, or "".
func charactersOf(head []byte) string {
	const fewestRows = 4
	for _, characters := range []string{bitCharacters, artCharacters} {
		var rows, drawn, all, widest int
		var inked bool
		_ = table.EveryLine(bytes.NewReader(head), func(_ int, line []byte) error { // memory cannot fail to be read
			all += len(line)
			if row, isRow := rowOf(line, characters); isRow {
				rows, drawn, widest = rows+1, drawn+len(line), max(widest, len(row))
				inked = inked || slices.ContainsFunc(row, func(c byte) bool { return shadeOf(c) > 0 })
			}
			return nil
		})
		if rows >= fewestRows && 3*drawn > 2*all && widest >= narrowest && inked {
			return characters
		}
	}
	return ""
}

func isDrawing(head []byte) bool { return table.Is(head) && charactersOf(head) != "" }

// block is rows that follow one another, with the lines of other text around them.
type block struct {
	line          int // of the first row
	rows          []string
	before, after string
}

// inked returns the length of its longest row, without the spaces at the end.
func (b *block) inked() (width int) {
	for _, row := range b.rows {
		width = max(width, len(strings.TrimRight(row, " ")))
	}
	return width
}

// dropStrayBlanks drops the blank lines that are shorter than the rows, if those are written out in full.
func (b *block) dropStrayBlanks() {
	width := len(b.rows[len(b.rows)/2])
	full := slices.DeleteFunc(slices.Clone(b.rows), func(row string) bool { return len(row) != width && strings.TrimSpace(row) == "" })
	if 10*len(full) > 9*len(b.rows) && !slices.ContainsFunc(full, func(row string) bool { return len(row) != width }) && width > 0 {
		b.rows = full
	}
}

// readDrawing returns images × rows × columns, and any labels, if other lines part the pictures. Otherwise it returns all
// the rows as one matrix.
func readDrawing(r io.Reader) ([]array.Array, error) {
	blocks, err := readBlocks(r)
	if err != nil {
		return nil, err
	}
	for i := range blocks {
		blocks[i].dropStrayBlanks()
	}
	if last := len(blocks) - 1; last > 0 && len(blocks[last].rows) != len(blocks[0].rows) && blocks[last].inked() == 0 {
		blocks = blocks[:last] // blank lines after the last label
	}
	height, width, inked := len(blocks[0].rows), 0, 0
	var before, after []string
	for _, b := range blocks {
		if len(b.rows) != height {
			return nil, fmt.Errorf("the picture that begins in line %d has %d rows, but the first has %d", b.line, len(b.rows), height)
		}
		for _, row := range b.rows {
			width = max(width, len(row))
		}
		before, after, inked = append(before, b.before), append(after, b.after), max(inked, b.inked())
	}
	// Editors strip the spaces at the end of a line, or add some.
	const slack = 5
	ragged := slices.ContainsFunc(blocks, func(b block) bool {
		return slices.ContainsFunc(b.rows, func(row string) bool { return len(row) != width })
	})
	written := width
	if len(blocks) > 1 && inked <= height && (ragged || width > height) && max(width-height, height-width) <= slack {
		width = height
	}
	images := array.Array{Name: "X", Dims: []int{len(blocks), height, width}, Values: &array.Values{}, Ragged: ragged}
	if _, err := limit.Count(images.Dims); err != nil || width > limit.Side {
		return nil, fmt.Errorf("its %d rows of up to %d characters are above the limits", len(blocks)*height, width)
	}
	shades := make([]float64, width)
	for _, b := range blocks {
		for i, row := range b.rows {
			if len(row) != written && strings.ContainsAny(row, bitCharacters) {
				return nil, fmt.Errorf("line %d has %d pixels, but others have %d", b.line+i, len(row), written)
			}
			clear(shades)
			for j := range min(len(row), width) {
				shades[j] = shadeOf(row[j])
			}
			images.Values.Append(shades)
		}
	}
	if len(blocks) == 1 {
		images.Dims = images.Dims[1:]
		return []array.Array{images}, nil
	}
	for _, labels := range [][]string{after, before} {
		if !slices.Contains(labels, "") {
			return []array.Array{images, {Name: "labels", Dims: []int{len(labels)}, Text: labels}}, nil
		}
	}
	if slices.ContainsFunc(after[:len(after)-1], func(label string) bool { return label != "" }) {
		return nil, fmt.Errorf("the picture that begins in line %d has no label, unlike others", blocks[slices.Index(after, "")].line)
	}
	return []array.Array{images}, nil
}

func readBlocks(r io.Reader) ([]block, error) {
	const headBytes = 4096
	head := make([]byte, headBytes)
	n, _ := io.ReadFull(r, head) // an error comes again with the next read
	characters := charactersOf(head[:n])
	// Where the paper is spaces, an empty line is a row. Elsewhere it parts two pictures.
	spaced := characters == artCharacters && bytes.Count(head[:n], []byte(" ")) > n/8
	var blocks []block
	var budget limit.Budget
	var text string
	open := false
	err := table.EveryLine(io.MultiReader(bytes.NewReader(head[:n]), r), func(number int, line []byte) error {
		row, drawn := rowOf(line, characters)
		if drawn && (spaced || len(row) > 0) {
			if !open {
				blocks, open, text = append(blocks, block{line: number, before: text}), true, ""
			}
			last := &blocks[len(blocks)-1]
			last.rows = append(last.rows, string(row))
			return budget.Take(len(row)+16, 0) // with what the string itself takes
		}
		open = false
		if words := strings.TrimSpace(strings.ToValidUTF8(string(line), "?")); words != "" {
			text = words
			if len(blocks) > 0 && blocks[len(blocks)-1].after == "" {
				blocks[len(blocks)-1].after = text
			}
		}
		return budget.Take(0, 1)
	})
	// A rule under a title is no picture, nor are blank lines around it.
	for len(blocks) > 1 && len(blocks[0].rows) < len(blocks[1].rows) && len(blocks[0].rows) <= 2 {
		blocks = blocks[1:]
	}
	if err == nil && (characters == "" || blocks == nil) {
		err = io.ErrUnexpectedEOF
	}
	return blocks, err
}
