package idx

import (
	"bytes"
	"testing"

	"kronoscope/data/internal/array/arraytest"
)

func FuzzRead(f *testing.F) {
	f.Add([]byte("\x00\x00\x08\x01\x00\x00\x00\x02ab"))
	f.Add([]byte("\x00\x00\x0d\x02\x00\x00\x00\x01\x00\x00\x00\x01\x3f\x80\x00\x00"))
	f.Add([]byte("\x00\x00\x0e\x02\xff\xff\xff\xff\x7f\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if arrays, err := Read(bytes.NewReader(file)); err == nil {
			arraytest.Check(t, arrays)
		}
	})
}
