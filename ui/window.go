package ui

import (
	"cmp"
	"errors"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"kronoscope/assets"
	"kronoscope/data"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/lesson"
	"kronoscope/ui/internal/session"
	"kronoscope/ui/internal/tab"
)

// window holds the parts together. Those in other packages see it only through its host.
type window struct {
	fyne.Window
	app     fyne.App
	host    tab.Host
	kit     *control.Kit
	session *session.Session
	folder  string // the user's data folder; "" to store nothing
	prefs   preferences

	toolbar   *toolbar
	sidebar   *sidebar
	tabs      *tabSet
	notices   *notices
	status    *statusBar
	presenter *presenter
	ownRun    *ownRun
	lessons   *lesson.Card
	student   string       // the name that homework was last handed in under
	taught    lesson.Pages // the state of the tabs that lessons set up too

	files      *fileActions
	recovery   *recovery
	exporter   *dialog.Exporter
	reproducer *dialog.Reproducer // nil until it is first asked for

	menuStale bool      // the main menu is made again at the next frame
	updated   time.Time // when the parts last followed the session
	behind    bool      // an event has come since the last frame
}

const (
	sidebarEms  = 19
	behindEvery = time.Second
)

func newWindow(app fyne.App, o Options, folder string) (*window, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	w := &window{app: app, folder: folder, session: session.New(o.Threads, folder), prefs: loadPreferences(folder)}
	w.host, w.recovery = windowHost{w}, &recovery{w: w, faults: map[string]*survivedFault{}}
	w.applyTheme(cmp.Or(o.Theme, w.prefs.Theme))
	w.Window = app.NewWindow("Kronoscope")
	w.SetIcon(fyne.NewStaticResource("icon.png", assets.Icon))
	w.kit, w.notices = control.NewKit(w.Window), newNotices(w)
	w.files, w.exporter = &fileActions{w: w, fetch: data.Fetch}, dialog.NewExporter(w.host, &w.prefs.Export)
	w.kit.Help.LookUp = func(text string) { dialog.Glossary(w.host, text) }
	w.session.Jobs.Report, w.session.Jobs.Opening = w.report, true
	w.kit.Files.Protect = w.files.protect
	if err := w.adopt(o); err != nil {
		return nil, err
	}

	w.tabs = newTabSet(w.host, tabKinds(&w.taught))
	w.lessons = newLessonCard(w)
	w.sidebar, w.ownRun = newSidebar(w), newOwnRun(w)
	w.toolbar, w.status = newToolbar(w), newStatusBar(w)
	w.presenter = newPresenter(w)
	w.kit.Help.Sidebar = w.sidebar.place
	if o.Sweep != nil {
		w.tabs.show(host.ExploreTab)
		w.tabs.named(host.ExploreTab).ShowSweep(o.Sweep)
	}
	if o.Tab != "" {
		w.tabs.show(o.Tab)
	}
	w.tabs.followRun()
	w.SetPadded(false)
	w.SetContent(container.New(w.presenter, w.arrange(), w.kit.Help.Layer))
	w.menuStale = true
	w.Canvas().SetOnTypedKey(func(e *fyne.KeyEvent) { w.session.Jobs.Guard(func() { w.typedKey(e) }) })
	w.Canvas().SetOnTypedRune(func(r rune) { w.session.Jobs.Guard(func() { w.typedRune(r) }) })
	w.SetOnDropped(func(_ fyne.Position, dropped []fyne.URI) { w.files.openDropped(dropped) })
	w.Resize(fyne.NewSize(float32(cmp.Or(o.Width, w.prefs.Width)), float32(cmp.Or(o.Height, w.prefs.Height))))
	w.tick(w.kit.Now)
	w.session.Jobs.Opening = false
	return w, nil
}

func (w *window) arrange() fyne.CanvasObject {
	const gutter = control.Gutter
	middle := container.NewBorder(nil, nil, w.sidebar.place, w.lessons.Content, w.notices.above(w.tabs.content))
	top := container.NewStack(w.toolbar.content, w.presenter.content)
	return control.Pad(gutter, gutter/2, container.NewBorder(top, w.ownRun.foldingStatus(w.status.content), nil, nil, middle))
}

// tick brings the window up to date. Nothing else reads the session's changes.
func (w *window) tick(now time.Time) {
	w.behind = false
	w.kit.BeginFrame(now)
	w.session.Jobs.Guard(w.update)
}

func (w *window) update() {
	w.session.Tick()
	w.session.Jobs.Guard(w.lessons.Update)
	// A frame with a dialog in it is slow to paint without a graphics card, so what trains behind one is shown seldom.
	_, dialog := w.Canvas().Overlays().Top().(*widget.PopUp)
	if !dialog || !w.session.Frame().Playing || w.kit.Now.Sub(w.updated) >= behindEvery {
		w.updated = w.kit.Now
		// A fault in one part leaves the others working, so that the user can turn away from it.
		parts := []func(){
			w.toolbar.update, w.presenter.update, w.sidebar.update, w.ownRun.update, w.notices.update, w.tabs.update, w.status.update,
		}
		for _, update := range parts {
			w.session.Jobs.Guard(update)
		}
	}
	w.files.rememberData()
	w.recovery.update()
	if w.menuStale {
		w.menuStale = false
		w.SetMainMenu(w.guarded(w.mainMenu()))
	}
	w.kit.EndFrame()
	if title := w.runTitle() + " – Kronoscope"; title != w.Title() {
		w.SetTitle(title)
	}
}

func (w *window) runTitle() string {
	r := w.session.Run()
	return cmp.Or(r.Name, r.ModelTitle()+" on "+r.Data.Name)
}

// finish keeps the run and the preferences, once the window has closed.
func (w *window) finish() error {
	w.reproducer.Stop()
	path, err := w.session.Close()
	w.prefs.LastRun = cmp.Or(path, w.prefs.LastRun)
	if size := w.Canvas().Size(); !w.FullScreen() {
		w.prefs.Width, w.prefs.Height = int(size.Width), int(size.Height)
	}
	return errors.Join(w.recovery.outcome, err, w.prefs.save(w.folder))
}

// tune searches for good settings, in the tab that shows the search. That refuses a run of super-resolution.
func (w *window) tune() {
	if !w.session.Upscaling() {
		w.tabs.show(host.ExploreTab)
	}
	w.tabs.named(host.ExploreTab).Tune()
}
