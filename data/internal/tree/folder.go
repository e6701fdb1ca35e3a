package tree

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/names"
)

var errTooManyFiles = fmt.Errorf("it holds more than the limit of %d files", limit.Items)

// Folder lists the files under root in natural order, following links. Whatever
// cannot be listed becomes a file that fails to open, so that it gets named.
func Folder(ctx context.Context, root string) ([]File, error) {
	var files []File
	var walk func(folder string, ancestors []fs.FileInfo) error
	walk = func(folder string, ancestors []fs.FileInfo) error {
		if len(ancestors) > limit.Depth {
			return fmt.Errorf("its folders nest deeper than the limit of %d", limit.Depth)
		}
		entries, err := os.ReadDir(filepath.Join(root, folder))
		if err != nil {
			files = append(files, unreadable(folder, err))
		}
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			if clutter(entry.Name()) {
				continue
			}
			if len(files) >= limit.Items {
				return errTooManyFiles
			}
			switch info, err := os.Stat(filepath.Join(root, name)); {
			case err != nil:
				files = append(files, unreadable(name, err))
			case info.Mode().IsRegular():
				file := OnDisk(filepath.Join(root, name), info)
				file.Path = name
				files = append(files, file)
			case info.IsDir() && !slices.ContainsFunc(ancestors, func(a fs.FileInfo) bool { return os.SameFile(a, info) }):
				if err := walk(name, append(ancestors, info)); err != nil {
					return err
				}
			}
		}
		return ctx.Err()
	}
	info, err := os.Stat(root)
	if err == nil {
		err = walk(".", []fs.FileInfo{info})
	}
	return sorted(files), err
}

// Beside lists the files in the folder of the file at name, without sub-folders.
func Beside(name string) []File {
	var files []File
	entries, _ := os.ReadDir(filepath.Dir(name)) // a file can be readable where its folder is not
	for _, entry := range entries {
		sibling := filepath.Join(filepath.Dir(name), entry.Name())
		if info, err := os.Stat(sibling); err == nil && info.Mode().IsRegular() && !clutter(entry.Name()) {
			files = append(files, OnDisk(sibling, info))
		}
	}
	return sorted(files)
}

func unreadable(name string, err error) File {
	return File{Path: name, open: func() (io.ReadCloser, error) { return nil, err }}
}

// clutter recognises the files and folders that systems leave behind.
func clutter(name string) bool {
	return strings.HasPrefix(name, ".") && name != ".." || name == "__MACOSX" || name == "@eaDir" ||
		strings.EqualFold(name, "Thumbs.db") || strings.EqualFold(name, "desktop.ini")
}

func sorted(files []File) []File {
	slices.SortStableFunc(files, func(a, b File) int { return names.Compare(a.Path, b.Path) })
	return files
}
