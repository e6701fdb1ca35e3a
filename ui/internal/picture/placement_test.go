package picture

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A recording is a surface that keeps what was drawn, and where.
type recording struct {
	fills    []filled
	polygons []outlined
	lines    []outlined
	words    []written
	tiles    []tiled
}

type filled struct {
	Rect
	colour color.NRGBA
}

type outlined struct {
	points []Point
	pen    Pen
}

type written struct {
	text   string
	middle Point
	font   Font
}

// tiled has one colour for each value of its matrix, row by row.
type tiled struct {
	Rect
	colours []color.RGBA
}

func (r *recording) fill(box Rect, col color.NRGBA) { r.fills = append(r.fills, filled{box, col}) }

func (r *recording) polygon(pts []Point, col color.NRGBA) {
	r.polygons = append(r.polygons, outlined{slices.Clone(pts), Pen{Colour: col}})
}

func (r *recording) stroke(pts []Point, pen Pen) {
	r.lines = append(r.lines, outlined{slices.Clone(pts), pen})
}

func (r *recording) text(at Point, s string, f Font) {
	middle := Point{at.X + f.Width(s)/2, at.Y - f.Size*capHeight/2}
	if f.Upwards {
		middle = Point{at.X - f.Size*capHeight/2, at.Y - f.Width(s)/2}
	}
	r.words = append(r.words, written{s, middle, f})
}

func (*recording) resolution(_ Rect, rows, cols int) (h, w int) { return rows, cols }

func (r *recording) image(box Rect, img *image.RGBA) {
	tile := tiled{Rect: box}
	for px := range slices.Chunk(img.Pix, 4) {
		tile.colours = append(tile.colours, color.RGBA{px[0], px[1], px[2], px[3]})
	}
	r.tiles = append(r.tiles, tile)
}

func record(p Picture) *recording {
	r := new(recording)
	c := Canvas{out: r, scale: 1, bounds: Rect{W: 600, H: 400}}
	c.render(p)
	return r
}

// places gives the middle of each appearance of a text.
func (r *recording) places(text string) []Point {
	var found []Point
	for _, w := range r.words {
		if w.text == text {
			found = append(found, w.middle)
		}
	}
	return found
}

func (r *recording) place(t *testing.T, text string) Point {
	t.Helper()
	found := r.places(text)
	if len(found) != 1 {
		t.Fatalf("%q is written %d times among %v", text, len(found), r.words)
	}
	return found[0]
}

// tilesOf gives the tiles with so many values, in reading order.
func (r *recording) tilesOf(values int) []tiled {
	tiles := slices.DeleteFunc(slices.Clone(r.tiles), func(t tiled) bool { return len(t.colours) != values })
	slices.SortFunc(tiles, func(a, b tiled) int { return int(1000*(a.Y-b.Y) + a.X - b.X) })
	return tiles
}

// signs reads a tile as a person would: orange is +, and blue is −.
func (t tiled) signs() string {
	var s strings.Builder
	for _, c := range t.colours {
		switch warmth := int(c.R) - int(c.B); {
		case warmth > 30:
			s.WriteByte('+')
		case warmth < -30:
			s.WriteByte('-')
		default:
			s.WriteByte('0')
		}
	}
	return s.String()
}

// ruler reads a coordinate as a person would, between the labels of two ticks.
func (r *recording) ruler(t *testing.T, low, high string, along func(Point) float64, scale func(float64) float64) func(float64) float64 {
	t.Helper()
	from, to := along(r.place(t, low)), along(r.place(t, high))
	lo, _ := strconv.ParseFloat(low, 64)
	hi, _ := strconv.ParseFloat(high, 64)
	return func(v float64) float64 { return from + (to-from)*(scale(v)-scale(lo))/(scale(hi)-scale(lo)) }
}

func across(p Point) float64   { return p.X }
func down(p Point) float64     { return p.Y }
func linear(v float64) float64 { return v }
func meet(a, b Point) bool     { return math.Hypot(a.X-b.X, a.Y-b.Y) < 1 }

