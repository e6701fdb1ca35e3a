package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kronoscope/assets"
	"kronoscope/data"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/session"
	"kronoscope/ui/internal/teach/tryit"
)

// window holds the parts together, and is what each of them is given.
type window struct {
	fyne.Window
	app     fyne.App
	session *session.Session
	folder  string // the user's data folder; "" to store nothing
	prefs   preferences

	help    *control.Help
	dialogs *control.Dialogs
	files   *control.Files

	toolbar *toolbar
	sidebar *sidebar
	tabs    *tabSet
	notices *notices
	status  *statusBar
	compare *compareTab // nil until its tab is first shown
	sweeps  *sweepTab   // nil until it is first needed
	upscale *upscaleTab // nil until it has been shown
	sheet   *sheet      // nil unless one is open

	reproducer *reproducer // nil until it is first asked for

	trial     tryit.State // the image on the Try it tab, which lessons set up too
	lessons   *lessonCard
	presenter *presenter

	exportStyle picture.Style // as last chosen
	remembered  int           // the serial of the last run whose data went among the recent files
	// fetch downloads a data set; tests give it another place to come from.
	fetch func(ctx context.Context, name string, progress data.Progress) error

	menuStale bool // the main menu is made again at the next frame
	unfocus   bool // at the next frame, once a picker's menu has closed

	now time.Time // of this frame
	// reading is true in the few frames a second in which running figures may
	// change. More could not be read, and each new text costs Fyne a texture.
	reading  bool
	lastRead time.Time
}

const (
	sidebarEms = 19
	readEvery  = 250 * time.Millisecond
)

func newWindow(app fyne.App, o Options, folder string) (*window, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	w := &window{app: app, folder: folder, session: session.New(o.Threads, folder), prefs: loadPreferences(folder), now: time.Now()}
	w.exportStyle, w.fetch = picture.Style{Ground: picture.White}, data.Fetch
	w.applyTheme(cmp.Or(o.Theme, w.prefs.Theme))
	w.Window = app.NewWindow("Kronoscope")
	w.SetIcon(fyne.NewStaticResource("icon.png", assets.Icon))
	w.help, w.notices = control.NewHelp(), newNotices(w)
	w.dialogs = &control.Dialogs{Window: w.Window}
	w.files = &control.Files{Dialogs: w.dialogs}
	w.files.Folder, _ = os.Getwd() // without it, the user types a folder
	w.session.Jobs.Report = w.report
	if err := w.adopt(o); err != nil {
		return nil, err
	}

	w.tabs, w.lessons = newTabSet(w), newLessonCard(w)
	w.toolbar, w.sidebar, w.status = newToolbar(w), newSidebar(w), newStatusBar(w)
	w.presenter = newPresenter(w)
	w.help.Aside = w.sidebar.content
	if o.Sweep != "" {
		w.showSweep(o.Sweep)
	}
	if o.Tab != "" {
		w.tabs.show(o.Tab)
	}
	if o.Sweep != "" && w.compare != nil {
		w.compare.list(w.sweeps.dir)
	}
	w.tabs.followRun()
	w.SetPadded(false)
	w.SetContent(container.New(w.presenter, w.arrange(), w.help.Layer))
	w.menuStale = true
	w.Canvas().SetOnTypedKey(w.typedKey)
	w.SetOnDropped(func(_ fyne.Position, dropped []fyne.URI) {
		if len(dropped) > 0 {
			w.openPath(dropped[0].Path())
		}
		if len(dropped) > 1 {
			w.report(fmt.Errorf("only %s is opened, of the %d that were dropped: to open images together, drop their folder", dropped[0].Name(), len(dropped)))
		}
	})
	w.Resize(fyne.NewSize(float32(cmp.Or(o.Width, w.prefs.Width)), float32(cmp.Or(o.Height, w.prefs.Height))))
	w.tick(w.now)
	return w, nil
}

func (w *window) arrange() fyne.CanvasObject {
	const gutter = control.Gutter
	middle := container.NewBorder(nil, nil, w.sidebar.place, w.lessons.content, w.notices.above(w.tabs.content))
	return control.Pad(gutter, gutter/2, container.NewBorder(container.NewStack(w.toolbar.content, w.presenter.content), w.status.content, nil, nil, middle))
}

// tick brings the window up to date. Nothing else reads the session's changes.
func (w *window) tick(now time.Time) {
	w.now = now
	if w.reading = now.Sub(w.lastRead) >= readEvery; w.reading {
		w.lastRead = now
	}
	w.session.Tick()
	w.lessons.update()
	w.toolbar.update()
	w.sidebar.update()
	w.presenter.update()
	w.notices.update()
	w.tabs.update()
	w.reproducer.update()
	w.status.update()
	if w.sheet != nil && w.sheet.update != nil {
		w.sheet.update()
	}
	if serial := w.session.Serial(); serial != w.remembered {
		if w.remembered = serial; w.session.Data() != nil && w.session.Data().Layers <= 1 {
			w.remember(w.session.Data().Source)
		}
	}
	if w.menuStale {
		w.menuStale = false
		w.SetMainMenu(w.mainMenu())
	}
	if w.Canvas().Overlays().Top() != nil {
		w.help.Dismiss()
	} else if w.unfocus {
		w.unfocus = false
		w.Canvas().Unfocus()
	}
	w.help.Tick(now)
	if title := w.runTitle() + " – Kronoscope"; title != w.Title() {
		w.SetTitle(title)
	}
}

func (w *window) runTitle() string {
	r := w.session.Run()
	return cmp.Or(r.Name, r.Settings.Model.Title()+" on "+r.Data.Name)
}

// finish keeps the run and the preferences, once the window has closed.
func (w *window) finish() error {
	w.reproducer.stop()
	path, err := w.session.Close()
	w.prefs.LastRun = cmp.Or(path, w.prefs.LastRun)
	if size := w.Canvas().Size(); !w.FullScreen() {
		w.prefs.Width, w.prefs.Height = int(size.Width), int(size.Height)
	}
	return errors.Join(err, w.prefs.save(w.folder))
}
