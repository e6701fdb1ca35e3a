package picture

import (
	"bytes"
	"reflect"
	"testing"
)

func TestALineThatLeavesTheAxesIsBrokenThere(t *testing.T) {
	got := clipped([]Point{{0, 2}, {2, 2}, {4, 6}, {6, 2}, {10, 2}}, Rect{0, 0, 8, 4})
	if want := [][]Point{{{0, 2}, {2, 2}, {3, 4}}, {{5, 4}, {6, 2}, {8, 2}}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestASheetHasFullRowsOrThoseAskedFor(t *testing.T) {
	cells := make([]SheetCell, 60)
	for i := range cells {
		cells[i].Images = []Matrix{{1, 1, []float32{0}}}
	}
	for _, c := range []struct{ cols, rows, tiles int }{{0, 0, 60}, {7, 2, 14}, {0, 2, 60}, {20, 9, 60}} {
		for height := 200.0; height < 700; height += 37 {
			sheet, inRow := Sheet{Cells: cells, Cols: c.cols, Rows: c.rows}, map[float64]int{}
			tiles := Measure(sheet, Page{Width: 500, Height: height}, Style{}).Data
			for _, tile := range tiles {
				inRow[tile.Y]++
			}
			first, last := inRow[tiles[0].Y], inRow[tiles[len(tiles)-1].Y]
			if len(tiles) != c.tiles || first != last || c.cols > 0 && first != c.cols || c.rows > 0 && len(inRow) > c.rows {
				t.Errorf("%+v at a height of %g has the rows %v", c, height, inRow)
			}
		}
	}
}

func TestSerifReachesEveryFormat(t *testing.T) {
	for _, format := range []string{"png", "svg", "pdf"} {
		var files [2]bytes.Buffer
		for i := range files {
			if err := Write(&files[i], format, Message("words"), Page{Width: 200, Height: 100, DPI: 72}, Style{Serif: i == 1}); err != nil {
				t.Fatal(err)
			}
			if named := bytes.Contains(bytes.ToLower(files[i].Bytes()), []byte("dejavuserif")); format == "pdf" && named != (i == 1) {
				t.Errorf("PDF %d names the serif font: %v", i, named)
			}
		}
		if bytes.Equal(files[0].Bytes(), files[1].Bytes()) {
			t.Errorf("a %s is the same with serifs", format)
		}
	}
}
