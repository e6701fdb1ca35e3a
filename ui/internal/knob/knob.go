// Package knob makes the control for a row of the table of settings.
package knob

import (
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
)

// A Knob is the control of one setting. It shows what the run has, whoever changed it.
type Knob struct {
	host    host.Host
	setting train.Setting
	hidden  func() bool
	history *History
	dragged bool // the last change came from a slider that is still held
	Content *fyne.Container

	Field   *control.Field // nil, with picker set, for a setting with choices
	picker  *control.Picker
	Sliders []*control.Slider
	note    *control.Text

	// display moves the sliders to a value.
	display func(train.Settings)
	// pending is a value that was set and that the run does not have yet. The sliders stay at it until then, or until the deadline.
	pending      string
	pendingUntil time.Time
}

// New makes a knob. Hidden says whether a lesson has taken it away.
func New(h host.Host, setting train.Setting, history *History, hidden func() bool) *Knob {
	k := &Knob{host: h, hidden: hidden, history: history, setting: setting, note: control.NewCaption(""), display: func(train.Settings) {}}
	var input fyne.CanvasObject
	if setting.Choices != nil {
		k.picker = h.Kit().NewPicker(setting.Choices, k.Set)
		input = control.Wide(7.5, k.picker)
	} else {
		k.Field = control.NewField(k.Set)
		input = control.Wide(5.5, k.Field)
	}
	symbol := control.NewText(setting.Symbol)
	symbol.Colour = control.ColourMuted
	help := words.Sentence(setting.Help)
	if setting.Symbol != "" && !setting.OwnSymbol {
		help += " The papers write " + setting.Symbol + "."
	}
	help += "\nIt takes " + setting.Takes + "."
	name := control.NewText(setting.Label)
	label := h.Kit().Help.Term(container.NewHBox(name, symbol, layout.NewSpacer()), name, help)
	k.Content = control.Column(0, container.NewBorder(nil, nil, nil, input, label))
	switch {
	case setting.Size:
		k.addSizeSliders(help)
	case setting.Slider != train.Slider{}:
		k.addSlider(help)
	}
	k.note.Ems = 8
	k.note.Hide()
	k.Content.Add(k.note)
	return k
}

func (k *Knob) newSlider() *control.Slider {
	span := k.setting.Slider
	return control.NewSlider(control.Track{Min: span.Min, Max: span.Max, Log: span.Log, Whole: k.setting.Whole})
}

func (k *Knob) addSlider(help string) {
	slider := k.newSlider()
	slider.OnMoved = func(v float64) { k.Set(strconv.FormatFloat(v, 'g', -1, 64)) }
	if k.setting.Lossy {
		slider.OnSettled = slider.OnMoved
		slider.OnMoved = func(v float64) { k.Field.Display(strconv.Itoa(int(v))) }
	}
	k.display = func(s train.Settings) { slider.Display(k.setting.Number(s)) }
	k.Sliders = append(k.Sliders, slider)
	k.Content.Add(k.host.Kit().Help.Slider(slider, help))
}

func (k *Knob) set(value string) {
	if k.setting.Choices == nil && !strings.Contains(value, ".") && !k.setting.Whole {
		value = strings.Replace(value, ",", ".", 1) // a decimal comma
	}
	settings := k.host.Session().Run().Settings
	err := k.setting.Set(&settings, value)
	if err == nil && (k.setting.Live || settings != k.host.Session().Run().Settings) {
		err = k.host.Session().Set(k.setting.To(value))
	}
	k.host.Report(err)
	if err == nil {
		k.pending, k.pendingUntil = k.setting.Get(settings), k.host.Kit().Now.Add(2*time.Second)
		if k.setting.Live && settings != k.host.Session().Run().Settings {
			k.host.Session().AwaitChange()
			k.Update()
		}
	}
}

// Update shows what the run has, and reports whether the knob's height has changed.
func (k *Knob) Update() bool {
	r, trainable := k.host.Session().Run(), k.host.Session().Data() != nil
	moved := control.SetVisible(k.Content, k.setting.Applies(r.Settings) && !k.hidden())
	value := k.setting.Get(r.Settings)
	if value == k.pending || k.host.Kit().Now.After(k.pendingUntil) {
		k.pending = ""
		k.display(r.Settings)
	}
	held := k.held()
	k.dragged = k.dragged && held
	for _, slider := range k.Sliders {
		control.SetEnabled(slider, trainable)
	}
	if k.picker != nil {
		control.SetEnabled(k.picker, trainable)
		if k.pending == "" {
			k.picker.Display(value)
		}
	} else {
		control.SetEnabled(k.Field, trainable)
		if !held || k.Sliders[0].OnSettled == nil { // sliders that act when let go show their own value on the way
			k.Field.Display(k.setting.To(value).Shown())
		}
	}
	if k.setting.Note != nil {
		note := k.setting.Note(r)
		moved = control.SetVisible(k.note, note != "") || moved
		if k.host.Kit().TextDue || moved {
			k.note.Set(note)
		}
	}
	return moved
}
