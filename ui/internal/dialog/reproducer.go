package dialog

// This file is the dialog that runs the papers' experiments.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/report"
)

// ReproducePreferences are what the dialog was last started with, so that it can go on another day.
type ReproducePreferences struct {
	Out        string `json:"out"`
	DataDir    string `json:"data_dir,omitzero"`
	Full       bool   `json:"full,omitzero"`
	Unfinished bool   `json:"unfinished,omitzero"`
}

const (
	quickLength = "Quick: about a minute; its figures are not comparable with the papers'"
	fullLength  = "Full: about 20 minutes on two cores"
)

// A Reproducer runs the papers' experiments. They go on while
// it is closed, and are no task of the queue's, which the next task would cancel.
type Reproducer struct {
	host  host.Host
	modal *control.Modal

	last *ReproducePreferences
	save func() error

	out, data   *control.FolderField
	length      *widget.RadioGroup
	meter       *control.Meter
	stage       *control.Text
	news        *widget.Label
	run, reveal *control.Button

	experiments []string           // none means all
	cancel      context.CancelFunc // nil unless it is running
	progress    atomic.Pointer[reproduceProgress]
}

type reproduceProgress struct {
	stage    string
	share    float64
	warnings string
}

// NewReproducer makes the dialog, hidden. It keeps last up to date, and calls save before the work starts.
func NewReproducer(h host.Host, last *ReproducePreferences, save func() error) *Reproducer {
	r := &Reproducer{host: h, last: last, save: save, meter: control.NewMeter(), stage: control.NewText(""), news: widget.NewLabel("")}
	hide := func() { r.modal.Close() }
	r.out = h.Kit().Files.NewFolderField(cmp.Or(last.Out, filepath.Join(h.Kit().Files.Folder, "reproduction")), hide)
	r.data = h.Kit().Files.NewFolderField(last.DataDir, hide)
	r.data.Entry.SetPlaceHolder("Optional: it holds coil20, eth80, ballet and sr")
	r.length = widget.NewRadioGroup([]string{quickLength, fullLength}, nil)
	r.length.Required, r.length.Selected = true, quickLength
	if last.Full {
		r.length.Selected = fullLength
	}
	r.news.Wrapping = fyne.TextWrapWord

	form := widget.NewForm(
		widget.NewFormItem("Report in", r.out.Content), widget.NewFormItem("Data from", r.data.Content),
		widget.NewFormItem("Length", r.length),
	)
	top := container.NewVBox(form, control.Pad(control.Gutter, 4, container.NewVBox(r.meter, r.stage)))
	r.modal = h.Kit().NewModal("Reproduce the papers", "", container.NewBorder(top, nil, nil, nil, container.NewVScroll(r.news)), nil)
	r.modal.Update = r.update
	r.run, r.reveal = r.modal.Confirm, control.NewButton("Open the folder", nil, r.openFolder)
	r.run.OnTapped = r.startOrStop // and the modal stays open
	r.reveal.Disable()
	r.modal.Dialog.SetButtons([]fyne.CanvasObject{control.NewButton("Close", nil, hide), r.reveal, r.run})

	if last.Unfinished {
		r.rest("The last run did not finish. It goes on from the results that the folder holds.")
	} else {
		r.rest("This runs the experiments of both papers, and writes a report with their figures beside ours. " +
			"Nothing is downloaded: rows whose data is missing are marked as not run.")
	}
	return r
}

// rest shows the dialog with nothing running.
func (r *Reproducer) rest(news string) {
	r.cancel = nil
	r.lock(false)
	r.stage.Set("")
	r.news.SetText(news)
	r.run.SetText("Start")
	if r.last.Unfinished {
		r.run.SetText("Go on")
	}
}

func (r *Reproducer) lock(running bool) {
	r.out.SetEnabled(!running)
	r.data.SetEnabled(!running)
	control.SetEnabled(r.length, !running)
}

func (r *Reproducer) startOrStop() {
	if r.cancel != nil {
		r.cancel()
		return
	}
	h := r.host
	chosen := ReproducePreferences{Out: r.out.Path(), DataDir: r.data.Path(), Full: r.length.Selected == fullLength, Unfinished: true}
	*r.last = chosen
	h.Report(r.save()) // now, for a window that never gets to close

	now := reproduceProgress{stage: "Starting"} // the run's own copy, which it reports to one call at a time
	publish := func() { r.progress.Store(new(now)) }
	publish()
	options := report.Options{
		Experiments: r.experiments, Out: chosen.Out, DataDir: chosen.DataDir, Quick: !chosen.Full, Threads: h.Jobs().Threads(),
		Warn: func(warning string) {
			now.warnings += "\n\n" + words.Sentence(strings.ReplaceAll(warning, "`", ""))
			publish()
		},
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.cancel = cancel
	h.Kit().Unfocus()
	r.lock(true)
	r.run.SetText("Stop")
	r.reveal.Disable()

	var result *report.Summary
	var failure error
	h.Jobs().Write(func() error {
		defer cancel()
		result, failure = report.Run(ctx, options, func(stage string, done, total int64) {
			now.stage, now.share = stage, float64(done)/float64(max(total, 1))
			publish()
		})
		return nil // stopping is not an error
	}, func(error) { r.ended(result, failure) })
}

func (r *Reproducer) ended(result *report.Summary, err error) {
	r.last.Unfinished = errors.Is(err, context.Canceled)
	switch {
	case r.last.Unfinished:
		r.rest("Stopped. The results so far are kept in the folder, so you can go on now or another day.")
		return
	case err != nil:
		r.meter.Set(0)
		r.rest(words.Sentence(err.Error()))
	default:
		r.meter.Set(1)
		r.rest(result.String() + r.progress.Load().warnings)
		r.reveal.Enable()
	}
	if r.modal.Shown() {
		return
	}
	r.host.Report(err)
	if err == nil {
		r.host.Offer("The report on the papers is ready.", "Show", r.Show)
	}
}

func (r *Reproducer) openFolder() {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(r.last.Out), "/") // a drive's letter needs the slash
	if err := fyne.CurrentApp().OpenURL(&url.URL{Scheme: "file", Path: path}); err != nil {
		r.stage.Set(words.Sentence("cannot open the folder: " + err.Error()))
	}
}

// Show opens the dialog.
func (r *Reproducer) Show() {
	r.modal.Show()
	r.modal.Dialog.Resize(fyne.NewSize(720, 460))
}

// update shows the progress.
func (r *Reproducer) update() {
	if r.cancel == nil || !r.host.Kit().TextDue {
		return
	}
	now := r.progress.Load()
	r.meter.Set(now.share)
	r.stage.Set(fmt.Sprintf("%.0f%%   %s", 100*now.share, now.stage))
	if news := "You can close this, and the work goes on." + now.warnings; news != r.news.Text {
		r.news.SetText(news)
	}
}

// Status describes the progress of work that goes on while the dialog is closed, or is "". The dialog may be nil.
func (r *Reproducer) Status() string {
	if r == nil || r.cancel == nil || r.modal.Shown() {
		return ""
	}
	now := r.progress.Load()
	return fmt.Sprintf("Reproducing the papers: %s, %.0f%%", now.stage, 100*now.share)
}

// Stop ends any work, which keeps its results so far. The dialog may be nil.
func (r *Reproducer) Stop() {
	if r != nil && r.cancel != nil {
		r.cancel()
	}
}
