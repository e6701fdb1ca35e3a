package library

import (
	"errors"
	"os"
	"slices"

	"kronoscope/model/train"
)

// UnnamedLimit is how much disk the runs without a name may take before the window offers to clear them.
const UnnamedLimit = 100e6

// Unnamed lists the runs in dir that have no name, other than those to spare, and the
// disk that they take. A file that cannot be read may have a name, and is left out.
func Unnamed(dir string, spare ...string) (paths []string, size int64) {
	entries, _ := List(dir, nil) // Compare tells of a folder that cannot be listed
	for _, e := range entries {
		if e.Run != nil && e.Run.Name == "" && !slices.Contains(spare, e.Path) {
			paths, size = append(paths, e.Path), size+e.Size
		}
	}
	return paths, size
}

// DeleteUnnamed removes those of the runs that still have no name.
func DeleteUnnamed(paths ...string) error {
	var failures error
	for _, path := range paths {
		unlock := lock(path)
		if r, err := train.OpenRecord(path); err == nil && r.Name == "" {
			failures = errors.Join(failures, os.Remove(path))
		}
		unlock()
	}
	return failures
}
