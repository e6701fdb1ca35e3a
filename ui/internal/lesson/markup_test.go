package lesson

import (
	"slices"
	"strings"
	"testing"

	"kronoscope/ui/internal/teach"
)

func TestFormat2(t *testing.T) {
	l, err := Open("testdata/format2.txt", nil)
	if err != nil {
		t.Fatal(err)
	}
	first, bold := l.Steps[0], Style{Bold: true}
	want := []Span{
		{Text: "A "},
		{"bold ", bold},
		{"and", Style{Bold: true, Italic: true}},
		{" firm", bold},
		{Text: " word, "},
		{"w", Style{Italic: true}},
		{"ij", Style{Subscript: true}},
		{Text: " and e"},
		{"−E", Style{Superscript: true}},
		{Text: "; 2 * 3 * 4, a_b and "},
		{Text: "*"},
		{Text: "stars"},
		{Text: "*"},
		{Text: "."},
	}
	if got := l.Spans(first.Paragraphs[0]); !slices.Equal(got, want) {
		t.Errorf("the spans are %+v", got)
	}
	if len(first.Pictures) != 1 || first.Pictures[1].Bounds().Dx() != 3 ||
		!slices.Equal(first.Paragraphs[1:], []string{"A dot", "After it."}) {
		t.Errorf("the paragraphs are %q, with %d pictures", first.Paragraphs, len(first.Pictures))
	}
	for i, want := range []Explaining{{Weights: teach.RowWeights}, {Stage: 4}, {Walk: 1000}} {
		if got := l.Steps[i]; got.Explaining != want || !strings.HasPrefix(got.Tab, "understand-") {
			t.Errorf("step %d sets up %+v on %s", i+1, got.Explaining, got.Tab)
		}
	}
}

func TestFormat1HasNoMarks(t *testing.T) {
	const text = "![a](absent.png)"
	l, err := Parse("a.txt", []byte("Kronoscope lesson, format 1\n## a\n"+text), nil)
	if err != nil || l.Steps[0].Paragraphs[0] != text || !slices.Equal(l.Spans("a*b*c_{d}"), []Span{{Text: "a*b*c_{d}"}}) {
		t.Errorf("read %+v, %v", l, err)
	}
}

func TestFaultsOfFormat2NameTheirLine(t *testing.T) {
	for line, want := range map[string]string{
		"![](absent.png)": "absent.png", "![](format1.txt)": "not a PNG or JPEG", "@stage last": `no stage "last"`,
		"@weights X": "there are W, U, V", "@walk 1,000": "@walk takes",
	} {
		_, err := Parse("testdata/a.txt", []byte("Kronoscope lesson, format 2\n## a\n"+line), nil)
		if err == nil || !strings.Contains(err.Error(), "line 3") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v; want %q", line, err, want)
		}
	}
}
