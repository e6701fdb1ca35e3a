package ui

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"kronoscope/data"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/dialog"
)

const mostRecent = 8

func (f *fileActions) dataMenu() *fyne.Menu {
	menu := fyne.NewMenu("Data",
		control.MenuItem("Open a file…", fyne.KeyI, f.askDataFile),
		control.MenuItem("Open a folder…", "", f.askDataFolder),
		control.MenuItem("Preview and correct…", "", func() { dialog.Import(f.w.host, f.w.session.Run().Data.Source) }),
		fyne.NewMenuItemSeparator(),
	)
	for _, entry := range data.Catalogue() {
		if entry.Embedded || entry.Cached {
			menu.Items = append(menu.Items, control.MenuItem(entry.Title, "", func() { f.w.session.Load(data.Source{Data: entry.Name}) }))
		} else {
			label := fmt.Sprintf("Download %s (%s images)", entry.Title, words.Count(entry.Count))
			menu.Items = append(menu.Items, control.MenuItem(label, "", func() { f.download(entry) }))
		}
	}
	return menu
}

// download fetches a data set of the catalogue, and then trains on it.
func (f *fileActions) download(entry data.Entry) {
	f.w.session.Jobs.StartSave("Downloading "+entry.Title, func(ctx context.Context, progress data.Progress) (func(), error) {
		return func() {
			f.w.menuStale = true
			f.w.session.Load(data.Source{Data: entry.Name})
		}, f.fetch(ctx, entry.Name, progress)
	})
}

// recentItem lists the data and the runs that were last opened. Data opens as it
// was read then, corrections included.
func (f *fileActions) recentItem() *fyne.MenuItem {
	recent := fyne.NewMenuItem("Open recent", nil)
	recent.ChildMenu, recent.Disabled = fyne.NewMenu(""), len(f.w.prefs.Recent) == 0
	for _, source := range f.w.prefs.Recent {
		label := filepath.Base(source.Data) + "  –  " + filepath.Base(filepath.Dir(source.Data))
		recent.ChildMenu.Items = append(recent.ChildMenu.Items, control.MenuItem(label, "", func() {
			if IsRun(source.Data) {
				f.openRun(source.Data)
			} else {
				f.w.session.Load(source)
			}
		}))
	}
	return recent
}

// remember puts a file first among the recent ones. Built-in data sets are left out.
func (f *fileActions) remember(source data.Source) {
	if !filepath.IsAbs(source.Data) || len(f.w.prefs.Recent) > 0 && f.w.prefs.Recent[0] == source {
		return
	}
	others := slices.DeleteFunc(slices.Clone(f.w.prefs.Recent), func(s data.Source) bool { return s.Data == source.Data })
	f.w.prefs.Recent = append([]data.Source{source}, others[:min(len(others), mostRecent-1)]...)
	f.w.menuStale = true
}

// rememberData puts the data of each new run among the recent files.
func (f *fileActions) rememberData() {
	s := f.w.session
	if s.Serial() == f.remembered {
		return
	}
	f.remembered = s.Serial()
	if s.Data() != nil && !s.Upscaling() {
		f.remember(s.Data().Source)
	}
}
