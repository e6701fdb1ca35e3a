package control

import (
	"image"

	"fyne.io/fyne/v2/canvas"

	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
)

// OnDrawingFault is told of a panic in drawing a raster, in the middle of Fyne's painting.
// While it is nil, as in tests and screenshots, such a panic is not caught.
var OnDrawingFault func(error)

// Undrawable stands in for a picture that met a fault.
const Undrawable picture.Message = "This picture could not be drawn, because of a fault in the program."

// NewRaster makes a raster of device pixels that survives a panic in draw. Fyne's loop would not.
func NewRaster(draw func(w, h int) image.Image) *canvas.Raster {
	raster := &canvas.Raster{ScaleMode: canvas.ImageScalePixels}
	raster.Generator = func(w, h int) (img image.Image) {
		w, h = max(w, 1), max(h, 1)
		if OnDrawingFault == nil {
			return draw(w, h)
		}
		fault := jobs.Try(func() error {
			img = draw(w, h)
			return nil
		})
		if fault == nil {
			return img
		}
		OnDrawingFault(fault)
		screen := picture.Screen{Style: Style()}
		screen.Style.Panel = true
		return screen.Draw(Undrawable, w, h, float64(w)/float64(max(raster.Size().Width, 1)))
	}
	return raster
}
