package explore

import (
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/tab"
)

// runActions is the bar above the table of runs.
type runActions struct {
	c       *exploreTab
	host    tab.Host
	content *fyne.Container
	summary *control.Text

	add, open, name, copy, remove, paper *control.Button
}

func newRunActions(c *exploreTab) *runActions {
	a, h, bar := &runActions{c: c, host: c.host, summary: control.NewText("")}, c.host, container.NewHBox()
	a.summary.Bold, a.summary.Ems = true, 4
	a.add = h.Kit().FlatButton(bar, "Add…", "Keep copies of run files from elsewhere, to compare them with these. "+
		"You can also drop several on the window.", func() {
		control.ShowMenu(fyne.NewMenu("",
			fyne.NewMenuItem("Run files…", func() { h.Kit().Files.AskFiles(c.add, ".npz") }),
			fyne.NewMenuItem("Every run in a folder…", func() { h.Kit().Files.AskFolder(func(dir string) { c.add(dir) }) }),
		), a.add)
	})
	a.open = h.Kit().FlatButton(bar, "Open", "Open the ticked run in the Train tab. The present one is kept.", a.openTicked)
	a.name = h.Kit().FlatButton(bar, "Name…", "Give the ticked run a name.", a.askName)
	a.copy = h.Kit().FlatButton(bar, "Copy as command",
		"Copy the command line that trains each ticked run again, bit for bit, with every change of a knob.", a.copyCommands)
	a.remove = h.Kit().FlatButton(bar, "Delete…", "Delete the files of the ticked runs.", a.askDelete)
	a.paper = h.Kit().FlatButton(bar, "Table…", "Save the ticked runs as a table for a paper: "+dialog.TableHelp, func() {
		dialog.Table(h, a.tickedRuns())
	})
	h.Kit().FlatButton(bar, "CSV…", "Save the whole table, with every setting.", a.askCSV)
	about := h.Kit().Help.On(a.summary, "Click a row to see that run alone, a box to add it to the others, or a heading to sort. "+
		"Settings in which no runs differ are left out, and those that differ from the first ticked run's are marked.\n"+
		"Missing figures are measured while their data is open.")
	a.content = container.NewBorder(nil, nil, nil, bar, control.Pad(8, 0, about))
	return a
}

func (a *runActions) update() {
	ticked, kept := a.c.table.ticked, a.c.sweep == ""
	one := len(ticked) == 1 && ticked[0].Run != nil
	a.summary.Set(a.c.summary())
	control.SetEnabled(a.add, a.c.running == nil && a.host.Folder() != "")
	control.SetEnabled(a.open, one)
	control.SetEnabled(a.name, one && kept && a.host.Folder() != "")
	control.SetEnabled(a.copy, slices.ContainsFunc(ticked, func(r compare.Row) bool { return r.Run != nil }))
	control.SetEnabled(a.paper, !a.copy.Disabled())
	control.SetEnabled(a.remove, kept && slices.ContainsFunc(ticked, func(r compare.Row) bool { return r.Path != "" }))
}

func (a *runActions) openTicked() {
	if r := a.c.table.ticked[0]; !r.Open {
		a.host.Session().Open(r.Path)
	}
	a.host.ShowTab(host.TrainTab)
}

func (a *runActions) askName() {
	r, serial := a.c.table.ticked[0], a.host.Session().Serial()
	a.host.Kit().Dialogs.AskName("Name the run", r.Run.Name, func(name string) {
		if r.Path == "" && serial != a.host.Session().Serial() {
			a.host.Report(errors.New("that run was replaced while you named it: tick it among the kept runs, and name it there"))
			return
		}
		a.rename(r, strings.TrimSpace(name))
	})
}

func (a *runActions) rename(r compare.Row, name string) {
	if r.Path == "" {
		a.host.Session().KeepAs(name, a.edited)
		return
	}
	a.host.Jobs().Write(func() error { return library.Rename(r.Path, name) }, a.edited)
}

func (a *runActions) edited(err error) {
	a.c.edits++
	a.host.Report(err)
}

// tickedRuns lists the runs for a table. Those that have a file are read from it, with their weights.
func (a *runActions) tickedRuns() []dialog.TableRun {
	var runs []dialog.TableRun
	for _, r := range a.c.table.readable() {
		runs = append(runs, dialog.TableRun{Path: r.Path, Run: r.Run, Likelihood: a.c.sweep == ""})
	}
	return runs
}

func (a *runActions) copyCommands() {
	var runs []*train.Run
	for _, r := range a.c.table.readable() {
		runs = append(runs, r.Run)
	}
	CopyCommands(a.host, runs...)
}

// CopyCommands puts on the clipboard the lines that make some runs again.
func CopyCommands(h host.Host, runs ...*train.Run) {
	var lines []string
	for _, r := range runs {
		line, err := r.Command()
		if err != nil {
			h.Report(err)
			return
		}
		lines = append(lines, line)
	}
	fyne.CurrentApp().Clipboard().SetContent(strings.Join(lines, "\n"))
	h.Say("Copied " + words.Counted(len(lines), "command") + ": " + lines[0])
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
		what = words.Counted(len(paths), "run")
	}
	a.host.Kit().Dialogs.ConfirmDeletion(what, library.Bytes(size), func() {
		a.host.Jobs().Write(func() error { return library.Delete(paths...) }, a.edited)
	})
}

func (a *runActions) askCSV() {
	records := compare.Records(a.c.table.rows)
	var inputs []data.Source
	for _, row := range a.c.table.rows {
		if row.Run != nil {
			inputs = append(inputs, row.Run.Data.Source)
		}
	}
	a.host.Kit().Files.AskSave("Save the table", "runs", []string{".csv"}, func(path string) {
		host.Save(a.host, path, func() error { return plot.SaveTable(path, records, true) })
	}, inputs...)
}
