package ui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"kronoscope/data"
	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/ui/internal/teach/lesson"
)

const runExtension = ".npz"

func (w *window) askOpenRun()    { w.files.AskOpen(w.openRun, runExtension) }
func (w *window) askDataFile()   { w.files.AskOpen(w.openPath) }
func (w *window) askDataFolder() { w.files.AskFolder(w.openPath) }

// openPath opens whatever the user has dropped or picked: a lesson, a run, a sweep, or data.
func (w *window) openPath(path string) {
	switch {
	case IsLesson(path):
		w.lessons.open(path)
	case IsRun(path):
		w.openRun(path)
	case w.session.Upscaling():
		w.openPhotographs(path)
	case explore.IsFolder(path):
		w.showSweep(path)
	default:
		w.askImport(data.Source{Data: path})
	}
}

func (w *window) openRun(path string) {
	w.remember(data.Source{Data: path})
	w.session.Open(path)
}

// IsLesson tells a lesson, even a faulty one, from data.
func IsLesson(path string) bool { return lesson.Is(path) }

// IsRun tells a run file, even a damaged one, from data.
func IsRun(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	_, err := train.OpenRecord(path)
	return err == nil || !errors.Is(err, train.ErrNotRun) && strings.EqualFold(filepath.Ext(path), runExtension)
}

// fileName suggests a name for a file made from a run, without its extension.
func fileName(r *train.Run) string {
	name := cmp.Or(r.Name, fmt.Sprintf("%s-%s", r.Settings.Model, strings.TrimSuffix(r.Data.Name, filepath.Ext(r.Data.Name))))
	return strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(` /\:`, r) }), "-"))
}

func (w *window) askSaveRun() { w.askSave(w.session.Run(), w.session.Latest()) }

// askSave saves the run that latest gives once the user has chosen a file.
func (w *window) askSave(named *train.Run, latest func() *train.Run) {
	w.files.AskSave("Save the run", fileName(named), []string{runExtension}, func(path string) {
		w.write(path, func() error { return latest().Save(path) })
		w.remember(data.Source{Data: path})
	})
}

// write saves a file in the background, and says how that went.
func (w *window) write(path string, save func() error) {
	w.session.Jobs.Write(save, func(err error) {
		if w.report(err); err == nil {
			w.status.say("Saved " + path)
		}
	})
}

func (w *window) openLastRun() { w.session.Open(w.prefs.LastRun) }

// offerLastRun offers the run that was open when the window last closed.
func (w *window) offerLastRun() {
	r, err := train.OpenRecord(w.prefs.LastRun)
	if err != nil || w.session.Run().Step > 0 {
		return
	}
	w.notices.offer(fmt.Sprintf("Last time you left %s on %s at epoch %.1f.", r.Settings.Model.Title(), r.Data.Name, r.Epoch()),
		"Open that run", w.openLastRun)
}
