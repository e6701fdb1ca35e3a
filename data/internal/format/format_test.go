package format

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/array/arraytest"
)

func TestLIBSVMIndicesAndLabels(t *testing.T) {
	for _, text := range []string{
		"+1 1:5 2:6 4:7\n-1.0 3:8 # a note\n",
		"1 qid:3 0:5 1:6 3:7\r\n\r\n-1\t2:8\r\n",
	} {
		arrays, err := readLIBSVM(strings.NewReader(text))
		if err != nil || !isLIBSVM([]byte(text)) || !slices.Equal(arrays[0].Values.Bytes(), []byte{5, 6, 0, 7, 0, 0, 8, 0}) ||
			!slices.Equal(arrays[1].Text, []string{"1", "-1"}) {
			t.Errorf("%q gave %v, %v", text, arrays, err)
		}
	}
	for text, phrase := range map[string]string{"1 1:1\n1 2:x\n": `line 2: "2:x"`, "1 1:1 999999999:1\n": "nearly all zeros"} {
		if _, err := readLIBSVM(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func FuzzLIBSVM(f *testing.F) {
	f.Add([]byte("# indices are zero-based\n+1 qid:2 1:5 2:6e-1 4:7\n-1 3:8 # a note\n"))
	arraytest.Fuzz(f, "", func(file []byte) ([]array.Array, error) {
		isLIBSVM(file)
		return readLIBSVM(bytes.NewReader(file))
	})
}

func FuzzCIFAR(f *testing.F) {
	f.Add(make([]byte, 2*(1+cifarPixels)))
	f.Add(make([]byte, 2+cifarPixels))
	arraytest.Fuzz(f, "", func(file []byte) ([]array.Array, error) { return readCIFAR(bytes.NewReader(file)) })
}

func FuzzIDX(f *testing.F) {
	f.Add([]byte("\x00\x00\x08\x01\x00\x00\x00\x02ab"))
	f.Add([]byte("\x00\x00\x0d\x02\x00\x00\x00\x01\x00\x00\x00\x01\x3f\x80\x00\x00"))
	f.Add([]byte("\x00\x00\x0e\x02\xff\xff\xff\xff\x7f\xff\xff\xff"))
	arraytest.Fuzz(f, "", func(file []byte) ([]array.Array, error) { return readIDX(bytes.NewReader(file)) })
}

func FuzzDrawing(f *testing.F) {
	f.Add([]byte("A title\n-----\n" + strings.Repeat("001100\n010010\n011110\n 7\n", 3)))
	f.Add([]byte(strings.Repeat("  +#+\n\n #   #  \n", 4)))
	arraytest.Fuzz(f, "", func(file []byte) ([]array.Array, error) { return readDrawing(bytes.NewReader(file)) })
}
