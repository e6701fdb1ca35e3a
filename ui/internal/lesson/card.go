package lesson

// This file shows a lesson beside the panels.

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/data"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/host"
)

const lessonEms = 23

// A Window is what lessons do to the window, beyond what a host offers.
type Window struct {
	// Places are the names of the tabs and pages that a step may turn to.
	Places []string
	// TurnTo shows a place, filled by one panel, counted from 1, or with all its panels for 0.
	TurnTo                                            func(place string, panel int)
	ShowAllPanels, HideNews, HideFailure, RebuildMenu func()
}

// A Card gives a lesson: its text beside the panels, and the buttons to move through it.
type Card struct {
	*Runner
	host    host.Host
	window  Window
	Content *fyne.Container

	title, place  *control.Text
	heading, Note *widget.Label
	Text          *Prose
	scroll        *container.Scroll
	back, Next    *control.Button

	shown    *Step
	turned   bool // to its tab and panel
	hideable []hideable
}

// A hideable is a control with the names that lessons know it by. It is hidden once a step hides all of those.
type hideable struct {
	names   []string
	content fyne.CanvasObject
}

// NewCard makes a hidden card. Pages are those that lessons set up.
func NewCard(h host.Host, window Window, pages *Pages) *Card {
	c := &Card{Runner: NewRunner(h.Session(), pages), host: h, window: window, title: control.NewCaption(""), place: control.NewCaption("")}
	c.title.Ems = 8
	prose := func(size fyne.ThemeSizeName) *widget.Label {
		return &widget.Label{Wrapping: fyne.TextWrapWord, SizeName: size}
	}
	c.Text = newProse(func(term string) { dialog.Glossary(h, term) })
	c.heading, c.Note = prose(theme.SizeNameSubHeadingText), prose(theme.SizeNameCaptionText)
	c.heading.TextStyle.Bold, c.Note.Importance = true, widget.WarningImportance
	c.scroll = container.NewVScroll(control.Column(0, c.heading, c.Text, c.Note))

	c.back = control.NewButton("", theme.NavigateBackIcon(), func() { c.Turn(-1) })
	c.Next = control.NewButton("Next", nil, c.advance)
	c.Next.Importance = widget.HighImportance
	_, again := h.Kit().Help.Button(theme.MediaReplayIcon(), "Run this step again, as the lesson has it.", func() { c.Turn(0) })
	_, leave := h.Kit().Help.Button(theme.CancelIcon(), "Leave the lesson, and go back to your own run.", c.End)

	top := container.NewBorder(nil, nil, nil, leave, control.Pad(6, 0, c.title))
	foot := container.NewBorder(nil, nil, container.NewHBox(h.Kit().Help.On(c.back, "The previous step. Key: Page Up."), again),
		control.Wide(6, h.Kit().Help.On(c.Next, "The next step. Key: Page Down.")), container.NewCenter(c.place))
	card := control.NewCard(control.Pad(6, 4, container.NewBorder(top, control.Pad(4, 4, foot), nil, nil, c.scroll)))
	c.Content = container.New(layout.NewCustomPaddedLayout(0, 0, control.Gutter/2, 0), control.Wide(lessonEms, card))
	c.Content.Hide()
	return c
}

// Width is the room that the card takes from the panels.
func (c *Card) Width() float32 {
	if !c.Content.Visible() {
		return 0
	}
	return lessonEms * theme.TextSize()
}

// MayHide gives content that comes and goes as lessons say.
func (c *Card) MayHide(content fyne.CanvasObject, names ...string) fyne.CanvasObject {
	c.hideable = append(c.hideable, hideable{names, content})
	return content
}

// Turn moves so many steps on.
func (c *Card) Turn(by int) {
	if l, to := c.Lesson(), c.Index()+by; l != nil && to >= 0 && to < len(l.Steps) {
		c.Go(to)
		c.shown = nil
	}
}

func (c *Card) last() bool { return c.Index() == len(c.Lesson().Steps)-1 }

func (c *Card) advance() {
	if c.last() {
		c.End()
	} else {
		c.Turn(1)
	}
}

