package hdf5

import (
	"bytes"
	"encoding/binary"
	"testing"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/array/arraytest"
)

func read(file []byte) ([]array.Array, error) { return Read(arraytest.Section(file)) }

func TestReadsWhatH5pyDoes(t *testing.T) { arraytest.Compare(t, "testdata/*.h5", read) }

func TestDimensionsThatLieGetNoMemory(t *testing.T) {
	dims := func(lengths ...uint64) []byte {
		b, _ := binary.Append(nil, binary.LittleEndian, lengths)
		return b
	}
	whole := bytes.ReplaceAll(arraytest.Load(t, "testdata/types.h5"), dims(2, 3), dims(1<<20, 1<<9))
	if _, err := read(whole); err == nil {
		t.Error("a contiguous dataset larger than its file was read")
	}
	arrays, err := read(bytes.ReplaceAll(arraytest.Load(t, "testdata/chunks.h5"), dims(7, 5, 4), dims(1<<20, 1<<7, 4)))
	if err != nil || arrays[2].Other != errUnwritten.Error() {
		t.Errorf("a dataset larger than its chunks gave %v, %v", arrays, err)
	}
}

func FuzzRead(f *testing.F) { arraytest.Fuzz(f, "testdata/*.h5", read) }