func TestEachFilterLiesBesideItsRowOfUAndUnderItsRowOfV(t *testing.T) {
	r := record(FilterBank{K: 2, L: 3, I: 2, J: 3, U: []float32{1, 0, 1, -1}, V: []float32{1, 0, 0, 0, -1, 0, 1, 1, -1}})
	want := []string{"+00000", "0-0000", "++-000", "+00-00", "0-00+0", "++---+"}
	filters, us, vs := r.tilesOf(6), r.tilesOf(2), r.tilesOf(3)
	if len(filters) != 6 || len(us) != 2 || len(vs) != 3 {
		t.Fatalf("%d filters, %d rows of U and %d of V", len(filters), len(us), len(vs))
	}
	for i, f := range filters {
		u, v := us[i/3], vs[i%3]
		if f.signs() != want[i] || u.signs() != []string{"+0", "+-"}[i/3] || v.signs() != []string{"+00", "0-0", "++-"}[i%3] {
			t.Errorf("tile %d shows %s, beside %s and under %s", i, f.signs(), u.signs(), v.signs())
		}
		if u.Y != f.Y || u.Right() > f.X || v.X != f.X || v.Bottom() > f.Y || math.Abs(f.W/f.H-1.5) > 0.02 {
			t.Errorf("tile %d is at %v, its row of U at %v and of V at %v", i, f.Rect, u.Rect, v.Rect)
		}
	}
}

func TestDenseFiltersFillTheRowsInTurn(t *testing.T) {
	W := make([]float32, 6*6)
	for unit := range 6 {
		W[unit*6+unit] = 1
	}
	tiles := record(FilterBank{K: 2, L: 3, I: 3, J: 2, W: W}).tilesOf(6)
	if len(tiles) != 6 || tiles[2].Y != tiles[0].Y || tiles[3].X != tiles[0].X {
		t.Fatalf("the tiles are not 2×3: %v", tiles)
	}
	for unit, tile := range tiles {
		if strings.Index(tile.signs(), "+") != unit {
			t.Errorf("tile %d shows %s", unit, tile.signs())
		}
	}
}

func TestACurveLandsWhereItsAxesSay(t *testing.T) {
	for _, c := range []struct {
		log   bool
		scale func(float64) float64
		ticks [2]string
	}{{false, linear, [2]string{"0.2", "0.8"}}, {true, math.Log, [2]string{"0.05", "0.5"}}} {
		curve := Series{Name: "test", Colour: 1, X: []float64{10, 25, 30, 50}, Y: []float64{0.9, 0.3, math.NaN(), 0.04}}
		r := record(Chart{
			Series: []Series{curve}, Limits: []Limit{{"best", 0.15}}, Marks: []Mark{{"rate → 1", 33}},
			XLabel: "epoch", YLabel: "error", LogY: c.log,
		})
		x, y := r.ruler(t, "20", "40", across, linear), r.ruler(t, c.ticks[0], c.ticks[1], down, c.scale)
		drawn := func(what string, is func(outlined) bool) {
			if !slices.ContainsFunc(r.lines, is) {
				t.Errorf("log %v: %s is out of place", c.log, what)
			}
		}
		colour, name := Style{}.Ink().Series(1), r.place(t, "test")
		drawn("the curve", func(l outlined) bool {
			return l.pen.Colour == colour && slices.EqualFunc(l.points, []Point{{x(10), y(0.9)}, {x(25), y(0.3)}, {x(50), y(0.04)}}, meet)
		})
		drawn("the legend's swatch", func(l outlined) bool {
			return l.pen.Colour == colour && math.Abs(l.points[0].Y-name.Y) < 1 && l.points[1].X < name.X
		})
		drawn("the limit", func(l outlined) bool {
			return l.pen.Dash > 0 && slices.EqualFunc(l.points, []Point{{x(10), y(0.15)}, {x(50), y(0.15)}}, meet)
		})
		drawn("the mark", func(l outlined) bool { return math.Abs(l.points[0].X-x(33)) < 1 && l.points[1].X == l.points[0].X })
		if label := r.place(t, "rate → 1"); label.X < x(33) || label.X > x(33)+40 {
			t.Errorf("log %v: the mark is at %v, and its label at %v", c.log, x(33), label)
		}
		if x(10) > x(50) || y(0.9) > y(0.04) || r.place(t, "epoch").Y < r.place(t, "20").Y ||
			r.place(t, "error").X > r.place(t, c.ticks[0]).X {
			t.Errorf("log %v: an axis runs backwards, or has its title on the wrong side", c.log)
		}
	}
}

