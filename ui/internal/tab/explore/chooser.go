package explore

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/model/explore"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/library"
)

// chooser is the top of the tab. It picks the set of runs on show, acts on the whole of it, and says what was found.
type chooser struct {
	t       *exploreTab
	content *fyne.Container

	picker, rankBy                    *control.Picker
	start, stop, resume, widen, paper *control.Button
	remove                            fyne.CanvasObject
	finding                           [3]*control.Text // its lines; the last is hidden unless it is needed
	progress                          *control.Meter
	listing                           jobs.Measurement[listingKey, []library.KeptSweep]
	kept                              []library.KeptSweep // the picker's options, but for its first and its last
}

const keptRuns, otherFolder = "Kept runs", "Another folder…"

func newChooser(t *exploreTab) *chooser {
	c, kit := &chooser{t: t, progress: control.NewMeter()}, t.host.Kit()
	c.picker = kit.NewPicker([]string{keptRuns, otherFolder}, func(option string) {
		switch i := c.picker.SelectedIndex(); {
		case option == otherFolder:
			kit.Files.AskFolder(t.openIfIdle)
		case option == keptRuns:
			t.open("")
		case i > 0 && i <= len(c.kept):
			t.open(c.kept[i-1].Dir)
		}
	})
	c.rankBy = kit.NewPicker(criteria(), func(name string) { t.rankBy, t.fresh = explore.Criterion(name), true })
	c.start = control.NewButton("New search…", theme.SearchIcon(), t.askSearch)
	c.start.Importance = widget.HighImportance
	_, c.remove = kit.Help.Button(theme.DeleteIcon(), "Delete this search with all its runs.", c.askDelete)
	bar := container.NewHBox(c.remove,
		kit.Help.On(container.NewHBox(control.NewText(" Rank by"), control.Wide(9.3, c.rankBy)),
			"The validation figure that picks the best. A search measures likelihoods only if it is ranked by them; Resume adds them."),
		kit.Help.On(c.start, "Choose settings and their ranges or values, and train many runs on all cores."))
	actions := container.NewHBox(control.Wide(8, c.progress))
	c.stop = kit.FlatButton(actions, "Stop", "Stop the search. It can be resumed.", func() {
		if t.running != nil {
			t.running.cancel()
		}
	})
	c.widen = kit.FlatButton(actions, "Widen and go on", "Widen the ranges whose edge the best lies at, and add half as many trials.", t.widen)
	c.resume = kit.FlatButton(actions, "Resume", "Train the runs that this search lacks, or measure the likelihoods that it lacks.", t.resume)
	c.paper = kit.FlatButton(actions, "Table of all…", "Save this search as a table for a paper: "+dialog.TableHelp, func() {
		dialog.SweepTable(t.host, t.folder.RankedBy(t.rankBy))
	})
	for i := range c.finding {
		c.finding[i] = control.NewText("")
		c.finding[i].Ems = 6
	}
	finding := control.Column(0, c.finding[0], c.finding[1], c.finding[2])
	picker := kit.Help.On(c.picker, "Every search is kept. One from the command line opens too, and fills in as its runs finish.")
	c.content = control.Column(4,
		container.NewBorder(nil, nil, control.NewText("Show "), bar, picker), container.NewBorder(nil, nil, nil, container.NewCenter(actions), finding))
	return c
}

// dir holds the window's own searches.
func (c *chooser) dir() string { return filepath.Join(c.t.host.Folder(), "sweeps") }

// shown is the place among the kept searches of the one on show, or −1.
func (c *chooser) shown() int {
	return slices.IndexFunc(c.kept, func(kept library.KeptSweep) bool { return kept.Dir == c.t.sweep })
}

func (c *chooser) update() {
	t, dir := c.t, c.dir()
	if t.host.Folder() != "" {
		c.listing.Follow(t.host.Jobs(), listingKey{dir: t.sweep, round: t.pollRound()},
			func(context.Context, int) ([]library.KeptSweep, error) { return library.KeptSweeps(dir), nil })
	}
	if listed := c.listing.Value; !slices.Equal(listed, c.kept) && !t.host.Kit().Covered() {
		c.kept, c.picker.Options = listed, []string{keptRuns}
		for _, kept := range listed {
			c.picker.Options = append(c.picker.Options, kept.Title+" · "+library.Bytes(kept.Size))
		}
		c.picker.Options = append(c.picker.Options, otherFolder)
	}
	title, i := keptRuns, c.shown()
	if i >= 0 {
		title = c.picker.Options[i+1]
	} else if t.sweep != "" {
		title = "The folder " + filepath.Base(t.sweep)
	}
	c.picker.Display(title)

	idle, survey := t.running == nil, t.survey.current().Survey
	ranked := t.rankBy
	if survey != nil {
		ranked = cmp.Or(ranked, survey.By)
	}
	c.rankBy.Display(string(cmp.Or(ranked, explore.ByAccuracy)))
	control.SetEnabled(c.picker, idle)
	control.SetEnabled(c.start, idle)
	if !t.host.Kit().TextDue && c.finding[0].String() != "" {
		return
	}
	show := func(o fyne.CanvasObject, visible bool) { control.SetVisibleIn(c.content, o, visible) }
	finished := idle && t.folder != nil
	show(c.progress, !idle)
	show(c.stop, !idle)
	show(c.widen, finished && !t.incomplete() && survey != nil && survey.Wider() != nil)
	show(c.resume, finished && t.incomplete())
	show(c.paper, finished)
	show(c.remove, idle && i >= 0) // a folder of the user's own is not ours to delete
	text, colour := c.news(survey)
	lines := cellFont(false).Wrap(text, max(0.97*float64(c.finding[0].Size().Width), 200))
	show(c.finding[2], len(lines) > 2)
	lines = append(lines, "")
	c.finding[0].SetColoured(lines[0], colour)
	c.finding[1].SetColoured(lines[1], colour)
	c.finding[2].SetColoured(strings.TrimSpace(strings.Join(lines[2:], " ")), colour)
}

// news says what was found, after how far a running search has come.
func (c *chooser) news(survey *explore.Survey) (string, fyne.ThemeColorName) {
	t, text := c.t, ""
	if t.failure != nil {
		return words.Sentence(t.failure.Error()), theme.ColorNameError
	}
	if t.running != nil {
		status, share := t.running.status()
		c.progress.Set(share)
		text = status + ". "
	}
	if t.folder != nil && len(t.folder.Warnings) > 0 {
		text += fmt.Sprintf("Left out: %s, which could not be used. ", words.Counted(len(t.folder.Warnings), "file"))
	}
	if survey != nil && len(survey.Entries) > 1 {
		text += survey.Finding()
	}
	if text == "" {
		return "A search trains many runs, and shows which settings matter.\n" +
			"Final scores are on all validation or test images; any AIS is a quick one.", control.ColourMuted
	}
	return text, theme.ColorNameForeground
}

func (c *chooser) askDelete() {
	if i := c.shown(); i >= 0 {
		h, kept := c.t.host, c.kept[i]
		h.Kit().Dialogs.ConfirmDeletion("this search", library.Bytes(kept.Size), func() {
			c.t.open("")
			h.Jobs().Write(func() error { return os.RemoveAll(kept.Dir) }, h.Report)
		})
	}
}
