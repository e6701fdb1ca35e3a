package playground

import (
	"fmt"
	"math"
	"slices"

	"kronoscope/model/toy"
	"kronoscope/ui/internal/picture"
)

// A MemoryView is a moment of the memory. It does not change.
type MemoryView struct {
	store       *store // may be a little behind, and is nil at first
	current     bool   // it is not behind
	stored      int
	pad, target toy.Pattern
	fall        *fall
	shown       int
	capacities  []toy.Capacity
}

// View returns this moment.
func (m *Memory) View() MemoryView {
	v := MemoryView{store: m.store.Value, current: m.store.Has(m.key()), stored: m.stored, pad: m.pad, target: m.target, fall: m.fall, shown: m.shown}
	for i := range m.capacities.measured() {
		v.capacities = append(v.capacities, m.capacities[i].Value)
	}
	return v
}

// Equal reports whether two views look the same.
func (v MemoryView) Equal(w MemoryView) bool {
	return v.store == w.store && v.current == w.current && v.stored == w.stored && v.fall == w.fall &&
		len(v.capacities) == len(w.capacities) && slices.Equal(v.pad, w.pad) && slices.Equal(v.target, w.target)
}

func (v MemoryView) holds() bool { return v.store != nil && v.store.Memory != nil }

// wrong counts the pixels of the pad that differ from the pattern that it was made from.
func (v MemoryView) wrong() float64 {
	if v.target == nil {
		return math.NaN()
	}
	return float64(v.pad.Distance(v.target))
}

// energies are those of the recall so far, or else that of the pad alone.
func (v MemoryView) energies() []float64 {
	if v.fall == nil {
		return []float64{v.store.Energy(v.pad)}
	}
	return v.fall.energies[:v.shown+1]
}

// onAndOff keeps both kinds of pixel apart from the page, in either theme.
var onAndOff = picture.Scale{Lo: -0.12, Hi: 1, Palette: picture.Blues}

func matrixOf(p toy.Pattern) picture.Matrix {
	return picture.Matrix{Rows: padSide, Cols: padSide, Data: p}
}

// DrawRecall pictures the pad, and its energy as it falls.
func (v MemoryView) DrawRecall() picture.Titled {
	return picture.Titled{Title: "Recall", Picture: recall{v}, Caption: v.verdict()}
}

// verdict says what the pad is, and once it has come to rest what it has come to.
func (v MemoryView) verdict() string {
	if v.fall == nil || v.shown < len(v.fall.flips) {
		switch wrong := v.wrong(); {
		case wrong > 0 && v.fall == nil:
			return fmt.Sprintf("%.0f of the %d pixels are wrong, and marked in orange. Press Recall.", wrong, padPixels)
		case wrong > 0:
			return fmt.Sprintf("%.0f of the %d pixels are wrong, and marked in orange.", wrong, padPixels)
		case wrong == 0:
			return "Damage the pattern or draw on it, and press Recall."
		}
		return "Draw a pattern and store it, or press Recall."
	}
	nearest, off := 0, padPixels
	for i, p := range v.fall.in.patterns {
		if d := v.pad.Distance(p); min(d, padPixels-d) < min(off, padPixels-off) || i == 0 {
			nearest, off = i, d
		}
	}
	switch tolerated := int(toy.Tolerance * padPixels); {
	case off == 0:
		return fmt.Sprintf("At rest on pattern %d, exactly.", nearest+1)
	case off <= tolerated:
		return fmt.Sprintf("At rest on pattern %d, but for %d of its pixels.", nearest+1, off)
	case padPixels-off <= tolerated:
		return fmt.Sprintf("At rest on the negative of pattern %d, which was never stored.", nearest+1)
	}
	return "At rest in a false valley: this was never stored."
}

type recall struct{ MemoryView }

// Draw implements [picture.Picture]. The spot is the pixel of the pad.
func (r recall) Draw(c *picture.Canvas, box picture.Rect) {
	var pad, rest picture.Rect
	whole := func(side float64) float64 { return padSide * math.Floor(side/padSide) }
	if beside, above := whole(min(box.W*0.5, box.H)), whole(min(box.W, box.H*0.6)); beside > above {
		pad = picture.Point{X: box.X + beside/2, Y: box.Centre().Y}.Around(beside, beside)
		rest = picture.Rect{X: pad.Right() + c.Em(1), Y: pad.Y, W: box.W - beside - c.Em(1), H: beside}
	} else {
		pad = picture.Point{X: box.Centre().X, Y: box.Y + above/2}.Around(above, above)
		rest = box.Inset(0, above+c.Em(0.8), 0, 0)
	}
	pad.X, pad.Y = math.Floor(pad.X), math.Floor(pad.Y)
	if r.holds() && rest.H > c.Em(5) && !c.Locating() {
		r.chart().Draw(c, rest)
	}
	r.drawPad(c, pad)
}

