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
	"kronoscope/ui/internal/session"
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

	// Runs come into the library without their figures on the whole test set.
	measuring   jobs.Measurement[*library.Entry, bool]
	tried       map[string]bool
	live        jobs.Measurement[session.Moment, *train.Run]
	likelihoods likelihoods

	added  string // the file of a run that was added, until it is listed
	tabled tabled
	rested time.Time
	fresh  bool // nothing has been ticked yet, for this folder
}

type listingKey struct {
	dir          string
	edits, round int
}

// tabled is what the table was last made from.
type tabled struct {
	entries        []*library.Entry
	live, measured *train.Run
	file           string
	likelihood     *model.Likelihood // of the live run
}

func newTab(h tab.Host) *compareTab {
	c := &compareTab{host: h, tried: map[string]bool{}, fresh: true}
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
	return filepath.Join(c.host.Folder(), "runs")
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
	now := tabled{live: s.Whole(), file: s.File()}
	if listed {
		now.entries = c.listing.Value
	}
	if c.live.Has(s.Moment()) {
		now.measured = c.live.Value
	}
	if c.likelihoods.live.Has(s.Moment()) {
		now.likelihood = c.likelihoods.live.Value
	}
	// A run in training changes with every frame, and the table follows once a second.
	moved := now.live != c.tabled.live && (!s.Frame().Playing || c.host.Kit().Now.After(c.rested))
	if moved || !slices.Equal(now.entries, c.tabled.entries) || now.measured != c.tabled.measured || now.likelihood != c.tabled.likelihood || now.file != c.tabled.file || c.fresh && listed {
		c.tabled, c.rested = now, c.host.Kit().Now.Add(time.Second)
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
	c.measureLikelihoods()
	c.actions.update()
	c.panel.update()
}

func (c *compareTab) rows() []compare.Row {
	var rows []compare.Row
	for _, e := range c.tabled.entries {
		rows = append(rows, compare.Row{Entry: e, Open: e.Path == c.tabled.file && e.Run != nil})
	}
	if c.sweep != "" || slices.ContainsFunc(rows, func(r compare.Row) bool { return r.Open }) {
		return rows
	}
	live := *c.tabled.live
	if m := c.tabled.measured; m != nil {
		live.Result, live.Validation = m.Result, m.Validation
	}
	live.Result = withLikelihood(live.Result, c.tabled.likelihood)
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

// measure finds the missing figures of runs whose data is at hand, one at a
// time, and writes them into the library's files.
func (c *compareTab) measure() {
	s, d := c.host.Session(), c.host.Session().Data()
	if d == nil || c.sweep != "" {
		return
	}
	evaluate := func(ctx context.Context, r train.Run, threads int) *train.Run {
		return withFigures(ctx, &r, d, threads)
	}
	if r := s.Run(); !s.Frame().Playing && r == s.Whole() && r.Result == nil {
		c.live.Follow(s.Jobs, s.Moment(), func(ctx context.Context, threads int) (*train.Run, error) { return evaluate(ctx, *r, threads), nil })
	}

	if done := c.measuring.Of; done != nil && !c.tried[done.Path] {
		c.tried[done.Path] = true
		c.edits++
	}
	wanting := func(r compare.Row) bool {
		return r.Path != "" && r.Run != nil && (r.Run.Result == nil || r.Run.Result.Untrained == nil) && !c.tried[r.Path] && r.Run.Data.Fingerprint == s.Frame().Run.Data.Fingerprint
	}
	i := slices.IndexFunc(c.table.rows, wanting)
	if i < 0 {
		return
	}
	e := c.table.rows[i].Entry
	c.measuring.Follow(s.Jobs, e, func(ctx context.Context, threads int) (bool, error) {
		r, err := train.Open(e.Path)
		if err != nil {
			return false, nil // its row goes without figures
		}
		r = evaluate(ctx, *r, threads)
		return ctx.Err() == nil && library.Edit(e.Path, func(kept *train.Run) { kept.Result, kept.Validation = r.Result, r.Validation }) == nil, nil
	})
}

// summary says what is listed, and the disk that it takes.
func (c *compareTab) summary() string {
	var size int64
	for _, e := range c.tabled.entries {
		size += e.Size
	}
	switch runs := words.Counted(len(c.tabled.entries), "run"); {
	case c.sweep != "":
		return fmt.Sprintf("%s of a sweep · %s", runs, library.Bytes(size))
	case c.listing.Of.dir != c.dir():
		return "Reading the kept runs…"
	case len(c.tabled.entries) == 0:
		return "Runs are kept here as they are replaced"
	default:
		return fmt.Sprintf("%s kept · %s", runs, library.Bytes(size))
	}
}
