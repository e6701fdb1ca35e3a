package dialog

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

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
	form, look := control.NewRows(), &e.look
	var names []string
	for _, p := range presets {
		names = append(names, p.name)
	}
	madeFor := e.choice(names, func() int { return slices.IndexFunc(presets, func(p preset) bool { return p.applied(*look) == *look }) },
		func(i int) { *look = presets[i].applied(*look) })
	madeFor.PlaceHolder = "Your own size"
	form.Append("Made for", madeFor)
	e.addFormat(form)
	form.Append("Inches", container.NewGridWithColumns(2,
		e.number(&look.Width, func() string { return fmt.Sprint(plot.UsualWidth, " wide") }),
		e.number(&look.Height, func() string { return "to suit" })))
	form.Append("Type, DPI", container.NewGridWithColumns(2,
		e.number(&look.FontSize, func() string { return fmt.Sprintf("%.3g pt", look.TextSize()) }),
		e.number(&look.DPI, func() string { return fmt.Sprint(e.finalLook().Page(e.figure.Kind).DPI) })))

	title := widget.NewEntry()
	title.OnChanged = func(text string) {
		look.Title = text
		e.redraw()
	}
	form.Append("Title", title)
	caption := widget.NewCheck("Caption", func(on bool) {
		look.Caption = on
		e.redraw()
	})
	inPrint := widget.NewCheck("Print", func(on bool) {
		look.Print = on
		e.redraw()
	})
	form.Append("Style", container.NewHBox(inPrint, caption))
	e.displays = append(e.displays, func() {
		inPrint.Checked, caption.Checked, title.PlaceHolder = look.Print, look.Caption || !look.Print, "The figure's own"
		if look.Print {
			title.PlaceHolder = "None"
		}
		control.SetEnabled(caption, look.Print)
		form.Refresh()
	})
	e.addColours(form)
	e.addContent(form)
	return form.Container
}

func (e *figureDialog) addFormat(form control.Rows) {
	extensions := e.figure.Kind.Extensions()
	var formats []string
	for _, extension := range extensions {
		formats = append(formats, strings.ToUpper(extension[1:]))
	}
	e.format = e.choice(formats, func() int { return slices.Index(extensions, e.extension) }, func(i int) { e.extension = extensions[i] })
	form.Append("Format", e.format)
}

func (e *figureDialog) addColours(form control.Rows) {
	look := &e.look
	form.Append("Palette", e.choice([]string{"Diverging", "Grey", "Viridis"}, func() int { return int(look.Style().Palette) },
		func(i int) { look.Palette = plot.Palettes[i] }))
	type ground struct{ transparent, dark bool }
	grounds := []ground{{false, false}, {true, false}, {false, true}, {true, true}}
	form.Append("Ground", e.choice([]string{"White", "Clear", "Dark", "Clear, light ink"},
		func() int { return slices.Index(grounds, ground{look.Transparent, look.Dark}) },
		func(i int) { look.Transparent, look.Dark = grounds[i].transparent, grounds[i].dark }))
	gaps := []float64{0, -1, 0.5, 1, 2, 4}
	form.Append("Gaps", e.choice([]string{"To suit", "None", "½ point", "1 point", "2 points", "4 points"},
		func() int { return slices.Index(gaps, look.Gap) }, func(i int) { look.Gap = gaps[i] }))
}

// addContent offers the options of the kinds that have filters or test images.
func (e *figureDialog) addContent(form control.Rows) {
	o, name := &e.figure.Options, e.figure.Kind.Name
	if name == plot.Filters.Name || name == plot.Overview.Name {
		if e.look.PerFilter {
			o.Bank.Contrast = plot.OwnContrast
		}
		form.Append("Contrast", e.choice([]string{"To suit", "Shared", "Each its own"}, func() int { return int(o.Bank.Contrast) }, func(i int) {
			o.Bank.Contrast = plot.Contrast(i)
			e.look.PerFilter = o.Bank.Contrast == plot.OwnContrast
		}))
	}
	if name == plot.Reconstructions.Name || name == plot.Overview.Name {
		counts := []int{0, 4, 6, 8, 10, 12, 16, 20, 30}
		labels := []string{"To suit"}
		for _, n := range counts[1:] {
			labels = append(labels, strconv.Itoa(n))
		}
		form.Append("Images", e.choice(labels, func() int { return slices.Index(counts, o.Images) }, func(i int) { o.Images = counts[i] }))
	}
}

// choice makes a picker that follows current, which gives −1 for none of the options.
func (e *figureDialog) choice(options []string, current func() int, chosen func(int)) *control.Picker {
	picker := control.NewPicker(options, func(option string) {
		chosen(slices.Index(options, option))
		e.redraw()
	})
	e.displays = append(e.displays, func() {
		picker.Selected = ""
		if i := current(); i >= 0 {
			picker.Selected = options[i]
		}
	})
	return picker
}

// number edits a value for which 0, shown as an empty field, means the usual one.
func (e *figureDialog) number(value *float64, usual func() string) *control.Field {
	field := control.NewField(func(text string) {
		typed, err := strconv.ParseFloat(cmp.Or(strings.ReplaceAll(strings.TrimSpace(text), ",", "."), "0"), 64)
		isNumber := err == nil && !math.IsNaN(typed) && !math.IsInf(typed, 0)
		if isNumber {
			*value = typed
		}
		e.redraw()
		if !isNumber {
			e.note.SetText(fmt.Sprintf("%q is not a number.", text))
		}
	})
	e.displays = append(e.displays, func() {
		text := ""
		if *value != 0 {
			text = strconv.FormatFloat(*value, 'g', -1, 64)
		}
		field.PlaceHolder = usual()
		field.Display(text)
	})
	return field
}
