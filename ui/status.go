package ui

import (
	"cmp"
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model/advice"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot"
)

// statusBar holds the timeline with the pace, the run's state, and one sentence.
type statusBar struct {
	w       *window
	content *fyne.Container
	track   *fyne.Container // the timeline and the pace

	timeline       *control.Timeline
	pace           *paceSlider
	state          *control.Text
	sentence       *control.Text
	cancel, remedy *control.Chip

	adviser   advice.Adviser
	advice    advice.Advice // that the sentence gives
	warns     bool          // that advice is a warning
	lineage   *plot.Lineage
	upscaling bool // the lineage is of the Upscale tab's run

	said      string
	saidUntil time.Time
}

func newStatusBar(w *window) *statusBar {
	b := &statusBar{w: w, pace: newPaceSlider(w), state: control.NewText(""), sentence: control.NewText("")}
	b.state.Ems, b.sentence.Ems = 6.5, 10
	b.timeline = control.NewTimeline(func(share float64) {
		w.kit.Help.Dismiss()
		w.report(w.session.Rewind(share * w.session.Timeline().End))
	})
	b.cancel = control.NewChip("Cancel", theme.SizeNameCaptionText, func() {
		if task := w.session.Jobs.Task(); task != nil {
			task.Cancel()
		}
	})
	b.remedy = control.NewChip("", theme.SizeNameText, func() {
		if b.advice.Action != "" {
			w.report(w.session.Remedy(b.advice))
			b.offer(advice.Advice{})
		}
	})
	b.cancel.SetOn(true)
	b.remedy.SetOn(true)
	b.remedy.Hide()
	timeline := w.kit.Help.On(b.timeline, "Drag to see the run as it was. Play then repeats it exactly. Change a knob first, "+
		"and a new run branches from that moment; this one is kept. Keys: left and right.")
	// The row is always as high as a button, so that nothing moves when advice comes.
	words := control.Pad(4, (b.remedy.MinSize().Height-b.state.MinSize().Height)/2, b.state)
	b.track = container.NewBorder(nil, nil, nil, b.pace.content, timeline)
	b.content = control.Column(0, b.track, container.NewBorder(nil, nil, words, container.NewHBox(b.remedy, b.cancel), b.sentence))
	return b
}

// say shows a message for a few seconds.
func (b *statusBar) say(text string) { b.said, b.saidUntil = text, b.w.kit.Now.Add(6*time.Second) }

func (b *statusBar) update() {
	s := b.w.session
	switch frame := s.Frame(); {
	case b.balancing():
		b.state.SetColoured("● balancing", theme.ColorNameSuccess)
	case frame.Playing:
		b.state.SetColoured("● training", theme.ColorNameSuccess)
	case s.Rewound():
		b.state.SetColoured("◂ rewound", theme.ColorNamePrimary)
	case s.Run().Status == train.Diverged:
		b.state.SetColoured("▲ diverged", theme.ColorNameError)
	case s.Finished():
		b.state.SetColoured("✓ finished", theme.ColorNamePrimary)
	default:
		b.state.SetColoured("○ paused", control.ColourMuted)
	}
	b.updateTimeline()
	b.pace.update()
	lineage := s.Subject().Lineage
	if lineage != nil && lineage != b.lineage && s.Upscaling() == b.upscaling {
		b.say(fmt.Sprintf("A new run branches from epoch %s. Its parent is kept, and is the grey curve.", words.Epoch(s.Run().Epoch())))
	}
	b.lineage, b.upscaling = lineage, s.Upscaling()
	control.SetVisibleIn(b.content, b.cancel, s.Jobs.Task() != nil)
	if b.w.kit.TextDue {
		b.updateSentence()
	}
}

func (b *statusBar) balancing() bool {
	frame := b.w.session.Frame()
	return frame.Playing && frame.Run.BalancesNext()
}

func (b *statusBar) updateTimeline() {
	t := b.w.session.Timeline()
	end := max(t.End, 1)
	var ticks []float32
	for _, mark := range plot.Marks(b.w.session.Whole()) {
		ticks = append(ticks, float32(mark.X/end))
	}
	b.timeline.Display(t.Shown/end, t.Reached/end, ticks)
}

func (b *statusBar) updateSentence() {
	s := b.w.session
	subject := s.Subject()
	measured := advice.Input{Run: subject.Run, Limit: subject.Limit, TrainLimit: subject.TrainLimit, UnitStats: subject.UnitStats}
	found := b.adviser.Advise(measured, s.Data(), s.Frame().Playing, b.w.kit.Now)
	text, colour, offered := "", control.ColourMuted, advice.Advice{}
	switch {
	case s.Jobs.Task() != nil:
		text = s.Jobs.Task().Status()
	case b.balancing():
		text = "Last, the biases are balanced, so that the model's samples have the data's proportions. This takes some seconds."
	case b.w.kit.Now.Before(b.saidUntil):
		text = b.said
	case b.w.reproducer.Status() != "":
		text = b.w.reproducer.Status()
	case found.Topic.Warns():
		text, colour, offered = found.Sentence, theme.ColorNameWarning, found
	case s.Rewound() && s.Frame().Playing:
		text = fmt.Sprintf("Repeating the run, which got to epoch %s. Change a knob to branch from it.", words.Epoch(s.Whole().Epoch()))
	case s.Rewound():
		text = fmt.Sprintf("This is step %s, in epoch %s. "+
			"Play repeats the run from here; change a knob first, and a new run branches off.",
			words.Count(int(s.Run().Step)), words.Epoch(s.Run().Epoch()))
	case found.Topic != "":
		text, colour, offered = found.Sentence, theme.ColorNameForeground, found
	default:
		text = cmp.Or(b.w.tabs.headline(), summary(s.Subject())+b.w.tabs.summary())
	}
	b.sentence.SetColoured(text, colour)
	b.warns = offered.Topic.Warns()
	if s.InLesson() { // a remedy would take the run off the lesson's path
		offered = advice.Advice{}
	}
	b.offer(offered)
}

// offer shows the button for some advice's remedy, or none for the zero Advice.
func (b *statusBar) offer(a advice.Advice) {
	changed := a.Action != b.advice.Action
	b.advice = a
	if changed {
		b.remedy.SetLabel(a.Action)
		control.SetVisible(b.remedy, a.Action != "")
		b.content.Refresh()
	}
}

// summary says in a sentence how the run stands beside its limit.
func summary(s plot.Input) string {
	r := s.Run
	text := fmt.Sprintf("Step %s.", words.Count(int(r.Step)))
	if r.Trouble != nil {
		text = fmt.Sprintf("Its last good state is step %s.", words.Count(int(r.Step)))
	}
	if len(r.Curve) == 0 || s.Parts == nil || s.Limit == nil && plot.HasLimit(r.Shape()) {
		return text
	}
	latest := r.Curve[len(r.Curve)-1].Test
	text += fmt.Sprintf(" On %s %s images", words.Count(train.Probe(s.Parts.HeldOut(), r.Settings.Model).Len()), plot.HeldOutName(r))
	if r.Shape().Predicts() {
		return fmt.Sprintf("%s it gets %.1f%% wrong, where 1-NN on raw pixels gets %.1f%%.", text, 100*latest, 100**s.Limit)
	}
	if !plot.HasLimit(r.Shape()) {
		return fmt.Sprintf("%s the error is %.3f, from %.3f at the start.", text, latest, r.Curve[0].Test)
	}
	return fmt.Sprintf("%s the error is %.3f, where %s of this size has %.3f.", text, latest, train.LimitName(r.Shape()), *s.Limit)
}
