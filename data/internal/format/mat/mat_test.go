package mat

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"kronoscope/data/internal/array"
)

func spell(arrays []array.Array) string {
	var text strings.Builder
	for _, a := range arrays {
		fmt.Fprintf(&text, "%s=%s%s", a.Name, strings.Join(a.Text, ","), a.Other)
		for i := 0; a.Values != nil && i < a.Values.Len(); i++ {
			fmt.Fprintf(&text, "%v,", a.Values.At(i))
		}
		fmt.Fprintf(&text, "%s;", spell(a.Cells))
	}
	return text.String()
}

func TestReadsWhatSciPyWrote(t *testing.T) {
	const plain = "a=-1,2,0,3,1,4,;t=text;s=0,3,2,0,;z=complex numbers;"
	const nested = plain + "c==-5,;=ü;;r.f=1,;ra.g==1,;=2,;;"
	for name, want := range map[string]string{"v4": plain, "v6": nested, "v7": nested} {
		file, err := os.Open("testdata/" + name + ".mat")
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		if arrays, err := Read(file); err != nil || spell(arrays) != want {
			t.Errorf("%s: got %s, %v", name, spell(arrays), err)
		}
	}
}

func TestRowsOfNoTextTakeNoMemory(t *testing.T) {
	// Version 4: text of 2,000,000 rows and no columns, named "t".
	arrays, err := Read(strings.NewReader("\x01\x00\x00\x00\x80\x84\x1e\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00t\x00"))
	if err != nil || len(arrays[0].Text) != 1 {
		t.Errorf("got %v, %v", arrays, err)
	}
}
