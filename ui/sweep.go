package ui

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kronoscope/model/explore"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/plot/picture"
)

// sweepTab runs sweeps, and shows one as a heat map. Every sweep is a folder,
// whether this window, an earlier one or the command line fills it.
type sweepTab struct {
	w       *window
	content *fyne.Container
	form    *sweepForm
	shelf   *sweepShelf
	panel   *widePanel

	dir     string          // of the sweep on show; "" for none
	folder  *explore.Folder // nil until it has been read
	failure error           // why it could not be
	running *runningSweep
	reading jobs.Measurement[listingKey, readFolder]
	filters jobs.Measurement[*explore.Folder, compare.Thumbnails]

	measure, inset int // the chips chosen
	drawn          drawnSweep
	drawnAt        time.Time
	heatMap        compare.SweepMap
	opening        string // the file of a cell that was clicked
}

// sweepFrame is how often a running sweep is drawn. Each picture takes its time from the cells.
const sweepFrame = 750 * time.Millisecond

type readFolder struct {
	folder *explore.Folder
	err    error
}

type drawnSweep struct {
	folder, filters         *explore.Folder
	failure                 error
	measure, inset, version int
}

func newSweepTab(w *window) tab {
	t := w.sweepTab()
	return tab{content: t.content, update: t.update}
}

// sweepTab makes the tab when it is first needed, which may be before it can be shown.
func (w *window) sweepTab() *sweepTab {
	if w.sweeps != nil {
		return w.sweeps
	}
	t := &sweepTab{w: w, drawn: drawnSweep{version: -1}}
	t.panel = newWidePanel(w, "sweep", "Each cell is a run on all the training images. Its figure comes from a twin run that holds some of "+
		"them back for validation, so the test set has no say in what you pick.\nClick a cell to go on training it.")
	t.panel.Options.Add(w.chipChoice("What colours the cells. Classifiers have only an accuracy, and unlabelled images only an error.", &t.measure, "accuracy", "error"))
	t.panel.Options.Add(w.chipChoice("What each cell shows: its training error, or a few of its filters.", &t.inset, "curves", "filters"))
	t.panel.OnTapped = func(spot picture.Spot, onCell bool) {
		if onCell {
			t.openCell(t.heatMap.At(spot.Row, spot.Col))
		}
	}
	t.form, t.shelf = newSweepForm(t), newSweepShelf(t)
	top := control.NewCard(control.Pad(12, 8, column(6, t.form.content, t.shelf.content)))
	t.content = container.New(stacked{}, top, t.panel.grid.Container)
	t.panel.hideOnFill(top, t.content)
	w.sweeps = t
	return t
}

// showSweep turns to the sweep in a folder.
func (w *window) showSweep(dir string) {
	if w.tabs.show("Sweep"); w.sweepTab().running != nil {
		w.report(errors.New("stop the sweep that is running before you open another"))
	} else {
		w.sweeps.open(dir)
	}
}

func (t *sweepTab) open(dir string) {
	if absolute, err := filepath.Abs(dir); dir != "" && err == nil {
		dir = absolute
	}
	t.dir, t.folder, t.failure = dir, nil, nil
	t.reading.Cancel()
	t.reading = jobs.Measurement[listingKey, readFolder]{}
}

func (t *sweepTab) update() {
	s, heatMap, version := t.w.session, compare.SweepMap{ByError: t.measure == 1, Inset: compare.Inset(t.inset)}, 0
	if r := t.running; r == nil {
		t.read()
	} else {
		r.mu.Lock()
		if heatMap.Training, version = maps.Clone(r.training), r.version; r.folder != nil {
			t.dir, t.folder, t.failure = r.folder.Dir, r.folder, nil
		}
		r.mu.Unlock()
	}
	if folder, known := t.folder, t.filters.Value; folder != nil && heatMap.Inset == compare.FilterInset {
		t.filters.Follow(s.Jobs, folder, func(ctx context.Context, _ int) (compare.Thumbnails, error) { return known.For(ctx, folder), nil })
	}
	heatMap.Folder, heatMap.Filters = t.folder, t.filters.Value
	due := t.running == nil || t.w.now.Sub(t.drawnAt) >= sweepFrame || t.measure != t.drawn.measure || t.inset != t.drawn.inset
	if now := (drawnSweep{t.folder, t.filters.Of, t.failure, t.measure, t.inset, version}); now != t.drawn && due {
		t.drawn, t.drawnAt, t.heatMap = now, t.w.now, heatMap
		t.draw()
	}
	t.form.update()
	t.shelf.update()
	t.goOn()
}

// read follows a folder that other processes may be filling.
func (t *sweepTab) read() {
	if t.dir == "" {
		return
	}
	dir, known := t.dir, t.folder
	if t.reading.Of.dir == dir {
		known, t.failure = t.reading.Value.folder, t.reading.Value.err
		t.folder = known
	}
	t.reading.Follow(t.w.session.Jobs, listingKey{dir: dir, turn: turn()}, func(context.Context, int) (readFolder, error) {
		if known == nil {
			known = &explore.Folder{Dir: dir}
		}
		f, err := known.Refresh()
		return readFolder{f, err}, nil
	})
}

func (t *sweepTab) draw() {
	message := "Choose one or two settings and their values, and press Start. Every combination is trained, on all cores."
	switch {
	case t.folder != nil:
		figure, text := t.heatMap.Draw(), t.folder
		if n := len(t.folder.Warnings); n > 0 {
			figure.Caption += fmt.Sprintf(".\nLeft out: %s. %s", counted(n, "file"), sentence(t.folder.Warnings[0]))
		}
		t.panel.show(figure, func() [][]string {
			records, _ := csv.NewReader(bytes.NewReader(text.CSV())).ReadAll() // package csv wrote it
			return records
		})
		return
	case t.failure != nil:
		message = sentence(t.failure.Error())
	case t.dir != "":
		message = "Reading the sweep…"
	}
	t.panel.show(picture.Titled{Title: "Sweep", Picture: picture.Message(message)}, nil)
}

func (t *sweepTab) openCell(g explore.Group) {
	if c, done := compare.FirstDone(g); done {
		t.opening = filepath.Join(t.dir, c.File())
		t.w.session.Open(t.opening)
	}
}

// goOn turns to the Train tab once a clicked cell has opened, and trains it further.
func (t *sweepTab) goOn() {
	s := t.w.session
	if t.opening == "" || s.Jobs.Task() != nil {
		return
	}
	if s.File() == t.opening {
		if t.w.tabs.show("Train"); s.Finished() && s.Data() != nil {
			t.w.report(s.Play())
		}
	}
	t.opening = ""
}
