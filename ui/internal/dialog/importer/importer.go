// Package importer is the dialog that previews data before it is trained on.
package importer

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"kronoscope/data"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/plot/runplot"
	"kronoscope/ui/internal/session"
	"kronoscope/ui/internal/words"
)

// importer previews data, and lets the user correct how it is read before
// training on it.
type importer struct {
	*control.Modal
	host   host.Host
	source data.Source
	found  *data.Dataset // nil while it is being read, or if it cannot be
	task   *jobs.Task

	form           *sourceForm
	images, counts *control.View
	summary        *control.Text
	notes          *widget.Label
	choices        *fyne.Container // buttons that settle an ambiguity
}

// Show opens the preview of some data.
func Show(h host.Host, source data.Source) { show(h, source) }

func show(h host.Host, source data.Source) *importer {
	im := &importer{
		host: h, source: source, images: control.NewView(), counts: control.NewView(),
		summary: control.NewText(""), notes: widget.NewLabel(""), choices: container.NewHBox(),
	}
	im.summary.Bold, im.summary.Ems = true, 10
	im.notes.Wrapping, im.notes.Selectable = fyne.TextWrapWord, true
	im.form = newSourceForm(&im.source, im.read, im.fail)

	notes := container.NewBorder(nil, container.NewHScroll(im.choices), nil, nil, container.NewVScroll(im.notes))
	left := container.NewBorder(im.summary, nil, nil, nil, container.NewGridWithRows(2, im.images, container.NewGridWithRows(2, im.counts, notes)))
	im.Modal = h.Kit().NewModal("Open "+filepath.Base(source.Data), "Train", control.WithSide(left, im.form.content), im.train)
	im.Update, im.Closed = im.showProgress, im.abandon
	im.Show()
	im.read()
	return im
}

// read opens the data as the form now describes it.
func (im *importer) read() {
	im.found, im.Waiting = nil, false
	im.Confirm.Disable()
	im.choices.RemoveAll()
	im.form.display()
	source := im.source
	im.task = im.host.Jobs().StartTask("Reading", func(ctx context.Context, progress data.Progress) (func(), error) {
		d, err := data.Open(ctx, source, progress)
		return func() {
			switch {
			case ctx.Err() != nil: // the dialog has closed, or asked for another reading
			case err != nil:
				im.fail(err)
			default:
				im.preview(d)
			}
		}, nil
	})
}

func (im *importer) showProgress() {
	if im.task != nil && im.host.Kit().TextDue {
		im.summary.Set(im.task.Status())
	}
}

func (im *importer) abandon() {
	if im.task != nil {
		im.task.Cancel()
		im.task = nil
	}
}

func (im *importer) preview(d *data.Dataset) {
	im.found, im.task = d, nil
	trainSet, testSet := d.Split(1)
	kind := "images"
	if d.All.InColour() {
		kind = "colour images"
	}
	im.summary.Set(fmt.Sprintf("%s %s of %s, %s: %s to train on and %s to test", runplot.Count(d.All.Len()), kind, runplot.Size(d.All.ImageSize()),
		words.Classes(d.All.Classes), runplot.Count(trainSet.Len()), runplot.Count(testSet.Len())))
	im.images.SetPicture(runplot.Thumbnails(d.All))
	im.counts.SetPicture(runplot.ClassCounts(trainSet, testSet))
	var lines []string
	for _, warning := range d.Warnings {
		lines = append(lines, "Warning: "+warning)
	}
	for _, guess := range d.Guesses {
		lines = append(lines, words.Sentence(guess))
	}
	im.notes.SetText(strings.Join(lines, "\n"))
	im.Confirm.Enable()
	if im.Waiting {
		im.Confirm.OnTapped()
	}
}

// fail says why there is nothing to train on, and offers what would settle it.
func (im *importer) fail(err error) {
	im.abandon()
	im.found, im.Waiting = nil, false
	im.Confirm.Disable()
	im.summary.Set("The images cannot be read like this")
	im.images.SetPicture(picture.Message(words.Sentence(err.Error())))
	im.counts.SetPicture(picture.Message(""))
	im.notes.SetText("")
	im.choices.RemoveAll()
	ambiguous, ok := errors.AsType[*data.AmbiguousError](err)
	if !ok {
		return
	}
	im.summary.Set("The images can be read in more than one way")
	im.images.SetPicture(picture.Message(words.Sentence(ambiguous.Reason)))
	im.notes.SetText("Say which under “" + settingLabel(ambiguous.Setting) + "”.")
	for _, choice := range ambiguous.Choices {
		im.choices.Add(control.NewButton(choice, nil, func() { im.form.enter(ambiguous.Setting, choice) }))
	}
}

// train starts the same kind of model on the data, or MVGRBM where that kind cannot be.
func (im *importer) train() {
	s := im.host.Session()
	if err := s.Start(im.found, session.KeepModel(s.Run(), im.found)...); err != nil {
		im.host.Report(s.Start(im.found))
	}
}
