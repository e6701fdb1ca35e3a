// Package explore is the tab that sets runs beside each other, and searches for good settings.
package explore

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"fyne.io/fyne/v2/container"

	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/tab"
)

// Kind is the tab, for the window's list.
var Kind = tab.Kind{
	Title: host.ExploreTab, Help: "Compare runs, search for good settings, and see which ones matter.",
	New: func(h tab.Host) *tab.Tab { return &newTab(h).Tab },
}

// exploreTab lists the kept runs, or those of a folder, above a picture of them all and one of those that are ticked.
// Every search is a folder, whether this window, an earlier one or the command line fills it.
type exploreTab struct {
	tab.Tab
	host    tab.Host
	chooser *chooser
	table   *runTable
	actions *runActions
	survey  *surveyPanel
	panel   *comparePanel
	form    *searchForm // the last that was opened

	sweep   string          // the folder that is listed in place of the library, if any
	folder  *explore.Folder // nil until that has been read, or if it is no search's
	failure error           // why it could not be read
	reading jobs.Measurement[listingKey, readFolder]
	running *runningSweep
	rankBy  explore.Criterion
	opening string // the file of a run that was clicked

	listing jobs.Measurement[listingKey, []*library.Entry]
	edits   int // made from here, so that the listing follows at once

	measurements

	added       []string        // the files of runs that were added, until they are listed
	listed      []compare.Row   // the rows in their own order; replaced, and never changed
	listings    int             // counts the changes to listed
	ticksFollow *explore.Survey // the survey whose best were ticked
	source      tableSource
	nextRefresh time.Time
	fresh       bool // the table has yet to be sorted and ticked for this folder and criterion
}

type listingKey struct {
	dir          string
	edits, round int
}

type readFolder struct {
	folder *explore.Folder
	err    error
}

// tableSource is what the table is made from. It is made again when any of this changes.
type tableSource struct {
	entries        []*library.Entry
	live, measured *train.Run
	file           string
	likelihood     train.HeldOutLikelihoods // of the live run
}

// sameBesidesLive compares all but the live run's snapshot.
func (a tableSource) sameBesidesLive(b tableSource) bool {
	return slices.Equal(a.entries, b.entries) && a.measured == b.measured && a.likelihood == b.likelihood && a.file == b.file
}

// tableShare is the most of the height that the table takes.
const tableShare = 0.34

func newTab(h tab.Host) *exploreTab {
	t := &exploreTab{host: h, fresh: true}
	t.table = newRunTable(h, func(rows []compare.Row) []int { return t.panel.overlay.Lines(rows) })
	t.chooser, t.actions, t.survey, t.panel = newChooser(t), newRunActions(t), newSurveyPanel(t), newComparePanel(h, t.table)
	runs := control.NewCard(control.Pad(4, 3, container.NewBorder(t.actions.content, nil, nil, nil, container.New(t.table, t.table.widget))))
	panels := control.NewPanels(nil, t.survey.Panel, t.panel.Panel)
	below := container.New(control.Stacked{Share: tableShare}, runs, panels.Container)
	update := func() {
		control.SetVisibleIn(below, runs, t.survey.Card.Visible() && t.panel.Card.Visible()) // it gives way to a panel that fills the tab
		t.update()
		// A search's table is to fill, and must not push the pictures about as it does.
		fitted := control.Stacked{Share: tableShare}
		if t.sweep == "" {
			fitted.Most = runs.MinSize().Height + float32(len(t.table.rows))*rowHeight()
		}
		if below.Layout != fitted {
			below.Layout = fitted
			below.Layout.Layout(below.Objects, below.Size())
		}
	}
	content := container.New(control.Stacked{}, control.NewCard(control.Pad(12, 6, t.chooser.content)), below)
	t.Tab = tab.Tab{Content: content, Update: update, Panels: panels, Open: t.openIfIdle, ShowSweep: t.show, Add: t.add, Tune: t.tune}
	return t
}

