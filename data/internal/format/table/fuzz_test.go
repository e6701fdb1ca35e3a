package table

import (
	"bytes"
	"testing"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"title\r\n,y,a,b,c,d\r\n0,\"c,\"\"t\",1,2,3,4\r\n", "1;0,5;2;3;NaN;7\r", "# a b c d\n 1  2\t3 4e-1\n",
		"\xff\xfe1\x00,\x002\x00,\x003\x00,\x005\x00", "3,\"[1, 2, 3, 4]\",Training\n", "0,1,2,3\n4,5,6,9\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		_, _ = Records(bytes.NewReader(file))
		table, err := Read(bytes.NewReader(file))
		if err == nil && (table.Values.Len() != table.Width*len(table.Lines) || table.Header != nil && len(table.Header) != table.Width) {
			t.Fatalf("%d values and %d headings for %d rows of %d", table.Values.Len(), len(table.Header), len(table.Lines), table.Width)
		}
	})
}
