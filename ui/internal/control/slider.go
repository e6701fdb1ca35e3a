package control

import (
	"math"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// A Track says which value lies at each place along a slider.
type Track struct {
	Min, Max float64
	Log      bool // equal distances are equal ratios; Min must be positive
	Whole    bool
}

// trackSteps is the number of places on a slider; an arrow key moves by one.
const trackSteps = 100

// value is the round value at a place from 0 to 1.
func (t Track) value(place float64) float64 {
	v := t.Min + place*(t.Max-t.Min)
	if t.Log {
		v = t.Min * math.Pow(t.Max/t.Min, place)
	}
	switch {
	case t.Whole:
		v = math.Round(v)
	case t.Log:
		v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', 1, 64), 64)
	default:
		perUnit := math.Pow(10, math.Round(-math.Log10((t.Max-t.Min)/trackSteps)))
		v = math.Round(v*perUnit) / perUnit
	}
	return max(t.Min, min(v, t.Max))
}

// place is where a value lies, or the end that is nearest to it.
func (t Track) place(v float64) float64 {
	v = max(t.Min, min(v, t.Max))
	if t.Log {
		return math.Log(v/t.Min) / math.Log(t.Max/t.Min)
	}
	return (v - t.Min) / (t.Max - t.Min)
}

// A Slider chooses round values along a track.
type Slider struct {
	widget.Slider
	// OnMoved is told of each value on the way, and OnSettled of the last. Either may be nil.
	OnMoved, OnSettled func(float64)

	track Track
	held  bool
}

// NewSlider makes a slider.
func NewSlider(track Track) *Slider {
	s := &Slider{track: track}
	s.Max, s.Step = trackSteps, 1
	if track.Whole && !track.Log {
		s.Max = track.Max - track.Min
	}
	s.OnChanged = func(at float64) {
		s.held = true
		if s.OnMoved != nil {
			s.OnMoved(track.value(at / s.Max))
		}
	}
	s.OnChangeEnded = func(at float64) {
		s.held = false
		if s.OnSettled != nil {
			s.OnSettled(track.value(at / s.Max))
		}
	}
	s.ExtendBaseWidget(s)
	return s
}

// Held reports whether the user is moving the slider.
func (s *Slider) Held() bool { return s.held }

// Display moves the slider to a value, unless it is held or there already, and calls nothing.
func (s *Slider) Display(v float64) {
	at := math.Round(s.track.place(v) * s.Max)
	if !s.held && at != s.Value && s.track.value(s.Value/s.Max) != v {
		s.Value = at
		s.Refresh()
	}
}

// TypedKey passes on to the window the keys that a slider has no use for.
func (s *Slider) TypedKey(e *fyne.KeyEvent) {
	if e.Name == fyne.KeyLeft || e.Name == fyne.KeyRight {
		s.Slider.TypedKey(e)
	} else {
		passOn(s, e)
	}
}

// A Field is an entry that shows a value until the user types another.
type Field struct {
	widget.Entry
	shown   string
	editing bool
	commit  func(text string)
}

// NewField makes a field that commits its text on Enter or on losing the focus.
func NewField(commit func(text string)) *Field {
	f := &Field{commit: commit}
	f.OnSubmitted = func(string) { f.unfocus() }
	f.ExtendBaseWidget(f)
	return f
}

func (f *Field) unfocus() {
	if c := fyne.CurrentApp().Driver().CanvasForObject(f); c != nil { // nil until it has been painted
		c.Unfocus()
	}
}

// Display shows a value, unless the user is typing.
func (f *Field) Display(text string) {
	if !f.editing && text != f.Text {
		f.SetText(text)
	}
}

// FocusGained implements [fyne.Focusable].
func (f *Field) FocusGained() {
	f.editing, f.shown = true, f.Text
	f.Entry.FocusGained()
}

// Edited reports whether the user has typed something that is not yet committed.
func (f *Field) Edited() bool { return f.editing && f.Text != f.shown }

// FocusLost implements [fyne.Focusable].
func (f *Field) FocusLost() {
	f.Entry.FocusLost()
	edited := f.Edited()
	f.editing = false
	if edited {
		f.commit(f.Text)
	}
}

// TypedKey lets Escape abandon what was typed.
func (f *Field) TypedKey(e *fyne.KeyEvent) {
	if e.Name != fyne.KeyEscape {
		f.Entry.TypedKey(e)
		return
	}
	f.SetText(f.shown)
	f.unfocus()
}
