package dialog

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot"
)

// A preset is the style and the sizes that suit a place.
type preset struct {
	name                    string
	print                   bool
	width, height, fontSize float64
}

var presets = []preset{
	{name: "The screen"},
	{name: "One column", print: true, width: 3.4},
	{name: "Two columns", print: true},
	{name: "A slide", print: true, width: 10, height: 5.625, fontSize: 16},
}

func (p preset) applied(l plot.Look) plot.Look {
	l.Print, l.Width, l.Height, l.FontSize = p.print, p.width, p.height, p.fontSize
	return l
}

func (e *figureDialog) newForm() fyne.CanvasObject {
	form := control.NewRows()
	form.Append("Made for", e.presetPicker())
	extensions := e.figure.Kind.Extensions()
	var formats []string
	for _, extension := range extensions {
		formats = append(formats, strings.ToUpper(extension[1:]))
	}
	e.format = e.picker(formats, func() int { return slices.Index(extensions, e.extension) }, func(i int) {
		e.extension = extensions[i]
		e.redraw()
	})
	form.Append("Format", e.format)

	var row *fyne.Container
	label := ""
	for _, option := range plot.AllOptions() {
		if option.Label == "" || !option.Changes(e.figure.Kind.Name) {
			continue
		}
		if option.Label != label {
			label, row = option.Label, container.NewGridWithRows(1)
			form.Append(label, row)
		}
		row.Add(e.controlFor(option))
	}
	e.displays = append(e.displays, form.Refresh)
	return form.Container
}

func (e *figureDialog) presetPicker() *control.Picker {
	look := &e.figure.Options.Look
	var names []string
	for _, p := range presets {
		names = append(names, p.name)
	}
	current := func() int { return slices.IndexFunc(presets, func(p preset) bool { return p.applied(*look) == *look }) }
	picker := e.picker(names, current, func(i int) {
		*look = presets[i].applied(*look)
		e.redraw()
	})
	picker.PlaceHolder = "Your own size"
	return picker
}

// controlFor makes the control that edits an option.
func (e *figureDialog) controlFor(option plot.Option) fyne.CanvasObject {
	o := &e.figure.Options
	set := func(text string) {
		err := option.Set(o, text)
		e.redraw()
		if err != nil {
			e.note.SetText(words.Sentence(err.Error()))
		}
	}
	hint := func() string {
		if option.Hint == nil {
			return "to suit"
		}
		return option.Hint(o.Look.For(e.extension))
	}
	switch option.Control {
	case plot.Choice:
		var labels []string
		for _, name := range option.Choices {
			labels = append(labels, strings.ToUpper(name[:1])+name[1:])
		}
		return e.picker(labels, func() int { return option.Chosen(*o) }, func(i int) { set(option.Choices[i]) })
	case plot.Toggle:
		check := widget.NewCheck(hint(), func(on bool) { set(strconv.FormatBool(on)) })
		e.displays = append(e.displays, func() { check.Checked = option.Get(*o) != "" })
		return check
	case plot.Number:
		field := control.NewField(func(text string) { set(strings.ReplaceAll(strings.TrimSpace(text), ",", ".")) })
		e.displays = append(e.displays, func() {
			field.PlaceHolder = hint()
			field.Display(option.Get(*o))
		})
		return field
	default:
		entry := widget.NewEntry()
		entry.Text, entry.OnChanged = option.Get(*o), set
		e.displays = append(e.displays, func() { entry.PlaceHolder = hint() })
		return entry
	}
}

// picker makes one that follows current, which gives −1 for none of the labels.
func (e *figureDialog) picker(labels []string, current func() int, chosen func(int)) *control.Picker {
	picker := control.NewPicker(labels, func(label string) { chosen(slices.Index(labels, label)) })
	e.displays = append(e.displays, func() {
		picker.Selected = ""
		if i := current(); i >= 0 {
			picker.Selected = labels[i]
		}
	})
	return picker
}