func TestAScattersPointsLandWhereItsAxesSay(t *testing.T) {
	s := Scatter{X: []float64{10, 50, 27}, Y: []float64{0.5, 0.1, 0.9}, Class: []int{1, 0, 1}, Names: []string{"cat", "dog"}, Chosen: -1}
	r := record(s)
	x, y := r.ruler(t, "20", "40", across, linear), r.ruler(t, "0.2", "0.8", down, linear)
	if len(r.polygons) != len(s.X) {
		t.Fatalf("%d markers", len(r.polygons))
	}
	for i, marker := range r.polygons {
		var middle Point
		for _, p := range marker.points {
			middle.X += p.X / float64(len(marker.points))
			middle.Y += p.Y / float64(len(marker.points))
		}
		if !meet(middle, Point{x(s.X[i]), y(s.Y[i])}) || marker.pen.Colour != Fade(Style{}.Ink().Series(s.Class[i]), 0.8) {
			t.Errorf("point %d is at %v, in %v", i, middle, marker.pen.Colour)
		}
	}
	if cat := r.place(t, "cat"); math.Hypot(cat.X-x(50), cat.Y-y(0.1)) > 30 {
		t.Errorf("the name of the class is at %v, far from its point", cat)
	}
}

func TestACountStandsInItsTrueRowAndPredictedColumn(t *testing.T) {
	m := Confusion{Classes: []string{"a", "b", "c"}, Counts: []int{38, 2, 0, 7, 13, 0, 0, 45, 5}}
	for shares, want := range map[bool][]string{
		false: {"38", "2", "", "7", "13", "", "", "45", "5"},
		true:  {"95", "5.0", "", "35", "65", "", "", "90", "10"},
	} {
		m.Shares = shares
		r := record(m)
		for i, text := range want {
			truth := slices.MinFunc(r.places(m.Classes[i/3]), func(a, b Point) int { return int(a.X - b.X) })
			guess := slices.MaxFunc(r.places(m.Classes[i%3]), func(a, b Point) int { return int(a.Y - b.Y) })
			got := ""
			for _, w := range r.words {
				if meet(w.middle, Point{guess.X, truth.Y}) {
					got += w.text
				}
			}
			if got != text {
				t.Errorf("shares %v: %s taken for %s reads %q, want %q", shares, m.Classes[i/3], m.Classes[i%3], got, text)
			}
		}
		if r.place(t, "true class").X > r.place(t, want[0]).X || r.place(t, "predicted").Y < r.place(t, want[8]).Y {
			t.Error("the axes have each other's titles")
		}
	}
}

func TestAChartInALowPanelKeepsItsLines(t *testing.T) {
	ch := Chart{Series: []Series{{Name: "test", X: []float64{0, 1, 2, 3, 4}, Y: []float64{5, 3, 4, 1, 2}}}}
	for height := 40.0; height < 200; height += 4 {
		drawn := false
		for _, line := range recordIn(ch, Style{Panel: true}, 400, height).lines {
			drawn = drawn || len(line.points) == 5
		}
		if !drawn {
			t.Errorf("there is no curve at a height of %g", height)
		}
	}
}

func TestCloseNeedlesKeepTheirOrder(t *testing.T) {
	r := record(Gauge{Needles: []Needle{{"a", 0}, {"b", 0.1}, {"c", 7.9}, {"d", 8}}})
	a, b, c, d := r.place(t, "a").Y, r.place(t, "b").Y, r.place(t, "c").Y, r.place(t, "d").Y
	if !(a > b && b > c && c > d) {
		t.Errorf("the labels are at %g, %g, %g and %g", a, b, c, d)
	}
}

func TestAColourBarsLabelsDiffer(t *testing.T) {
	if got := (Scale{Lo: 0.98, Hi: 1.012}).labels(); !slices.Equal(got, []string{"0.98", "0.996", "1.01"}) {
		t.Errorf("they are %q", got)
	}
}

func TestAGallerysNoteHasALineOfItsOwn(t *testing.T) {
	image := Matrix{Rows: 1, Cols: 1, Data: []float32{1}}
	r := record(Gallery{Rows: []GalleryRow{{}}, Columns: []GalleryColumn{{Images: []Matrix{image}, Caption: "7", Note: "0.123"}}})
	if caption, note := r.place(t, "7"), r.place(t, "0.123"); note.Y < caption.Y+10 || note.Y > 400 {
		t.Errorf("the caption is at %v, and the note at %v", caption, note)
	}
}

