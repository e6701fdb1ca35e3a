package train

import "testing"

func TestQuotingForWindows(t *testing.T) {
	for word, want := range map[string]string{
		`2:lr=0.1`:           `2:lr=0.1`,
		`-1..1`:              `"-1..1"`,
		`C:\Ann's cats & 5%`: `"C:\Ann's cats & 5%"`,
		`D:\`:                `"D:\\"`,
		`C:\$(it's)`:         `'C:\$(it''s)'`,
		`C:\%PATH%`:          `'C:\%PATH%'`,
	} {
		if got := quoteForWindows(word); got != want {
			t.Errorf("%s is written %s, want %s", word, got, want)
		}
	}
}
