package ui

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"kronoscope/model/explore"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/library"
)

// sweepShelf picks the sweep on show from those that were kept, and acts on it.
type sweepShelf struct {
	t       *sweepTab
	content fyne.CanvasObject

	picker                *control.Picker
	resume, table, remove *control.Button
	listing               jobs.Measurement[listingKey, []library.KeptSweep]
	kept                  []library.KeptSweep // for the first options of the picker
}

const otherFolder = "Another folder…"

func newSweepShelf(t *sweepTab) *sweepShelf {
	s, w, bar := &sweepShelf{t: t}, t.w, container.NewHBox()
	s.picker = w.newPicker([]string{otherFolder}, func(option string) {
		if i := s.picker.SelectedIndex(); option == otherFolder {
			w.files.AskFolder(t.open)
		} else if i >= 0 && i < len(s.kept) {
			t.open(s.kept[i].Dir)
		}
	})
	s.picker.PlaceHolder = "No sweep"
	s.resume = w.flatButton(bar, "Resume", "Train the cells that this sweep lacks.", t.resume)
	s.table = w.flatButton(bar, "Compare", "List this sweep's runs in the Compare tab, with their figures on the test set.", func() {
		w.tabs.show("Compare")
		w.compare.list(t.dir)
	})
	s.remove = w.flatButton(bar, "Delete…", "Delete this sweep with all its runs.", s.askDelete)
	picker := w.help.On(s.picker, "Every sweep is kept. One from the command line opens too, and fills in as its cells finish.")
	s.content = column(6, widget.NewSeparator(), container.NewBorder(nil, nil, control.Wide(4, control.NewText("Show")), bar, picker))
	return s
}

// dir holds the window's own sweeps.
func (s *sweepShelf) dir() string { return filepath.Join(s.t.w.folder, "sweeps") }

// shown is the place among the kept sweeps of the one on show, or −1.
func (s *sweepShelf) shown() int {
	return slices.IndexFunc(s.kept, func(shelf library.KeptSweep) bool { return shelf.Dir == s.t.dir })
}

func (s *sweepShelf) update() {
	t, dir := s.t, s.dir()
	if t.w.folder != "" {
		s.listing.Follow(t.w.session.Jobs, listingKey{dir: t.dir, turn: turn()}, func(context.Context, int) ([]library.KeptSweep, error) {
			return library.KeptSweeps(dir), nil
		})
	}
	if listed := s.listing.Value; !slices.Equal(listed, s.kept) && t.w.Canvas().Overlays().Top() == nil {
		if s.kept == nil && t.dir == "" && t.running == nil {
			t.open(listed[0].Dir)
		}
		s.kept, s.picker.Options = listed, nil
		for _, shelf := range listed {
			s.picker.Options = append(s.picker.Options, shelf.Title+" · "+library.Bytes(shelf.Size))
		}
		s.picker.Options = append(s.picker.Options, otherFolder)
	}
	title, i := "", s.shown()
	if i >= 0 {
		title = s.picker.Options[i]
	} else if t.dir != "" {
		title = "The folder " + filepath.Base(t.dir)
	}
	showSelected(s.picker, title)

	idle := t.running == nil
	control.SetEnabled(s.picker, idle)
	control.SetEnabled(s.resume, idle && t.folder != nil && slices.ContainsFunc(t.folder.Cells, func(c explore.Cell) bool { return c.Run == nil }))
	control.SetEnabled(s.table, t.folder != nil)
	control.SetEnabled(s.remove, idle && i >= 0) // a folder of the user's own is not ours to delete
}

func (s *sweepShelf) askDelete() {
	w, shelf := s.t.w, s.kept[s.shown()]
	w.confirmDeletion("this sweep", shelf.Size, func() {
		s.t.open("")
		w.session.Jobs.Write(func() error { return os.RemoveAll(shelf.Dir) }, w.report)
	})
}
