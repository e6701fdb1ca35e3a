package npy

import (
	"bytes"
	"testing"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/array/arraytest"
)

func FuzzRead(f *testing.F) {
	f.Add(append(Header("<f2", 2, 1), 0, 0x3c, 0, 0x7c))
	f.Add(append(Header(">i8"), 1, 2, 3, 4, 5, 6, 7, 8))
	f.Add(Header("|O", 3))
	f.Add(Strings([]string{"a", "über"}))
	arraytest.Fuzz(f, "", func(file []byte) ([]array.Array, error) { return Read(bytes.NewReader(file)) })
}
