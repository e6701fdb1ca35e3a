package control

import (
	"slices"

	"fyne.io/fyne/v2"
)

// PanelRows lays out [Panels] in rows, in reading order.
type PanelRows []PanelRow

// A PanelRow has a share of the height, and gives each of its panels a share of the width.
type PanelRow struct {
	Height float32
	Widths []float32
}

// MinSize implements [fyne.Layout].
func (PanelRows) MinSize([]fyne.CanvasObject) fyne.Size { return leastPanels }

// layOutVisible sets the visible cards side by side, but for two that are of different rows, which stay one over the other.
func (rows PanelRows) layOutVisible(cards []fyne.CanvasObject, size fyne.Size) {
	var visible []fyne.CanvasObject
	var heights []float32
	left := cards
	for _, row := range rows {
		own := slices.DeleteFunc(slices.Clone(left[:len(row.Widths)]), func(card fyne.CanvasObject) bool { return !card.Visible() })
		if left = left[len(row.Widths):]; len(own) > 0 {
			visible, heights = append(visible, own...), append(heights, row.Height)
		}
	}
	if len(visible) != 2 || len(heights) != 2 {
		sideBySide{}.Layout(cards, size)
		return
	}
	upper := heights[0] / (heights[0] + heights[1])
	PanelRows{{Height: upper, Widths: []float32{1}}, {Height: 1 - upper, Widths: []float32{1}}}.Layout(visible, size)
}

// Layout implements [fyne.Layout].
func (rows PanelRows) Layout(cards []fyne.CanvasObject, size fyne.Size) {
	if slices.ContainsFunc(cards, func(card fyne.CanvasObject) bool { return !card.Visible() }) { // a few have the room to themselves
		rows.layOutVisible(cards, size)
		return
	}
	// Whole numbers keep the pictures on the screen's pixels.
	edge := func(length, share float32) float32 { return float32(int((length+Gutter)*share + 0.01)) }
	var above float32
	for _, row := range rows {
		top, foot := edge(size.Height, above), edge(size.Height, above+row.Height)
		var before float32
		for _, width := range row.Widths {
			left, right := edge(size.Width, before), edge(size.Width, before+width)
			cards[0].Move(fyne.NewPos(left, top))
			cards[0].Resize(fyne.NewSize(right-left-Gutter, foot-top-Gutter))
			cards, before = cards[1:], before+width
		}
		above += row.Height
	}
}
