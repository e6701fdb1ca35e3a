package ui

// This file hands homework in, and shows a class's marks.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/data"
	"kronoscope/model/table"
	"kronoscope/ui/homework"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
)

// askHandIn asks for the student's name, and where to save the work as it stands at this moment.
func (w *window) askHandIn() {
	l := w.lessons.Lesson()
	if l == nil || l.Goals() == nil {
		return
	}
	work, met := w.lessons.Work(), 0
	for _, attempt := range work {
		if attempt.Met {
			met++
		}
	}
	title := fmt.Sprintf("Hand in, with %d of %d goals met. What is your name?", met, len(l.Goals()))
	w.kit.Dialogs.AskName(title, w.student, func(name string) {
		h, err := homework.New(name, l, work)
		if err != nil {
			w.report(err)
			return
		}
		w.student = h.Name
		w.kit.Files.AskSave("Save the file to hand in", h.Name+" - "+strings.ReplaceAll(l.Title, ":", ""), []string{homework.Extension}, func(path string) {
			host.Save(w.host, path, func() error { return h.Save(path) })
		})
	})
}

func (w *window) askMark() { w.kit.Files.AskFolder(func(folder string) { w.mark(folder) }) }

// mark measures the homework in some files or folders in the background, and shows the table.
func (w *window) mark(paths ...string) {
	o := homework.Options{Preferred: w.lessons.Lesson(), Threads: w.session.Jobs.Threads()}
	w.session.Jobs.StartTask("Marking homework", func(ctx context.Context, progress data.Progress) (func(), error) {
		o.Progress = progress
		marks, err := homework.Mark(ctx, o, paths...)
		return func() { w.showMarks(marks) }, err
	})
}

func (w *window) showMarks(marks *homework.Marks) {
	save := control.NewButton("Save as CSV…", theme.DownloadIcon(), func() {
		w.kit.Files.AskSave("Save the marks", "marks", []string{".csv"}, func(path string) {
			host.Save(w.host, path, func() error { return marks.SaveCSV(path) })
		})
	})
	summary := &widget.Label{Text: marks.Summary(), Wrapping: fyne.TextWrapWord}
	above := container.NewVScroll(summary) // many exercises must not crowd the table out
	above.SetMinSize(fyne.NewSize(0, 7*theme.TextSize()))
	m := w.kit.NewModal("Marks", "Close", container.NewBorder(above, nil, nil, nil, newMarksGrid(marks.Table())), nil)
	m.Dialog.SetButtons([]fyne.CanvasObject{save, m.Confirm})
	m.Show()
}

// newMarksGrid shows the columns that are for people, each as wide as its text. A click on a heading sorts by it.
func newMarksGrid(t table.Table[*homework.Student]) *widget.Table {
	const mostEms = 48
	columns := slices.DeleteFunc(t.Columns, func(c table.Column[*homework.Student]) bool { return c.Title == "" })
	rows := slices.Clone(t.Rows)
	grid := widget.NewTable(
		func() (int, int) { return len(rows), len(columns) },
		func() fyne.CanvasObject { return &widget.Label{Truncation: fyne.TextTruncateEllipsis} },
		func(at widget.TableCellID, cell fyne.CanvasObject) {
			cell.(*widget.Label).SetText(columns[at.Col].Cell(rows[at.Row]).Text)
		})
	grid.ShowHeaderRow, grid.StickyColumnCount = true, 1
	grid.CreateHeader = func() fyne.CanvasObject {
		return &widget.Button{Alignment: widget.ButtonAlignLeading, Importance: widget.LowImportance}
	}
	falling := false
	grid.UpdateHeader = func(at widget.TableCellID, cell fyne.CanvasObject) {
		heading := cell.(*widget.Button)
		heading.OnTapped = func() {
			columns[at.Col].Sort(rows, falling)
			falling = !falling
			grid.Refresh()
		}
		heading.SetText(columns[at.Col].Title)
	}
	for i, c := range columns {
		width := fyne.MeasureText(c.Title, theme.TextSize(), fyne.TextStyle{Bold: true}).Width
		for _, row := range rows {
			width = max(width, fyne.MeasureText(c.Cell(row).Text, theme.TextSize(), fyne.TextStyle{}).Width)
		}
		grid.SetColumnWidth(i, min(width, mostEms*theme.TextSize())+3*theme.InnerPadding())
	}
	return grid
}
