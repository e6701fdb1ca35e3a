package control

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"
)

// Dialogs shows a window's small dialogs, and keeps track of them so that Escape
// can close them: Fyne's own heed no keys.
type Dialogs struct {
	Window fyne.Window
	open   []dialog.Dialog
}

func (d *Dialogs) show(shown dialog.Dialog) {
	d.open = append(d.open, shown)
	shown.SetOnClosed(func() { d.forget(shown) })
	shown.Show()
}

func (d *Dialogs) forget(closed dialog.Dialog) {
	d.open = slices.DeleteFunc(d.open, func(o dialog.Dialog) bool { return o == closed })
}

// Cancel closes the topmost dialog, if there is one.
func (d *Dialogs) Cancel() {
	if len(d.open) > 0 {
		top := d.open[len(d.open)-1]
		d.forget(top)
		top.Hide()
	}
}

// Confirm asks before something is lost. The verb names the button that proceeds.
func (d *Dialogs) Confirm(title, question, verb string, proceed func()) {
	confirm := dialog.NewConfirm(title, question, func(yes bool) {
		if yes {
			proceed()
		}
	}, d.Window)
	confirm.SetConfirmText(verb)
	confirm.SetDismissText("Cancel")
	confirm.SetConfirmImportance(widget.DangerImportance)
	d.show(confirm)
}

// ConfirmDeletion asks before files are deleted. Size says how much disk they take.
func (d *Dialogs) ConfirmDeletion(what, size string, remove func()) {
	d.Confirm("Delete "+what+"?", "This frees "+size+", and cannot be undone.", "Delete", remove)
}

// AskName asks for a name, offering the one given.
func (d *Dialogs) AskName(title, name string, chosen func(name string)) {
	entry := d.newEntry(name)
	d.askForm(title, []*widget.FormItem{{Text: "Name", Widget: entry}}, func() { chosen(entry.Text) }, entry)
}

// askForm shows a form whose entries submit it, with the first of them selected.
func (d *Dialogs) askForm(title string, items []*widget.FormItem, save func(), entries ...*DialogEntry) {
	form := dialog.NewForm(title, "Save", "Cancel", items, func(ok bool) {
		if ok {
			save()
		}
	}, d.Window)
	for _, e := range entries {
		e.OnSubmitted = func(string) { form.Submit() }
	}
	form.Resize(fyne.NewSize(560, 0))
	d.show(form)
	d.Window.Canvas().Focus(entries[0])
	entries[0].TypedShortcut(&fyne.ShortcutSelectAll{})
}

// A DialogEntry is an entry in which Escape closes the dialog.
type DialogEntry struct {
	widget.Entry
	cancel func()
}

func (d *Dialogs) newEntry(text string) *DialogEntry {
	return newDialogEntry(text, d.Cancel)
}

func newDialogEntry(text string, cancel func()) *DialogEntry {
	e := &DialogEntry{cancel: cancel}
	e.ExtendBaseWidget(e)
	e.SetText(text)
	return e
}

// TypedKey implements [fyne.Focusable].
func (e *DialogEntry) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeyEscape {
		e.cancel()
	} else {
		e.Entry.TypedKey(key)
	}
}
