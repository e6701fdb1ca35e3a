package ui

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
	"kronoscope/ui/internal/teach/lesson"
)

const lessonEms = 22

// lessonCard gives a lesson: its text beside the panels, and the buttons to move through it.
type lessonCard struct {
	*lesson.Runner
	w       *window
	content *fyne.Container

	title, place        *control.Text
	heading, text, note *widget.Label
	scroll              *container.Scroll
	back, next          *control.Button

	shown    *lesson.Step
	turned   bool // to its tab and panel
	hideable []hideable
}

// A hideable is a control that a lesson may hide, by the names that it uses. It goes once all of them do.
type hideable struct {
	names   []string
	content fyne.CanvasObject
}

func newLessonCard(w *window) *lessonCard {
	c := &lessonCard{Runner: lesson.NewRunner(w.session, &w.trial), w: w, title: control.NewCaption(""), place: control.NewCaption("")}
	c.title.Ems = 8
	prose := func(size fyne.ThemeSizeName) *widget.Label {
		return &widget.Label{Wrapping: fyne.TextWrapWord, SizeName: size}
	}
	c.heading, c.text, c.note = prose(theme.SizeNameSubHeadingText), prose(theme.SizeNameSubHeadingText), prose(theme.SizeNameCaptionText)
	c.heading.TextStyle.Bold, c.note.Importance = true, widget.WarningImportance
	c.scroll = container.NewVScroll(column(0, c.heading, c.text, c.note))

	c.back = control.NewButton("", theme.NavigateBackIcon(), func() { c.turn(-1) })
	c.next = control.NewButton("Next", nil, c.advance)
	c.next.Importance = widget.HighImportance
	_, again := w.help.Button(theme.MediaReplayIcon(), "Run this step again, as the lesson has it.", func() { c.turn(0) })
	_, leave := w.help.Button(theme.CancelIcon(), "Leave the lesson, and go back to your own run.", c.End)

	top := container.NewBorder(nil, nil, nil, leave, control.Pad(6, 0, c.title))
	foot := container.NewBorder(nil, nil, container.NewHBox(w.help.On(c.back, "The previous step. Key: Page Up."), again),
		control.Wide(6, w.help.On(c.next, "The next step. Key: Page Down.")), container.NewCenter(c.place))
	card := control.NewCard(control.Pad(6, 4, container.NewBorder(top, control.Pad(4, 4, foot), nil, nil, c.scroll)))
	c.content = container.New(layout.NewCustomPaddedLayout(0, 0, control.Gutter/2, 0), control.Wide(lessonEms, card))
	c.content.Hide()
	return c
}

// mayHide gives content that comes and goes as lessons say.
func (c *lessonCard) mayHide(content fyne.CanvasObject, names ...string) fyne.CanvasObject {
	c.hideable = append(c.hideable, hideable{names, content})
	return content
}

// turn moves so many steps on.
func (c *lessonCard) turn(by int) {
	if l, to := c.Lesson(), c.Index()+by; l != nil && to >= 0 && to < len(l.Steps) {
		c.Go(to)
		c.shown = nil
	}
}

func (c *lessonCard) last() bool { return c.Index() == len(c.Lesson().Steps)-1 }

func (c *lessonCard) advance() {
	if c.last() {
		c.End()
	} else {
		c.turn(1)
	}
}

func (c *lessonCard) begin(l *lesson.Lesson) {
	c.w.notices.news.Hide()
	c.Begin(l)
	c.shown = nil
}

func (c *lessonCard) open(path string) {
	l, err := lesson.Open(path, lessonTabs())
	if c.w.report(err); err == nil {
		c.w.notices.failure.Hide()
		c.begin(l)
	}
}

func (c *lessonCard) askSaveCopy(l *lesson.Lesson) {
	c.w.files.AskSave("Save a copy of the lesson", strings.TrimSuffix(l.File, filepath.Ext(l.File)), []string{".txt", ".md"}, func(path string) {
		c.w.write(path, func() error { return data.ReplaceFile(path, bytes.NewBuffer(l.Text)) })
	})
}

