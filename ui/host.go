package ui

import (
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/lesson"
	"kronoscope/ui/internal/session"
)

// windowHost is all that the packages under internal see of the window. It implements [tab.Host].
type windowHost struct{ w *window }

func (h windowHost) Session() *session.Session  { return h.w.session }
func (h windowHost) Jobs() *jobs.Queue          { return h.w.session.Jobs }
func (h windowHost) Kit() *control.Kit          { return h.w.kit }
func (h windowHost) Folder() string             { return h.w.folder }
func (h windowHost) Exporter() *dialog.Exporter { return h.w.exporter }

func (h windowHost) Report(err error) { h.w.report(err) }
func (h windowHost) Offer(text, button string, action func()) {
	h.w.notices.offer(text, button, action)
}
func (h windowHost) Say(text string) { h.w.status.say(text) }

func (h windowHost) ShowTab(title string) { h.w.tabs.show(title) }

func newLessonCard(w *window) *lesson.Card {
	return lesson.NewCard(w.host, lesson.Window{
		Places: lessonPlaces(), TurnTo: w.tabs.showPlace, Display: w.tabs.display, HandIn: w.askHandIn, Mark: w.askMark,
		ShowAllPanels: w.tabs.showAllPanels,
		HideNews:      w.notices.news.Hide, HideFailure: w.notices.failure.Hide, RebuildMenu: func() { w.menuStale = true },
	}, &w.taught)
}