// Give begins a lesson, and clears the news away.
func (c *Card) Give(l *Lesson) {
	c.window.HideNews()
	c.Begin(l)
	c.shown = nil
}

// Open begins the lesson in a file.
func (c *Card) Open(path string) {
	l, err := Open(path, c.window.Places)
	c.host.Report(err)
	if err == nil {
		c.window.HideFailure()
		c.Give(l)
	}
}

func (c *Card) askSaveCopy(l *Lesson) {
	c.host.Kit().Files.AskSave("Save a copy of the lesson", strings.TrimSuffix(l.File, filepath.Ext(l.File)), []string{".txt", ".md"},
		func(path string) {
			host.Save(c.host, path, func() error { return data.ReplaceFile(path, bytes.NewBuffer(l.Text)) })
		})
}

// Menu makes the Lessons menu as it now stands.
func (c *Card) Menu() *fyne.Menu {
	menu, copies := fyne.NewMenu("Lessons"), control.MenuItem("Save a copy to edit", "", nil)
	copies.ChildMenu = fyne.NewMenu("")
	for i, l := range BuiltIn() {
		label := fmt.Sprintf("%d. %s", i+1, l.Title)
		menu.Items = append(menu.Items, control.MenuItem(label, "", func() { c.Give(l) }))
		copies.ChildMenu.Items = append(copies.ChildMenu.Items, control.MenuItem(label+"…", "", func() { c.askSaveCopy(l) }))
	}
	during := []*fyne.MenuItem{
		control.MenuItem("Next step", fyne.KeyPageDown, func() { c.Turn(1) }),
		control.MenuItem("Previous step", fyne.KeyPageUp, func() { c.Turn(-1) }),
		control.MenuItem("Run the step again", fyne.KeyG, func() { c.Turn(0) }),
		control.MenuItem("Leave the lesson", fyne.KeyW, c.End),
	}
	for _, entry := range during {
		entry.Disabled = c.Lesson() == nil
	}
	menu.Items = append(append(menu.Items, fyne.NewMenuItemSeparator()), during...)
	menu.Items = append(menu.Items, fyne.NewMenuItemSeparator(), control.MenuItem("Open a lesson…", fyne.KeyL, func() {
		c.host.Kit().Files.AskOpen(c.Open)
	}), copies)
	return menu
}

// Update follows the lesson. Call it every frame.
func (c *Card) Update() {
	c.Tick()
	step := c.Step()
	moved := control.SetVisible(c.Content, step != nil)
	if moved {
		c.window.RebuildMenu()
	}
	if moved || step != c.shown {
		c.show(step)
	}
	if c.Begun() && !c.turned {
		c.turned = true
		c.window.TurnTo(step.Tab, step.Panel)
	}
	note := ""
	if _, broken := c.Outcome(); broken != nil {
		note = "The step did not go as the lesson says.\n" + broken.Error()
	} else if c.Strayed() {
		note = "The run is now your own. The next step goes on from the lesson's."
	}
	if step != nil && note != c.Note.Text {
		c.Note.SetText(note)
		c.scroll.Refresh()
	}
}

// show sets the window up for a step, or puts it back if that is nil.
func (c *Card) show(step *Step) {
	c.shown, c.turned = step, false
	for _, h := range c.hideable {
		control.SetVisible(h.content, slices.ContainsFunc(h.names, func(name string) bool { return !c.Hides(name) }))
	}
	if step == nil {
		c.window.ShowAllPanels()
	} else {
		c.title.Set(c.Lesson().Title)
		c.place.Set(fmt.Sprintf("%d of %d", c.Index()+1, len(c.Lesson().Steps)))
		c.heading.SetText(step.Heading)
		c.Text.show(c.Lesson(), step)
		c.scroll.Refresh()
		c.scroll.ScrollToTop()
		control.SetEnabled(c.back, c.Index() > 0)
		c.Next.Text = "Next"
		if c.last() {
			c.Next.Text = "Finish"
		}
	}
	c.host.Kit().Window.Content().Refresh()
}
