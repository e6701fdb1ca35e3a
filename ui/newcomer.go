package ui

import (
	"fyne.io/fyne/v2"

	"kronoscope/data"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/lesson"
)

const welcome = "A small neural network, a restricted Boltzmann machine, is learning from the images below as you watch. " +
	"Turn any knob while it learns. Rest the pointer on anything to have it explained."

// welcomeNewcomer says what is on screen, on the first start. It stays silent if the user asked for a file or a tab.
func (w *window) welcomeNewcomer(o Options) {
	_, unlisted := data.Find(o.Run.Data.Source.Data)
	if !w.prefs.firstStart || o.Path+o.Lesson+o.Tab != "" || o.Sweep != nil || unlisted != nil || !o.Run.Shape().Reconstructs() {
		return
	}
	w.notices.newsExpiry = expiry{serial: w.session.Serial(), tab: w.tabs.current}
	w.notices.news.Show(welcome, "Start lesson 1", func() { w.lessons.Give(lesson.BuiltIn()[0]) })
}

func (w *window) showGlossary() { dialog.Glossary(w.host, "") }

// undoItem turns the last knob back. While the user types, its shortcut is the field's own.
func (w *window) undoItem() *fyne.MenuItem {
	item := fyne.NewMenuItem("Undo the last knob", nil)
	item.Shortcut = &fyne.ShortcutUndo{}
	item.Action = func() {
		focused := w.Canvas().Focused()
		entry, typing := focused.(fyne.Shortcutable)
		if field, ok := focused.(*control.Field); ok && !field.Edited() {
			typing = false
			w.kit.Unfocus()
		}
		if typing {
			entry.TypedShortcut(item.Shortcut)
		} else if w.kit.Modal == nil {
			w.status.say(w.sidebar.history.Undo())
		}
	}
	return item
}
