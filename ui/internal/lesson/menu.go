package lesson

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"kronoscope/data"
	"kronoscope/model/table"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
)

// Menu makes the Lessons menu as it now stands.
func (c *Card) Menu() *fyne.Menu {
	line := fyne.NewMenuItemSeparator
	during := []*fyne.MenuItem{
		control.MenuItem("Next step", fyne.KeyPageDown, func() { c.Turn(1) }),
		control.MenuItem("Previous step", fyne.KeyPageUp, func() { c.Turn(-1) }),
		control.MenuItem("Run the step again", fyne.KeyG, func() { c.Turn(0) }),
		control.MenuItem("Save a copy to edit…", "", c.askSaveCopy),
		control.MenuItem("Leave the lesson", fyne.KeyW, c.End),
	}
	for _, entry := range during {
		entry.Disabled = c.Lesson() == nil
	}
	handIn := control.MenuItem("Hand in…", "", c.window.HandIn)
	handIn.Disabled = c.Lesson() == nil || c.Lesson().Goals() == nil

	items := append(append(c.chapterItems(), line()), during...)
	return fyne.NewMenu("Lessons", append(items, line(),
		control.MenuItem("Open a lesson…", fyne.KeyL, func() { c.host.Kit().Files.AskOpen(c.Open) }),
		handIn,
		control.MenuItem("Mark homework…", "", c.window.Mark),
	)...)
}

func (c *Card) chapterItems() (items []*fyne.MenuItem) {
	for i, lessons := range table.GroupBy(BuiltIn(), func(l *Lesson) string { return l.Chapter }) {
		chapter := &fyne.MenuItem{Label: fmt.Sprintf("%d. %s", i+1, lessons[0].Chapter), ChildMenu: fyne.NewMenu("")}
		for _, l := range lessons {
			chapter.ChildMenu.Items = append(chapter.ChildMenu.Items, control.MenuItem(l.Title, "", func() { c.Give(l) }))
		}
		items = append(items, chapter)
	}
	return items
}

func (c *Card) askSaveCopy() {
	l := c.Lesson()
	if l == nil {
		return
	}
	c.host.Kit().Files.AskSave("Save a copy of the lesson", strings.TrimSuffix(l.File, filepath.Ext(l.File)), []string{".txt", ".md"},
		func(path string) {
			host.Save(c.host, path, func() error { return data.ReplaceFile(path, bytes.NewBuffer(l.Text)) })
		})
}
