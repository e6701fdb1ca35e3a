// Package host says what a part of the window may ask of the rest. Tabs, dialogs
// and knobs are given a [Host], and never the window itself.
package host

import (
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/session"
)

// A Host is the window as its parts see it. Use it on the window's goroutine only.
type Host interface {
	// Session holds the runs and the timeline.
	Session() *session.Session
	// Jobs does work in the background.
	Jobs() *jobs.Queue
	// Kit has the help, the dialogs, and the time of this frame.
	Kit() *control.Kit
	// Folder is the user's data folder, or "" if nothing may be stored.
	Folder() string

	// Report shows a failure in a banner, unless err is nil.
	Report(err error)
	// Offer shows news in a banner, with a button.
	Offer(text, button string, action func())
	// Say shows a message in the status bar for a few seconds.
	Say(text string)
	// ShowTab turns to the tab with that title.
	ShowTab(title string)
}

// The titles of the tabs that other parts turn to.
const (
	TrainTab   = "Train"
	ExploreTab = "Explore"
)

// Save writes a file in the background, and says how that went.
func Save(h Host, path string, write func() error) {
	h.Jobs().Write(write, func(err error) {
		h.Report(err)
		if err == nil {
			h.Say("Saved " + path)
		}
	})
}