func (r recall) drawPad(c *picture.Canvas, pad picture.Rect) {
	pitch := pad.W / padSide
	cell := func(pixel int) picture.Rect {
		return picture.Rect{X: pad.X + pitch*float64(pixel%padSide), Y: pad.Y + pitch*float64(pixel/padSide), W: pitch, H: pitch}
	}
	c.MarkData(pad)
	for pixel, shade := range r.pad {
		c.Fill(cell(pixel).Inset(0, 0, 1, 1), c.Colour(onAndOff, shade))
		if r.target != nil && shade != r.target[pixel] {
			c.Dot(cell(pixel).Centre(), pitch/6, c.Ink.Series(chainColour))
		}
	}
	if r.fall != nil && r.shown > 0 && r.shown < len(r.fall.flips) {
		c.Frame(cell(r.fall.flips[r.shown-1]).Grow(-pitch/10), c.Ink.Series(dataColour), pitch/10)
	}
	if row, col, ok := c.PointedCell(pad, padSide, padSide); ok {
		c.Frame(cell(row*padSide+col).Grow(-2), c.Ink.Accent, 2)
	}
}

// chart keeps its axes throughout a recall, so that the line is seen to fall.
func (r recall) chart() picture.Chart {
	all, line := r.energies(), picture.Series{Y: r.energies(), Colour: chainColour}
	if r.fall != nil {
		all = r.fall.energies
	}
	for flips := range line.Y {
		line.X = append(line.X, float64(flips))
	}
	last := len(line.Y) - 1
	now := picture.Series{X: line.X[last:], Y: line.Y[last:], Doubtful: []bool{false}, Colour: chainColour}
	chart := picture.Chart{Series: []picture.Series{line, now}, XLabel: "steps of the recall", YLabel: "energy", XMax: float64(max(len(all), 20))}
	if r.target != nil {
		level := r.store.Energy(r.target)
		chart.Limits, all = []picture.Limit{{Name: "the undamaged pattern", Y: level}}, append(slices.Clip(all), level)
	}
	least, most := slices.Min(all), slices.Max(all)
	margin := max((most-least)/8, 2)
	chart.YBounds = picture.Bounds{From: least - margin, To: most + margin}
	return chart
}

// DrawStored pictures each stored pattern over what is recalled from a damaged copy. The spot's Col is the pattern.
func (v MemoryView) DrawStored() picture.Titled {
	t := picture.Titled{Title: "Stored", Picture: picture.Message("Nothing is stored. Draw on the pad, and store it.")}
	if !v.holds() {
		return t
	}
	s, g := v.store, picture.Gallery{Rows: []picture.GalleryRow{{Label: "stored", Scale: onAndOff}, {Label: "recalled", Scale: onAndOff}}}
	const mostWithCues = 8 // more would be too small
	withCues := len(s.patterns) <= mostWithCues
	if withCues {
		g.Rows = slices.Insert(g.Rows, 1, picture.GalleryRow{Label: "damaged", Scale: onAndOff})
	}
	for i, p := range s.patterns {
		column := picture.GalleryColumn{
			Images: []picture.Matrix{matrixOf(p), matrixOf(s.trial.Ends[i])}, Caption: "✓", Wrong: !s.trial.Recalled[i],
			Tip: []string{fmt.Sprint("Pattern ", i+1), fmt.Sprintf("recalled with %d wrong", p.Distance(s.trial.Ends[i])), "Click to put it on the pad"},
		}
		if withCues {
			column.Images = slices.Insert(column.Images, 1, matrixOf(s.trial.Cues[i]))
		}
		if column.Wrong {
			column.Caption = "✗"
		}
		g.Columns = append(g.Columns, column)
	}
	t.Picture, t.Caption = g, fmt.Sprintf("%s recalls %.0f of %d, from copies with %.0f%% of the pixels flipped.",
		s.name, s.trial.Share*float64(len(s.patterns)), len(s.patterns), 100*toy.TrialDamage)
	if !v.current {
		t.Caption = "Storing…"
	}
	return t
}
