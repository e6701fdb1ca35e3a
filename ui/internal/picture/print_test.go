package picture

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func recordIn(p Picture, style Style, w, h float64) *recording {
	r := new(recording)
	c := Canvas{Style: style, out: r, scale: 1, bounds: Rect{W: w, H: h}}
	c.render(p)
	return r
}

func fan(lines int) Chart {
	var ch Chart
	for i := range lines {
		ch.Series = append(ch.Series, Series{
			Name: fmt.Sprint("a run with a long name, ", i), Colour: i, X: []float64{0, 1, 2}, Y: []float64{0, float64(i), 9},
		})
	}
	return ch
}

func TestCurvesDifferByDashInPrintAndInGrey(t *testing.T) {
	for _, style := range []Style{{Print: true}, {Palette: Grey}} {
		patterns := map[string]bool{}
		for _, l := range recordIn(fan(6), style, 600, 400).lines {
			if len(l.points) != 3 {
				continue
			}
			patterns[fmt.Sprint(l.pen.pattern())] = true
			if c := l.pen.Colour; style.Palette == Grey && (c.R != c.G || c.G != c.B) {
				t.Errorf("a grey curve is %v", c)
			}
		}
		if len(patterns) != 6 {
			t.Errorf("in %+v six curves have the patterns %v", style, patterns)
		}
	}
}

func TestALegendThatGivesWaySaysHowMuchItLeftOut(t *testing.T) {
	b := Measure(Titled{Caption: strings.Repeat("words ", 300), Picture: fan(20)},
		Page{Width: 245, Height: 150}, Style{Print: true, TextScale: 8.0 / OrdinaryText})
	named := 0
	for _, text := range b.Texts {
		if strings.HasPrefix(text.Text, "a run") {
			named++
		}
	}
	counted := slices.ContainsFunc(b.Texts, func(text TextBox) bool { return text.Text == fmt.Sprint("+", 20-named, " more") })
	if !counted || b.DataShare() < 0.25 {
		t.Errorf("%d names, counted: %v; data on %.0f%%", named, counted, 100*b.DataShare())
	}
}

func TestDataShareCountsTilesOnceAndNoColourBar(t *testing.T) {
	b := Measure(drawing(func(c *Canvas, _ Rect) {
		c.Tile(Rect{0, 0, 50, 40}, Matrix{1, 1, []float32{1}}, Pixels)
		c.MarkData(Rect{25, 0, 50, 40})
		c.colourBar(Rect{0, 50, 50, 50}, Grey)
	}), Page{Width: 100, Height: 100}, Style{})
	if share := b.DataShare(); math.Abs(share-0.3) > 0.005 || len(b.Keys) != 1 {
		t.Errorf("the share is %g, beside %d keys", share, len(b.Keys))
	}
}
