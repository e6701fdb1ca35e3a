package ui

import (
	"time"

	"fyne.io/fyne/v2"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot/runplot"
)

// A runPanel shows one kind of figure of the snapshot on show.
type runPanel struct {
	*control.Panel
	w       *window
	kind    runplot.Kind
	options runplot.Options
	// hint, if set, gives words to add to the caption in the window alone.
	hint func() string
	// prepare, if set, is called every frame, before the picture is looked at.
	prepare func(runplot.Input)

	drawn        runplot.Input
	drawnOptions runplot.Options
	cost         time.Duration // of the last picture
	rested       time.Time
}

func newRunPanel(w *window, kind runplot.Kind, help string) *runPanel {
	p := &runPanel{Panel: control.NewPanel(w.help, help), w: w, kind: kind}
	p.OnExport = p.export
	return p
}

// toggle adds to the panel's header a chip that turns something on and off.
func (p *runPanel) toggle(label, help string, on *bool) fyne.CanvasObject {
	chip := p.w.help.On(control.NewToggle(label, *on, func(now bool) {
		*on = now
		p.drawn = runplot.Input{}
	}), help)
	p.Options.Add(chip)
	return chip
}

// offerRawAxes adds the toggle for principal axes, which shows only for a model that has them.
func (p *runPanel) offerRawAxes() {
	raw := p.toggle("raw", "Show the hidden layer as trained. Turning a Gaussian one changes nothing that the model computes, "+
		"so its filters look like noise until it is turned to its principal axes.", &p.options.RawAxes)
	p.prepare = func(s runplot.Input) {
		if control.SetVisible(raw, s.Run.Settings.Model.GaussianHidden()) {
			p.Card.Refresh()
		}
	}
}

func (p *runPanel) update() {
	subject := p.w.session.Subject()
	if p.prepare != nil {
		p.prepare(subject)
	}
	if !p.Card.Visible() || subject == p.drawn && p.options == p.drawnOptions || p.w.now.Before(p.rested) {
		return
	}
	began := time.Now()
	t := p.kind.Draw(subject, p.options)
	p.Title.Set(t.Title)
	if t.Title = ""; p.hint != nil {
		t.Caption += p.hint()
	}
	p.SetPicture(t)
	p.drawn, p.drawnOptions = subject, p.options
	// A picture of a very large model is made less often, so that the controls stay quick.
	// One slow picture alone is more likely a busy machine.
	cost := time.Since(began) + p.Cost()
	p.rested, p.cost = p.w.now.Add(3*min(cost, p.cost)), cost
}
