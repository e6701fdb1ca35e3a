package knob

import (
	"fmt"

	"fyne.io/fyne/v2"

	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
)

// A Slim is a slider under its name and value.
type Slim struct {
	*Knob
	label   *control.Text
	Slider  *control.Slider
	Content fyne.CanvasObject
}

// NewSlim makes a second control for a knob that has a slider. For the hidden size it moves the rows.
func NewSlim(k *Knob) Slim {
	s := Slim{Knob: k, label: control.NewCaption(""), Slider: k.newSlider()}
	s.label.Ems = 8
	s.Slider.OnMoved, s.Slider.OnSettled = k.Sliders[0].OnMoved, k.Sliders[0].OnSettled
	s.Content = control.Pad(14, 0, control.Column(-4, s.label, k.host.Kit().Help.Slider(s.Slider, words.Sentence(k.setting.Help))))
	return s
}

// Update shows what the run has.
func (s Slim) Update() {
	control.SetVisible(s.Content, !s.hidden())
	control.SetEnabled(s.Slider, s.host.Session().Data() != nil)
	s.label.Set(fmt.Sprintf("%s %s = %s", s.setting.Label, s.setting.Symbol, s.Field.Text))
	settings := s.host.Session().Run().Settings
	value := s.setting.Number(settings)
	if s.setting.Size {
		value = float64(settings.Hidden.Rows)
	}
	if s.pending == "" {
		s.Slider.Display(value)
	}
}
