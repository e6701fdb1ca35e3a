package parquet

import (
	"encoding/binary"
	"errors"
	"testing"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/array/arraytest"
)

func read(file []byte) ([]array.Array, error) { return Read(arraytest.Section(file)) }

func TestReadsWhatArrowWrote(t *testing.T) { arraytest.Compare(t, "testdata/*.parquet", read) }

func TestFooterThatLiesGetsNoMemory(t *testing.T) {
	footer := binary.AppendUvarint([]byte("\x15\x02\x19\xfc"), 1<<31-1) // version 1, and a schema of so many elements
	file := binary.LittleEndian.AppendUint32(append([]byte("PAR1"), footer...), uint32(len(footer)))
	if _, err := read(append(file, "PAR1"...)); !errors.Is(err, errDamaged) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) { arraytest.Fuzz(f, "testdata/*.parquet", read) }
