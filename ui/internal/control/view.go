package control

import (
	"image"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/picture"
)

// A View shows a picture at device pixels, and tells it where the pointer is.
type View struct {
	widget.BaseWidget
	// Restyle, if set, adjusts the theme's style for this picture.
	Restyle func(*picture.Style)
	// OnTapped, if set, is told of a click, and of the cell under it if there is one.
	OnTapped func(spot picture.Spot, onCell bool)
	// CursorOn, if set, gives the pointer's shape over a cell.
	CursorOn func(picture.Spot) desktop.Cursor

	picture picture.Picture
	screen  picture.Screen
	raster  *canvas.Raster
	cost    time.Duration
	scale   float64 // device pixels to the point, as last drawn; on a Retina screen the canvas's own is 1
}

// NewView makes an empty view.
func NewView() *View {
	v := &View{picture: picture.Message(""), scale: 1}
	v.raster = NewRaster(v.draw)
	v.raster.SetMinSize(fyne.NewSize(120, 60))
	v.ExtendBaseWidget(v)
	return v
}

// Picture is what the view shows.
func (v *View) Picture() picture.Picture { return v.picture }

// SetPicture shows p from the next frame on. p must not change after that.
func (v *View) SetPicture(p picture.Picture) {
	v.picture = p
	v.raster.Refresh()
}

// Style is the style that the view draws in.
func (v *View) Style() picture.Style {
	style := Style()
	style.Panel = true
	if v.Restyle != nil {
		v.Restyle(&style)
	}
	return style
}

// Cost is how long the last picture took to draw.
func (v *View) Cost() time.Duration { return v.cost }

func (v *View) draw(w, h int) image.Image {
	defer func(began time.Time) { v.cost = time.Since(began) }(time.Now())
	v.screen.Style = v.Style()
	if size := v.Size(); size.Width > 0 {
		// Fyne rounds the size up to whole pixels; the screen's scale is in tenths.
		v.scale = max(0.1, float64(int(float32(w)/size.Width*10+0.5))/10)
	}
	return v.screen.Draw(v.picture, w, h, v.scale)
}

// CreateRenderer implements [fyne.Widget].
func (v *View) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(v.raster) }

// MouseIn implements [desktop.Hoverable].
func (v *View) MouseIn(e *desktop.MouseEvent) { v.MouseMoved(e) }

// MouseMoved implements [desktop.Hoverable].
func (v *View) MouseMoved(e *desktop.MouseEvent) {
	v.screen.Pointer = &picture.Point{X: float64(e.Position.X), Y: float64(e.Position.Y)}
	v.raster.Refresh()
}

// MouseOut implements [desktop.Hoverable].
func (v *View) MouseOut() {
	v.screen.Pointer = nil
	v.raster.Refresh()
}

// Cursor implements [desktop.Cursorable].
func (v *View) Cursor() desktop.Cursor {
	if spot, onCell := v.screen.Spot(); onCell && v.CursorOn != nil {
		return v.CursorOn(spot)
	}
	return desktop.DefaultCursor
}

// Tapped implements [fyne.Tappable].
func (v *View) Tapped(e *fyne.PointEvent) {
	if v.OnTapped != nil {
		v.OnTapped(v.SpotAt(picture.Point{X: float64(e.Position.X), Y: float64(e.Position.Y)}))
	}
}

// SpotAt gives the cell at a point of the view, if there is one. It does not wait for a frame to find it.
func (v *View) SpotAt(at picture.Point) (picture.Spot, bool) {
	return picture.Locate(v.picture, v.Style(), float64(v.Size().Width), float64(v.Size().Height), v.scale, at)
}
