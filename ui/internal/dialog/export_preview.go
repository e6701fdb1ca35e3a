package dialog

import (
	"fmt"
	"image"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
)

// A preview shows a page at its true size. One that is too large is shrunk, or on request scrolls.
type preview struct {
	content, controls fyne.CanvasObject
	raster            *canvas.Raster
	edge              *canvas.Rectangle
	scale             *control.Text
	scroll            *widget.Check

	picture picture.Picture
	page    picture.Page
	screen  picture.Screen
}

// unitsPerInch is the length of an inch on the screen. Fyne scales its units to 120
// an inch where it measures the monitor, and on Windows follows the system's 96.
func unitsPerInch() float32 {
	if runtime.GOOS == "windows" {
		return 96
	}
	return 120
}

func newPreview() *preview {
	p := &preview{picture: picture.Message(""), page: picture.Page{Width: 72, Height: 72}, scale: control.NewCaption("")}
	p.raster, p.edge = control.NewRaster(p.draw), canvas.NewRectangle(theme.Color(theme.ColorNameDisabled))
	p.scale.Ems = 9
	p.content = container.NewScroll(container.New(p, p.edge, p.raster))
	p.scroll = widget.NewCheck("Never shrink", func(bool) { p.content.Refresh() })
	p.controls = container.NewHBox(p.scale, p.scroll)
	return p
}

func (p *preview) show(shown picture.Picture, page picture.Page, style picture.Style) {
	p.picture, p.page, p.screen.Style = shown, page, style
	p.content.Refresh()
}

func (p *preview) trueSize() fyne.Size {
	return fyne.NewSize(float32(p.page.Width/72)*unitsPerInch(), float32(p.page.Height/72)*unitsPerInch())
}

func (p *preview) update() {
	if share := p.raster.Size().Width / p.trueSize().Width; share < 0.995 {
		p.scale.Set(fmt.Sprintf("%.0f%% of true size", 100*share))
	} else {
		p.scale.Set("True size")
	}
}

// MinSize implements [fyne.Layout].
func (p *preview) MinSize([]fyne.CanvasObject) fyne.Size {
	const largest = 3000 // a poster's picture would not fit in a texture
	if !p.scroll.Checked {
		return fyne.Size{}
	}
	return p.trueSize().AddWidthHeight(2, 2).Min(fyne.NewSquareSize(largest))
}

// Layout implements [fyne.Layout].
func (p *preview) Layout(_ []fyne.CanvasObject, space fyne.Size) {
	size := p.trueSize()
	shrink := max(0, min(1, (space.Width-2)/size.Width, (space.Height-2)/size.Height))
	size = fyne.NewSize(float32(int(size.Width*shrink+0.5)), float32(int(size.Height*shrink+0.5)))
	at := fyne.NewPos(float32(int(space.Width-size.Width)/2), float32(int(space.Height-size.Height)/2))
	p.raster.Move(at)
	p.raster.Resize(size)
	p.edge.Move(at.SubtractXY(1, 1))
	p.edge.Resize(size.AddWidthHeight(2, 2))
}

func (p *preview) draw(w, h int) image.Image {
	return overChecks(p.screen.Draw(p.picture, w, h, float64(w)/p.page.Width), p.screen.Style.Dark)
}

// overChecks lays an image over the usual sign of transparency.
func overChecks(img *image.RGBA, dark bool) *image.RGBA {
	const side = 8
	shades := [2]int{255, 228}
	if dark {
		shades = [2]int{40, 64}
	}
	for y := range img.Rect.Dy() {
		row := img.Pix[img.PixOffset(0, y):][:4*img.Rect.Dx()]
		for x := range img.Rect.Dx() {
			pixel := row[4*x:][:4]
			if pixel[3] == 255 {
				continue
			}
			behind := uint8(shades[(x/side+y/side)%2] * (255 - int(pixel[3])) / 255)
			pixel[0], pixel[1], pixel[2], pixel[3] = pixel[0]+behind, pixel[1]+behind, pixel[2]+behind, 255
		}
	}
	return img
}
