package ui

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/lesson"
	"kronoscope/ui/internal/plot"
)

var diceIcon = theme.NewThemedResource(fyne.NewStaticResource("dice.svg", []byte(
	`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
<path d="M4 4h16v2H4zM4 18h16v2H4zM4 4h2v16H4zM18 4h2v16h-2z"/>
<circle cx="9.2" cy="9.2" r="1.6"/><circle cx="14.8" cy="9.2" r="1.6"/>
<circle cx="9.2" cy="14.8" r="1.6"/><circle cx="14.8" cy="14.8" r="1.6"/></svg>`)))

// toolbar holds the transport buttons, the tabs and the running figures.
type toolbar struct {
	w       *window
	content *fyne.Container

	play      *control.Button
	transport []*widget.Button

	epoch, speed, testError, accuracy *control.Text

	// What folds in a narrow window: the room beside the buttons, the word on Play, and then figures.
	buttons, spare fyne.CanvasObject
	figures        []fyne.CanvasObject // the first is the last to go
	narrow         bool
	foldedFor      [2]float32 // the width and the size of type
}

func newToolbar(w *window) *toolbar {
	t := &toolbar{w: w, epoch: newFigure(7.6), speed: newFigure(4.6), testError: newFigure(4.4), accuracy: newFigure(4.8)}
	explained := func(caption string, figure *control.Text, help string) fyne.CanvasObject {
		return w.kit.Help.Term(captioned(caption, figure), control.NewText(caption), help)
	}
	epoch := explained("epoch", t.epoch, "Passes through the training images so far, and in all.")
	speed := explained("images/s", t.speed, "Training images a second, at this pace.")
	testError := explained("error", t.testError,
		"The latest point of the held-out curve in the error panel. For a classifier, the share of those images that it gets wrong.")
	accuracy := explained("accuracy", t.accuracy, "The share of held-out images classified rightly, as in the confusion panel.")
	t.figures = []fyne.CanvasObject{epoch, testError, accuracy, speed}

	_, fold := w.kit.Help.Button(theme.MenuIcon(), "Show or fold the sidebar, with the data, the model and the knobs. Key: K.",
		w.sidebar.toggle)
	t.buttons = container.NewBorder(nil, nil, control.Pad(0, 3, fold), nil, w.lessons.MayHide(t.newTransport(), lesson.Training))
	t.spare = control.Wide(sidebarEms, layout.NewSpacer())
	tabs := control.Pad(control.Gutter/2, 0, w.lessons.MayHide(w.tabs.bar, lesson.Tabs))
	bar := container.NewBorder(nil, nil, container.NewStack(t.spare, t.buttons), container.NewHBox(epoch, speed, testError, accuracy), tabs)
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
		t.updateFigures(s.Subject(), s.Frame().Speed)
	}
}

func (t *toolbar) updateFigures(s plot.Input, speed float64) {
	const none = "–"
	epoch, speedText, testError, accuracy := fmt.Sprintf("%.2f", s.Run.Epoch()), none, none, none
	if epochs := s.Run.Settings.Epochs; epochs >= 10000 || s.Run.Epoch() >= 100 {
		epoch = fmt.Sprint(int(s.Run.Epoch()))
	} else if epochs >= 100 {
		epoch = fmt.Sprintf("%.1f", s.Run.Epoch())
	}
	switch {
	case speed >= 1e6:
		speedText = fmt.Sprintf("%.1fM", speed/1e6)
	case speed >= 1e4:
		speedText = fmt.Sprintf("%.0fk", speed/1e3)
	case speed > 0:
		speedText = words.Count(int(speed))
	}
	if n := len(s.Run.Curve); n > 0 {
		testError = fmt.Sprintf("%.3f", s.Run.Curve[n-1].Test)
	}
	if s.Score != nil {
		accuracy = words.Percent(s.Score.Accuracy())
	}
	if s.Score != nil && s.Run.Shape().Predicts() { // its curve is of other images, and would not add up with the accuracy
		testError = words.Percent(1 - s.Score.Accuracy())
	}
	t.epoch.Set(fmt.Sprintf("%s / %d", epoch, s.Run.Settings.Epochs))
	t.speed.Set(speedText)
	t.testError.Set(testError)
	t.accuracy.Set(accuracy)
}
