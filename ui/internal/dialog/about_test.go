package dialog

import (
	"testing"

	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"
)

func TestOnlyABoldNameComesBeforeASegmentInItsParagraph(t *testing.T) {
	test.NewTempApp(t)
	var before *widget.TextSegment
	for _, segment := range newText().Segments {
		text, _ := segment.(*widget.TextSegment)
		if text != nil && text.Text != "" && before != nil && before.Inline() && !before.Style.TextStyle.Bold {
			t.Errorf("%q may begin at the end of a row, after %q", text.Text, before.Text)
		}
		before = text
	}
}
