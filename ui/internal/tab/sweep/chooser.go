package sweep

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/tab"
)

// sweepChooser picks the sweep on show from those that were kept, and acts on it.
type sweepChooser struct {
	t       *sweepTab
	content fyne.CanvasObject

	picker                       *control.Picker
	resume, table, remove, paper *control.Button
	listing                      jobs.Measurement[listingKey, []library.KeptSweep]
	kept                         []library.KeptSweep // for the first options of the picker
}

const otherFolder = "Another folder…"

func newSweepChooser(t *sweepTab) *sweepChooser {
	s, h, bar := &sweepChooser{t: t}, t.host, container.NewHBox()
	s.picker = h.Kit().NewPicker([]string{otherFolder}, func(option string) {
		if i := s.picker.SelectedIndex(); option == otherFolder {
			h.Kit().Files.AskFolder(t.open)
		} else if i >= 0 && i < len(s.kept) {
			t.open(s.kept[i].Dir)
		}
	})
	s.picker.PlaceHolder = "No sweep"
	s.resume = h.Kit().FlatButton(bar, "Resume", "Train the cells that this sweep lacks, or measure the likelihoods that it lacks.",
		t.resume)
	s.table = h.Kit().FlatButton(bar, "Compare", "List this sweep's runs in the Compare tab, with their figures on the test set.", func() {
		h.OpenInTab(host.CompareTab, t.dir)
	})
	s.paper = h.Kit().FlatButton(bar, "Table…", "Save this sweep as a table for a paper: "+dialog.TableHelp, func() {
		dialog.SweepTable(h, t.folder.RankedBy(t.rankBy))
	})
	s.remove = h.Kit().FlatButton(bar, "Delete…", "Delete this sweep with all its runs.", s.askDelete)
	picker := h.Kit().Help.On(s.picker, "Every sweep is kept. One from the command line opens too, and fills in as its cells finish.")
	s.content = control.Column(6, widget.NewSeparator(),
		container.NewBorder(nil, nil, control.Wide(4, control.NewText("Show")), bar, picker))
	return s
}

// dir holds the window's own sweeps.
func (s *sweepChooser) dir() string { return filepath.Join(s.t.host.Folder(), "sweeps") }

// shown is the place among the kept sweeps of the one on show, or −1.
func (s *sweepChooser) shown() int {
	return slices.IndexFunc(s.kept, func(kept library.KeptSweep) bool { return kept.Dir == s.t.dir })
}

func (s *sweepChooser) update() {
	t, dir := s.t, s.dir()
	if t.host.Folder() != "" {
		s.listing.Follow(t.host.Jobs(), listingKey{dir: t.dir, round: tab.PollRound()},
			func(context.Context, int) ([]library.KeptSweep, error) {
				return library.KeptSweeps(dir), nil
			})
	}
	if listed := s.listing.Value; !slices.Equal(listed, s.kept) && !t.host.Kit().Covered() {
		if s.kept == nil && t.dir == "" && t.running == nil {
			t.open(listed[0].Dir)
		}
		s.kept, s.picker.Options = listed, nil
		for _, kept := range listed {
			s.picker.Options = append(s.picker.Options, kept.Title+" · "+library.Bytes(kept.Size))
		}
		s.picker.Options = append(s.picker.Options, otherFolder)
	}
	title, i := "", s.shown()
	if i >= 0 {
		title = s.picker.Options[i]
	} else if t.dir != "" {
		title = "The folder " + filepath.Base(t.dir)
	}
	s.picker.Display(title)

	idle := t.running == nil
	control.SetEnabled(s.picker, idle)
	control.SetEnabled(s.resume, idle && t.incomplete())
	control.SetEnabled(s.table, t.folder != nil)
	control.SetEnabled(s.paper, idle && t.folder != nil)
	control.SetEnabled(s.remove, idle && i >= 0) // a folder of the user's own is not ours to delete
}

func (s *sweepChooser) askDelete() {
	h, kept := s.t.host, s.kept[s.shown()]
	h.Kit().Dialogs.ConfirmDeletion("this sweep", library.Bytes(kept.Size), func() {
		s.t.open("")
		h.Jobs().Write(func() error { return os.RemoveAll(kept.Dir) }, h.Report)
	})
}
