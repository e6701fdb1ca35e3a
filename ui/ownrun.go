package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kronoscope/ui/internal/control"
)

// ownRun makes way for a page that has a run of its own. The controls and figures of
// the session's run fold away, and that run waits until the user turns elsewhere.
type ownRun struct {
	w      *window
	onShow bool
	folded []fyne.CanvasObject
	status fyne.CanvasObject

	waiting bool // the session's run was paused for the page
	serial  int  // of that run
}

// folding wraps a part of the window that speaks of the session's run.
func (o *ownRun) folding(content fyne.CanvasObject) fyne.CanvasObject {
	o.folded = append(o.folded, container.NewStack(content))
	return o.folded[len(o.folded)-1]
}

// foldingStatus wraps the status bar, which comes back for a task or a message.
func (o *ownRun) foldingStatus(content fyne.CanvasObject) fyne.CanvasObject {
	o.status = container.NewStack(content)
	return o.status
}

func (o *ownRun) update() {
	w := o.w
	onShow, news := w.tabs.current.OwnRun, w.session.Jobs.Task() != nil || w.kit.Now.Before(w.status.saidUntil)
	moved := control.SetVisible(o.status, !onShow || news)
	for _, part := range o.folded {
		moved = control.SetVisible(part, !onShow) || moved
	}
	if moved {
		w.Content().Refresh()
	}
	if onShow != o.onShow {
		o.onShow = onShow
		o.holdOrResume()
	}
}

func (o *ownRun) holdOrResume() {
	s := o.w.session
	resume := o.waiting && s.Serial() == o.serial && !s.Finished()
	o.waiting, o.serial = o.onShow && s.Frame().Playing && !s.InLesson(), s.Serial() // a lesson's steps say when to train
	if o.waiting {
		s.Pause()
	} else if resume {
		o.w.report(s.Play())
	}
}
