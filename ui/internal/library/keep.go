package library

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kronoscope/model/train"
)

// untouchedEnding marks the file of a run that the user only watched.
const untouchedEnding = "-untouched.npz"

// Keep saves a run in dir, and returns its path. Of untouched runs with the same data and
// settings, which are one run at different steps, only the furthest is kept.
func Keep(dir string, r *train.Run, untouched bool) (string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	path := NewRunPath(dir, r)
	if !untouched {
		return path, r.Save(path)
	}
	defer lock(path)()
	files, _ := os.ReadDir(dir) // if that fails, so will the save
	for _, file := range files {
		if !strings.HasSuffix(file.Name(), untouchedEnding) {
			continue
		}
		twinPath := filepath.Join(dir, file.Name())
		twin, err := train.OpenRecord(twinPath)
		switch {
		case err != nil || !sameRecipe(twin, r):
		case twin.Step >= r.Step:
			return twinPath, nil
		default:
			return twinPath, r.Save(twinPath)
		}
	}
	path = strings.TrimSuffix(path, ".npz") + untouchedEnding
	return path, r.Save(path)
}

func sameRecipe(kept, r *train.Run) bool {
	return kept.Name == "" && kept.Start == r.Start && kept.Data.Fingerprint == r.Data.Fingerprint && kept.Data.Source == r.Data.Source &&
		slices.Equal(kept.Changes, r.Changes) && slices.Equal(kept.Planned, r.Planned)
}
