// Package ui is Kronoscope's window.
//
// This package is the shell: menus, toolbar, sidebar and status bar. Tabs and
// dialogs are packages under internal, and see the window only as a host.
//
// The parts share one session, which holds the data, the live run and the
// snapshot on show. Every frame each visible part pulls what it needs from the
// session, and touches its widgets only if something has changed.
package ui

import (
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"

	"kronoscope/data"
	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/lesson"
	"kronoscope/ui/internal/quietlog"
	"kronoscope/ui/internal/session"
	"kronoscope/ui/internal/softgl"
)

func init() { quietlog.End() }

// Options say what the window opens with.
type Options struct {
	// Run is the first run. One that has taken no step starts to play.
	Run *train.Run
	// Path is the file that Run came from, or "".
	Path string
	// Data is the run's data. If it is nil, DataError says why.
	Data      *data.Dataset
	DataError error
	// Sweep, unless it is nil, is the folder of a sweep to show.
	Sweep *explore.Folder
	// Lesson, unless it is "", is the file of a lesson to give.
	Lesson string

	Threads       int    // 0 means every core
	Tab           string // one of [Tabs]; "" is the first
	Theme         string // "light" or "dark"; "" is the user's last choice
	Width, Height int    // in points; 0 is the user's last choice
	// Screen is the size in pixels of the screen that the window must fit, or zero if that is not known.
	Screen image.Point
}

// Check says what is wrong with the lesson, the tab, the theme or the size.
func (o Options) Check() error {
	if o.Lesson != "" {
		if _, err := lesson.Open(o.Lesson, lessonPlaces()); err != nil {
			return err
		}
	}
	if _, err := locate(o.Tab); err != nil {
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
	if softgl.InUse() {
		softgl.FavourDrawing()
		app.Settings().SetTheme(control.Theme{Flat: true})
	}
	w, err := openFirst(app, o)
	if err != nil {
		return err
	}
	return w.run(ctx, o.Screen)
}

// openFirst makes the window as the program starts, with the user's data folder.
func openFirst(app fyne.App, o Options) (*window, error) {
	folder, lost := userFolder()
	w, err := newWindow(app, o, folder)
	if err != nil {
		return nil, err
	}
	if lost != nil {
		w.report(fmt.Errorf("runs will be lost unless you save them: %w", lost))
	}
	if o.Run.Step == 0 && o.Data != nil && o.Lesson == "" {
		w.report(w.session.PlayUnasked())
	}
	w.welcomeNewcomer(o)
	if o.Lesson == "" {
		w.files.offerLastRun()
	} else {
		w.lessons.Open(o.Lesson)
	}
	if folder != "" {
		w.recovery.start()
	}
	return w, nil
}

func (w *window) run(ctx context.Context, screen image.Point) error {
	// Each long call into OpenGL costs the window its place in Go's scheduler.
	// With none to spare, it would queue behind the training several times a frame.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2)

	open, closed := context.WithCancel(ctx)
	var frames sync.WaitGroup
	frames.Go(func() { w.animate(open) })
	stopFrames := func() { closed(); frames.Wait() }
	w.SetOnClosed(stopFrames)
	defer context.AfterFunc(ctx, func() { fyne.Do(w.app.Driver().Quit) })()
	dropExitHook(w.app)
	defer w.catchDrawingFaults()()
	w.SetMaster()
	err := jobs.Try(func() error {
		w.Show()
		w.guardEvents()
		w.fitScreen(screen)
		w.app.Run()
		return nil
	})
	stopFrames()
	if fault, ok := errors.AsType[*jobs.Panic](err); ok {
		return w.recovery.abandon(fault)
	}
	if ctx.Err() != nil {
		w.session.KeepUntouched()
	}
	return w.finish()
}

// dropExitHook stops Fyne from saving its own preferences on the way out; ours are
// elsewhere. Fyne 2.7 queues that call while it shuts the queue down, and can then
// wait for it for ever, with the run not yet kept.
func dropExitHook(app fyne.App) {
	if lifecycle, ok := app.Lifecycle().(interface{ SetOnStoppedHookExecuted(func()) }); ok {
		lifecycle.SetOnStoppedHookExecuted(nil)
	}
}

// animate asks for a frame at each tick, unless the last has yet to be served.
func (w *window) animate(ctx context.Context) {
	ticker := time.NewTicker(frameTime)
	defer ticker.Stop()
	var waiting atomic.Bool
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		served := waiting.CompareAndSwap(false, true)
		if served {
			fyne.Do(func() {
				ticker.Reset(frameTime) // or a late frame is followed at once by one that is never painted
				waiting.Store(false)
				if ctx.Err() == nil {
					w.tick(time.Now())
				}
			})
		}
	}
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
