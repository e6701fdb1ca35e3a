package explore

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/plot/compare"
)

// add keeps a copy of a run file from elsewhere, or of each in a folder.
func (t *exploreTab) add(path string) {
	var copies []string
	dir := t.dir()
	t.host.Jobs().Write(func() (failures error) {
		entries := []*library.Entry{{Path: path}}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if entries, err = library.List(path, nil); len(entries) == 0 {
				return errors.Join(err, fmt.Errorf("%s holds no run files", path))
			}
		}
		for _, e := range entries {
			if copied, err := library.Add(dir, e.Path); err == nil {
				copies = append(copies, copied)
			} else {
				failures = cmp.Or(failures, err)
			}
		}
		return failures
	}, func(err error) {
		t.added = copies
		t.actions.edited(err)
	})
}

// tickAdded ticks the runs that were added, beside the others, once they are listed.
func (t *exploreTab) tickAdded() {
	if len(t.added) > 0 && slices.ContainsFunc(t.table.rows, func(r compare.Row) bool { return r.Path == t.added[len(t.added)-1] }) {
		t.table.ticks, t.added = append(t.table.ticks, t.added...), nil
		t.table.refresh()
	}
}
