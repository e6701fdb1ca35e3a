package explore

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"kronoscope/model/words"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/plot/compare"
)

// add keeps copies of run files from elsewhere, and of those in any folders, and turns to the kept runs.
func (t *exploreTab) add(paths ...string) {
	switch {
	case t.running != nil:
		t.host.Report(errStillSearching)
		return
	case t.host.Folder() == "":
		t.host.Report(errors.New("runs need a folder to be kept in, and this window has none"))
		return
	case t.sweep != "":
		t.open("")
	}
	var copies []string
	dir := t.dir()
	t.host.Jobs().Write(func() error {
		files, failure := runFiles(paths)
		for _, file := range files {
			copied, err := library.Add(dir, file)
			if failure = cmp.Or(failure, err); err == nil {
				copies = append(copies, copied)
			}
		}
		if failure != nil && copies != nil {
			return fmt.Errorf("added %s, but not all: %w", words.Counted(len(copies), "run"), failure)
		}
		return failure
	}, func(err error) {
		t.added = copies
		t.actions.edited(err)
	})
}

// runFiles puts its run files in the place of each folder. The error is of the first folder that has none.
func runFiles(paths []string) (files []string, failure error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		entries, err := library.List(path, nil)
		if len(entries) == 0 {
			failure = cmp.Or(failure, err, fmt.Errorf("%s holds no run files", path))
		}
		for _, e := range entries {
			files = append(files, e.Path)
		}
	}
	return files, failure
}

// tickAdded ticks the runs that were added, beside the others, once they are listed.
func (t *exploreTab) tickAdded() {
	if len(t.added) > 0 && slices.ContainsFunc(t.table.rows, func(r compare.Row) bool { return r.Path == t.added[len(t.added)-1] }) {
		t.table.ticks, t.added = append(t.table.ticks, t.added...), nil
		t.table.refresh()
	}
}
