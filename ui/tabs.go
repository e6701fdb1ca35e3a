package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/tab"
)

// tabSet shows one tab at a time.
//
// The session holds a run of super-resolution and one of any other sort. The tab on
// show always suits the one that is current, which the sidebar and the toolbar steer.
type tabSet struct {
	host         tab.Host
	kinds        []tab.Kind
	bar, content *fyne.Container
	chips        []*control.Chip
	built        []*tab.Tab
	current      *tab.Tab
	awaited      int // the tab that was chosen before there was a run for it
}

func newTabSet(h tab.Host, kinds []tab.Kind) *tabSet {
	t := &tabSet{host: h, kinds: kinds, bar: container.NewHBox(), content: container.NewStack(), built: make([]*tab.Tab, len(kinds))}
	for i, k := range kinds {
		t.chips = append(t.chips, control.NewTabChip(k.Title, func() { t.choose(i) }))
		t.bar.Add(h.Kit().Help.On(t.chips[i], k.Help))
	}
	return t
}

// show turns to the tab or the page with that title or name.
func (t *tabSet) show(title string) {
	l, _ := locate(title) // names from outside have been checked
	t.choose(l.tab)
	if l.page >= 0 {
		t.build(l.tab).TurnPage(l.page)
	}
}

// open turns to a tab or a page and gives it a path, which may be before it can be shown.
func (t *tabSet) open(title, path string) {
	t.show(title)
	t.named(title).Open(path)
}

// named gives the tab with that title, whether or not it is on show.
func (t *tabSet) named(title string) *tab.Tab {
	l, _ := locate(title)
	return t.build(l.tab)
}

// showPlace turns to one of [lessonPlaces], and shows only the panels at some indices, or all if none is given.
func (t *tabSet) showPlace(place string, panels ...int) {
	t.showAllPanels()
	t.show(place)
	if t.current.Panels != nil {
		t.current.Panels.ShowOnly(panels...)
	}
}

// turnPage goes so many pages on in the tab on show, if it has them.
func (t *tabSet) turnPage(by int) {
	if i, page := slices.Index(t.built, t.current), t.current.Page+by; i >= 0 && page >= 0 && page < len(t.kinds[i].Pages) {
		t.current.TurnPage(page)
	}
}

func (t *tabSet) showAllPanels() { t.togglePanel(-1) }

func (t *tabSet) togglePanel(index int) {
	if panels := t.current.Panels; panels != nil {
		panels.ToggleNth(index)
	}
}

func (t *tabSet) suits(index int) bool {
	return t.kinds[index].Upscaling == t.host.Session().Upscaling()
}

// choose turns to a tab, as soon as the session has a run for it.
func (t *tabSet) choose(index int) {
	if !t.suits(index) {
		t.host.Session().Switch()
	}
	if t.suits(index) {
		t.turnTo(index)
	} else {
		t.awaited = index
	}
}

// followRun changes tab if a run of the other sort has become current.
func (t *tabSet) followRun() {
	// A tab that is not on the bar suits what the first one does.
	if t.current != nil && t.suits(max(0, slices.Index(t.built, t.current))) {
		return
	}
	index := t.awaited
	for i := 0; !t.suits(index); i++ {
		index = i
	}
	t.turnTo(index)
}

func (t *tabSet) build(index int) *tab.Tab {
	if t.built[index] == nil {
		t.built[index] = t.kinds[index].New(t.host)
		t.built[index].Content.Hide()
	}
	return t.built[index]
}

func (t *tabSet) turnTo(index int) { t.display(t.build(index)) }

// display shows a tab, which need not be on the bar: a lesson brings one of its own.
func (t *tabSet) display(next *tab.Tab) {
	if t.current != nil && t.current != next {
		t.host.Kit().Unfocus() // or a field that is hidden would keep the keyboard
	}
	t.current = next
	index := slices.Index(t.built, next)
	// The others leave the window, or every refresh would visit them. The one below brings a new theme to this.
	for _, content := range t.content.Objects {
		control.SetVisible(content, content == t.current.Content)
	}
	t.content.Objects = []fyne.CanvasObject{t.current.Content}
	control.SetVisible(t.current.Content, true)
	for i, chip := range t.chips {
		chip.SetOn(i == index)
		control.SetVisibleIn(t.bar, t.bar.Objects[i], i == index || !t.kinds[i].Upscaling)
	}
	t.content.Refresh()
}

func (t *tabSet) update() {
	t.followRun()
	t.current.Update()
}

// summary is what the tab on show adds to the status bar's sentence.
func (t *tabSet) summary() string {
	if t.current.Summary == nil {
		return ""
	}
	return " " + t.current.Summary()
}

// headline is what the tab on show says in place of the status bar's sentence, if anything.
func (t *tabSet) headline() string {
	if t.current.Headline == nil {
		return ""
	}
	return t.current.Headline()
}
