package export

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"kronoscope/data"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/plot/runplot"
	"kronoscope/ui/internal/words"
)

// figureDialog previews a figure while the user chooses its size, look and format.
type figureDialog struct {
	*control.Modal
	host     host.Host
	exporter *Exporter
	name     string
	kind     runplot.Kind
	subject  runplot.Input
	options  runplot.Options
	data     *data.Dataset

	page      picture.Page
	extension string
	figure    picture.Titled
	preview   *canvas.Image
	note      *widget.Label
	format    *control.Picker
	dpi       *control.Field
}

func (x *Exporter) ask(name string, kind runplot.Kind, s runplot.Input, o runplot.Options, perFilter bool) *figureDialog {
	h := x.host
	e := &figureDialog{
		host: h, exporter: x,
		name: name, kind: kind, subject: s, options: o, data: h.Session().Data(), page: kind.Page(), extension: ".png",
		figure: kind.Draw(s, o), preview: &canvas.Image{FillMode: canvas.ImageFillContain}, note: widget.NewLabel(""),
	}
	if why, empty := e.figure.Picture.(picture.Message); empty {
		h.Report(fmt.Errorf("there is no figure to export. %s", why))
		return nil
	}
	x.style.PerFilter = perFilter
	e.note.Wrapping = fyne.TextWrapWord
	form := control.NewRows()
	e.Modal = h.Kit().NewModal("Export the figure", "Save…", control.WithSide(e.preview, container.NewVBox(form.Container, e.note)), e.askWhere)
	e.addControls(form)
	e.redraw()
	e.Show()
	return e
}

func (e *figureDialog) addControls(form control.Rows) {
	style := &e.exporter.style
	var formats []string
	for _, extension := range e.kind.Extensions() {
		formats = append(formats, strings.ToUpper(extension[1:]))
	}
	e.format = e.choice(formats, 0, func(i int) {
		was := e.extension
		e.extension = e.kind.Extensions()[i]
		if e.extension == ".gif" {
			e.page.DPI = runplot.AnimationDPI
		} else if was == ".gif" {
			e.page.DPI = e.kind.Page().DPI
		}
		e.dpi.Display(fmt.Sprint(e.page.DPI))
	})
	form.Append("Format", e.format)
	form.Append("Width, inches", e.number(&e.page.Width, 72))
	form.Append("Height, inches", e.number(&e.page.Height, 72))
	e.dpi = e.number(&e.page.DPI, 1)
	form.Append("DPI", e.dpi)

	palettes := []picture.Palette{picture.Diverging, picture.Grey, picture.Viridis}
	form.Append("Palette", e.choice([]string{"Diverging", "Grey", "Viridis"}, slices.Index(palettes, style.Palette), func(i int) { style.Palette = palettes[i] }))
	scales := []bool{false, true}
	form.Append("Filters' scale", e.choice([]string{"Shared", "Each its own"}, slices.Index(scales, style.PerFilter), func(i int) { style.PerFilter = scales[i] }))
	gaps := []float64{0, -1, 0.5, 1, 2, 4}
	form.Append("Gaps", e.choice([]string{"To suit", "None", "½ point", "1 point", "2 points", "4 points"}, slices.Index(gaps, style.Gap), func(i int) { style.Gap = gaps[i] }))
	type ground struct {
		ground picture.Ground
		dark   bool
	}
	grounds := []ground{{picture.White, false}, {picture.Transparent, false}, {picture.Themed, true}, {picture.Transparent, true}}
	form.Append("Ground", e.choice([]string{"White", "Transparent", "Dark", "Transparent, light ink"}, slices.Index(grounds, ground{style.Ground, style.Dark}),
		func(i int) { style.Ground, style.Dark = grounds[i].ground, grounds[i].dark }))
}

func (e *figureDialog) choice(options []string, first int, chosen func(int)) *control.Picker {
	picker := control.NewPicker(options, nil)
	picker.SetSelectedIndex(first)
	picker.OnChanged = func(string) {
		chosen(picker.SelectedIndex())
		e.redraw()
	}
	return picker
}

// number edits a value of the page, in units of the given size.
func (e *figureDialog) number(value *float64, unit float64) *control.Field {
	var field *control.Field
	show := func() { field.Display(strconv.FormatFloat(*value/unit, 'g', 4, 64)) }
	field = control.NewField(func(text string) {
		typed, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil {
			show()
			e.note.SetText(fmt.Sprintf("%q is not a number.", text))
			return
		}
		*value = typed * unit
		show()
		e.redraw()
	})
	show()
	return field
}

// redraw shows the page as it would be saved, or says why it cannot be.
func (e *figureDialog) redraw() {
	err := e.page.Check()
	if e.extension == ".gif" {
		err = e.page.CheckAnimation()
	}
	control.SetEnabled(e.Confirm, err == nil)
	if err != nil {
		e.note.SetText(words.Sentence(err.Error()))
		return
	}
	width, height := e.page.Pixels()
	switch e.extension {
	case ".png":
		e.note.SetText(fmt.Sprintf("%d×%d pixels.", width, height))
	case ".gif":
		how := "The run is trained again from its record, to film it forming."
		if e.kind.Film != nil {
			how = "New chains are filmed as they anneal from noise."
		}
		e.note.SetText(fmt.Sprintf("%d×%d pixels. %s", width, height, how))
	case ".csv":
		e.note.SetText("The numbers behind the figure.")
	default:
		e.note.SetText("Real text and lines, sharp at any size.")
	}

	const longSide = 1400 // pixels
	scale, screen := longSide/max(e.page.Width, e.page.Height), picture.Screen{Style: e.exporter.style}
	e.preview.Image = overChecks(screen.Draw(e.figure, max(int(e.page.Width*scale), 1), max(int(e.page.Height*scale), 1), scale), e.exporter.style.Dark)
	e.preview.Refresh()
}

// overChecks lays an image over the usual sign of transparency.
func overChecks(img *image.RGBA, dark bool) *image.RGBA {
	const side = 16
	shades := [2]int{255, 228}
	if dark {
		shades = [2]int{40, 64}
	}
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			pixel := img.Pix[img.PixOffset(x, y):][:4]
			behind := uint8(shades[(x/side+y/side)%2] * (255 - int(pixel[3])) / 255)
			pixel[0], pixel[1], pixel[2], pixel[3] = pixel[0]+behind, pixel[1]+behind, pixel[2]+behind, 255
		}
	}
	return img
}

func (e *figureDialog) askWhere() {
	// The chosen format comes first, and a name that ends in another wins.
	others := slices.DeleteFunc(e.kind.Extensions(), func(x string) bool { return x == e.extension || x == ".gif" || e.extension == ".gif" })
	e.host.Kit().Files.AskSave("Export the figure", e.name, append([]string{e.extension}, others...), e.save)
}

func (e *figureDialog) save(path string) {
	style, threads := e.exporter.style, e.host.Jobs().Threads()
	if e.extension != ".gif" {
		host.Save(e.host, path, func() error { return e.kind.Save(path, e.subject, e.options, e.page, style) })
		return
	}
	e.exporter.saveSlowly("Filming", path, func(ctx context.Context, progress data.Progress) error {
		if e.kind.Film != nil {
			return e.kind.SaveFilm(ctx, path, e.subject, e.page, style, progress)
		}
		frames, err := runplot.RecordFrames(ctx, e.subject.Run, e.data, threads, progress)
		if err != nil {
			return err
		}
		return e.kind.SaveAnimation(path, frames, e.subject, e.options, e.page, style)
	})
}
