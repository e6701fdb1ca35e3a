package dialog

// This file is the dialog that previews data before it is trained on.

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"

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
	"kronoscope/ui/internal/session"
)

// importer previews data, and lets the user correct how it is read before
// training on it.
type importer struct {
	*control.Modal
	host   host.Host
	source data.Source
	found  *data.Dataset // nil while it is being read, or if it cannot be
	task   *jobs.Task

	form               *sourceForm
	images, counts     *control.View
	summary            *control.Text
	notes              *widget.Label
	readings           *readings
	progress           *widget.ProgressBar
	done               *atomic.Int64 // thousandths of the task's present stage
	left, upper, lower *fyne.Container
}

// Import opens the preview of some data.
func Import(h host.Host, source data.Source) { showImport(h, source) }

func showImport(h host.Host, source data.Source) *importer {
	im := &importer{
		host: h, source: source, images: control.NewView(), counts: control.NewView(),
		summary: control.NewText(""), notes: widget.NewLabel(""), progress: widget.NewProgressBar(),
	}
	im.summary.Bold, im.summary.Ems = true, 10
	im.notes.Wrapping, im.notes.Selectable = fyne.TextWrapWord, true
	im.progress.Max = 1000
	im.form = newSourceForm(&im.source, im.read, im.fail)
	im.readings = newReadings(h.Jobs(), im.form.enter)

	im.upper = container.NewGridWithRows(1, im.images, im.readings.content)
	im.lower = container.NewGridWithRows(1, container.NewVScroll(im.notes), im.counts)
	body := container.New(shares{}, im.upper, im.lower)
	im.left = container.NewBorder(container.NewVBox(im.summary, im.progress), nil, nil, nil, body)
	im.Modal = h.Kit().NewModal("Open "+filepath.Base(source.Data), "Train", control.WithSide(im.left, im.form.content), im.train)
	im.Update, im.Closed = im.showProgress, im.abandon
	im.Show()
	im.read()
	return im
}

// read opens the data as the form now describes it.
func (im *importer) read() {
	im.found, im.Waiting = nil, false
	im.Confirm.Disable()
	im.readings.clear()
	im.arrange(true, true)
	im.form.display()
	source, done := im.source, new(atomic.Int64)
	im.done = done
	im.progress.SetValue(0)
	im.task = im.host.Jobs().StartTask("Reading", func(ctx context.Context, progress data.Progress) (func(), error) {
		d, err := data.Open(ctx, source, func(stage string, count, total int64) {
			done.Store(1000 * count / max(total, 1))
			progress(stage, count, total)
		})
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

// arrange shows or hides the images and the counts of their classes, and gives the room to what is left.
func (im *importer) arrange(images, counts bool) {
	control.SetVisibleIn(im.upper, im.images, images)
	control.SetVisibleIn(im.lower, im.counts, counts)
	im.upper.Refresh()
}

func (im *importer) showProgress() {
	if im.task != nil && im.host.Kit().TextDue {
		im.summary.Set(im.task.Status())
		im.progress.SetValue(float64(im.done.Load()))
	}
	control.SetVisibleIn(im.left, im.progress, im.task != nil && im.progress.Value > 0)
}

func (im *importer) abandon() {
	im.readings.clear()
	if im.task != nil {
		im.task.Cancel()
		im.task = nil
	}
}

// describe says how many images there are, and of what kind.
func describe(set *data.Set) string {
	kind := "images"
	if set.InColour() {
		kind = "colour images"
	}
	return fmt.Sprintf("%s %s of %s, %s", words.Count(set.Len()), kind, words.Size(set.ImageSize()), words.Classes(set.Classes))
}

func (im *importer) preview(d *data.Dataset) {
	im.found, im.task = d, nil
	parts, validation := d.Parts(1, d.DefaultHoldout(1)), ""
	if labelled := parts.Train.Labelled().Len(); labelled < parts.Train.Len() {
		validation = " (" + words.Count(labelled) + " labelled)"
	}
	if parts.Validation != nil {
		validation += ", " + words.Count(parts.Validation.Len()) + " to validate"
	}
	im.summary.Set(fmt.Sprintf("%s: %s to train on%s and %s to test",
		describe(d.All), words.Count(parts.Train.Len()), validation, words.Count(parts.Test.Len())))
	thumbnails := plot.Thumbnails(d.All)
	if d.Doubts != nil {
		thumbnails = picture.Titled{Picture: thumbnails, Caption: "As they are read now. If the others look right, click them."}
	}
	im.images.SetPicture(thumbnails)
	im.readings.offer(im.source, d.Doubts)
	im.arrange(true, true)
	im.counts.SetPicture(plot.ClassCounts(parts))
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
	ambiguous, ok := errors.AsType[*data.AmbiguousError](err)
	if !ok {
		im.arrange(true, false)
		return
	}
	im.summary.Set("The images can be read in more than one way")
	im.images.SetPicture(picture.Message(words.Sentence(ambiguous.Reason)))
	im.notes.SetText("Say which under “" + settingLabel(ambiguous.Setting) + "”.")
	if ambiguous.Choices != nil {
		im.notes.SetText(words.Sentence(ambiguous.Reason) + "\nClick the images that look right, or say how under “" +
			settingLabel(ambiguous.Setting) + "”.")
	}
	im.readings.offer(im.source, []data.AmbiguousError{*ambiguous})
	im.arrange(ambiguous.Choices == nil, false)
}

// shares gives the first of two objects the upper two thirds.
type shares struct{}

func (shares) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(300, 200) }

func (shares) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	split := size.Height * 2 / 3
	objects[0].Resize(fyne.NewSize(size.Width, split))
	objects[1].Move(fyne.NewPos(0, split))
	objects[1].Resize(fyne.NewSize(size.Width, size.Height-split))
}

// train starts the same kind of model on the data, or MVGRBM where that kind cannot be.
func (im *importer) train() {
	s := im.host.Session()
	if err := s.Start(im.found, session.KeepModel(s.Run(), im.found)...); err != nil {
		im.host.Report(s.Start(im.found))
	}
}
