package control

import "fyne.io/fyne/v2"

// OneOverTwo lays out three [Panels]: one across the top, and two below it. Top
// and Left are the shares of the height and of the width that come first.
type OneOverTwo struct{ Top, Left float32 }

// MinSize implements [fyne.Layout].
func (OneOverTwo) MinSize([]fyne.CanvasObject) fyne.Size { return panelLayout{}.MinSize(nil) }

// Layout implements [fyne.Layout].
func (o OneOverTwo) Layout(cards []fyne.CanvasObject, size fyne.Size) {
	x, y := float32(int(size.Width*o.Left)), float32(int(size.Height*o.Top))
	places := []fyne.Position{{}, {Y: y}, {X: x, Y: y}}
	sizes := []fyne.Size{{Width: size.Width, Height: y - Gutter}, {Width: x - Gutter, Height: size.Height - y}, size.SubtractWidthHeight(x, y)}
	alone := !cards[0].Visible() || !cards[1].Visible()
	for i, card := range cards {
		if alone {
			places[i], sizes[i] = fyne.Position{}, size
		}
		card.Move(places[i])
		card.Resize(sizes[i])
	}
}
