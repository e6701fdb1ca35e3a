package ui

import (
	"strconv"

	"fyne.io/fyne/v2"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/tab/explore"
	"kronoscope/ui/internal/tab/upscale"
)

func (w *window) mainMenu() *fyne.MainMenu {
	line := fyne.NewMenuItemSeparator
	quit := control.MenuItem("Quit", fyne.KeyQ, w.app.Quit)
	quit.IsQuit = true
	lastRun := control.MenuItem("Open the last run", "", w.files.openLastRun)
	lastRun.Disabled = w.prefs.LastRun == ""
	view := fyne.NewMenu("View",
		control.MenuItem("Light or dark", fyne.KeyD, w.switchTheme),
		control.MenuItem("Full screen", fyne.KeyF, func() { w.SetFullScreen(!w.FullScreen()) }),
		control.MenuItem("Presenter mode", fyne.KeyB, w.presenter.toggle),
		control.MenuItem("Show or fold the sidebar", "", w.sidebar.toggle),
		line(),
	)
	for i, k := range w.tabs.kinds {
		if !k.Upscaling {
			view.Items = append(view.Items, control.MenuItem(k.Title, fyne.KeyName(strconv.Itoa(i+1)), func() { w.tabs.show(k.Title) }))
		}
	}
	return fyne.NewMainMenu(
		fyne.NewMenu("File",
			control.MenuItem("Open run…", fyne.KeyO, w.files.askOpenRun),
			lastRun,
			w.files.recentItem(),
			control.MenuItem("Save run…", fyne.KeyS, w.files.askSaveRun),
			line(),
			control.MenuItem("Export an animation…", "", w.exporter.AskAnimation),
			control.MenuItem("Export all…", fyne.KeyE, w.exporter.AskAll),
			line(),
			quit,
		),
		w.files.dataMenu(),
		fyne.NewMenu("Run",
			w.undoItem(),
			line(),
			control.MenuItem("Play or pause", fyne.KeyP, w.playOrPause),
			control.MenuItem("Single step", fyne.KeyJ, w.try(w.session.Step)),
			control.MenuItem("Train further", fyne.KeyT, w.try(w.session.Further)),
			control.MenuItem("Rewind a moment", fyne.KeyUp, func() { w.report(w.session.Skip(-1)) }),
			control.MenuItem("Forward a moment", fyne.KeyDown, func() { w.report(w.session.Skip(1)) }),
			line(),
			control.MenuItem("Restart", fyne.KeyR, w.restart),
			control.MenuItem("Restart with a new seed", fyne.KeyN, w.try(w.session.Reseed)),
			control.MenuItem("Add a layer", "", w.addLayer),
			control.MenuItem("Open the run below", "", w.try(w.session.OpenBelow)),
			line(),
			control.MenuItem("Upscale a photograph", fyne.KeyU, func() { w.tabs.show(upscale.Kind.Title) }),
			control.MenuItem("Reproduce the papers…", "", w.showReproduce),
			line(),
			control.MenuItem("Find good settings", "", w.tune),
			control.MenuItem("Apply to…", "", func() { dialog.Apply(w.host) }),
			control.MenuItem("Copy as command", "", func() { explore.CopyCommands(w.host, w.session.Run()) }),
		),
		view,
		w.lessons.Menu(),
		fyne.NewMenu("Help",
			control.MenuItem("Keyboard shortcuts", fyne.KeyK, w.showShortcuts),
			control.MenuItem("Glossary", "", w.showGlossary),
			control.MenuItem("About Kronoscope", "", func() { dialog.About(w.host) }),
		),
	)
}

// try makes an action of something that can fail.
func (w *window) try(do func() error) func() { return func() { w.report(do()) } }

func (w *window) restart() { w.report(w.session.Restart()) }

func (w *window) addLayer() { w.report(w.session.AddLayer()) }

func (w *window) playOrPause() {
	if w.session.Frame().Playing {
		w.session.Pause()
	} else {
		w.report(w.session.Play())
	}
}

func (w *window) showReproduce() {
	if w.reproducer == nil {
		w.reproducer = dialog.NewReproducer(w.host, &w.prefs.Reproduce, func() error { return w.prefs.save(w.folder) })
	}
	w.reproducer.Show()
}
