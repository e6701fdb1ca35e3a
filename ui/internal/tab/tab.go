// Package tab says what a tab of the window is, and has the panels that tabs
// share. Each tab is a package below this one that exports a [Kind], and knows no other tab.
package tab

import (
	"time"

	"fyne.io/fyne/v2"

	"kronoscope/model/explore"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/host"
)

// A Host is the window as a tab sees it.
type Host interface {
	host.Host
	// Exporter offers to save figures.
	Exporter() *dialog.Exporter
}

// A Kind is what the window knows of a tab before it is made.
type Kind struct {
	Title, Help string
	// Pages, if the tab has any, are shown one at a time; see [Paged]. A lesson may turn to each.
	Pages []Kind
	// Keys describes [Tab.Keys] for the list of shortcuts.
	Keys []Hotkey
	// Upscaling says that the tab shows the run of super-resolution, and not the other.
	Upscaling bool
	// New is called when the tab is first needed.
	New func(Host) *Tab
}

// A Tab is one page of the window. It needs Content and Update; the rest may be nil.
type Tab struct {
	Content fyne.CanvasObject
	// Update is called every frame while the tab is shown.
	Update func()

	// Panels are those on show. They let the keyboard fill the window with one.
	Panels *control.Panels
	// OwnRun is set if the tab shows a run of its own, and nothing of the session's.
	OwnRun *OwnRun
	// Keys work only while the tab is shown.
	Keys []Hotkey
	// TurnPage shows one of [Kind.Pages].
	TurnPage func(index int)
	// Indent moves the row of their titles to the right.
	Indent func(width float32)
	// Page is the index of the one on show.
	Page int
	// Open shows a file or a folder.
	Open func(path string)
	// ShowSweep is Open for a sweep's folder that has been read already.
	ShowSweep func(*explore.Folder)
	// Add takes in several run files.
	Add func(paths ...string)
	// Tune starts a search for good settings.
	Tune func()
	// Summary gives words to add to the status bar's.
	Summary func() string
	// Headline gives words to stand in place of the status bar's own, or "".
	Headline func() string
}

// OwnRun holds the controls of a tab's own run. The window borrows what
// is in these containers, to show it where the session's controls would be.
type OwnRun struct {
	Bar       *fyne.Container // all of them
	Transport *fyne.Container // the part of the bar that starts and stops
}

// A Hotkey binds some plain keys.
type Hotkey struct {
	Keys []fyne.KeyName
	Help string
	Do   func(nth int) // is told which of the keys it was
}

// OnKey binds one key.
func OnKey(key fyne.KeyName, help string, do func()) Hotkey {
	return Hotkey{[]fyne.KeyName{key}, help, func(int) { do() }}
}

// PollRound is a number that changes whenever folders are due to be searched again for
// what other processes have written. Put it in the key of a measurement.
func PollRound() int {
	const every = 2 * time.Second
	return int(time.Now().UnixMilli() / every.Milliseconds())
}
