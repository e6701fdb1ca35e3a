package ui

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

func (w *window) mainMenu() *fyne.MainMenu {
	line := fyne.NewMenuItemSeparator
	quit := item("Quit", fyne.KeyQ, w.app.Quit)
	quit.IsQuit = true
	lastRun := item("Open the last run", "", w.openLastRun)
	lastRun.Disabled = w.prefs.LastRun == ""
	view := fyne.NewMenu("View",
		item("Light or dark", fyne.KeyD, w.switchTheme),
		item("Full screen", fyne.KeyF, func() { w.SetFullScreen(!w.FullScreen()) }),
		item("Presenter mode", fyne.KeyB, w.presenter.toggle),
		line(),
	)
	for i, k := range tabKinds {
		view.Items = append(view.Items, item(k.title, fyne.KeyName(strconv.Itoa(i+1)), func() { w.tabs.show(k.title) }))
	}
	return fyne.NewMainMenu(
		fyne.NewMenu("File",
			item("Open run…", fyne.KeyO, w.askOpenRun),
			lastRun,
			w.recentItem(),
			item("Save run…", fyne.KeyS, w.askSaveRun),
			line(),
			item("Export an animation…", "", w.askExportAnimation),
			item("Export all…", fyne.KeyE, w.askExportAll),
			line(),
			quit,
		),
		w.dataMenu(),
		fyne.NewMenu("Run",
			item("Play or pause", fyne.KeyP, w.playOrPause),
			item("Single step", fyne.KeyPeriod, w.try(w.session.Step)),
			item("Train further", fyne.KeyT, w.try(w.session.Further)),
			item("Rewind a moment", fyne.KeyLeftBracket, func() { w.report(w.session.Skip(-1)) }),
			item("Forward a moment", fyne.KeyRightBracket, func() { w.report(w.session.Skip(1)) }),
			line(),
			item("Restart", fyne.KeyR, w.restart),
			item("Restart with a new seed", fyne.KeyN, w.try(w.session.Reseed)),
			line(),
			item("Reproduce the papers…", "", w.showReproduce),
			line(),
			item("Find good settings", "", func() { w.findGoodSettings() }),
			item("Copy as command", "", func() { w.copyCommands(w.session.Run()) }),
		),
		view,
		w.lessons.menu(),
		fyne.NewMenu("Help",
			item("Keyboard shortcuts", fyne.KeyK, w.showShortcuts),
			item("About Kronoscope", "", w.showAbout),
		),
	)
}

// item makes a menu item. With Ctrl, or ⌘ on a Mac, the key is its shortcut, unless it is "".
func item(label string, key fyne.KeyName, action func()) *fyne.MenuItem {
	entry := fyne.NewMenuItem(label, action)
	if key != "" {
		entry.Shortcut = &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
	}
	return entry
}

// try makes an action of something that can fail.
func (w *window) try(do func() error) func() { return func() { w.report(do()) } }

func (w *window) restart() { w.report(w.session.Restart()) }

func (w *window) playOrPause() {
	if w.session.Frame().Playing {
		w.session.Pause()
	} else {
		w.report(w.session.Play())
	}
}
