// Package compare is the tab that sets the kept runs beside each other.
package compare

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"fyne.io/fyne/v2/container"

	"kronoscope/model"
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
	Title: host.CompareTab, Help: "Set the runs that were kept beside each other.",
	New: func(h tab.Host) *tab.Tab { return &newTab(h).Tab },
}

// compareTab lists the kept runs, or those of a sweep, above a picture of the ticked ones.
type compareTab struct {
	tab.Tab
	host    tab.Host
	table   *runTable
	actions *runActions
	panel   *comparePanel

	sweep   string // the folder that is listed in place of the library, if any
	listing jobs.Measurement[listingKey, []*library.Entry]
	edits   int // made from here, so that the listing follows at once

	measurements

	added       string // the file of a run that was added, until it is listed
	source      tableSource
	nextRefresh time.Time
	fresh       bool // nothing has been ticked yet, for this folder
}

type listingKey struct {
	dir          string
	edits, round int
}

// tableSource is what the table is made from. It is made again when any of this changes.
type tableSource struct {
	entries        []*library.Entry
	live, measured *train.Run
	file           string
	likelihood     *model.Likelihood // of the live run
}

// sameBesidesLive compares all but the live run's snapshot.
func (a tableSource) sameBesidesLive(b tableSource) bool {
	return slices.Equal(a.entries, b.entries) && a.measured == b.measured && a.likelihood == b.likelihood && a.file == b.file
}

func newTab(h tab.Host) *compareTab {
	c := &compareTab{host: h, fresh: true}
	c.table = newRunTable(h, func(rows []compare.Row) []int { return c.panel.overlay.Lines(rows) })
	c.actions, c.panel = newRunActions(c), newComparePanel(h, c.table)
	top := control.NewCard(control.Pad(4, 3, container.NewBorder(c.actions.content, nil, nil, nil, c.table.widget)))
	content := container.New(control.Stacked{Share: 0.42}, top, c.panel.Grid.Container)
	c.panel.HideOnFill(top, content)
	c.Tab = tab.Tab{Content: content, Update: c.update, Open: c.list}
	return c
}

// dir is the folder that is listed, or "" if the window stores nothing.
func (c *compareTab) dir() string {
	if c.sweep != "" || c.host.Folder() == "" {
		return c.sweep
	}
	return library.RunsDir(c.host.Folder())
}

// list turns to the runs of a sweep's folder, or with "" to the library.
func (c *compareTab) list(sweep string) {
	if absolute, err := filepath.Abs(sweep); sweep != "" && err == nil {
		sweep = absolute
	}
	c.sweep, c.fresh = sweep, true
	c.listing.Cancel()
	c.table.sortedBy = ""
	c.table.tick(nil)
}

func (c *compareTab) update() {
	s, dir, known := c.host.Session(), c.dir(), c.listing.Value
	if dir != "" {
		c.listing.Follow(s.Jobs, listingKey{dir, c.edits, tab.PollRound()}, func(context.Context, int) ([]*library.Entry, error) {
			entries, err := library.List(dir, known)
			if err != nil { // shown as a row, and not as a banner at every turn
				entries = []*library.Entry{{Path: dir, Err: err}}
			}
			return entries, nil
		})
	}
	listed := c.listing.Of.dir == dir
	now := tableSource{live: s.Whole(), file: s.File()}
	if listed {
		now.entries = c.listing.Value
	}
	if c.liveResults.Has(s.Moment()) {
		now.measured = c.liveResults.Value
	}
	if c.liveLikelihood.Has(s.Moment()) {
		now.likelihood = c.liveLikelihood.Value
	}
	// A run in training changes with every frame, and the table follows once a second.
	moved := now.live != c.source.live && (!s.Frame().Playing || c.host.Kit().Now.After(c.nextRefresh))
	if moved || !now.sameBesidesLive(c.source) || c.fresh && listed {
		c.source, c.nextRefresh = now, c.host.Kit().Now.Add(time.Second)
		rows := c.rows()
		compare.FindParents(rows)
		c.table.setRows(rows)
		if c.fresh && listed {
			c.fresh = false
			c.tickFirst()
		}
	}
	c.tickAdded()
	c.measure()
	c.actions.update()
	c.panel.update()
}

func (c *compareTab) rows() []compare.Row {
	var rows []compare.Row
	for _, e := range c.source.entries {
		rows = append(rows, compare.Row{Entry: e, Open: e.Path == c.source.file && e.Run != nil})
	}
	if c.sweep != "" || slices.ContainsFunc(rows, func(r compare.Row) bool { return r.Open }) {
		return rows
	}
	live := *c.source.live
	if m := c.source.measured; m != nil {
		live.Result, live.Validation = m.Result, m.Validation
	}
	if live.Result != nil && c.source.likelihood != nil {
		live.Result = new(*live.Result)
		live.Result.Likelihood = c.source.likelihood
	}
	return slices.Insert(rows, 0, compare.Row{Entry: &library.Entry{Run: &live}, Open: true})
}

// tickFirst ticks the first few runs of one data set with their other seeds, so that the tab never opens empty.
func (c *compareTab) tickFirst() {
	const few = 4
	if c.sweep != "" {
		c.table.sortBy("validation_accuracy", true)
	}
	var alike, first []compare.Row
	for _, r := range c.table.rows {
		if r.Run != nil && (alike == nil || r.Run.Data.Fingerprint == alike[0].Run.Data.Fingerprint) {
			alike = append(alike, r)
		}
	}
	for i, line := range c.panel.overlay.Lines(alike) {
		if line < few {
			first = append(first, alike[i])
		}
	}
	c.table.tick(first)
}

// summary says what is listed, and the disk that it takes.
func (c *compareTab) summary() string {
	var size int64
	for _, e := range c.source.entries {
		size += e.Size
	}
	switch runs := words.Counted(len(c.source.entries), "run"); {
	case c.sweep != "":
		return fmt.Sprintf("%s of a sweep · %s", runs, library.Bytes(size))
	case c.listing.Of.dir != c.dir():
		return "Reading the kept runs…"
	case len(c.source.entries) == 0:
		return "Runs are kept here as they are replaced"
	default:
		return fmt.Sprintf("%s kept · %s", runs, library.Bytes(size))
	}
}
