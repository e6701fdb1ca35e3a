package ui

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

	"kronoscope/ui/internal/control"
	"kronoscope/ui/reproduce"
)

// reproduction is what the dialog was last started with, so that it can go on another day.
type reproduction struct {
	Out        string `json:"out"`
	DataDir    string `json:"data_dir,omitzero"`
	Full       bool   `json:"full,omitzero"`
	Unfinished bool   `json:"unfinished,omitzero"`
}

const (
	quickLength = "Quick: about a minute; its figures are not comparable with the papers'"
	fullLength  = "Full: about 20 minutes on two cores"
)

// reproducer is the dialog that runs the papers' experiments. They go on while
// it is closed, and are no task of the session's, which the next task would cancel.
type reproducer struct {
	w     *window
	sheet *sheet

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

func (w *window) showReproduce() {
	if w.reproducer == nil {
		w.reproducer = newReproducer(w)
	}
	w.reproducer.sheet.show()
	w.reproducer.sheet.dialog.Resize(fyne.NewSize(720, 460))
}

func (r *reproducer) shown() bool { return r.w.sheet == r.sheet }

func newReproducer(w *window) *reproducer {
	r, last := &reproducer{w: w, meter: control.NewMeter(), stage: control.NewText(""), news: widget.NewLabel("")}, w.prefs.Reproduce
	hide := func() { r.sheet.close() }
	r.out = w.files.NewFolderField(cmp.Or(last.Out, filepath.Join(w.files.Folder, "reproduction")), hide)
	r.data = w.files.NewFolderField(last.DataDir, hide)
	r.data.Entry.SetPlaceHolder("Optional: it holds coil20, eth80, ballet and sr")
	r.length = widget.NewRadioGroup([]string{quickLength, fullLength}, nil)
	if r.length.Required, r.length.Selected = true, quickLength; last.Full {
		r.length.Selected = fullLength
	}
	r.news.Wrapping = fyne.TextWrapWord

	form := widget.NewForm(
		widget.NewFormItem("Report in", r.out.Content), widget.NewFormItem("Data from", r.data.Content), widget.NewFormItem("Length", r.length),
	)
	top := container.NewVBox(form, control.Pad(control.Gutter, 4, container.NewVBox(r.meter, r.stage)))
	r.sheet = newSheet(w, "Reproduce the papers", "", container.NewBorder(top, nil, nil, nil, container.NewVScroll(r.news)), nil)
	r.run, r.reveal = r.sheet.confirm, control.NewButton("Open the folder", nil, r.openFolder)
	r.run.OnTapped = r.startOrStop // and the sheet stays open
	r.reveal.Disable()
	r.sheet.dialog.SetButtons([]fyne.CanvasObject{control.NewButton("Close", nil, hide), r.reveal, r.run})

	if last.Unfinished {
		r.rest("The last run did not finish. It goes on from the results that the folder holds.")
	} else {
		r.rest("This runs the experiments of both papers, and writes a report with their figures beside ours. " +
			"Nothing is downloaded: rows whose data is missing are marked as not run.")
	}
	return r
}

// rest shows the dialog with nothing running.
func (r *reproducer) rest(news string) {
	r.cancel = nil
	r.lock(false)
	r.stage.Set("")
	r.news.SetText(news)
	if r.run.SetText("Start"); r.w.prefs.Reproduce.Unfinished {
		r.run.SetText("Go on")
	}
}

func (r *reproducer) lock(running bool) {
	r.out.SetEnabled(!running)
	r.data.SetEnabled(!running)
	control.SetEnabled(r.length, !running)
}

func (r *reproducer) startOrStop() {
	if r.cancel != nil {
		r.cancel()
		return
	}
	w := r.w
	chosen := reproduction{Out: r.out.Path(), DataDir: r.data.Path(), Full: r.length.Selected == fullLength, Unfinished: true}
	w.prefs.Reproduce = chosen
	w.report(w.prefs.save(w.folder)) // now, for a window that never gets to close

	now := reproduceProgress{stage: "Starting"} // the run's own copy, which it reports to one call at a time
	publish := func() { r.progress.Store(new(now)) }
	publish()
	options := reproduce.Options{
		Experiments: r.experiments, Out: chosen.Out, DataDir: chosen.DataDir, Quick: !chosen.Full, Threads: w.session.Jobs.Threads(),
		Warn: func(warning string) {
			now.warnings += "\n\n" + sentence(strings.ReplaceAll(warning, "`", ""))
			publish()
		},
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.cancel = cancel
	w.Canvas().Unfocus()
	r.lock(true)
	r.run.SetText("Stop")
	r.reveal.Disable()

	var result *reproduce.Result
	var failure error
	w.session.Jobs.Write(func() error {
		defer cancel()
		result, failure = reproduce.Run(ctx, options, func(stage string, done, total int64) {
			now.stage, now.share = stage, float64(done)/float64(max(total, 1))
			publish()
		})
		return nil // a stop is no failure of the window's
	}, func(error) { r.ended(result, failure) })
}

func (r *reproducer) ended(result *reproduce.Result, err error) {
	r.w.prefs.Reproduce.Unfinished = errors.Is(err, context.Canceled)
	switch {
	case r.w.prefs.Reproduce.Unfinished:
		r.rest("Stopped. The results so far are kept in the folder, so you can go on now or another day.")
		return
	case err != nil:
		r.meter.Set(0)
		r.rest(sentence(err.Error()))
	default:
		r.meter.Set(1)
		r.rest(result.String() + r.progress.Load().warnings)
		r.reveal.Enable()
	}
	if r.shown() {
		return
	}
	if r.w.report(err); err == nil {
		r.w.notices.offer("The report on the papers is ready.", "Show", r.w.showReproduce)
	}
}

func (r *reproducer) openFolder() {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(r.w.prefs.Reproduce.Out), "/") // a drive's letter needs the slash
	if err := r.w.app.OpenURL(&url.URL{Scheme: "file", Path: path}); err != nil {
		r.stage.Set(sentence("cannot open the folder: " + err.Error()))
	}
}

// update shows the progress, if there is a dialog and it is running.
func (r *reproducer) update() {
	if r == nil || r.cancel == nil || !r.w.reading {
		return
	}
	now := r.progress.Load()
	if status := r.w.status; !r.shown() {
		const lead = "Reproducing the papers: "
		if strings.HasPrefix(status.said, lead) || !r.w.now.Before(status.saidUntil) { // other news has its turn
			status.say(fmt.Sprintf("%s%s, %.0f%%", lead, now.stage, 100*now.share))
		}
		return
	}
	r.meter.Set(now.share)
	r.stage.Set(fmt.Sprintf("%.0f%%   %s", 100*now.share, now.stage))
	if news := "You can close this, and the work goes on." + now.warnings; news != r.news.Text {
		r.news.SetText(news)
	}
}

// stop ends any run, which keeps its results so far.
func (r *reproducer) stop() {
	if r != nil && r.cancel != nil {
		r.cancel()
	}
}
