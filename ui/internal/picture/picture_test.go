package picture

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/color"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"kronoscope/model/words"

	"pgregory.net/rapid"
)

// drawing is a picture made of a function.
type drawing func(c *Canvas, box Rect)

func (d drawing) Draw(c *Canvas, box Rect) { d(c, box) }

func TestTileShowsEachValueAsABlock(t *testing.T) {
	m := Matrix{2, 3, []float32{0, 1, 0, 1, -5, float32(math.NaN())}}
	img := new(Screen).Draw(drawing(func(c *Canvas, _ Rect) { c.Tile(Rect{0, 0, 15, 10}, m, Pixels) }), 30, 20, 2)
	for y := range 20 {
		for x := range 30 {
			want := color.RGBA{A: 255}
			if m.Row(y / 10)[x/10] == 1 {
				want = color.RGBA{255, 255, 255, 255}
			}
			if got := img.RGBAAt(x, y); got != want {
				t.Fatalf("pixel (%d, %d) is %v, want %v", x, y, got, want)
			}
		}
	}
}

func TestFactoredBankLooksLikeItsDenseFilters(t *testing.T) {
	factored, dense := record(sampleBank(4)).tilesOf(28*28), record(denseBank(4)).tilesOf(28*28)
	if len(dense) != 16 || !slices.EqualFunc(factored, dense, func(a, b tiled) bool { return slices.Equal(a.colours, b.colours) }) {
		t.Errorf("%d factored tiles differ from %d dense ones", len(factored), len(dense))
	}
}

func TestOneStrongWeightOrFilterDoesNotBleachTheRest(t *testing.T) {
	b := FilterBank{K: 1, L: 5, I: 20, J: 20, W: slices.Repeat([]float32{1}, 5*400)}
	for i := range 400 {
		b.W[i] = 1000
	}
	b.W[400] = 20
	for _, b.OwnScale = range []bool{false, true} {
		for i, tile := range record(b).tilesOf(400) {
			if strings.Count(tile.signs(), "+") != 400 {
				t.Errorf("own scale %v: tile %d is pale", b.OwnScale, i)
			}
		}
	}
}

func TestEmptyFiltersDoNotSetTheScale(t *testing.T) {
	if got := typical([]float32{1e-20, 0, 2, 1e-9, 1e-12, 0}); got != 2 {
		t.Errorf("the scale ends at %g", got)
	}
}

func TestSpotIsTheCellThatIsPainted(t *testing.T) {
	m := Confusion{Classes: []string{"a", "b", "c"}, Counts: []int{0, 0, 0, 0, 0, 9, 0, 0, 0}}
	var s Screen
	img := s.Draw(m, 300, 240, 1)
	full := color.RGBA(bluesLight.at(1))
	for x := range 300 {
		if img.RGBAAt(x, 100) == full {
			s.Pointer = &Point{float64(x + 2), 100}
			break
		}
	}
	s.Draw(m, 300, 240, 1)
	if spot, ok := s.Spot(); !ok || spot != (Spot{Row: 1, Col: 2}) {
		t.Errorf("spot is %v, %v; want row 1, column 2", spot, ok)
	}
}

func TestThinningKeepsASpike(t *testing.T) {
	s := Series{X: make([]float64, 100_000), Y: make([]float64, 100_000)}
	for i := range s.X {
		s.X[i] = float64(i)
	}
	s.Y[54_321], s.Y[7] = 1, math.NaN()
	new(Screen).Draw(drawing(func(c *Canvas, box Rect) {
		ch := Chart{Series: []Series{s}}
		a, _ := ch.drawAxes(c, box)
		pts := ch.trace(c, a, s, func(i int) float64 { return s.Y[i] })
		if len(pts) > 800 || !slices.Contains(pts, Point{a.x(54_321), a.y(1)}) {
			t.Errorf("%d points for 400 pixels, or the spike is lost", len(pts))
		}
	}), 400, 300, 1)
}

