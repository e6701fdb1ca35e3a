package data

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/rogpeppe/go-internal/robustio"
)

// ReplaceFile gives the file at path its content in one step, so that a failure
// leaves what was there.
//
// Windows refuses that step while any program has the file open. ReplaceFile tries
// for two seconds, and then returns an error that holds an [os.LinkError].
func ReplaceFile(path string, content io.Reader) error {
	if err := replaceFile(path, content); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func replaceFile(path string, content io.Reader) error {
	mode := fs.FileMode(0o644)
	if old, err := os.Stat(path); err == nil && old.Mode().IsRegular() {
		mode = old.Mode().Perm()
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		_ = os.Chmod(file.Name(), mode) // some file systems have no modes
		err = rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first failure is the one to report
	}
	return err
}

func rename(from, to string) error {
	if err := robustio.Rename(from, to); err != nil {
		return renameError{err}
	}
	return nil
}

// renameError leaves out the temporary name, which would only puzzle.
type renameError struct{ cause error }

func (e renameError) Unwrap() error { return e.cause }

func (e renameError) Error() string {
	return fmt.Sprintf("it cannot be replaced, perhaps because another program has it open (%v)", errors.Unwrap(e.cause))
}

// device matches the names that Windows takes for devices, whatever follows a dot.
var device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// SafeName turns any text, such as a class's name, into the name of one file or
// folder that Linux, macOS and Windows all accept, with room left for an ending.
// Different texts can give the same name.
func SafeName(text string) string {
	const mostBytes = 200
	name := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`<>:"/\|?*`, r) {
			return '_'
		}
		return r
	}, text)
	name = strings.ToValidUTF8(name[:min(len(name), mostBytes)], "")
	name = strings.Trim(name, ". ")
	if name == "" || device.MatchString(name) {
		return "_" + name
	}
	return name
}

// ReadFrom reports whether path is, under any name, one of the data's [Dataset.Inputs].
func (d *Dataset) ReadFrom(path string) bool {
	target, err := os.Stat(path)
	if d == nil || err != nil {
		return false
	}
	for _, input := range d.Inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(target, info) {
			return true
		}
	}
	return false
}

// SpreadsheetText keeps a spreadsheet from taking a name for a formula.
func SpreadsheetText(name string) string {
	if trimmed := strings.TrimSpace(name); trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return "'" + name
	}
	return name
}