// dir is the folder that is listed, or "" if the window stores nothing.
func (t *exploreTab) dir() string {
	if t.sweep != "" || t.host.Folder() == "" {
		return t.sweep
	}
	return library.RunsDir(t.host.Folder())
}

func (t *exploreTab) openIfIdle(dir string) {
	if t.running != nil {
		t.host.Report(errStillSearching)
		return
	}
	t.open(dir)
}

// open turns to the runs of a folder, or with "" to the library.
func (t *exploreTab) open(dir string) {
	if absolute, err := filepath.Abs(dir); dir != "" && err == nil {
		dir = absolute
	}
	t.sweep, t.folder, t.failure, t.rankBy, t.fresh, t.survey.brushes = dir, nil, nil, "", true, nil
	t.listed, t.listings = nil, t.listings+1
	t.listing.Cancel()
	t.forgetReading()
	t.table.sortedBy = ""
	t.table.tick(nil)
}

func (t *exploreTab) forgetReading() {
	t.reading.Cancel()
	t.reading = jobs.Measurement[listingKey, readFolder]{}
}

// show takes what a search's folder holds now, and turns to it if need be.
func (t *exploreTab) show(f *explore.Folder) {
	if dir, err := filepath.Abs(f.Dir); err == nil && dir != f.Dir { // its runs are matched with the table's by their paths
		f = new(*f)
		f.Dir = dir
	}
	if f.Dir != t.sweep {
		t.open(f.Dir)
	}
	if t.folder == nil {
		t.rankBy, t.fresh = f.Sweep.RankBy, true
	}
	t.folder = f
}

// pollRound changes whenever the files are to be looked at again, which is less often when there are thousands.
func (t *exploreTab) pollRound() int { return tab.PollRound() / (1 + len(t.source.entries)/1000) }

// read follows the folder, which this window or other processes may be filling.
func (t *exploreTab) read() {
	if t.running != nil {
		t.forgetReading()
		if f := t.running.latest(); f != nil {
			t.show(f)
		}
		return
	}
	dir, read := t.sweep, t.reading.Value
	if dir == "" {
		return
	}
	if t.failure = read.err; read.folder != nil {
		t.show(read.folder)
	}
	known := cmp.Or(t.folder, &explore.Folder{Dir: dir})
	t.reading.Follow(t.host.Jobs(), listingKey{dir: dir, round: t.pollRound()}, func(context.Context, int) (readFolder, error) {
		if !explore.IsFolder(dir) {
			_, err := os.Stat(dir)
			return readFolder{err: err}, nil
		}
		f, err := known.Refresh()
		return readFolder{f, err}, nil
	})
}

// goOnWith opens a run's file, to be trained further. The run in the window may have none.
func (t *exploreTab) goOnWith(path string) {
	if path == "" {
		t.host.ShowTab(host.TrainTab)
		return
	}
	t.opening = path
	t.host.Session().Open(path)
}

// goOn turns to the Train tab once a clicked run has opened, and trains it further.
func (t *exploreTab) goOn() {
	s := t.host.Session()
	if t.opening == "" || s.Jobs.Task() != nil {
		return
	}
	if s.File() == t.opening {
		t.host.ShowTab(host.TrainTab)
		if !s.Frame().Playing && s.Run().Trouble == nil && s.Data() != nil {
			t.host.Report(s.Play())
		}
	}
	t.opening = ""
}