func (c *lessonCard) menu() *fyne.Menu {
	menu, copies := fyne.NewMenu("Lessons"), item("Save a copy to edit", "", nil)
	copies.ChildMenu = fyne.NewMenu("")
	for i, l := range lesson.BuiltIn() {
		label := fmt.Sprintf("%d. %s", i+1, l.Title)
		menu.Items = append(menu.Items, item(label, "", func() { c.begin(l) }))
		copies.ChildMenu.Items = append(copies.ChildMenu.Items, item(label+"…", "", func() { c.askSaveCopy(l) }))
	}
	during := []*fyne.MenuItem{
		item("Next step", fyne.KeyPageDown, func() { c.turn(1) }),
		item("Previous step", fyne.KeyPageUp, func() { c.turn(-1) }),
		item("Run the step again", fyne.KeyG, func() { c.turn(0) }),
		item("Leave the lesson", fyne.KeyW, c.End),
	}
	for _, entry := range during {
		entry.Disabled = c.Lesson() == nil
	}
	menu.Items = append(append(menu.Items, fyne.NewMenuItemSeparator()), during...)
	menu.Items = append(menu.Items, fyne.NewMenuItemSeparator(), item("Open a lesson…", fyne.KeyL, func() { c.w.files.AskOpen(c.open) }), copies)
	return menu
}

func (c *lessonCard) update() {
	c.Tick()
	step := c.Step()
	if moved := control.SetVisible(c.content, step != nil); moved || step != c.shown {
		c.w.menuStale = c.w.menuStale || moved
		c.show(step)
	}
	if c.Begun() && !c.turned {
		c.turned = true
		c.turnTo(step)
	}
	note := ""
	if _, broken := c.Outcome(); broken != nil {
		note = "The step did not go as the lesson says.\n" + broken.Error()
	} else if c.Strayed() {
		note = "The run is now your own. The next step goes on from the lesson's."
	}
	if step != nil && note != c.note.Text {
		c.note.SetText(note)
		c.scroll.Refresh()
	}
}

// show sets the window up for a step, or puts it back if that is nil.
func (c *lessonCard) show(step *lesson.Step) {
	c.shown, c.turned = step, false
	for _, h := range c.hideable {
		control.SetVisible(h.content, slices.ContainsFunc(h.names, func(name string) bool { return !c.Hides(name) }))
	}
	if step == nil {
		c.w.togglePanel(-1)
	} else {
		c.title.Set(c.Lesson().Title)
		c.place.Set(fmt.Sprintf("%d of %d", c.Index()+1, len(c.Lesson().Steps)))
		c.heading.SetText(step.Heading)
		c.text.SetText(strings.Join(step.Paragraphs, "\n\n"))
		c.scroll.ScrollToTop()
		control.SetEnabled(c.back, c.Index() > 0)
		if c.next.Text = "Next"; c.last() {
			c.next.Text = "Finish"
		}
	}
	c.w.Content().Refresh()
}

// lessonTabs lists where a step may turn: to a page of Inspect, in their order, or to any tab.
func lessonTabs() []string {
	var names []string
	for _, page := range inspectPages {
		names = append(names, tabName("Inspect "+page.title))
	}
	return append(names, Tabs()...)
}

func (c *lessonCard) turnTo(step *lesson.Step) {
	w := c.w
	w.togglePanel(-1)
	if page := slices.Index(lessonTabs(), step.Tab); page < len(inspectPages) {
		w.tabs.show("Inspect")
		w.tabs.current.turnPage(page)
		w.tabs.update() // which finds the page's panels
	} else {
		w.tabs.show(step.Tab)
	}
	w.togglePanel(-1)
	w.togglePanel(step.Panel - 1)
}
