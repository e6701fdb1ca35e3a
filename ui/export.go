package ui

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
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/plot/runplot"
)

// export offers to save a panel's figure, as it is at this moment.
func (p *runPanel) export() {
	subject := p.w.session.Subject()
	p.w.askExport(fileName(subject.Run)+"-"+p.kind.Name, p.kind, subject, p.options, p.Style().PerFilter)
}

// exportPicture offers to save a picture that is no figure of a run. Its table may be nil.
func (w *window) exportPicture(name string, t picture.Titled, table [][]string, aspect float64) {
	kind := runplot.Kind{Name: name, Aspect: aspect, Draw: func(runplot.Input, runplot.Options) picture.Titled { return t }}
	if table != nil {
		kind.Table = func(runplot.Input, runplot.Options) [][]string { return table }
	}
	w.askExport(name, kind, runplot.Input{}, runplot.Options{}, false)
}

// exporter previews a figure while the user chooses its size, look and format.
type exporter struct {
	*sheet
	name    string
	kind    runplot.Kind
	subject runplot.Input
	options runplot.Options
	data    *data.Dataset

	page      picture.Page
	extension string
	figure    picture.Titled
	preview   *canvas.Image
	note      *widget.Label
	format    *control.Picker
	dpi       *control.Field
}

func (w *window) askExport(name string, kind runplot.Kind, s runplot.Input, o runplot.Options, perFilter bool) *exporter {
	e := &exporter{
		name: name, kind: kind, subject: s, options: o, data: w.session.Data(), page: kind.Page(), extension: ".png",
		figure: kind.Draw(s, o), preview: &canvas.Image{FillMode: canvas.ImageFillContain}, note: widget.NewLabel(""),
	}
	if why, empty := e.figure.Picture.(picture.Message); empty {
		w.report(fmt.Errorf("there is no figure to export. %s", why))
		return nil
	}
	w.exportStyle.PerFilter = perFilter
	e.note.Wrapping = fyne.TextWrapWord
	form := newRows()
	e.sheet = newSheet(w, "Export the figure", "Save…", withSide(e.preview, container.NewVBox(form.Container, e.note)), e.askWhere)
	e.addControls(form)
	e.redraw()
	e.show()
	return e
}

func (e *exporter) addControls(form rows) {
	style := &e.w.exportStyle
	var formats []string
	for _, extension := range e.kind.Extensions() {
		formats = append(formats, strings.ToUpper(extension[1:]))
	}
	e.format = e.choice(formats, 0, func(i int) {
		was := e.extension
		if e.extension = e.kind.Extensions()[i]; e.extension == ".gif" {
			e.page.DPI = runplot.AnimationDPI
		} else if was == ".gif" {
			e.page.DPI = e.kind.Page().DPI
		}
		e.dpi.Display(fmt.Sprint(e.page.DPI))
	})
	form.add("Format", e.format)
	form.add("Width, inches", e.number(&e.page.Width, 72))
	form.add("Height, inches", e.number(&e.page.Height, 72))
	e.dpi = e.number(&e.page.DPI, 1)
	form.add("DPI", e.dpi)

	palettes := []picture.Palette{picture.Diverging, picture.Grey, picture.Viridis}
	form.add("Palette", e.choice([]string{"Diverging", "Grey", "Viridis"}, slices.Index(palettes, style.Palette), func(i int) { style.Palette = palettes[i] }))
	scales := []bool{false, true}
	form.add("Filters' scale", e.choice([]string{"Shared", "Each its own"}, slices.Index(scales, style.PerFilter), func(i int) { style.PerFilter = scales[i] }))
	gaps := []float64{0, -1, 0.5, 1, 2, 4}
	form.add("Gaps", e.choice([]string{"To suit", "None", "½ point", "1 point", "2 points", "4 points"}, slices.Index(gaps, style.Gap), func(i int) { style.Gap = gaps[i] }))
	type ground struct {
		ground picture.Ground
		dark   bool
	}
	grounds := []ground{{picture.White, false}, {picture.Transparent, false}, {picture.Themed, true}, {picture.Transparent, true}}
	form.add("Ground", e.choice([]string{"White", "Transparent", "Dark", "Transparent, light ink"}, slices.Index(grounds, ground{style.Ground, style.Dark}),
		func(i int) { style.Ground, style.Dark = grounds[i].ground, grounds[i].dark }))
}

