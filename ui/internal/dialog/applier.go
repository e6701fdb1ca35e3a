package dialog

// This file is the dialog that takes new images through the run on show.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"kronoscope/data"
	"kronoscope/model/apply"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
)

// applier shows what the model makes of some images, the oddest first, and saves it.
type applier struct {
	*control.Modal
	host host.Host
	base apply.Job // with the run's held-out images, if its data is at hand

	source data.Source // of the images; zero for those held-out ones
	mask   string      // its path, if there is one
	found  *findings   // nil until they have been through the model
	task   *jobs.Task

	order, page int
	paging      jobs.Measurement[pageKey, picture.Picture]
	drawn       pageKey

	body           *fyne.Container
	view           *control.View
	novelty        *control.View
	beside         fyne.CanvasObject // holds that, at its width
	summary        *control.Text
	notes          *widget.Label
	choices        *fyne.Container // buttons that settle an ambiguity
	orders         *control.Picker
	masking        *control.Button
	back, forward  *control.Button
	save, pictures *control.Button
}

type pageKey struct {
	found       *findings
	order, page int
}

// Apply opens the dialog on the run's own test images or, until it has finished, its validation images.
func Apply(h host.Host) { showApply(h) }

func showApply(h host.Host) *applier {
	s := h.Session()
	if s.Upscaling() {
		h.Report(errors.New("this run enlarges photographs: open one in this tab"))
		return nil
	}
	s.Pause() // so that what is saved is the model on show
	a := &applier{
		host: h, base: apply.Job{Run: s.Run(), Threads: h.Jobs().Threads()},
		view: control.NewView(), summary: control.NewText(""), notes: widget.NewLabel(""), choices: container.NewHBox(),
	}
	if d := s.Data(); d != nil {
		parts := s.Run().Settings.Split(d)
		a.base.Images, a.base.Training = parts.Test, parts.Train
		if s.Run().Status != train.Finished && parts.Validation != nil { // the user can still act on what is shown
			a.base.Images, a.base.OnValidation = parts.Validation, true
		}
	}
	a.summary.Bold, a.summary.Ems, a.notes.Wrapping = true, 10, fyne.TextWrapWord
	a.novelty = control.NewView()
	a.beside = control.Wide(24, a.novelty)
	top := control.Column(4, a.newBar(), a.summary)
	title := fmt.Sprintf("Apply %s, at epoch %s", a.base.Run.ModelTitle(), words.Epoch(a.base.Run.Epoch()))
	a.body = container.NewBorder(top, control.Column(0, a.notes, a.choices), nil, a.beside, a.view)
	a.Modal = h.Kit().NewModal(title, "Close", a.body, nil)
	a.save, a.pictures = control.NewButton("Save results…", nil, a.askSave), control.NewButton("Save pictures…", nil, a.askPictures)
	a.Dialog.SetButtons([]fyne.CanvasObject{a.save, a.pictures, a.Confirm})
	a.Update, a.Closed = a.update, a.abandon
	a.Show()
	a.read()
	return a
}

func (a *applier) newBar() fyne.CanvasObject {
	kit, left, right := a.host.Kit(), container.NewHBox(control.NewText("Apply to")), container.NewHBox()
	open := func(path string) {
		a.source = data.Source{Data: path}
		a.read()
	}
	kit.FlatButton(left, "A file…", "Take the images in a file through the model. They need no labels.", func() { kit.Files.AskOpen(open) })
	kit.FlatButton(left, "A folder…", "Take a folder of pictures through the model. They need no labels.", func() {
		kit.Files.AskFolder(open)
	})
	a.masking = kit.FlatButton(left, "Mask…", "Fill in the pixels that are white in a picture of your choice.", a.toggleMask)
	control.SetEnabled(a.masking, a.base.Run.Shape().Reconstructs())
	var names []string
	for _, o := range ordersFor(a.base) {
		names = append(names, o.name)
	}
	a.orders = kit.NewPicker(names, func(string) { a.order, a.page = a.orders.SelectedIndex(), 0 })
	a.orders.Display(names[0])
	right.Add(control.Wide(15, a.orders))
	a.back = kit.FlatButton(right, "‹", "The page before.", func() { a.page-- })
	a.forward = kit.FlatButton(right, "›", "The next page.", func() { a.page++ })
	return container.NewBorder(nil, nil, left, right)
}

func (a *applier) toggleMask() {
	if a.mask != "" {
		a.setMask("")
	} else {
		a.host.Kit().Files.AskOpen(a.setMask)
	}
}

func (a *applier) setMask(path string) {
	a.mask = path
	if path == "" {
		a.masking.SetText("Mask…")
	} else {
		a.masking.SetText("No mask")
	}
	a.read()
}

