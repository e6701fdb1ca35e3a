package ui

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"time"

	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/test"

	"kronoscope/data/output"
)

// Screenshot draws the window to a PNG file with no display, scale pixels to
// the point, once its measurements are in. The run is paused, and the user's
// data folder is left alone. It replaces Fyne's current application.
func Screenshot(ctx context.Context, path string, o Options, scale float64) error {
	// Fyne's off-screen driver complains if it is used from the main goroutine.
	done := make(chan error)
	go func() { done <- screenshot(ctx, path, o, scale) }()
	return <-done
}

func screenshot(ctx context.Context, path string, o Options, scale float64) error {
	const mostPixels = 100e6
	o.Theme = cmp.Or(o.Theme, themeLight)
	w, err := newWindow(test.NewApp(), o, "")
	if err != nil {
		return err
	}
	size := w.Canvas().Size()
	if !(scale >= 0.5 && float64(size.Width*size.Height)*scale*scale <= mostPixels) {
		err = fmt.Errorf("scale must be at least 0.5 and give at most %g megapixels, which %g does not", mostPixels/1e6, scale)
		return errors.Join(err, w.finish())
	}
	canvas := software.NewCanvas()
	canvas.SetPadded(false)
	canvas.SetScale(float32(scale))
	canvas.SetContent(w.Content())
	canvas.Resize(size)
	if err := errors.Join(w.settle(ctx), w.finish()); err != nil {
		return err
	}
	w.Content().Refresh() // Fyne drops the layout of a widget that has not been painted for a minute
	var file bytes.Buffer
	if err := png.Encode(&file, canvas.Capture()); err != nil {
		return err
	}
	return output.ReplacePicture(path, &file)
}

// settle ticks until the background is idle, and all that it found is on show.
func (w *window) settle(ctx context.Context) error {
	for ctx.Err() == nil {
		// Each tick is a second after the last, so that no part waits for its turn.
		w.tick(w.kit.Now.Add(time.Second))
		if !w.session.Jobs.Busy() {
			return nil
		}
		time.Sleep(5 * time.Millisecond)
	}
	return ctx.Err()
}