func TestEveryPictureFillsAnyScreen(t *testing.T) {
	all := append(samples(), sampleBank(64), sampleConfusion(200), Chart{}, Chart{LogY: true}, Gallery{}, HeatMap{}, Grid{})
	rapid.Check(t, func(t *rapid.T) {
		w, h := rapid.IntRange(1, 500).Draw(t, "w"), rapid.IntRange(1, 400).Draw(t, "h")
		s := Screen{
			Style: Style{
				Dark: rapid.Bool().Draw(t, "dark"), TextScale: rapid.Float64Range(1, 2).Draw(t, "text"),
				Gap: rapid.Float64Range(-1, 9).Draw(t, "gap"),
			},
			Pointer: &Point{rapid.Float64Range(0, float64(w)).Draw(t, "x"), rapid.Float64Range(0, float64(h)).Draw(t, "y")},
		}
		if !s.Draw(all[rapid.IntRange(0, len(all)-1).Draw(t, "picture")], w, h, rapid.Float64Range(1, 2).Draw(t, "scale")).Opaque() {
			t.Error("some pixels are unpainted")
		}
	})
}

func write(t *testing.T, format string, style Style) *bytes.Buffer {
	t.Helper()
	var file bytes.Buffer
	if err := Write(&file, format, Grid{Cols: 3, Pictures: samples()}, Page{900, 720, 144}, style); err != nil {
		t.Fatal(err)
	}
	return &file
}

func TestSVGKeepsNamesAsText(t *testing.T) {
	var texts []string
	for decoder := xml.NewDecoder(write(t, "svg", Style{})); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
	for _, want := range []string{"Filter bank U⊗V", "Σ<é>&0"} {
		if !slices.Contains(texts, want) {
			t.Errorf("no text %q", want)
		}
	}
}

func TestPDFEmbedsAUnicodeFont(t *testing.T) {
	file := write(t, "pdf", Style{}).String()
	for _, want := range []string{"%PDF-", "/ToUnicode", "/FontFile2", "/MediaBox [0 0 900.00 720.00]"} {
		if !strings.Contains(file, want) {
			t.Errorf("no %s", want)
		}
	}
}

func TestPNGHasItsSizeDensityAndGround(t *testing.T) {
	file := write(t, "png", Style{Ground: Transparent})
	if !bytes.Contains(file.Bytes(), []byte("pHYs\x00\x00\x16\x25")) { // 5,669 pixels a metre
		t.Error("144 DPI is not recorded")
	}
	img, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	if _, _, _, alpha := img.At(0, 0).RGBA(); img.Bounds().Dx() != 1800 || img.Bounds().Dy() != 1440 || alpha != 0 {
		t.Errorf("bounds %v and alpha %d", img.Bounds(), alpha)
	}
}

func TestWriteRefusesAbsurdPages(t *testing.T) {
	for _, page := range []Page{{0, 100, 72}, {100, math.NaN(), 72}, {100, 100, 0}, {14000, 14000, 600}} {
		if Write(io.Discard, "png", Message(""), page, Style{}) == nil {
			t.Errorf("%v was accepted", page)
		}
	}
}

func TestNumber(t *testing.T) {
	for v, want := range map[float64]string{0: "0", -0.1678: "−0.17", 1234: "1200", 3e-7: "3.0e−7", math.Inf(1): "–"} {
		if got := words.Number(v, 2); got != want {
			t.Errorf("words.Number(%g) is %q, want %q", v, got, want)
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	for name, p := range map[string]Picture{
		"bank15": sampleBank(15), "bank64": sampleBank(64), "dense64": denseBank(64), "gallery": sampleGallery(),
		"chart500": sampleChart(500), "chart20000": sampleChart(20_000), "confusion10": sampleConfusion(10),
		"confusion200": sampleConfusion(200),
	} {
		b.Run(name, func(b *testing.B) {
			var s Screen
			for b.Loop() {
				s.Draw(p, 560, 400, 1)
			}
		})
	}
}