func TestAGalleryKeepsEachImageWithItsRowAndCaption(t *testing.T) {
	g := Gallery{Rows: []GalleryRow{{Label: "input"}, {Label: "error", Signed: true}}}
	for i := range 4 {
		input, signed := Matrix{2, 2, make([]float32, 4)}, Matrix{2, 2, make([]float32, 4)}
		input.Data[i], signed.Data[i] = 1, -0.1
		g.Columns = append(g.Columns, GalleryColumn{Images: []Matrix{input, signed}, Caption: "image " + strconv.Itoa(i)})
	}
	r := record(g)
	tiles := r.tilesOf(4)
	if len(tiles) != 8 {
		t.Fatalf("%d tiles", len(tiles))
	}
	for i, column := range g.Columns {
		input, signed, caption := tiles[i], tiles[4+i], r.place(t, column.Caption)
		if slices.Index(input.colours, color.RGBA{255, 255, 255, 255}) != i || strings.Index(signed.signs(), "-") != i {
			t.Errorf("column %d shows %v over %s", i, input.colours, signed.signs())
		}
		if signed.X != input.X || caption.Y < signed.Bottom() || !meet(caption, Point{signed.Centre().X, caption.Y}) {
			t.Errorf("column %d is at %v and %v, and its caption at %v", i, input.Rect, signed.Rect, caption)
		}
	}
	for row, about := range g.Rows {
		if label, first := r.place(t, about.Label), tiles[4*row]; label.X > first.X || !meet(label, Point{label.X, first.Centre().Y}) {
			t.Errorf("%q is at %v, and its row begins at %v", about.Label, label, first.Rect)
		}
	}
}

func TestABarIsAsLongAsItsProbability(t *testing.T) {
	p := Probabilities{Names: []string{"cat", "dog", "cow"}, P: []float32{0.25, 0.625, 0.125}, Order: []int{1, 0, 2}}
	r := record(p)
	for class, name := range p.Names {
		y := r.place(t, name).Y
		level := slices.DeleteFunc(slices.Clone(r.fills), func(f filled) bool { return f.H > 100 || math.Abs(f.Centre().Y-y) > 1 })
		if len(level) != 2 {
			t.Fatalf("%s has %v, for a track and a bar", name, level)
		}
		track, bar := level[0], level[1]
		if bar.X != track.X || math.Abs(bar.W/track.W-float64(p.P[class])) > 1e-6 ||
			(bar.colour == Style{}.Ink().Accent) != (name == "dog") {
			t.Errorf("%s has the bar %v on the track %v", name, bar, track)
		}
	}
}

func TestClassesThatDoNotFitAreCounted(t *testing.T) {
	o := Probabilities{P: slices.Repeat([]float32{0.01}, 100)}
	for class := range o.P {
		o.Names, o.Order = append(o.Names, fmt.Sprint("c", class)), append(o.Order, class)
	}
	r := record(o)
	if r.place(t, "and 90 more").Y <= r.place(t, "c9").Y || len(r.places("c10")) > 0 || len(r.places("1.0%")) != 10 {
		t.Errorf("it writes %v", r.words)
	}
}

func TestALonePointsNameCoversNoOtherPoint(t *testing.T) {
	// The second point lies where the first one's name would go.
	s := Scatter{X: []float64{50, 50, 0, 100}, Y: []float64{50, 53, 0, 100}, Class: []int{0, 1, 2, 3}, Names: []string{"one", "two", "a", "b"}, Chosen: -1}
	r := record(s)
	if second := r.polygons[1].points[0]; r.place(t, "one").Y < second.Y+15 {
		t.Errorf("the name is at %v, and the other point at %v", r.place(t, "one"), second)
	}
}

func TestAThinnedMatrixKeepsItsContrast(t *testing.T) {
	const cols = 3001
	m := Matrix{Rows: 1, Cols: cols, Data: slices.Repeat([]float32{0, 1}, cols)[:cols]}
	r := new(narrow)
	c := Canvas{out: r, scale: 1}
	c.TileThinned(Rect{W: 100, H: 1}, m, Pixels)
	shades := map[uint8]int{}
	for _, colour := range r.tiles[0].colours {
		shades[colour.R]++
	}
	if shades[0]+shades[255] != 100 {
		t.Errorf("the shades are %v", shades)
	}
}

// narrow has a pixel to the point.
type narrow struct{ recording }

func (*narrow) resolution(r Rect, _, _ int) (h, w int) { return int(r.H), int(r.W) }
