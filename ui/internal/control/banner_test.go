package control

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"
)

func TestABannerOfSeveralLinesCoversNothing(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(Theme{})
	content, below := container.New(Above{}), NewText("below")
	b := NewBanner(ColourNotice, content.Refresh)
	content.Objects = []fyne.CanvasObject{container.NewVBox(b.Box), below}
	content.Resize(fyne.NewSize(500, 400))
	b.Show(strings.Repeat("Some words. ", 20), "Do it", func() {})
	if needs := b.Box.MinSize().Height; below.Position().Y < needs-1 || needs < 3*below.MinSize().Height {
		t.Errorf("the banner needs %v, and has %v", needs, below.Position().Y)
	}
}
