package data

import (
	"fmt"
	"io"
	"os"

	"github.com/natefinch/atomic"
)

// ReplaceFile gives the file at path its content in one step, so that a failure
// leaves what was there.
func ReplaceFile(path string, content io.Reader) error {
	_, missing := os.Stat(path)
	err := atomic.WriteFile(path, content)
	if err == nil && missing != nil {
		err = os.Chmod(path, 0o644) // the temporary file was private
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
