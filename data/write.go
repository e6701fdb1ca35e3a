package data

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/rogpeppe/go-internal/robustio"
)

// ReplaceFile gives the file at path its content in one step, so that a failure
// leaves what was there. It writes through a symbolic link. A new file's mode follows
// the umask, and an old one keeps its own.
//
// Windows refuses that step while any program has the file open. ReplaceFile tries
// for two seconds, and then returns an error that holds an [os.LinkError].
func ReplaceFile(path string, content io.Reader) error {
	return cannotWrite(path, replaceFile(path, content))
}

// CheckWritable finds out, before any work is done, whether [ReplaceFile] could make a file at path.
func CheckWritable(path string) error {
	target, err := followLinks(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	probe, err := createPartial(filepath.Dir(target))
	if err != nil {
		return cannotWrite(path, err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func replaceFile(path string, content io.Reader) error {
	path, err := followLinks(path)
	if err != nil {
		return err
	}
	file, err := createPartial(filepath.Dir(path))
	if err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil && old.Mode().IsRegular() {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	_, err = io.Copy(file, content)
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first failure is the one to report
	}
	return err
}

// followLinks returns the path that a symbolic link leads to. Unlike with
// [filepath.EvalSymlinks], there need be no file there yet.
func followLinks(path string) (string, error) {
	const mostLinks = 40 // as Linux has it
	for range mostLinks {
		folder, name := filepath.Split(path)
		if direct, err := filepath.EvalSymlinks(folder); err == nil && folder != "" {
			path = filepath.Join(direct, name)
		}
		target, _ := os.Readlink(path) // it is "" for all that is no link
		if target == "" {
			return path, nil
		}
		if !filepath.IsAbs(target) {
			// Join would take ".." off a folder that may itself be a link.
			target = filepath.Dir(path) + string(filepath.Separator) + target
		}
		path = target
	}
	return "", errors.New("its symbolic links go round in a circle")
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

// plainNumber matches what a spreadsheet reads as a plain number.
var plainNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// SpreadsheetText keeps a spreadsheet from taking a name for a formula. A number, such as -1, is none.
func SpreadsheetText(name string) string {
	trimmed := strings.TrimSpace(name)
	if trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) && !plainNumber.MatchString(trimmed) {
		return "'" + name
	}
	return name
}
