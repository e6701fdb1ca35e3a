package control

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/picture"
)

// A Timeline is a progress bar that can be dragged back. Places on it are shares of its length.
type Timeline struct {
	widget.BaseWidget
	// OnMoved is told where the user has clicked, or dragged to.
	OnMoved func(share float64)

	shown, reached float32
	ticks          []float32
}

const thumbRadius = 7

// NewTimeline makes a timeline at its start.
func NewTimeline(moved func(share float64)) *Timeline {
	t := &Timeline{OnMoved: moved}
	t.ExtendBaseWidget(t)
	return t
}

// Display puts the thumb at shown, fills the bar faintly as far as reached, and marks the ticks.
func (t *Timeline) Display(shown, reached float64, ticks []float32) {
	round := func(share float64) float32 {
		const places = 2000 // a move too small to see is not worth a repaint
		return float32(int(min(share, 1)*places)) / places
	}
	if round(shown) != t.shown || round(reached) != t.reached || !slices.Equal(ticks, t.ticks) {
		t.shown, t.reached, t.ticks = round(shown), round(reached), ticks
		t.Refresh()
	}
}

// Tapped implements [fyne.Tappable].
func (t *Timeline) Tapped(e *fyne.PointEvent) {
	t.OnMoved(float64(min(max((e.Position.X-thumbRadius)/max(t.Size().Width-2*thumbRadius, 1), 0), 1)))
}

// Dragged implements [fyne.Draggable].
func (t *Timeline) Dragged(e *fyne.DragEvent) { t.Tapped(&e.PointEvent) }

// DragEnd implements [fyne.Draggable].
func (*Timeline) DragEnd() {}

// CreateRenderer implements [fyne.Widget].
func (t *Timeline) CreateRenderer() fyne.WidgetRenderer {
	const thickness, mostTicks = 4, 24
	track, reached, shown, thumb := &canvas.Rectangle{}, &canvas.Rectangle{}, &canvas.Rectangle{}, &canvas.Circle{}
	r := &renderer{objects: []fyne.CanvasObject{track, reached, shown}, minSize: func() fyne.Size {
		return fyne.NewSquareSize(2*thumbRadius + 4)
	}}
	bars := len(r.objects)
	r.layout = func(size fyne.Size) {
		length, middle, ink := size.Width-2*thumbRadius, size.Height/2, Style().Ink()
		place := func(o fyne.CanvasObject, left, width, height float32) {
			o.Move(fyne.NewPos(thumbRadius+left, middle-height/2))
			o.Resize(fyne.NewSize(width, height))
		}
		track.FillColor, reached.FillColor = theme.Color(theme.ColorNameInputBackground), picture.Fade(ink.Accent, 0.3)
		shown.FillColor, thumb.FillColor = ink.Accent, ink.Accent
		place(track, 0, length, thickness)
		place(reached, 0, length*t.reached, thickness)
		place(shown, 0, length*t.shown, thickness)
		place(thumb, length*t.shown-thumbRadius, 2*thumbRadius, 2*thumbRadius)

		ticks := t.ticks[max(0, len(t.ticks)-mostTicks):]
		if len(r.objects) != bars+len(ticks)+1 {
			r.objects = slices.Clone(r.objects[:bars])
			for range ticks {
				r.objects = append(r.objects, &canvas.Rectangle{})
			}
			r.objects = append(r.objects, thumb)
		}
		for i, at := range ticks {
			tick := r.objects[bars+i].(*canvas.Rectangle)
			tick.FillColor = ink.Muted
			place(tick, length*at-1, 2, 3*thickness)
		}
	}
	return r.of(t)
}
