package dialog

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"kronoscope/data"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// figureDialog previews a figure while the user chooses its size, look and format.
type figureDialog struct {
	*control.Modal
	host     host.Host
	exporter *Exporter
	figure   Figure
	data     *data.Dataset
	measured jobs.Measurement[bool, plot.Figure]

	extension string

	preview       *preview
	note, caption *widget.Label
	command       *control.Button
	format        *control.Picker
	displays      []func() // each brings a control up to date
}

func (x *Exporter) ask(f Figure) *figureDialog {
	h := x.host
	f.Options.Look, f.Options.ForExcel = x.prefs.Look, true
	if why := f.WhyEmpty(); why != "" {
		h.Say("There is no figure to export. " + why)
		return nil
	}
	e := &figureDialog{
		host: h, exporter: x, figure: f, data: h.Session().Data(), extension: ".png",
		preview: newPreview(), note: widget.NewLabel(""), caption: widget.NewLabel(""),
	}
	if slices.Contains(stillFormats, x.prefs.Format) {
		e.extension = x.prefs.Format
	}
	e.note.Wrapping, e.caption.Truncation = fyne.TextWrapWord, fyne.TextTruncateEllipsis
	e.command = control.NewButton("Copy as command", nil, e.copyCommand)
	copies := container.NewHBox(control.NewButton("Copy caption", nil, e.copyCaption), e.command)
	under := container.NewVBox(
		container.NewBorder(nil, nil, nil, e.preview.controls, e.note),
		container.NewBorder(nil, nil, nil, copies, e.caption),
	)
	content := control.WithSide(container.NewBorder(nil, under, nil, nil, e.preview.content), e.newForm())
	e.Modal = h.Kit().NewModal("Export the figure", "Save…", content, e.askWhere)
	e.Update, e.Closed = e.update, e.measured.Cancel
	e.redraw()
	e.Show()
	return e
}

var stillFormats = []string{".png", ".svg", ".pdf"}

func (e *figureDialog) update() {
	e.preview.update()
	if e.figure.Measure == nil {
		return
	}
	e.measured.Follow(e.host.Jobs(), true, e.figure.Measure)
	if e.measured.Has(true) {
		e.figure.Kind, e.figure.Input, e.figure.Measure = e.measured.Value.Kind, e.measured.Value.Input, nil
		e.redraw()
	}
}

// redraw shows the page as it would be saved and remembers its look, or says why it cannot be saved.
func (e *figureDialog) redraw() {
	for _, display := range e.displays {
		display()
	}
	f := e.figure
	err := f.Check(e.extension)
	control.SetEnabled(e.Confirm, err == nil)
	control.SetEnabled(e.command, err == nil && f.Runs != nil)
	if err != nil {
		e.note.SetText(words.Sentence(err.Error()))
		return
	}
	prefs := e.exporter.prefs
	prefs.Look = f.Options.Look
	prefs.Title = "" // it belongs to one figure
	if slices.Contains(stillFormats, e.extension) {
		prefs.Format = e.extension
	}

	t, page := f.Layout(e.extension)
	e.preview.show(t, page, f.Options.Look.Style())
	e.caption.SetText(f.Caption())
	e.note.SetText(e.describe(page))
}

func (e *figureDialog) describe(page picture.Page) string {
	width, height := page.Pixels()
	text := fmt.Sprintf("%.3g×%.3g inches", page.Width/72, page.Height/72)
	switch {
	case e.extension == ".csv":
		return "The numbers behind the figure."
	case e.extension == ".gif" && e.figure.Kind.Film != nil:
		text = fmt.Sprintf("%d×%d pixels. New chains are filmed as they anneal from noise", width, height)
	case e.extension == ".gif":
		text = fmt.Sprintf("%d×%d pixels. The run is trained again from its record, to film it forming", width, height)
	case e.extension == ".png":
		text += fmt.Sprintf(", %d×%d pixels", width, height)
	}
	if warning := e.figure.FontWarning(e.extension); warning != "" {
		text += "; " + warning
	}
	if e.figure.Measure != nil {
		text += "; still measuring"
	}
	return text + "."
}

func (e *figureDialog) copyCaption() {
	fyne.CurrentApp().Clipboard().SetContent(e.caption.Text)
	e.note.SetText("The caption is on the clipboard.")
}

func (e *figureDialog) askWhere() {
	// The chosen format comes first, and a name that ends in another wins.
	others := slices.DeleteFunc(e.figure.Kind.Extensions(), func(x string) bool {
		return x == e.extension || x == ".gif" || e.extension == ".gif"
	})
	var inputs []data.Source
	for _, r := range e.figure.Runs {
		if r.Run != nil {
			inputs = append(inputs, r.Run.Data.Source)
		}
	}
	e.host.Kit().Files.AskSave("Export the figure", e.figure.Name, append([]string{e.extension}, others...), e.save, inputs...)
}

func (e *figureDialog) save(path string) {
	f, threads := e.figure, e.host.Jobs().Threads()
	switch {
	case e.extension == ".gif":
		f.Input.Data = e.data
		e.exporter.saveSlowly("Filming", path, func(ctx context.Context, progress data.Progress) (warning string, err error) {
			f.Warn = func(mismatch string) { warning = mismatch }
			err = f.Save(ctx, path, threads, progress)
			return warning, err
		})
	case f.Measure != nil:
		e.exporter.saveSlowly("Measuring", path, func(ctx context.Context, _ data.Progress) (string, error) {
			measured, err := f.Measure(ctx, threads)
			if err != nil {
				return "", err
			}
			measured.Options = f.Options
			return measured.Input.Mismatch, measured.Save(ctx, path, threads, nil)
		})
	default:
		host.Save(e.host, path, func() error { return f.Save(context.Background(), path, threads, nil) })
	}
}
