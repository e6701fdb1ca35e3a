package mat

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"kronoscope/data/internal/array/arraytest"
)

func FuzzRead(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.mat")
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if arrays, err := Read(bytes.NewReader(file)); err == nil {
			arraytest.Check(t, arrays)
		}
	})
}
