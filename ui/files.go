package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/homework"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/lesson"
	"kronoscope/ui/internal/tab/upscale"
)

const runExtension = ".npz"

// fileActions opens and saves runs and data, and remembers the recent ones.
type fileActions struct {
	w *window
	// fetch downloads a data set; tests give it another place to come from.
	fetch      func(ctx context.Context, name string, progress data.Progress) error
	remembered int // the serial of the last run whose data went among the recent files
}

func (f *fileActions) askOpenRun()    { f.w.kit.Files.AskOpen(f.openRun, runExtension) }
func (f *fileActions) askDataFile()   { f.w.kit.Files.AskOpen(f.openPath) }
func (f *fileActions) askDataFolder() { f.w.kit.Files.AskFolder(f.openPath) }

// openDropped opens one file or folder, marks homework, or compares several runs.
func (f *fileActions) openDropped(dropped []fyne.URI) {
	var paths []string
	for _, uri := range dropped {
		paths = append(paths, uri.Path())
	}
	switch {
	case len(paths) == 1:
		f.openPath(paths[0])
	case slices.ContainsFunc(paths, homework.Is):
		f.w.mark(paths...)
	case len(paths) > 1 && IsRun(paths[0]):
		f.w.tabs.show(host.ExploreTab)
		f.w.tabs.named(host.ExploreTab).Add(paths...)
	case len(paths) > 1:
		f.openPath(paths[0])
		f.w.report(fmt.Errorf("only %s is opened, of the %d that were dropped: to open images together, drop their folder",
			dropped[0].Name(), len(dropped)))
	}
}

// openPath opens whatever the user has dropped or picked: a lesson, homework, a run, a sweep, or data.
func (f *fileActions) openPath(path string) {
	switch {
	case IsLesson(path):
		f.w.lessons.Open(path)
	case homework.Is(path):
		f.w.mark(path)
	case IsRun(path):
		f.openRun(path)
	case f.w.session.Upscaling():
		f.w.tabs.open(upscale.Kind.Title, path)
	case explore.IsFolder(path):
		f.w.tabs.open(host.ExploreTab, path)
	default:
		dialog.Import(f.w.host, data.Source{Data: path})
	}
}

func (f *fileActions) openRun(path string) {
	f.remember(data.Source{Data: path})
	f.w.session.Open(path)
}

// IsLesson reports whether a file is a lesson, even a faulty one.
func IsLesson(path string) bool { return lesson.Is(path) }

// IsRun reports whether a file holds a run, even a damaged one.
func IsRun(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	_, err := train.OpenRecord(path)
	return err == nil || !errors.Is(err, train.ErrNotRun) && strings.EqualFold(filepath.Ext(path), runExtension)
}

func (f *fileActions) askSaveRun() { f.askSave(f.w.session.Run(), f.w.session.Latest()) }

// askSave saves the run that latest gives once the user has chosen a file.
func (f *fileActions) askSave(named *train.Run, latest func() *train.Run) {
	f.w.kit.Files.AskSave("Save the run", words.FileName(named), []string{runExtension}, func(path string) {
		host.Save(f.w.host, path, func() error { return latest().Save(path) })
		f.remember(data.Source{Data: path})
	}, named.Data.Source)
}

// protect keeps outputs from replacing the data on show, or the data among the recent files.
func (f *fileActions) protect(guard *output.Guard) {
	guard.ProtectData(f.w.session.Data())
	guard.ProtectSource(f.w.session.Run().Data.Source)
	for _, source := range f.w.prefs.Recent {
		guard.ProtectSource(source)
	}
}

func (f *fileActions) openLastRun() { f.w.session.Open(f.w.prefs.LastRun) }

// offerLastRun offers the run that was open when the window last closed.
func (f *fileActions) offerLastRun() {
	r, err := train.OpenRecord(f.w.prefs.LastRun)
	if err != nil || f.w.session.Run().Step > 0 {
		return
	}
	f.w.notices.offer(fmt.Sprintf("Last time you left %s on %s at epoch %.1f.", r.ModelTitle(), r.Data.Name, r.Epoch()),
		"Open that run", f.openLastRun)
}
