package libsvm

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/array/arraytest"
)

func TestIndicesAndLabels(t *testing.T) {
	for _, text := range []string{
		"+1 1:5 2:6 4:7\n-1.0 3:8 # a note\n",
		"1 qid:3 0:5 1:6 3:7\r\n\r\n-1\t2:8\r\n",
	} {
		arrays, err := Read(strings.NewReader(text))
		if err != nil || !Is([]byte(text)) || !slices.Equal(arrays[0].Values.Bytes(), []byte{5, 6, 0, 7, 0, 0, 8, 0}) || !slices.Equal(arrays[1].Text, []string{"1", "-1"}) {
			t.Errorf("%q gave %v, %v", text, arrays, err)
		}
	}
	for text, phrase := range map[string]string{"1 1:1\n1 2:x\n": `line 2: "2:x"`, "1 1:1 999999999:1\n": "nearly all zeros"} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("# indices are zero-based\n+1 qid:2 1:5 2:6e-1 4:7\n-1 3:8 # a note\n"))
	arraytest.Fuzz(f, "", func(file []byte) ([]array.Array, error) {
		Is(file)
		return Read(bytes.NewReader(file))
	})
}
