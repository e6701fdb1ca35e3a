// Package ui is Kronoscope's window.
//
// Its parts share one session, which holds the data, the live run and the
// snapshot on show. Every frame each visible part pulls what it needs from the
// session, and touches its widgets only if something has changed.
package ui

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/test"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/portrait"
	"kronoscope/ui/internal/session"
)

// Options say what the window opens with.
type Options struct {
	// Run is the first run. One that has taken no step starts to play.
	Run *train.Run
	// Path is the file that Run came from, or "".
	Path string
	// Data is the run's data. If it is nil, DataError says why.
	Data      *data.Dataset
	DataError error

	Threads       int    // 0 means every core
	Tab           string // one of [Tabs]; "" is the first
	Theme         string // "light" or "dark"; "" is the user's last choice
	Width, Height int    // in points; 0 is the user's last choice
}

const (
	leastWidth, leastHeight = 1024, 600
	mostSide                = 8192
)

// Check says what is wrong with the tab, the theme or the size.
func (o Options) Check() error {
	if _, err := findTab(o.Tab); err != nil {
		return err
	}
	if o.Theme != "" && o.Theme != themeLight && o.Theme != themeDark {
		return fmt.Errorf("theme must be light or dark, not %q", o.Theme)
	}
	if o.Width != 0 && o.Width < leastWidth || o.Height != 0 && o.Height < leastHeight || max(o.Width, o.Height) > mostSide {
		return fmt.Errorf("the window must be from %d×%d to %d×%[3]d, not %d×%d", leastWidth, leastHeight, mostSide, o.Width, o.Height)
	}
	return nil
}

// frameTime is two of Fyne's own frames.
const frameTime = time.Second / 30

// Show opens the window and returns once it has closed, or ctx has ended, and
// the run has been kept in the user's data folder. Call it on the main goroutine.
func Show(ctx context.Context, app fyne.App, o Options) error {
	folder, lost := userFolder()
	w, err := newWindow(app, o, folder)
	if err != nil {
		return err
	}
	if lost != nil {
		w.report(fmt.Errorf("runs will be lost unless you save them: %w", lost))
	}
	if o.Run.Step == 0 && o.Data != nil {
		w.report(w.session.Play())
	}
	w.offerLastRun()

	open, closed := context.WithCancel(context.Background())
	go w.animate(open)
	defer context.AfterFunc(ctx, func() { fyne.Do(app.Quit) })()
	w.SetMaster()
	w.ShowAndRun()
	closed()
	return w.finish()
}

// animate asks for a frame at each tick, unless the last has yet to be served.
func (w *window) animate(ctx context.Context) {
	ticker := time.NewTicker(frameTime)
	defer ticker.Stop()
	var waiting atomic.Bool
	for range ticker.C {
		if ctx.Err() != nil {
			return
		}
		if waiting.CompareAndSwap(false, true) {
			fyne.Do(func() {
				if waiting.Store(false); ctx.Err() == nil {
					w.tick(time.Now())
				}
			})
		}
	}
}

// Screenshot draws the window to a PNG file with no display, scale pixels to
// the point, once its measurements are in. The run is paused, and the user's
// data folder is left alone. It replaces Fyne's current application.
func Screenshot(ctx context.Context, path string, o Options, scale float64) error {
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
	var file bytes.Buffer
	if err := png.Encode(&file, canvas.Capture()); err != nil {
		return err
	}
	return portrait.WriteFile(path, &file)
}

// settle ticks until the background is idle, and all that it found is on show.
func (w *window) settle(ctx context.Context) error {
	for ctx.Err() == nil {
		// Each tick is a second after the last, so that no part waits for its turn.
		if w.tick(w.now.Add(time.Second)); !w.session.Busy() {
			return nil
		}
		time.Sleep(5 * time.Millisecond)
	}
	return ctx.Err()
}

func (w *window) adopt(o Options) error {
	if err := w.session.Adopt(o.Run, o.Data, o.Path); err != nil {
		return err
	}
	if o.DataError != nil {
		w.report(session.WithoutData(o.DataError))
	}
	return nil
}
