// Package sweep is the tab that trains every combination of some settings.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"time"

	"fyne.io/fyne/v2/container"

	"kronoscope/model/explore"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/tab"
)

// Kind is the tab, for the window's list.
var Kind = tab.Kind{
	Title: "Sweep", Help: "Train every combination of some settings, and see which does best.",
	New: func(h tab.Host) *tab.Tab { return &newTab(h).Tab },
}

// sweepTab runs sweeps, and shows one as a heat map. Every sweep is a folder,
// whether this window, an earlier one or the command line fills it.
type sweepTab struct {
	tab.Tab
	host    tab.Host
	form    *sweepForm
	chooser *sweepChooser
	panel   *tab.WidePanel

	dir     string          // of the sweep on show; "" for none
	folder  *explore.Folder // nil until it has been read
	failure error           // why it could not be
	running *runningSweep
	reading jobs.Measurement[listingKey, readFolder]
	filters jobs.Measurement[*explore.Folder, compare.Thumbnails]

	rankBy  explore.Criterion // of the map, and of the next sweep
	adopted string            // the last folder whose criterion was copied to rankBy
	inset   int               // the chip chosen
	drawn   drawnSweep
	drawnAt time.Time
	heatMap compare.SweepMap
	opening string // the file of a cell that was clicked
}

// sweepFrame is how often a running sweep is drawn. Each picture takes its time from the cells.
const sweepFrame = 750 * time.Millisecond

type listingKey struct {
	dir   string
	round int
}

type readFolder struct {
	folder *explore.Folder
	err    error
}

type drawnSweep struct {
	folder, filters *explore.Folder
	failure         error
	rankBy          explore.Criterion
	inset, version  int
}

func newTab(h tab.Host) *sweepTab {
	t := &sweepTab{host: h, drawn: drawnSweep{version: -1}}
	t.panel = tab.NewWidePanel(h, "sweep",
		"Each cell is a run on all the training images. Its figure comes from a twin run that holds some of "+
			"them back for validation, so the test set has no say in what you pick.\nClick a cell to go on training it.")
	t.panel.Options.Add(h.Kit().ChipChoice("What each cell shows: its training error, or a few of its filters.", &t.inset,
		"curves", "filters"))
	t.panel.OnTapped = func(spot picture.Spot, onCell bool) {
		if onCell {
			t.openCell(t.heatMap.At(spot.Row, spot.Col))
		}
	}
	t.form, t.chooser = newSweepForm(t), newSweepChooser(t)
	top := control.NewCard(control.Pad(12, 8, control.Column(6, t.form.content, t.chooser.content)))
	content := container.New(control.Stacked{}, top, t.panel.Grid.Container)
	t.panel.HideOnFill(top, content)
	t.Tab = tab.Tab{Content: content, Update: t.update, Open: t.openIfIdle}
	return t
}

func (t *sweepTab) openIfIdle(dir string) {
	if t.running != nil {
		t.host.Report(errors.New("stop the sweep that is running before you open another"))
		return
	}
	t.open(dir)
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
	s, heatMap, version := t.host.Session(), compare.SweepMap{Inset: compare.Inset(t.inset)}, 0
	if r := t.running; r == nil {
		t.read()
	} else {
		r.mu.Lock()
		heatMap.Training, version = maps.Clone(r.training), r.version
		if r.folder != nil {
			t.dir, t.folder, t.failure = r.folder.Dir, r.folder, nil
		}
		r.mu.Unlock()
	}
	if folder, known := t.folder, t.filters.Value; folder != nil && heatMap.Inset == compare.FilterInset {
		t.filters.Follow(s.Jobs, folder, func(ctx context.Context, _ int) (compare.Thumbnails, error) {
			return known.For(ctx, folder), nil
		})
	}
	if t.folder != nil {
		if t.adopted != t.folder.Dir {
			t.adopted, t.rankBy = t.folder.Dir, t.folder.Sweep.RankBy
		}
		heatMap.Folder, heatMap.Filters = t.folder.RankedBy(t.rankBy), t.filters.Value
	}
	due := t.running == nil || t.host.Kit().Now.Sub(t.drawnAt) >= sweepFrame || t.rankBy != t.drawn.rankBy || t.inset != t.drawn.inset
	if now := (drawnSweep{t.folder, t.filters.Of, t.failure, t.rankBy, t.inset, version}); now != t.drawn && due {
		t.drawn, t.drawnAt, t.heatMap = now, t.host.Kit().Now, heatMap
		t.draw()
	}
	t.form.update()
	t.chooser.update()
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
	t.reading.Follow(t.host.Jobs(), listingKey{dir: dir, round: tab.PollRound()}, func(context.Context, int) (readFolder, error) {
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
			figure.Caption += fmt.Sprintf(".\nLeft out: %s. %s", words.Counted(n, "file"), words.Sentence(t.folder.Warnings[0]))
		}
		t.panel.SetFigure(figure, func() [][]string { return text.Results().Records() })
		return
	case t.failure != nil:
		message = words.Sentence(t.failure.Error())
	case t.dir != "":
		message = "Reading the sweep…"
	}
	t.panel.SetFigure(picture.Titled{Title: "Sweep", Picture: picture.Message(message)}, nil)
}

func (t *sweepTab) openCell(g explore.Group) {
	if c, done := compare.FirstDone(g); done {
		t.opening = filepath.Join(t.dir, c.File())
		t.host.Session().Open(t.opening)
	}
}

// goOn turns to the Train tab once a clicked cell has opened, and trains it further.
func (t *sweepTab) goOn() {
	s := t.host.Session()
	if t.opening == "" || s.Jobs.Task() != nil {
		return
	}
	if s.File() == t.opening {
		t.host.ShowTab(host.TrainTab)
		if s.Finished() && s.Data() != nil {
			t.host.Report(s.Play())
		}
	}
	t.opening = ""
}
