package plot

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/train"
)

const (
	runFile   = "run.npz"
	notesFile = "command.txt"
	// notesMark is in the notes of every export, of every release.
	notesMark = "# The first command trains it again"
)

// prepareFolder makes the folder, and writes the run and the notes there. It refuses if the export would replace a
// file that no earlier export wrote.
func (f Exporter) prepareFolder(folder string, notes []byte) error {
	oldNotes, _ := os.ReadFile(filepath.Join(folder, notesFile))
	exported := bytes.Contains(oldNotes, []byte(notesMark))
	oldRun, _ := train.Open(filepath.Join(folder, runFile))
	hasRun := oldRun != nil && sameRun(oldRun, f.Run)

	f.Guard.ProtectSource(f.Run.Data.Source)
	f.Guard.ProtectData(f.Data)
	entries, _ := os.ReadDir(folder) // it may be new
	for _, entry := range entries {
		name, path := strings.ToLower(entry.Name()), filepath.Join(folder, entry.Name())
		if !isExportName(name) || name == runFile && hasRun {
			continue
		}
		if err := f.Guard.CheckInput(path); err != nil {
			return err
		}
		if !f.Guard.Force && (!exported || name == runFile && !describes(oldNotes, oldRun)) {
			return fmt.Errorf("%s is not from an earlier export, and %w", path, output.ErrOtherKind)
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	if err := data.ReplaceFile(filepath.Join(folder, notesFile), bytes.NewReader(notes)); err != nil || hasRun {
		return err
	}
	return f.Run.Save(filepath.Join(folder, runFile))
}

func isExportName(name string) bool {
	extension := filepath.Ext(name)
	return name == runFile || name == notesFile || name == "overview.gif" || slices.ContainsFunc(Kinds, func(k Kind) bool {
		return name == k.Name+extension && extension != ".gif" && slices.Contains(k.Extensions(), extension)
	})
}

func sameRun(a, b *train.Run) bool {
	return a.Start == b.Start && a.Step == b.Step && slices.Equal(a.Changes, b.Changes) &&
		reflect.DeepEqual(a.Model.Arrays(), b.Model.Arrays())
}

// describes reports whether an export's notes were written for this run, and not
// for one that has since been trained further or replaced.
func describes(notes []byte, r *train.Run) bool {
	if r == nil || !bytes.HasPrefix(notes, []byte(notesHeading(r))) {
		return false
	}
	line, err := r.Command()
	return err != nil || bytes.Contains(notes, []byte(line+" --out "))
}

func notesHeading(r *train.Run) string {
	return fmt.Sprintf("# %s on %s, at epoch %.4g.\n", r.ModelTitle(), oneLine(r.Data.Name), r.Epoch())
}
