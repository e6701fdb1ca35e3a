package homework

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kronoscope/data/output"
	"kronoscope/ui/internal/lesson"
)

// mostEntries bounds the files and folders that are looked at. A class of a thousand, with a folder each, is well within it.
const mostEntries = 10_000

// walk visits the ordinary files at a path and under it, in order, but for hidden ones, until visit returns false.
// A folder that cannot be read is visited too, with the cause.
func walk(root string, visit func(path string, cause error) bool) error {
	if info, err := os.Stat(root); err != nil {
		return err
	} else if info.IsDir() {
		root += string(filepath.Separator) // which follows a link
	}
	entries := 0
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if entries++; entries > mostEntries {
			return fmt.Errorf("%s holds more than %d files and folders, which is too many for a class", root, mostEntries)
		}
		hidden := path != root && strings.HasPrefix(filepath.Base(path), ".")
		if err == nil && entry.IsDir() && hidden {
			return fs.SkipDir
		}
		if err == nil && (entry.IsDir() || hidden) || visit(path, err) {
			return nil
		}
		return fs.SkipAll
	})
}

func namedAsHandIn(path string) bool { return strings.EqualFold(filepath.Ext(path), Extension) }

// isHandIn goes by the name, since the file may be damaged, and by the content, since it may have been renamed.
func isHandIn(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (namedAsHandIn(path) || output.KindOf(path) == output.HandIn)
}

// Is reports whether a path is homework: one file, even a damaged one, or a folder that has some among its first files.
func Is(path string) bool {
	const firstFiles = 300
	found, seen := isHandIn(path), 0
	_ = walk(path, func(path string, _ error) bool { // what cannot be listed is no homework
		found, seen = found || namedAsHandIn(path), seen+1
		return !found && seen < firstFiles
	})
	return found
}

// listing sorts the files that are to be marked.
type listing struct {
	handIns, lessons, others []string
	root                     string // the folder that holds them all
}

func list(paths []string) (l listing, err error) {
	seen := map[string]bool{}
	for _, given := range paths {
		top, err := filepath.Abs(given)
		if err != nil {
			return l, err
		}
		l.include(top)
		err = walk(top, func(path string, cause error) bool {
			switch {
			case seen[path]: // or it would be its own copy
			case cause != nil || isHandIn(path): // opening it gives its row the cause
				l.handIns = append(l.handIns, path)
			case (path == top || filepath.Dir(path) == top) && lesson.Is(path):
				l.lessons = append(l.lessons, path)
			case output.KindOf(path) != output.Marks:
				l.others = append(l.others, path)
			}
			seen[path] = true
			return true
		})
		if err != nil {
			return l, err
		}
	}
	if l.handIns == nil {
		err = fmt.Errorf("%s holds no homework: the files that students hand in end in %s", strings.Join(paths, ", "), Extension)
	}
	return l, err
}

// include moves the root up until it holds an absolute path.
func (l *listing) include(path string) {
	for l.root = cmp.Or(l.root, path); l.root != filepath.Dir(l.root); l.root = filepath.Dir(l.root) {
		if name, err := filepath.Rel(l.root, path); err == nil && filepath.IsLocal(name) {
			return
		}
	}
}

// name is a file's path from the root.
func (l *listing) name(path string) string {
	if name, err := filepath.Rel(l.root, path); err == nil && name != "." {
		return oneLine(filepath.ToSlash(name))
	}
	return oneLine(filepath.Base(path))
}
