package ui

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/command"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/plot/compare"
)

// runActions is the bar above the table of runs.
type runActions struct {
	c       *compareTab
	w       *window
	content *fyne.Container
	summary *control.Text

	back, open, name, copy, remove *control.Button
}

// flatButton adds a button with its explanation to a bar.
func (w *window) flatButton(bar *fyne.Container, label, help string, tapped func()) *control.Button {
	button := control.NewButton(label, nil, func() {
		w.help.Dismiss() // the button may be about to leave the window
		tapped()
	})
	button.Importance = widget.LowImportance
	bar.Add(w.help.On(button, help))
	return button
}

func newRunActions(c *compareTab) *runActions {
	a, w, bar := &runActions{c: c, w: c.w, summary: control.NewText("")}, c.w, container.NewHBox()
	a.summary.Bold, a.summary.Ems = true, 4
	a.back = w.flatButton(bar, "‹ Kept runs", "Leave this sweep, and list the kept runs.", func() { c.list("") })
	a.open = w.flatButton(bar, "Open", "Open the ticked run in the Train tab. The present one is kept.", a.openTicked)
	a.name = w.flatButton(bar, "Name…", "Give the ticked run a name.", a.askName)
	a.copy = w.flatButton(bar, "Copy as command", "Copy the command line that trains each ticked run again, bit for bit, with every change of a knob.", a.copyCommands)
	a.remove = w.flatButton(bar, "Delete…", "Delete the files of the ticked runs.", a.askDelete)
	w.flatButton(bar, "CSV…", "Save the whole table, with every setting.", a.askCSV)
	about := w.help.On(a.summary, "Click a row to see that run alone, a box to add it to the others, or a heading to sort. "+
		"Settings in which no runs differ are left out, and those that differ from the first ticked run's are marked.\n"+
		"Missing figures are measured while their data is open.")
	a.content = container.NewBorder(nil, nil, nil, bar, control.Pad(8, 0, about))
	return a
}

func (a *runActions) update() {
	ticked, kept := a.c.table.ticked, a.c.sweep == ""
	one := len(ticked) == 1 && ticked[0].Run != nil
	a.summary.Set(a.c.summary())
	control.SetEnabled(a.open, one)
	control.SetEnabled(a.name, one && kept && a.w.folder != "")
	control.SetEnabled(a.copy, slices.ContainsFunc(ticked, func(r compare.Row) bool { return r.Run != nil }))
	control.SetEnabled(a.remove, kept && slices.ContainsFunc(ticked, func(r compare.Row) bool { return r.Path != "" }))
	if control.SetVisible(a.back, !kept) {
		a.content.Refresh()
	}
}

func (a *runActions) openTicked() {
	if r := a.c.table.ticked[0]; !r.Open {
		a.w.session.Open(r.Path)
	}
	a.w.tabs.show("Train")
}

func (a *runActions) askName() {
	r := a.c.table.ticked[0]
	a.w.dialogs.AskName("Name the run", r.Run.Name, func(name string) { a.rename(r, strings.TrimSpace(name)) })
}

func (a *runActions) rename(r compare.Row, name string) {
	if r.Path == "" {
		a.w.session.KeepAs(name, a.edited)
		return
	}
	a.w.session.Jobs.Write(func() error { return library.Edit(r.Path, func(run *train.Run) { run.Name = name }) }, a.edited)
}

func (a *runActions) edited(err error) {
	a.c.edits++
	a.w.report(err)
}

func (a *runActions) copyCommands() {
	var runs []*train.Run
	for _, r := range a.c.table.readable() {
		runs = append(runs, r.Run)
	}
	a.w.copyCommands(runs...)
}

// copyCommands puts on the clipboard the lines that make some runs again.
func (w *window) copyCommands(runs ...*train.Run) {
	var lines []string
	for _, r := range runs {
		line, err := command.For(r)
		if err != nil {
			w.report(err)
			return
		}
		lines = append(lines, line)
	}
	w.app.Clipboard().SetContent(strings.Join(lines, "\n"))
	w.status.say("Copied " + counted(len(lines), "command") + ": " + lines[0])
}

func (a *runActions) askDelete() {
	var paths []string
	var size int64
	what := ""
	for _, r := range a.c.table.ticked {
		if r.Path != "" {
			paths, size, what = append(paths, r.Path), size+r.Size, "“"+r.Title()+"”"
		}
	}
	if len(paths) > 1 {
		what = counted(len(paths), "run")
	}
	a.w.confirmDeletion(what, size, func() {
		a.w.session.Jobs.Write(func() error { return library.Delete(paths...) }, a.edited)
	})
}

func (w *window) confirmDeletion(what string, size int64, remove func()) {
	w.dialogs.Confirm("Delete "+what+"?", "This frees "+library.Bytes(size)+", and cannot be undone.", "Delete", remove)
}

func (a *runActions) askCSV() {
	records := compare.Records(a.c.table.rows)
	a.w.files.AskSave("Save the table", "runs", []string{".csv"}, func(path string) {
		a.w.write(path, func() error {
			var file bytes.Buffer
			if err := csv.NewWriter(&file).WriteAll(records); err != nil {
				return err
			}
			return data.ReplaceFile(path, &file)
		})
	})
}
