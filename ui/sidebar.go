package ui

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/knob"
	"kronoscope/ui/internal/lesson"
)

// mainKnobs are always in view. The other settings are under "More".
var mainKnobs = []train.Setting{train.Rate, train.Momentum, train.Hidden}

// sidebar holds the pickers, and a knob for each row of the table of settings.
type sidebar struct {
	w       *window
	content *fyne.Container
	place   *fyne.Container // the content with its gutter
	scroll  *container.Scroll
	pickers *pickers
	knobs   map[string]*knob.Knob
	history knob.History
	more    *fyne.Container
	wanted  *bool // whether the user has opened or folded it; nil lets the window's width decide
}

func newSidebar(w *window) *sidebar {
	s := &sidebar{w: w, pickers: newPickers(w), knobs: map[string]*knob.Knob{}, more: control.Column(4)}
	main := control.Column(4)
	main.Objects = make([]fyne.CanvasObject, len(mainKnobs))
	var newRun []fyne.CanvasObject
	for _, setting := range train.Table() {
		if setting.Is(train.Model) {
			continue
		}
		k := knob.New(w.host, setting, &s.history, func() bool { return w.lessons.Hides(setting.Name) })
		s.knobs[setting.Name] = k
		switch i := slices.IndexFunc(mainKnobs, func(m train.Setting) bool { return m.Is(setting) }); {
		case i >= 0:
			main.Objects[i] = k.Content
		case setting.Is(train.Generative): // first, so that it does not move when it shows or hides the knobs for chains
			s.more.Objects = slices.Insert(s.more.Objects, 0, fyne.CanvasObject(k.Content))
		case setting.Live:
			s.more.Add(k.Content)
		default:
			newRun = append(newRun, k.Content)
		}
	}
	s.more.Add(control.Pad(0, 4, control.NewCaption("These start a new run")))
	s.more.Objects = append(s.more.Objects, newRun...)
	s.more.Hide()

	tune := w.kit.Help.On(control.NewButton("Find good settings", theme.SearchIcon(), w.tune),
		"Spend half a minute or so trying settings for this model, the hidden size among them, on validation images, "+
			"then start a run with the best. The present run is kept.")
	below := control.Column(8, tune, widget.NewSeparator(), s.newMoreButton(), s.more)
	more := w.lessons.MayHide(below, lesson.More)
	pickers := w.lessons.MayHide(control.Column(8, s.pickers.content, widget.NewSeparator()), lesson.Data, train.Model.Name)
	all := control.Column(8, pickers, main, more)
	s.scroll = container.NewVScroll(control.Pad(12, 10, all))
	s.content = control.Wide(sidebarEms, control.NewCard(s.scroll))
	// A border layout leaves half a gutter of its own.
	s.place = container.New(layout.NewCustomPaddedLayout(0, 0, 0, control.Gutter/2), s.content)
	return s
}

func (s *sidebar) newMoreButton() *control.Button {
	button := control.NewButton("More", theme.MenuExpandIcon(), nil)
	button.Importance, button.Alignment = widget.LowImportance, widget.ButtonAlignLeading
	button.OnTapped = func() {
		control.SetVisible(s.more, !s.more.Visible())
		if s.more.Visible() {
			button.SetIcon(theme.MenuDropDownIcon())
		} else {
			button.SetIcon(theme.MenuExpandIcon())
		}
		s.scroll.Refresh()
	}
	return button
}

func (s *sidebar) toggle() { s.wanted = new(!s.place.Visible()) }

// shows reports whether the sidebar should be open. It folds by itself while
// presenting, and where it and a lesson would crowd the panels.
func (s *sidebar) shows() bool {
	const leastPanelEms = 48
	w := s.w
	switch {
	case w.lessons.Hides(lesson.Sidebar):
		return false
	case s.wanted != nil:
		return *s.wanted
	}
	left := w.Content().Size().Width - w.lessons.Width() - sidebarEms*theme.TextSize()
	return !w.presenter.on && left >= leastPanelEms*theme.TextSize()
}

func (s *sidebar) update() {
	control.SetVisibleIn(s.w.Content(), s.place, s.shows() && s.w.tabs.current.OwnRun == nil)
	s.pickers.update()
	moved := false
	for _, k := range s.knobs {
		moved = k.Update() || moved
	}
	if moved {
		s.scroll.Refresh()
	}
}

// turnKnob sets a knob from the keyboard, unless a lesson has hidden it.
func (s *sidebar) turnKnob(c train.Choice) {
	s.w.unlessHidden(c.Name, func() { s.knobs[c.Name].Set(c.Value) })()
}

func (s *sidebar) scaleRate(up int) {
	rate := s.w.session.Run().Settings.Rate * []float64{0.5, 2}[up]
	s.turnKnob(train.Rate.To(strconv.FormatFloat(rate, 'g', 3, 64)))
}

func (s *sidebar) stepHidden(up int) {
	hidden := s.w.session.Run().Settings.Hidden
	s.turnKnob(train.Hidden.To(knob.Resized(hidden, max(1, hidden.Rows+2*up-1), true, true).String()))
}
