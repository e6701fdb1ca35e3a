package mat

import (
	"bytes"
	"testing"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/array/arraytest"
)

func FuzzRead(f *testing.F) {
	arraytest.Fuzz(f, "testdata/*.mat", func(file []byte) ([]array.Array, error) { return Read(bytes.NewReader(file)) })
}
