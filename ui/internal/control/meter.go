package control

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// A Meter is a thin bar that shows how far something has come.
type Meter struct {
	widget.BaseWidget
	share float32
}

// NewMeter makes an empty meter.
func NewMeter() *Meter {
	m := &Meter{}
	m.ExtendBaseWidget(m)
	return m
}

// Set fills a share of the meter, from 0 to 1.
func (m *Meter) Set(share float64) {
	if filled := float32(min(share, 1)); filled != m.share {
		m.share = filled
		m.Refresh()
	}
}

// CreateRenderer implements [fyne.Widget].
func (m *Meter) CreateRenderer() fyne.WidgetRenderer {
	const thickness = 4
	track, bar := &canvas.Rectangle{CornerRadius: thickness / 2}, &canvas.Rectangle{CornerRadius: thickness / 2}
	r := &renderer{objects: []fyne.CanvasObject{track, bar}, minSize: func() fyne.Size { return fyne.NewSquareSize(thickness) }}
	r.layout = func(size fyne.Size) {
		track.FillColor, bar.FillColor = theme.Color(theme.ColorNameInputBackground), theme.Color(theme.ColorNamePrimary)
		track.Move(fyne.NewPos(0, (size.Height-thickness)/2))
		bar.Move(track.Position())
		track.Resize(fyne.NewSize(size.Width, thickness))
		bar.Resize(fyne.NewSize(max(thickness, size.Width*m.share), thickness))
	}
	return r.of(m)
}
