package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"kronoscope/ui/internal/control"
)

// ownRun makes way for a page that has a run of its own. The controls and figures of
// the session's run give their places to the page's, and that run waits until the user turns elsewhere.
type ownRun struct {
	w      *window
	onShow bool
	folded []fyne.CanvasObject
	status fyne.CanvasObject

	transport, bar loan // to the toolbar, and to the stage

	waiting bool // the session's run was paused for the page
	serial  int  // of that run
}

func newOwnRun(w *window) *ownRun {
	return &ownRun{w: w, transport: loan{place: container.NewStack()}, bar: loan{place: container.NewStack()}}
}

// A loan shows in one place what belongs in another.
type loan struct{ place, from *fyne.Container }

// borrow gives back what it has, and takes what is in a container, if that is not nil. It reports whether anything moved.
func (l *loan) borrow(from *fyne.Container) bool {
	if from == l.from {
		return false
	}
	if l.from != nil {
		l.from.Objects, l.place.Objects = l.place.Objects, nil
	}
	if l.from = from; from != nil {
		l.place.Objects, from.Objects = from.Objects, nil
	}
	return true
}

// folding wraps a part of the window that speaks of the session's run. It keeps its room, so that no tab moves from under the pointer.
func (o *ownRun) folding(content fyne.CanvasObject) fyne.CanvasObject {
	o.folded = append(o.folded, container.NewStack(content))
	return container.New(keptRoom{}, o.folded[len(o.folded)-1])
}

// keptRoom lays out one object, and is as large while that is hidden.
type keptRoom struct{}

// Layout implements [fyne.Layout].
func (keptRoom) Layout(one []fyne.CanvasObject, size fyne.Size) { one[0].Resize(size) }

// MinSize implements [fyne.Layout].
func (keptRoom) MinSize(one []fyne.CanvasObject) fyne.Size { return one[0].MinSize() }

// foldingStatus wraps the status bar, which comes back for a task or a message.
func (o *ownRun) foldingStatus(content fyne.CanvasObject) fyne.CanvasObject {
	o.status = container.NewStack(content)
	return o.status
}

func (o *ownRun) update() {
	w := o.w
	onShow, news := w.tabs.current.OwnRun != nil, w.session.Jobs.Task() != nil || w.kit.Now.Before(w.status.saidUntil)
	moved := control.SetVisible(o.status, !onShow || news)
	for _, part := range o.folded {
		moved = control.SetVisible(part, !onShow) || moved
	}
	if o.takePlaces() || moved {
		w.Content().Refresh()
	}
	if onShow != o.onShow {
		o.onShow = onShow
		o.holdOrResume()
	}
}

// takePlaces puts the page's controls where the session's were, and keeps the row of pages where the sidebar had it.
func (o *ownRun) takePlaces() (moved bool) {
	w := o.w
	var transport, bar *fyne.Container
	var indent float32
	if own := w.tabs.current.OwnRun; own != nil {
		if transport = own.Transport; w.presenter.on {
			transport, bar = nil, own.Bar
		}
		if w.sidebar.shows() {
			indent = w.sidebar.place.MinSize().Width + theme.Padding()
		}
	}
	if w.tabs.current.Indent != nil {
		w.tabs.current.Indent(indent)
	}
	moved = o.transport.borrow(transport)
	return o.bar.borrow(bar) || moved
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
