package ui

import (
	"errors"
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/session"
	"kronoscope/ui/internal/tab"
)

// notices are the banners above the tabs. None of them blocks the window.
type notices struct {
	w                         *window
	content                   *fyne.Container
	news, failure, diverged   *control.Banner
	trouble                   *train.Trouble // that the banner is about
	newsExpiry, failureExpiry expiry
}

// An expiry says when a banner goes away by itself. Zero fields set no end.
type expiry struct {
	serial int // of the run that it is about
	until  time.Time
	tab    *tab.Tab // that it is about
}

func (e expiry) over(w *window) bool {
	return e.serial != 0 && e.serial != w.session.Serial() || e.tab != nil && e.tab != w.tabs.current ||
		!e.until.IsZero() && w.kit.Now.After(e.until)
}

func newNotices(w *window) *notices {
	n := &notices{w: w, content: container.NewStack()}
	n.news = control.NewBanner(control.ColourNotice, n.content.Refresh)
	n.failure = control.NewBanner(control.ColourAlert, n.content.Refresh)
	n.diverged = control.NewBanner(control.ColourAlert, n.content.Refresh)
	return n
}

// above puts the banners over content, which makes room for them.
func (n *notices) above(content fyne.CanvasObject) fyne.CanvasObject {
	banners := container.New(layout.NewCustomPaddedVBoxLayout(0), n.news.Box, n.failure.Box, n.diverged.Box)
	n.content.Layout, n.content.Objects = control.Above{}, []fyne.CanvasObject{banners, content}
	return n.content
}

// offer shows news with a button, for half a minute or until the run is replaced.
func (n *notices) offer(text, button string, action func()) {
	n.newsExpiry = expiry{serial: n.w.session.Serial(), until: n.w.kit.Now.Add(30 * time.Second)}
	n.news.Show(text, button, action)
}

func (n *notices) update() {
	s := n.w.session
	if n.newsExpiry.over(n.w) {
		n.news.Hide()
	}
	if n.failureExpiry.over(n.w) {
		n.failure.Hide()
	}
	trouble := s.Frame().Run.Trouble
	if trouble == n.trouble {
		return
	}
	n.trouble = trouble
	if trouble == nil {
		n.diverged.Hide()
		return
	}
	text := fmt.Sprintf("Training diverged in epoch %s, and will go on from its last good state. %s", words.Epoch(trouble.Epoch), trouble.Cause)
	if s.InLesson() { // a lesson says itself how to go on
		n.diverged.Show(text, "", nil)
		return
	}
	n.diverged.Show(text+" "+trouble.Advice, "Do that and go on", n.w.try(func() error {
		if err := s.Set(trouble.Remedy...); err != nil {
			return err
		}
		return s.Play()
	}))
}

// report tells the user of a failure, unless err is nil.
func (w *window) report(err error) {
	if err == nil {
		return
	}
	if fault, ok := errors.AsType[*jobs.Panic](err); ok {
		w.recovery.survive(fault)
		return
	}
	var unkept *session.KeepError
	if errors.As(err, &unkept) {
		w.notices.failureExpiry = expiry{}
		w.notices.failure.Show(words.Sentence(err.Error()), "Save it elsewhere…", func() {
			w.files.askSave(unkept.Run, func() *train.Run { return unkept.Run })
		})
		return
	}
	w.notices.failureExpiry = expiry{serial: w.session.Serial()}
	if errors.As(err, new(*train.SettingError)) {
		w.notices.failureExpiry.until = w.kit.Now.Add(10 * time.Second)
	}
	w.notices.failure.Show(words.Sentence(err.Error()), "", nil)
}
