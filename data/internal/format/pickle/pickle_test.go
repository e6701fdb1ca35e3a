package pickle

import (
	"bytes"
	"strings"
	"testing"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/array/arraytest"
)

func read(file []byte) ([]array.Array, error) {
	if !Is(file) {
		return nil, errDamaged
	}
	return Read(bytes.NewReader(file))
}

func TestReadsWhatPythonWrote(t *testing.T) { arraytest.Compare(t, "testdata/*.pkl", read) }

func TestPython2Strings(t *testing.T) {
	arrays, err := read([]byte("cnumpy.core.multiarray\n_reconstruct\np0\n)R(I1\n(L4L\n" +
		"tcnumpy\ndtype\n(S'u1'\ntRI00\nS'\\x00\\xff\\'\\n'\ntb."))
	if err != nil || string(arrays[0].Values.Bytes()) != "\x00\xff'\n" {
		t.Errorf("got %v, %v", arrays, err)
	}
}

func TestDictionariesOfOtherClasses(t *testing.T) {
	const items = "\x8c\x01y](K\x03K\x05es"
	for _, file := range []string{
		"\x80\x04csklearn.utils._bunch\nBunch\n)\x81" + items + "}\x8c\x01aNsb.",
		"\x80\x04ccollections\ndefaultdict\ncbuiltins\nlist\n\x85R" + items + ".",
	} {
		if arrays, err := read([]byte(file)); err != nil || arrays[0].Name != "y" || string(arrays[0].Values.Bytes()) != "\x03\x05" {
			t.Errorf("%q gave %v, %v", file, arrays, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for file, phrase := range map[string]string{
		"\x80\x02cdatetime\ndate\n)R.":                  `"datetime.date"`,
		"\x80\x04\x8e\x00\x00\x00\x00\x00\x01\x00\x00.": "unexpected EOF",
		"\x80\x04\x95\x00\x00\x00\x00\x00\x01\x00\x00":  "unexpected EOF",
		"\x80\x02]q\x00h\x00a.":                         "nest deeper",
		"\x80\x02(K\x01d.":                              "damaged",
	} {
		if _, err := read([]byte(file)); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q gave %v, want %s", file, err, phrase)
		}
	}
}

func FuzzRead(f *testing.F) { arraytest.Fuzz(f, "testdata/*.pkl", read) }