func (t *exploreTab) update() {
	t.read()
	s, dir, known := t.host.Session(), t.dir(), t.listing.Value
	if dir != "" {
		t.listing.Follow(s.Jobs, listingKey{dir, t.edits, t.pollRound()}, func(context.Context, int) ([]*library.Entry, error) {
			entries, err := library.List(dir, known)
			if err != nil { // shown as a row, and not as a banner at every turn
				entries = []*library.Entry{{Path: dir, Err: err}}
			}
			return entries, nil
		})
	}
	listed := t.listing.Of.dir == dir
	now := tableSource{live: s.Whole(), file: s.File()}
	if listed {
		now.entries = t.listing.Value
	}
	if t.liveResults.Has(s.Moment()) {
		now.measured = t.liveResults.Value
	}
	if t.liveLikelihood.Has(s.Moment()) {
		now.likelihood = t.liveLikelihood.Value
	}
	// A run in training changes with every frame, and the table follows once a second.
	moved := now.live != t.source.live && (!s.Frame().Playing || t.host.Kit().Now.After(t.nextRefresh))
	if moved || !now.sameBesidesLive(t.source) || t.fresh && listed {
		t.source, t.nextRefresh = now, t.host.Kit().Now.Add(time.Second)
		rows := t.rows()
		compare.FindParents(rows)
		t.listed, t.listings = slices.Clone(rows), t.listings+1
		t.table.setRows(rows)
		if t.fresh && listed {
			t.fresh, t.ticksFollow = false, nil
			t.tickFirst()
		}
	}
	t.tickBest()
	t.tickAdded()
	t.measure()
	t.actions.update()
	t.survey.update()
	t.panel.update()
	t.chooser.update()
	t.goOn()
}

func (t *exploreTab) rows() []compare.Row {
	var rows []compare.Row
	for _, e := range t.source.entries {
		rows = append(rows, compare.Row{Entry: e, Open: e.Path == t.source.file && e.Run != nil})
	}
	if t.sweep != "" || slices.ContainsFunc(rows, func(r compare.Row) bool { return r.Open }) {
		return rows
	}
	live := *t.source.live
	if m := t.source.measured; m != nil {
		live.Result, live.Validation = m.Result, m.Validation
	}
	t.source.likelihood.AddTo(&live)
	return slices.Insert(rows, 0, compare.Row{Entry: &library.Entry{Run: &live}, Open: true})
}

// tickFirst ticks the first few runs of one data set with their other seeds, so that the tab never opens empty.
func (t *exploreTab) tickFirst() {
	t.table.chosen = false
	if t.sweep != "" {
		column := map[explore.Criterion]string{explore.ByLikelihood: "log_likelihood", explore.ByError: "recon_error"}[t.rankBy]
		t.table.sortBy("validation_"+cmp.Or(column, "accuracy"), t.rankBy != explore.ByError)
	}
	var alike, first []compare.Row
	for _, r := range t.table.rows {
		if r.Run != nil && (alike == nil || r.Run.Data.Fingerprint == alike[0].Run.Data.Fingerprint) {
			alike = append(alike, r)
		}
	}
	for i, line := range t.panel.overlay.Lines(alike) {
		if line < few {
			first = append(first, alike[i])
		}
	}
	t.table.tick(first)
}

// few is how many runs are ticked for the user, apart from their repeats.
const few = 4

// tickBest keeps the best of a search ticked as it fills, until the user ticks others.
func (t *exploreTab) tickBest() {
	if s := t.survey.current(); s.folder != nil && s.Survey != t.ticksFollow && !t.table.chosen {
		t.tickEntries(s.Entries[:min(few, len(s.Entries))])
		t.ticksFollow, t.table.chosen = s.Survey, false
	}
}

// tickEntries ticks the runs of some of the survey's entries, in place of any others.
func (t *exploreTab) tickEntries(entries []explore.Entry) {
	var paths []string
	for _, e := range entries {
		paths = append(paths, e.File)
		for _, cell := range e.Cells[1:] {
			paths = append(paths, filepath.Join(t.sweep, cell.File()))
		}
	}
	t.table.ticks, t.table.chosen = paths, true
	t.table.refresh()
}

// summary says what is listed, and the disk that it takes.
func (t *exploreTab) summary() string {
	var size int64
	for _, e := range t.source.entries {
		size += e.Size
	}
	switch runs := words.Counted(len(t.source.entries), "run"); {
	case t.sweep != "":
		return fmt.Sprintf("%s · %s", runs, library.Bytes(size))
	case t.listing.Of.dir != t.dir():
		return "Reading the kept runs…"
	case len(t.source.entries) == 0:
		return "Runs are kept here as they are replaced"
	default:
		return fmt.Sprintf("%s kept · %s", runs, library.Bytes(size))
	}
}
