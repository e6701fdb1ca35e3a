package tab

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"kronoscope/ui/internal/control"
)

// Paged makes a kind of tab that shows one of some others at a time, under a row of their titles.
func Paged(title, help string, pages ...Kind) Kind {
	return Kind{Title: title, Help: help, Pages: pages, New: func(h Host) *Tab { return &newPagedTab(h, pages).Tab }}
}

// A pagedTab stands for the page on show. Each page is made when it is first needed.
type pagedTab struct {
	Tab
	host          Host
	kinds         []Kind
	built         []*Tab
	links         []*control.Chip
	content, body *fyne.Container
	margin        *canvas.Rectangle
	shown         int
}

func newPagedTab(h Host, kinds []Kind) *pagedTab {
	t := &pagedTab{host: h, kinds: kinds, built: make([]*Tab, len(kinds)), body: container.NewStack(), margin: canvas.NewRectangle(color.Transparent)}
	bar := container.NewHBox()
	for i, k := range kinds {
		t.links = append(t.links, control.NewTabChip(k.Title, func() { t.turnTo(i) }))
		bar.Add(h.Kit().Help.On(t.links[i], k.Help))
	}
	t.content = container.New(control.Above{}, control.Pad(0, 2, container.New(layout.NewCustomPaddedHBoxLayout(0), t.margin, bar)), t.body)
	t.turnTo(0)
	return t
}

func (t *pagedTab) turnTo(index int) {
	if t.built[index] == nil {
		t.built[index] = t.kinds[index].New(t.host)
	}
	if index != t.shown {
		t.host.Kit().Unfocus() // or a field that is hidden would keep the keyboard
		t.built[t.shown].Content.Hide()
	}
	t.shown = index
	t.standForPage()
	for i, link := range t.links {
		link.SetOn(i == index)
	}
	t.body.Objects = []fyne.CanvasObject{t.built[index].Content}
	control.SetVisible(t.built[index].Content, true)
	t.body.Refresh()
}

func (t *pagedTab) standForPage() {
	t.Tab = *t.built[t.shown]
	t.Content, t.Update, t.TurnPage, t.Page = t.content, t.update, t.turnTo, t.shown
	t.Indent = t.indent
}

func (t *pagedTab) indent(width float32) {
	if max(width, 1) != t.margin.MinSize().Width { // a rectangle is never narrower than 1
		t.margin.SetMinSize(fyne.NewSize(max(width, 1), 1))
		t.content.Refresh()
	}
}

func (t *pagedTab) update() {
	control.SetVisibleIn(t.content, t.content.Objects[0], !t.host.Kit().OnStage)
	t.built[t.shown].Update()
	t.standForPage() // whose panels may have changed with the model
}
