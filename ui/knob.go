package ui

import (
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/plot/runplot"
)

// tracks are the useful parts of the settings' ranges, for those that have a
// slider. A typed value may go beyond.
var tracks = map[string]control.Track{
	"lr":       {Min: 1e-5, Max: 100, Log: true},
	"momentum": {Max: 0.99},
	"decay":    {Min: 1e-7, Max: 0.1, Log: true},
	"batch":    {Min: 1, Max: 1000, Log: true, Whole: true},
	"cd":       {Min: 1, Max: 20, Whole: true},
	"noise":    {Min: 0.05, Max: 3, Log: true},
}

// A knob is the control of one setting. It shows what the run has, whoever changed it.
type knob struct {
	w       *window
	setting train.Setting
	content *fyne.Container

	field   *control.Field // nil, with picker set, for a setting with choices
	picker  *control.Picker
	sliders []*control.Slider
	note    *control.Text

	// display moves the sliders to a value.
	display func(train.Settings)
	// After a change the sliders wait for the run to catch up, and do not spring back.
	wanted      string
	wantedUntil time.Time
}

func newKnob(w *window, setting train.Setting) *knob {
	k := &knob{w: w, setting: setting, note: control.NewCaption(""), display: func(train.Settings) {}}
	var input fyne.CanvasObject
	if setting.Choices != nil {
		k.picker = w.newPicker(setting.Choices, k.set)
		input = control.Wide(7.5, k.picker)
	} else {
		k.field = control.NewField(k.set)
		input = control.Wide(5.5, k.field)
	}
	symbol := control.NewText(setting.Symbol)
	symbol.Colour = control.ColourMuted
	help := sentence(setting.Help)
	if setting.Symbol != "" {
		help += " The papers write " + setting.Symbol + "."
	}
	help += "\nIt takes " + setting.Range() + "."
	label := w.help.On(container.NewHBox(control.NewText(setting.Label), symbol, layout.NewSpacer()), help)
	k.content = column(0, container.NewBorder(nil, nil, nil, input, label))
	if track, ok := tracks[setting.Name]; ok {
		k.addSlider(track, help)
	} else if setting.Name == "hidden" {
		k.addSizeSliders(help)
	}
	k.note.Ems = 8
	k.note.Hide()
	k.content.Add(k.note)
	return k
}

func (k *knob) addSlider(track control.Track, help string) {
	slider := control.NewSlider(track)
	slider.OnMoved = func(v float64) { k.set(strconv.FormatFloat(v, 'g', -1, 64)) }
	k.display = func(s train.Settings) {
		v, _ := strconv.ParseFloat(k.setting.Get(s), 64)
		slider.Display(v)
	}
	k.sliders = append(k.sliders, slider)
	k.content.Add(k.w.help.Slider(slider, help))
}

func (k *knob) set(value string) {
	if k.setting.Choices == nil && !strings.Contains(value, ".") && !k.setting.Whole {
		value = strings.Replace(value, ",", ".", 1) // a decimal comma
	}
	settings := k.w.session.Run().Settings
	err := k.setting.Set(&settings, value)
	if err == nil && (k.setting.Live || settings != k.w.session.Run().Settings) {
		err = k.w.session.Set(train.Choice{Name: k.setting.Name, Value: value})
	}
	if k.w.report(err); err == nil {
		k.wanted, k.wantedUntil = k.setting.Get(settings), k.w.now.Add(2*time.Second)
		if k.setting.Live && settings != k.w.session.Run().Settings {
			k.w.session.AwaitChange()
			k.update()
		}
	}
}

// update reports whether the knob's height has changed.
func (k *knob) update() bool {
	r, trainable := k.w.session.Run(), k.w.session.Data() != nil
	moved := control.SetVisible(k.content, k.setting.Applies(r.Settings.Model) && !k.w.lessons.Hides(k.setting.Name))
	value := k.setting.Get(r.Settings)
	if value == k.wanted || k.w.now.After(k.wantedUntil) {
		k.wanted = ""
		k.display(r.Settings)
	}
	held := false
	for _, slider := range k.sliders {
		control.SetEnabled(slider, trainable)
		held = held || slider.Held()
	}
	if k.picker != nil {
		control.SetEnabled(k.picker, trainable)
		if k.wanted == "" {
			showSelected(k.picker, value)
		}
	} else {
		control.SetEnabled(k.field, trainable)
		if !held || k.setting.Name != "hidden" { // whose sliders show their own value on the way
			k.field.Display(runplot.Value(train.Choice{Name: k.setting.Name, Value: value}))
		}
	}
	if k.setting.Name == "lr" {
		moved = control.SetVisible(k.note, r.Settings.Schedule != "constant") || moved
		if k.w.reading && k.note.Visible() {
			k.note.Set(picture.Number(r.Rate(), 2) + " in effect, on the " + r.Settings.Schedule + " schedule")
		}
	}
	return moved
}

// newPicker makes a picker that gives the keyboard back once it has been used, so that space still pauses.
func (w *window) newPicker(options []string, picked func(string)) *control.Picker {
	return control.NewPicker(options, func(option string) {
		picked(option)
		w.unfocus = true
	})
}

// showSelected changes what a picker shows, and calls nothing.
func showSelected(picker *control.Picker, text string) {
	if picker.Selected != text {
		picker.Selected = text
		picker.Refresh()
	}
}
