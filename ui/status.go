package ui

import (
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/portrait"
)

// statusBar shows the run's state, how far it has come, and one sentence.
type statusBar struct {
	w       *window
	content *fyne.Container

	state    *control.Text
	progress *control.Meter
	sentence *control.Text
	cancel   *control.Chip

	said      string
	saidUntil time.Time
}

func newStatusBar(w *window) *statusBar {
	b := &statusBar{w: w, state: control.NewText(""), progress: control.NewMeter(), sentence: control.NewText("")}
	b.state.Ems, b.sentence.Ems, b.sentence.Colour = 6.5, 10, control.ColourMuted
	b.cancel = control.NewChip("Cancel", theme.SizeNameCaptionText, func() {
		if task := w.session.Task(); task != nil {
			task.Cancel()
		}
	})
	b.cancel.SetOn(true)
	left := container.NewBorder(nil, nil, control.Pad(4, 3, b.state), nil, b.progress)
	b.content = container.NewBorder(nil, nil, control.Wide(sidebarEms, left), b.cancel, control.Pad(control.Gutter, 0, b.sentence))
	return b
}

// say shows a message for a few seconds.
func (b *statusBar) say(text string) { b.said, b.saidUntil = text, b.w.now.Add(6*time.Second) }

func (b *statusBar) update() {
	s := b.w.session
	switch frame := s.Frame(); {
	case frame.Playing:
		b.state.SetColoured("● training", theme.ColorNameSuccess)
	case frame.Run.Status == train.Diverged:
		b.state.SetColoured("▲ diverged", theme.ColorNameError)
	case frame.Run.Status == train.Finished:
		b.state.SetColoured("✓ finished", theme.ColorNamePrimary)
	default:
		b.state.SetColoured("○ paused", control.ColourMuted)
	}
	r := s.Run()
	b.progress.Set(r.Epoch() / float64(max(1, r.Settings.Epochs)))

	task := s.Task()
	if control.SetVisible(b.cancel, task != nil) {
		b.content.Refresh()
	}
	switch {
	case !b.w.reading:
	case task != nil:
		b.sentence.Set(task.Status())
	case b.w.now.Before(b.saidUntil):
		b.sentence.Set(b.said)
	case s.Upscaling():
		b.sentence.Set(summary(s.Subject()) + " " + b.w.upscale.psnr.summary())
	default:
		b.sentence.Set(summary(s.Subject()))
	}
}

// summary says in a sentence how the run stands beside its limit.
func summary(s portrait.Subject) string {
	r := s.Run
	text := fmt.Sprintf("Step %s.", portrait.Count(int(r.Step)))
	if len(r.Curve) == 0 || s.Limit == nil {
		return text
	}
	latest := r.Curve[len(r.Curve)-1].Test
	text += fmt.Sprintf(" On %s held-out images", portrait.Count(train.Probe(s.Parts.HeldOut(), r.Settings.Model).Len()))
	if r.Settings.Model.Classifier() {
		return fmt.Sprintf("%s it gets %.1f%% wrong, where 1-NN on raw pixels gets %.1f%%.", text, 100*latest, 100**s.Limit)
	}
	return fmt.Sprintf("%s the error is %.3f, where the best linear projection of this size has %.3f.", text, latest, *s.Limit)
}
