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

func TestARunLongerThanItsPageGetsNoMemory(t *testing.T) {
	for encoded, sound := range map[string]bool{
		"\x10\x01\x03\xff":         true,  // eight ones, and a group of eight
		"\xfe\xff\xff\xff\x0f\x01": false, // 2³¹ − 1 ones
		"\xff\xff\xff\xff\x0f":     false, // as many groups
	} {
		p := pageBody{count: 16, sound: true}
		if p.runs([]byte(encoded), 1); p.sound != sound {
			t.Errorf("%q is taken for sound: %v", encoded, p.sound)
		}
	}
}
