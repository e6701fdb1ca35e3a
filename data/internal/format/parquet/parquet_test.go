package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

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

func FuzzRead(f *testing.F) {
	for _, version := range []int{1, 2} {
		f.Add(written(f, 9, &parquet.Uncompressed, version))
	}
	arraytest.Fuzz(f, "testdata/*.parquet", read)
}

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

// written returns a file that has a column in each encoding.
func written(tb testing.TB, count int, codec compress.Codec, version int) []byte {
	tb.Helper()
	type row struct {
		Pixels []int32 `parquet:"pixels,list,dict"`
		Count  int64   `parquet:"count,delta"`
		Name   string  `parquet:"name,delta"`
		Odd    bool    `parquet:"odd"`
	}
	rows := make([]row, count)
	for i := range rows {
		rows[i] = row{[]int32{0, 0, int32(i % 9), 0}, int64(i * i), fmt.Sprint("file", i), i%2 == 1}
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, parquet.Compression(codec), parquet.DataPageVersion(version)); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

func TestEveryCodecAndEncodingPassesTheChecks(t *testing.T) {
	codecs := []compress.Codec{&parquet.Uncompressed, &parquet.Snappy, &parquet.Gzip, &parquet.Brotli, &parquet.Zstd, &parquet.Lz4Raw}
	for _, codec := range codecs {
		for _, version := range []int{1, 2} {
			arrays, err := read(written(t, 700, codec, version))
			if err != nil || arrays[1].Values.At(699) != 699*699 || arrays[2].Text[699] != "file699" {
				t.Errorf("%v in pages of version %d gave %v, %v", codec, version, arrays, err)
			}
		}
	}
}

func TestAColumnOfNegativeSizeGetsNoMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := read(arraytest.Load(t, "testdata/negative-size.damaged"))
	if runtime.ReadMemStats(&after); !errors.Is(err, errDamaged) || after.TotalAlloc-before.TotalAlloc > 1<<26 {
		t.Errorf("it took %d bytes, and gave %v", after.TotalAlloc-before.TotalAlloc, err)
	}
}