func (e *exporter) choice(options []string, first int, chosen func(int)) *control.Picker {
	picker := control.NewPicker(options, nil)
	picker.SetSelectedIndex(first)
	picker.OnChanged = func(string) {
		chosen(picker.SelectedIndex())
		e.redraw()
	}
	return picker
}

// number edits a value of the page, in units of the given size.
func (e *exporter) number(value *float64, unit float64) *control.Field {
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
func (e *exporter) redraw() {
	err := e.page.Check()
	if e.extension == ".gif" {
		err = e.page.CheckAnimation()
	}
	if control.SetEnabled(e.confirm, err == nil); err != nil {
		e.note.SetText(sentence(err.Error()))
		return
	}
	width, height := e.page.Pixels()
	switch e.extension {
	case ".png":
		e.note.SetText(fmt.Sprintf("%d×%d pixels.", width, height))
	case ".gif":
		e.note.SetText(fmt.Sprintf("%d×%d pixels. The run is trained again from its record, to film it forming.", width, height))
	case ".csv":
		e.note.SetText("The numbers behind the figure.")
	default:
		e.note.SetText("Real text and lines, sharp at any size.")
	}

	const longSide = 1400 // pixels
	scale, screen := longSide/max(e.page.Width, e.page.Height), picture.Screen{Style: e.w.exportStyle}
	e.preview.Image = overChecks(screen.Draw(e.figure, max(int(e.page.Width*scale), 1), max(int(e.page.Height*scale), 1), scale), e.w.exportStyle.Dark)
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

func (e *exporter) askWhere() {
	// The chosen format comes first, and a name that ends in another wins.
	others := slices.DeleteFunc(e.kind.Extensions(), func(x string) bool { return x == e.extension || x == ".gif" || e.extension == ".gif" })
	e.w.files.AskSave("Export the figure", e.name, append([]string{e.extension}, others...), e.save)
}

func (e *exporter) save(path string) {
	style, threads := e.w.exportStyle, e.w.session.Jobs.Threads()
	if e.extension != ".gif" {
		e.w.write(path, func() error { return e.kind.Save(path, e.subject, e.options, e.page, style) })
		return
	}
	e.w.writeSlowly("Filming", path, func(ctx context.Context, progress data.Progress) error {
		film, err := runplot.RecordFrames(ctx, e.subject.Run, e.data, threads, progress)
		if err != nil {
			return err
		}
		return e.kind.SaveAnimation(path, film, e.subject, e.options, e.page, style)
	})
}

func (w *window) askExportAnimation() {
	subject := w.session.Subject()
	if e := w.askExport(fileName(subject.Run), runplot.Overview, subject, runplot.Options{}, false); e != nil {
		e.format.SetSelected("GIF")
	}
}

// askExportAll saves every figure of the run on show, in the look last chosen.
func (w *window) askExportAll() {
	folio := runplot.Exporter{Run: w.session.Run(), Data: w.session.Data(), Style: w.exportStyle, Page: runplot.Kind.Page, Threads: w.session.Jobs.Threads()}
	w.files.AskSave("Export all to a new folder", fileName(folio.Run)+"-figures", []string{""}, func(path string) {
		w.writeSlowly("Exporting", path, func(ctx context.Context, progress data.Progress) error {
			folio.Progress = progress
			return folio.ExportAll(ctx, path)
		})
	})
}

// writeSlowly is write for a long job, which shows its progress and can be cancelled.
func (w *window) writeSlowly(label, path string, save func(context.Context, data.Progress) error) {
	w.session.Jobs.StartTask(label, func(ctx context.Context, progress data.Progress) (func(), error) {
		return func() { w.status.say("Saved " + path) }, save(ctx, progress)
	})
}
