package dialog

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/library"
)

// A RunFile is a run for a command to read.
type RunFile struct {
	Path string     // of the file that holds it, or ""
	Run  *train.Run // to be stored, if none does
	Name string     // for that file, whose name may label the run; "" is the usual one
}

// copyCommand puts on the clipboard the command that draws the figure. A run that
// no file holds at this very step is first stored in the user's folder.
func (e *figureDialog) copyCommand() {
	runs, folder := slices.Clone(e.figure.Runs), e.host.Folder()
	e.host.Jobs().Write(func() error { return store(runs, folder) }, func(err error) {
		if err != nil {
			e.note.SetText(words.Sentence(err.Error()))
			return
		}
		e.figure.Runs = runs
		fyne.CurrentApp().Clipboard().SetContent(train.CommandLine(e.arguments()))
		note := "The command is on the clipboard."
		if e.figure.Input.Whole != nil || e.figure.Input.Lineage != nil {
			note += " Its curves will lack the faint ones of the timeline."
		}
		e.note.SetText(note)
	})
}

// store gives a path to each run that has none.
func store(runs []RunFile, folder string) error {
	for i, r := range runs {
		if r.Path != "" {
			absolute, err := filepath.Abs(r.Path)
			if err != nil {
				return err
			}
			runs[i].Path = absolute
			continue
		}
		if folder == "" {
			return errors.New("a command needs the run in a file: save the run first")
		}
		dir, err := library.NewSweepFolder(filepath.Join(folder, "figures"), "run")
		if err != nil {
			return err
		}
		runs[i].Path = filepath.Join(dir, data.SafeName(cmp.Or(r.Name, words.FileName(r.Run)))+".npz")
		if err := r.Run.Save(runs[i].Path); err != nil {
			return errors.Join(err, os.Remove(dir))
		}
	}
	return nil
}

func (e *figureDialog) arguments() []string {
	var paths []string
	for _, r := range e.figure.Runs {
		paths = append(paths, r.Path)
	}
	return e.figure.Options.Arguments(e.figure.Kind.Name, data.SafeName(e.figure.Name)+e.extension, paths...)
}
