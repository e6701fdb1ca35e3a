// Package library lists and edits a folder of run files.
//
// There is no index. Each run is one file that is only ever replaced whole, so
// any number of windows can share a folder, and damage costs one run at most.
package library

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"kronoscope/data"
	"kronoscope/model/train"
)

// Stamp is the layout of the local time that the name of a kept run or sweep begins with.
const Stamp = "20060102-150405"

// An Entry is a run file as it was last seen. It is immutable.
type Entry struct {
	Path string
	Size int64
	Kept time.Time
	// Run lacks its Model. It is nil if the file cannot be read, and Err says why.
	Run *train.Run
	Err error

	modified time.Time
}

// List returns the run files in dir, the newest first. It reads only those that
// have changed since known was listed, and returns the same entries for the rest.
func List(dir string, known []*Entry) ([]*Entry, error) {
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list the runs: %w", err)
	}
	byPath := make(map[string]*Entry, len(known))
	for _, e := range known {
		byPath[e.Path] = e
	}
	var entries []*Entry
	for _, file := range files {
		info, err := file.Info()
		if err != nil || info.IsDir() || filepath.Ext(file.Name()) != ".npz" {
			continue
		}
		path := filepath.Join(dir, file.Name())
		e := byPath[path]
		if e == nil || e.Size != info.Size() || !e.modified.Equal(info.ModTime()) {
			e = &Entry{Path: path, Size: info.Size(), Kept: keptAt(info), modified: info.ModTime()}
			e.Run, e.Err = train.OpenRecord(path)
		}
		entries = append(entries, e)
	}
	slices.SortStableFunc(entries, func(a, b *Entry) int { return b.Kept.Compare(a.Kept) })
	return entries, nil
}

// keptAt prefers the time in a file's name, which an edit leaves alone.
func keptAt(info fs.FileInfo) time.Time {
	name := info.Name()
	if at, err := time.ParseInLocation(Stamp, name[:min(len(name), len(Stamp))], time.Local); err == nil {
		return at
	}
	return info.ModTime()
}

// Delete removes run files. One that has gone already is no failure.
func Delete(paths ...string) error {
	var failures error
	for _, path := range paths {
		unlock := lock(path)
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			failures = errors.Join(failures, err)
		}
		unlock()
	}
	return failures
}

// lock keeps one window from undoing what another does to a file of the same
// folder at the same moment. Where there are no locks, work goes on without.
func lock(path string) (unlock func()) {
	l := flock.New(filepath.Join(filepath.Dir(path), ".lock"))
	_ = l.Lock()
	return func() { _ = l.Close() }
}

// A KeptSweep is a folder within the library, such as a sweep's.
type KeptSweep struct {
	Dir, Title string
	Size       int64
}

// NewSweepFolder returns a path in dir that no window has used, for a folder with that title.
func NewSweepFolder(dir, title string) (string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	for at := time.Now(); ; at = at.Add(time.Second) {
		path := filepath.Join(dir, at.Format(Stamp)+"-"+data.SafeName(title))
		if err := os.Mkdir(path, 0o755); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
	}
}

// KeptSweeps lists the folders in dir, the newest first.
func KeptSweeps(dir string) []KeptSweep {
	folders, _ := os.ReadDir(dir) // there may be none yet
	var sweeps []KeptSweep
	for _, folder := range slices.Backward(folders) {
		info, err := folder.Info()
		if err != nil || !info.IsDir() {
			continue
		}
		at := keptAt(info)
		s := KeptSweep{Dir: filepath.Join(dir, folder.Name())}
		s.Title = at.Format("2 Jan 15:04:05 ") + strings.TrimPrefix(folder.Name(), at.Format(Stamp)+"-")
		files, _ := os.ReadDir(s.Dir)
		for _, file := range files {
			if info, err := file.Info(); err == nil {
				s.Size += info.Size()
			}
		}
		sweeps = append(sweeps, s)
	}
	return sweeps
}

// Bytes writes an amount of disk.
func Bytes(n int64) string {
	switch v := float64(n); {
	case v >= 1e9:
		return fmt.Sprintf("%.1f GB", v/1e9)
	case v >= 1e6:
		return fmt.Sprintf("%.1f MB", v/1e6)
	default:
		return fmt.Sprintf("%d kB", (n+999)/1000)
	}
}
