package control

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/picture"
)

// Gestures wraps a panel's card, and reports drags and the wheel in the points
// of its picture.
type Gestures struct {
	widget.BaseWidget
	// OnGrabbed is told where a drag begins, and returns what follows the pointer from there.
	OnGrabbed func(at picture.Point) (move func(to picture.Point))
	// OnWheel is told how far the wheel has turned, upwards positive, in points.
	OnWheel func(at picture.Point, distance float64)

	card fyne.CanvasObject
	view *View
	move func(to picture.Point)
}

// AddGestures makes a panel answer to drags and the wheel. Call it before the card is placed.
func AddGestures(p *Panel) *Gestures {
	g := &Gestures{card: p.Card, view: p.View}
	g.ExtendBaseWidget(g)
	p.Card = g
	return g
}

// CreateRenderer implements [fyne.Widget].
func (g *Gestures) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(g.card) }

func (g *Gestures) inView(p fyne.Position) picture.Point {
	locate := fyne.CurrentApp().Driver().AbsolutePositionForObject
	p = p.Add(locate(g)).Subtract(locate(g.view))
	return picture.Point{X: float64(p.X), Y: float64(p.Y)}
}

// Dragged implements [fyne.Draggable].
func (g *Gestures) Dragged(e *fyne.DragEvent) {
	if g.move == nil {
		g.move = g.OnGrabbed(g.inView(e.Position.Subtract(e.Dragged)))
	}
	g.move(g.inView(e.Position))
}

// DragEnd implements [fyne.Draggable].
func (g *Gestures) DragEnd() { g.move = nil }

// Scrolled implements [fyne.Scrollable].
func (g *Gestures) Scrolled(e *fyne.ScrollEvent) {
	g.OnWheel(g.inView(e.Position), float64(e.Scrolled.DY))
}
