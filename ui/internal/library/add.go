package library

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"kronoscope/data"
	"kronoscope/model/train"
)

// EntryOf is the entry of a run that has been read from a file already.
func EntryOf(path string, r *train.Run) *Entry {
	e := &Entry{Path: path, Run: r}
	if info, err := os.Stat(path); err == nil {
		e.Size, e.Kept = info.Size(), keptAt(info)
	}
	return e
}

// Add copies a run file from elsewhere into dir, and returns the copy's path. A run
// with no name takes that of its file. Deleting the copy leaves the original alone.
func Add(dir, path string) (string, error) {
	r, err := train.Open(path)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	r.Name = cmp.Or(r.Name, stem)
	defer lock(filepath.Join(dir, stem))()
	for at := time.Now(); ; at = at.Add(time.Second) {
		copied := filepath.Join(dir, at.Format(Stamp)+"-"+data.SafeName(stem)+".npz")
		if _, err := os.Lstat(copied); err != nil {
			return copied, r.Save(copied)
		}
	}
}
