package cifar

import (
	"bytes"
	"testing"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/array/arraytest"
)

func FuzzRead(f *testing.F) {
	f.Add(make([]byte, 2*(1+pixelBytes)))
	f.Add(make([]byte, 2+pixelBytes))
	arraytest.Fuzz(f, "", func(file []byte) ([]array.Array, error) { return Read(bytes.NewReader(file)) })
}