// read opens the chosen images, and takes them through the model.
func (a *applier) read() {
	a.found, a.page = nil, 0
	a.choices.RemoveAll()
	a.say("", "", nil)
	if a.source.Data == "" && a.base.Images == nil {
		a.say("", "Choose a file or a folder of images.", nil)
		return
	}
	job, source, mask := a.base, a.source, a.mask
	a.task = a.host.Jobs().StartTask("Apply", func(ctx context.Context, progress data.Progress) (func(), error) {
		found, err := find(ctx, job, source, mask, progress)
		return func() {
			if ctx.Err() != nil { // the dialog has closed, or asked for other images
				return
			}
			a.task, a.found = nil, found
			if err != nil {
				a.fail(err)
			} else {
				a.say(found.summary(), "", found.warnings())
			}
		}, nil
	})
}

func (a *applier) say(summary, message string, warnings []string) {
	const most = 2
	a.summary.Set(summary)
	a.view.SetPicture(picture.Message(message))
	text := strings.Join(warnings[:min(most, len(warnings))], "; ")
	if len(warnings) > most {
		text += fmt.Sprintf("; and %d more", len(warnings)-most)
	}
	a.notes.SetText("Warning: " + text + ".")
	control.SetVisible(a.notes, text != "")
	novel := a.found != nil && a.found.novelty != nil
	if novel {
		a.novelty.SetPicture(drawNovelty(a.found.novelty))
	}
	control.SetVisible(a.beside, novel)
	a.body.Refresh()
}

// fail says why there is nothing to show, and offers what would settle it.
func (a *applier) fail(err error) {
	a.say("The model cannot be applied like this", words.Sentence(err.Error()), nil)
	ambiguous, ok := errors.AsType[*data.AmbiguousError](err)
	if !ok {
		return
	}
	setting, _ := data.Lookup(ambiguous.Setting)
	for _, choice := range ambiguous.Choices {
		a.choices.Add(control.NewButton(setting.Label+": "+choice, nil, func() {
			a.host.Report(setting.Set(&a.source, choice))
			a.read()
		}))
	}
}

func (a *applier) update() {
	if a.task != nil && a.host.Kit().TextDue {
		a.summary.Set(a.task.Status())
	}
	ready := a.found != nil && a.task == nil
	control.SetEnabled(a.save, ready)
	control.SetEnabled(a.pictures, ready)
	control.SetEnabled(a.back, ready && a.page > 0)
	control.SetEnabled(a.forward, ready && (a.page+1)*pageSize < len(a.found.scores))
	if a.found == nil {
		return
	}
	key := pageKey{a.found, a.order, a.page}
	a.paging.Follow(a.host.Jobs(), key, func(ctx context.Context, _ int) (picture.Picture, error) {
		return key.found.draw(ctx, ordersFor(key.found.job)[key.order], key.page)
	})
	if a.paging.Has(key) && key != a.drawn && a.paging.Value != nil {
		a.drawn = key
		a.view.SetPicture(a.paging.Value)
	}
}

func (a *applier) abandon() {
	a.paging.Cancel()
	if a.task != nil && a.found == nil { // a save goes on
		a.task.Cancel()
	}
}

func (a *applier) askSave() {
	a.host.Kit().Files.AskSave("Save the results", "results", []string{".csv", ".npz"}, func(path string) {
		a.startSave(path, func(ctx context.Context, job apply.Job) error {
			if strings.EqualFold(filepath.Ext(path), ".npz") {
				return apply.Save(ctx, path, job.WriteNPZ)
			}
			return apply.Save(ctx, path, func(ctx context.Context, w io.Writer) error {
				if _, err := io.WriteString(w, "\uFEFF"); err != nil { // or Excel would not read it as UTF-8
					return err
				}
				return job.WriteCSV(ctx, w)
			})
		})
	}, a.inputs()...)
}

func (a *applier) inputs() []data.Source { return []data.Source{a.source, {Data: a.mask}} }

func (a *applier) askPictures() {
	guard := a.host.Kit().Files.Guard(a.inputs()...)
	a.host.Kit().Files.AskSave("Save a folder of pictures", "pictures", []string{""}, func(dir string) {
		a.startSave(dir, func(ctx context.Context, job apply.Job) error {
			return job.SavePictures(ctx, dir, guard)
		})
	})
}

func (a *applier) startSave(path string, save func(context.Context, apply.Job) error) {
	found := a.found
	a.task = a.host.Jobs().StartSave("Saving "+filepath.Base(path), func(ctx context.Context, progress data.Progress) (func(), error) {
		job := found.job
		job.Progress = progress
		err := save(ctx, job)
		return func() {
			outcome := "Saved " + path
			if err != nil {
				outcome = words.Sentence(err.Error())
				a.host.Report(err)
			} else {
				a.host.Say(outcome)
			}
			if a.found == found {
				a.task = nil
				a.summary.Set(outcome)
			}
		}, nil
	})
}
