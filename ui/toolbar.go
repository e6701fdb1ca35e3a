package ui

import (
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot/runplot"
	"kronoscope/ui/internal/teach/lesson"
)

// paces are the stops of the pace slider: how long a whole run takes.
var paces = []time.Duration{
	time.Hour, 20 * time.Minute, 5 * time.Minute, 2 * time.Minute, time.Minute,
	20 * time.Second, 10 * time.Second, 5 * time.Second, 0,
}

var diceIcon = theme.NewThemedResource(fyne.NewStaticResource("dice.svg", []byte(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
<path d="M4 4h16v2H4zM4 18h16v2H4zM4 4h2v16H4zM18 4h2v16h-2z"/>
<circle cx="9.2" cy="9.2" r="1.6"/><circle cx="14.8" cy="9.2" r="1.6"/><circle cx="9.2" cy="14.8" r="1.6"/><circle cx="14.8" cy="14.8" r="1.6"/></svg>`)))

// toolbar holds the transport buttons, the tabs, the pace and the running figures.
type toolbar struct {
	w       *window
	content fyne.CanvasObject

	play      *control.Button
	transport []*widget.Button
	pace      *control.Slider
	paceLabel *control.Text

	epoch, speed, testError, accuracy *control.Text
}

func newToolbar(w *window) *toolbar {
	t := &toolbar{w: w, epoch: newFigure(7.6), speed: newFigure(4.6), testError: newFigure(4.2), accuracy: newFigure(4.2), paceLabel: newFigure(5.6)}
	figures := container.NewHBox(w.lessons.MayHide(t.newPace(), lesson.Pace),
		w.kit.Help.On(captioned("epoch", t.epoch), "Passes through the training images so far, and in all."),
		w.kit.Help.On(captioned("images/s", t.speed), "Training images a second, at this pace."),
		w.kit.Help.On(captioned("error", t.testError), "The latest point of the held-out curve in the error panel."),
		w.kit.Help.On(captioned("accuracy", t.accuracy), "The share of test images classified rightly, as in the confusion panel."),
	)
	bar := container.NewBorder(nil, nil, control.Wide(sidebarEms, w.lessons.MayHide(t.newTransport(), lesson.Training)), figures, control.Pad(control.Gutter/2, 0, w.lessons.MayHide(w.tabs.bar, lesson.Tabs)))
	t.content = container.New(layout.NewCustomPaddedLayout(0, 2, 0, 0), bar)
	return t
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

func (t *toolbar) newPace() fyne.CanvasObject {
	t.pace = control.NewSlider(control.Track{Max: float64(len(paces) - 1), Whole: true})
	t.pace.OnMoved = func(stop float64) { t.w.session.SetPace(paces[int(stop)]) }
	const help = "How long the whole run takes, from slow motion to full speed. It never changes what is learned."
	return container.NewHBox(control.Wide(9.5, control.Pad(6, 0, t.w.kit.Help.Slider(t.pace, help))), t.w.kit.Help.On(captioned("pace", t.paceLabel), help))
}

func newFigure(ems float32) *control.Text {
	text := control.NewText("")
	text.SizeName, text.Ems = theme.SizeNameSubHeadingText, ems
	return text
}

func captioned(caption string, text *control.Text) fyne.CanvasObject {
	return container.NewCenter(container.New(layout.NewCustomPaddedVBoxLayout(0), control.NewCaption(caption), text))
}

func (t *toolbar) update() {
	s := t.w.session
	label, icon := "Play", theme.MediaPlayIcon()
	if s.Frame().Playing {
		label, icon = "Pause", theme.MediaPauseIcon()
	} else if s.Finished() {
		label, icon = "Train further", theme.MediaFastForwardIcon()
	}
	if t.play.Text != label {
		t.play.Text = label
		t.play.SetIcon(icon)
	}
	for _, button := range t.transport {
		control.SetEnabled(button, s.Data() != nil)
	}
	t.pace.Display(float64(slices.IndexFunc(paces, func(stop time.Duration) bool { return stop <= s.Pace() }))) // a lesson's lies between stops
	t.paceLabel.Set(paceText(s.Pace()))
	if t.w.kit.TextDue {
		t.updateFigures(s.Subject(), s.Frame().Speed)
	}
}

func (t *toolbar) updateFigures(s runplot.Input, speed float64) {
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
		speedText = runplot.Count(int(speed))
	}
	if n := len(s.Run.Curve); n > 0 {
		testError = fmt.Sprintf("%.3f", s.Run.Curve[n-1].Test)
	}
	if s.Score != nil {
		accuracy = runplot.Percent(s.Score.Accuracy())
	}
	t.epoch.Set(fmt.Sprintf("%s / %d", epoch, s.Run.Settings.Epochs))
	t.speed.Set(speedText)
	t.testError.Set(testError)
	t.accuracy.Set(accuracy)
}

func paceText(whole time.Duration) string {
	switch {
	case whole == 0:
		return "full speed"
	case whole < time.Minute:
		return fmt.Sprintf("%.0f s", whole.Seconds())
	}
	return fmt.Sprintf("%.0f min", whole.Minutes())
}
