package lesson

// This file shows a lesson beside the panels.

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/tab"
)

const lessonEms = 23

// A Window is what lessons do to the window, beyond what a host offers.
type Window struct {
	// Places are the names of the tabs and pages that a step may turn to.
	Places []string
	// TurnTo shows a place with the panels at those indices, or with all if none is given.
	TurnTo func(place string, panels ...int)
	// Display shows a tab that is not on the bar.
	Display func(*tab.Tab)
	// HandIn and Mark ask for what they need, and then do so.
	HandIn, Mark func()

	ShowAllPanels, HideNews, HideFailure, RebuildMenu func()
}

// A Card gives a lesson: its text beside the panels, and the buttons to move through it.
type Card struct {
	*Runner
	host    tab.Host
	window  Window
	Content *fyne.Container

	title, place  *control.Text
	heading, Note *widget.Label
	Text          *Prose
	Scroll        *container.Scroll
	Goal          *goalBox
	back, Next    *control.Button

	shown    *Step
	said     []string // its paragraphs, with their figures
	turned   bool     // to its tab and panels
	besides  bool     // the step has put up a view of two runs
	hideable []hideable
}

// A hideable is a control with the names that lessons know it by. It is hidden once a step hides all of those.
type hideable struct {
	names   []string
	content fyne.CanvasObject
}

// NewCard makes a hidden card. Pages are those that lessons set up.
func NewCard(h tab.Host, window Window, pages *Pages) *Card {
	c := &Card{Runner: NewRunner(h.Session(), pages), host: h, window: window, title: control.NewCaption(""), place: control.NewCaption("")}
	c.title.Ems = 8
	prose := func(size fyne.ThemeSizeName) *widget.Label {
		return &widget.Label{Wrapping: fyne.TextWrapWord, SizeName: size}
	}
	c.Text = newProse(func(term string) { dialog.Glossary(h, term) })
	c.heading, c.Note = prose(theme.SizeNameSubHeadingText), prose(theme.SizeNameCaptionText)
	c.heading.TextStyle.Bold, c.Note.Importance = true, widget.WarningImportance
	c.Scroll = container.NewVScroll(control.Column(0, c.heading, c.Text, c.Note))

	c.back = control.NewButton("", theme.NavigateBackIcon(), func() { c.Turn(-1) })
	c.Next = control.NewButton("Next", nil, c.advance)
	c.Next.Importance = widget.HighImportance
	_, again := h.Kit().Help.Button(theme.MediaReplayIcon(), "Run this step again, as the lesson has it.", func() { c.Turn(0) })
	_, leave := h.Kit().Help.Button(theme.CancelIcon(), "Leave the lesson, and go back to your own run.", c.End)

	top := container.NewBorder(nil, nil, nil, leave, control.Pad(6, 0, c.title))
	foot := container.NewBorder(nil, nil, container.NewHBox(h.Kit().Help.On(c.back, "The previous step. Key: Page Up."), again),
		control.Wide(6, h.Kit().Help.On(c.Next, "The next step. Key: Page Down.")), container.NewCenter(c.place))
	c.Goal = newGoalBox(h.Kit().Help, window.HandIn)
	below := control.Pad(4, 4, control.Column(6, c.Goal.content, foot))
	card := control.NewCard(control.Pad(6, 4, container.NewBorder(top, below, nil, nil, c.Scroll)))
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

// Turn moves so many steps on. Past the last step of a built-in lesson comes the next lesson.
func (c *Card) Turn(by int) {
	switch l, to := c.Lesson(), c.Index()+by; {
	case l == nil || to < 0:
	case to < len(l.Steps):
		c.Go(to)
		c.shown = nil
	case l.next() != nil:
		c.Give(l.next())
	}
}

// onward names what the button leads to.
func (c *Card) onward() string {
	switch l := c.Lesson(); {
	case c.Index() < len(l.Steps)-1:
		return "Next"
	case l.next() == nil:
		return finish
	case l.next().Goals() != nil:
		return "Exercise"
	}
	return "Go on"
}

const finish = "Finish"

func (c *Card) advance() {
	if c.onward() == finish {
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
	c.window.RebuildMenu()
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
		c.window.TurnTo(step.Tab, step.Panels...)
		if step.Beside.Kind != "" {
			c.besides = true
			c.window.Display(newBesideTab(c.host, c.Runner))
		}
	}
	if step != nil && (c.said == nil || c.host.Kit().TextDue) {
		c.say(step)
	}
}

// say brings the text's figures, the note under it and the goal up to date.
func (c *Card) say(step *Step) {
	if paragraphs := c.Paragraphs(); c.said == nil || !slices.Equal(paragraphs, c.said) {
		c.said = append([]string{}, paragraphs...)
		c.Text.show(c.Lesson(), step, paragraphs)
		c.Scroll.Refresh()
	}
	note := ""
	if _, broken := c.Outcome(); broken != nil && !c.Strayed() {
		note = "The step did not go as the lesson says.\n" + broken.Error()
	} else if c.Strayed() && step.Goal == nil {
		note = "You have taken over. The next step goes on as the lesson has it."
	}
	if control.SetVisible(c.Note, note != "") || note != c.Note.Text {
		c.Note.SetText(note)
		c.Scroll.Refresh()
	}
	if c.Goal.update(c.Runner) {
		c.Content.Refresh()
	}
}

// show sets the window up for a step, or puts it back if that is nil.
func (c *Card) show(step *Step) {
	if c.besides { // its view must not outlive it
		c.besides = false
		c.window.TurnTo(trainTab)
	}
	c.shown, c.said, c.turned = step, nil, false
	for _, h := range c.hideable {
		control.SetVisible(h.content, slices.ContainsFunc(h.names, func(name string) bool { return !c.Hides(name) }))
	}
	if step == nil {
		c.window.ShowAllPanels()
	} else {
		c.title.Set(c.Lesson().Title)
		c.place.Set(fmt.Sprintf("%d of %d", c.Index()+1, len(c.Lesson().Steps)))
		c.heading.SetText(step.Heading)
		c.Scroll.ScrollToTop()
		control.SetEnabled(c.back, c.Index() > 0)
		c.Next.Text = c.onward()
	}
	c.host.Kit().Window.Content().Refresh()
}
