package ui

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/lesson"
)

var (
	diceIcon = icon("dice", `<path fill-rule="evenodd" d="M7 3h10a4 4 0 0 1 4 4v10a4 4 0 0 1-4 4H7a4 4 0 0 1-4-4V7a4 4 0 0 1 4-4z`+
		`M6 8a2 2 0 0 0 4 0a2 2 0 0 0-4 0zM10 12a2 2 0 0 0 4 0a2 2 0 0 0-4 0zM14 16a2 2 0 0 0 4 0a2 2 0 0 0-4 0z"/>`)
	sidebarIcon = icon("sidebar", `<path d="M2 4h8v16H2zM10 4h12v2H10zM10 18h12v2H10zM20 6h2v12h-2z"/>`)
)

func icon(name, shapes string) fyne.Resource {
	return theme.NewThemedResource(fyne.NewStaticResource(name+".svg",
		[]byte(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">`+shapes+`</svg>`)))
}

// toolbar holds the transport buttons, the tabs and the running figures.
type toolbar struct {
	w       *window
	content *fyne.Container

	play      *control.Button
	transport []*widget.Button

	epoch, testError *control.Text

	// What folds in a narrow window: the room beside the buttons, the word on Play, and then figures.
	buttons, spare fyne.CanvasObject
	figures        []fyne.CanvasObject // the first is the last to go
	narrow         bool
	foldedFor      [2]float32 // the width and the size of type
}

func newToolbar(w *window) *toolbar {
	t := &toolbar{w: w, epoch: newFigure(7.6), testError: newFigure(4.4)}
	explained := func(caption string, figure *control.Text, help string) fyne.CanvasObject {
		return w.kit.Help.Term(captioned(caption, figure), control.NewText(caption), help)
	}
	epoch := explained("epoch", t.epoch, "Passes through the training images so far, and in all.")
	testError := explained("error", t.testError,
		"The latest point of the held-out curve in the error panel. For a classifier, the share of those images that it gets wrong.")
	t.figures = []fyne.CanvasObject{epoch, testError}

	_, fold := w.kit.Help.Button(sidebarIcon, "Show or fold the sidebar, with the data, the model and the knobs. Key: K.",
		w.sidebar.toggle)
	transport := w.lessons.MayHide(t.newTransport(), lesson.Training)
	t.buttons = w.ownRun.folding(container.NewBorder(nil, nil, control.Pad(0, 3, fold), nil, transport))
	t.spare = control.Wide(sidebarEms, layout.NewSpacer())
	tabs := control.Pad(control.Gutter/2, 0, w.lessons.MayHide(w.tabs.bar, lesson.Tabs))
	bar := container.NewBorder(nil, nil, container.NewStack(t.spare, t.buttons, w.ownRun.transport.place), w.ownRun.folding(container.NewHBox(epoch, testError)), tabs)
	t.content = container.New(layout.NewCustomPaddedLayout(0, 2, 0, 0), bar)
	return t
}

// fold leaves out what the window has no room for.
func (t *toolbar) fold() {
	const narrowButtonEms = 13.5
	room, em := t.w.Content().Size().Width-2*control.Gutter, theme.TextSize()
	if t.foldedFor == [2]float32{room, em} {
		return
	}
	t.foldedFor = [2]float32{room, em}
	room -= t.w.tabs.bar.MinSize().Width + control.Gutter + 2*theme.Padding() + narrowButtonEms*em
	for _, figure := range t.figures {
		room -= figure.MinSize().Width + theme.Padding()
		control.SetVisible(figure, room >= 0)
	}
	t.narrow = room < (sidebarEms-narrowButtonEms)*em
	control.SetVisible(t.spare, !t.narrow)
	t.updatePlay()
	t.content.Refresh()
}

func (t *toolbar) newTransport() fyne.CanvasObject {
	w := t.w
	t.play = control.NewButton("Play", theme.MediaPlayIcon(), w.playOrPause)
	t.play.Importance = widget.HighImportance
	t.transport = []*widget.Button{&t.play.Button}
	others := container.NewHBox()
	add := func(icon fyne.Resource, help string, action func()) {
		button, explained := w.kit.Help.Button(icon, help, action)
		t.transport = append(t.transport, button)
		others.Add(explained)
	}
	add(theme.MediaSkipNextIcon(), "Single step: learn from one batch. Key: full stop.", w.try(w.session.Step))
	add(theme.MediaReplayIcon(), "Restart from the same seed, with the knobs as they stand. This run is kept.", w.restart)
	add(diceIcon, "Restart from a new seed. This run is kept.", w.try(w.session.Reseed))
	play := w.kit.Help.On(t.play, "Train, or pause. Once the run has finished, train it further. Key: space.")
	return control.Pad(0, 3, container.NewBorder(nil, nil, nil, others, play))
}

func newFigure(ems float32) *control.Text {
	text := control.NewText("")
	text.SizeName, text.Ems = theme.SizeNameSubHeadingText, ems
	return text
}

func captioned(caption string, text *control.Text) fyne.CanvasObject {
	return container.NewCenter(container.New(layout.NewCustomPaddedVBoxLayout(0), control.NewCaption(caption), text))
}

func (t *toolbar) updatePlay() {
	s := t.w.session
	label, icon := "Play", theme.MediaPlayIcon()
	if s.Frame().Playing {
		label, icon = "Pause", theme.MediaPauseIcon()
	} else if s.Finished() {
		label, icon = "Go on", theme.MediaFastForwardIcon()
	}
	if t.narrow {
		label = ""
	}
	if t.play.Text != label || t.play.Icon.Name() != icon.Name() {
		t.play.Text = label
		t.play.SetIcon(icon)
	}
}

func (t *toolbar) update() {
	s := t.w.session
	t.fold()
	t.updatePlay()
	for _, button := range t.transport {
		control.SetEnabled(button, s.Data() != nil)
	}
	if t.w.kit.TextDue {
		t.updateFigures(s.Run())
	}
}

// updateFigures gives what moves with learning. The error is on the same images from the first step to the last.
func (t *toolbar) updateFigures(r *train.Run) {
	epoch, testError := fmt.Sprintf("%.2f", r.Epoch()), "–"
	if epochs := r.Settings.Epochs; epochs >= 10000 || r.Epoch() >= 100 {
		epoch = fmt.Sprint(int(r.Epoch()))
	} else if epochs >= 100 {
		epoch = fmt.Sprintf("%.1f", r.Epoch())
	}
	if n := len(r.Curve); n > 0 && r.Shape().Predicts() {
		testError = fmt.Sprintf("%.1f%%", 100*r.Curve[n-1].Test)
	} else if n > 0 {
		testError = fmt.Sprintf("%.3f", r.Curve[n-1].Test)
	}
	t.epoch.Set(fmt.Sprintf("%s / %d", epoch, r.Settings.Epochs))
	t.testError.Set(testError)
}
