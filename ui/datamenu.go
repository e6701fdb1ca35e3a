package ui

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"kronoscope/data"
	"kronoscope/ui/internal/plot/runplot"
)

const mostRecent = 8

func (w *window) dataMenu() *fyne.Menu {
	menu := fyne.NewMenu("Data",
		item("Open a file…", fyne.KeyI, w.askDataFile),
		item("Open a folder…", "", w.askDataFolder),
		item("Preview and correct…", "", func() { w.askImport(w.session.Run().Data.Source) }),
		fyne.NewMenuItemSeparator(),
	)
	for _, entry := range data.Catalogue() {
		if entry.Embedded || entry.Cached {
			menu.Items = append(menu.Items, item(entry.Title, "", func() { w.session.Load(data.Source{Data: entry.Name}) }))
		} else {
			label := fmt.Sprintf("Download %s (%s images)", entry.Title, runplot.Count(entry.Count))
			menu.Items = append(menu.Items, item(label, "", func() { w.download(entry) }))
		}
	}
	return menu
}

// download fetches a data set of the catalogue, and then trains on it.
func (w *window) download(entry data.Entry) {
	w.session.Jobs.StartTask("Downloading "+entry.Title, func(ctx context.Context, progress data.Progress) (func(), error) {
		return func() {
			w.menuStale = true
			w.session.Load(data.Source{Data: entry.Name})
		}, w.fetch(ctx, entry.Name, progress)
	})
}

// recentItem lists the data and the runs that were last opened. Data opens as it
// was read then, corrections included.
func (w *window) recentItem() *fyne.MenuItem {
	recent := fyne.NewMenuItem("Open recent", nil)
	recent.ChildMenu, recent.Disabled = fyne.NewMenu(""), len(w.prefs.Recent) == 0
	for _, source := range w.prefs.Recent {
		label := filepath.Base(source.Data) + "  –  " + filepath.Base(filepath.Dir(source.Data))
		recent.ChildMenu.Items = append(recent.ChildMenu.Items, item(label, "", func() {
			if IsRun(source.Data) {
				w.openRun(source.Data)
			} else {
				w.session.Load(source)
			}
		}))
	}
	return recent
}

// remember puts a file first among the recent ones. Data that has only a name is no file.
func (w *window) remember(source data.Source) {
	if !filepath.IsAbs(source.Data) || len(w.prefs.Recent) > 0 && w.prefs.Recent[0] == source {
		return
	}
	others := slices.DeleteFunc(slices.Clone(w.prefs.Recent), func(s data.Source) bool { return s.Data == source.Data })
	w.prefs.Recent = append([]data.Source{source}, others[:min(len(others), mostRecent-1)]...)
	w.menuStale = true
}
