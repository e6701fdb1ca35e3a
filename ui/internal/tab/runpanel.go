package tab

import (
	"time"

	"fyne.io/fyne/v2"

	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// A RunPanel shows one kind of figure of the snapshot on show.
type RunPanel struct {
	*control.Panel
	host   Host
	Figure plot.Kind
	// Plot says how the figure is drawn.
	Plot plot.Options
	// Hint, if set, gives words to add to the caption in the window alone.
	Hint func() string
	// Prepare, if set, is called every frame, before the picture is looked at.
	Prepare func(plot.Input)
	// Complete, if set, adds to the session's input what the panel measures for itself.
	Complete func(plot.Input) plot.Input

	// EvenEpochs takes from a chart's first epochs the extra room that they have in the window.
	EvenEpochs bool
	// ShowsRuin says that the panel shows what a divergence did, until the user goes on from the last good state.
	ShowsRuin bool

	// Drawn is what the picture on show was made from.
	Drawn        plot.Input
	drawnOptions plot.Options
	cost         time.Duration // of the last picture
	rested       time.Time
}

// NewRunPanel makes a panel. The help shows when the pointer rests on its title.
func NewRunPanel(h Host, kind plot.Kind, help string) *RunPanel {
	p := &RunPanel{Panel: control.NewPanel(h.Kit().Help, help), host: h, Figure: kind}
	p.OnExport = p.export
	return p
}

// Toggle adds to the panel's menu an item that turns something on and off.
func (p *RunPanel) Toggle(label string, on *bool) {
	p.AddToMenu(func() []*fyne.MenuItem {
		return []*fyne.MenuItem{{Label: label, Checked: *on, Action: func() { *on, p.Drawn = !*on, plot.Input{} }}}
	})
}

// OfferRawAxes adds the choice of principal axes, which shows only for a model that has them.
func (p *RunPanel) OfferRawAxes() {
	var chosen int
	choice := p.host.Kit().ChipChoice("Gaussian hidden units can be blended with no change in what the model computes, so each unit's own "+
		"filter looks like noise. The main patterns are the blends that matter most, in order: the principal axes.",
		&chosen, "main patterns", "units' own")
	p.Options.Add(choice)
	p.Prepare = func(s plot.Input) {
		control.SetVisibleIn(p.Card, choice, s.Run.Shape().Linear() && !p.ruined(s))
		p.Plot.RawAxes = chosen == 1
	}
}

// Update draws the figure again if that is needed and due. Call it every frame.
// A panic in that is reported, and leaves the tab's other panels to go on.
func (p *RunPanel) Update() {
	fault := jobs.Try(func() error {
		p.update()
		return nil
	})
	if fault == nil {
		return
	}
	p.host.Report(fault)
	if p.Picture() != control.Undrawable {
		p.Drawn = plot.Input{}
		p.SetPicture(control.Undrawable)
	}
}

func (p *RunPanel) update() {
	subject := p.subject()
	if p.Prepare != nil {
		p.Prepare(subject)
	}
	if !p.Card.Visible() || subject == p.Drawn && p.Plot == p.drawnOptions || p.host.Kit().Now.Before(p.rested) {
		return
	}
	began := time.Now()
	t := p.draw(subject)
	if !p.EvenEpochs {
		t = plot.SpreadStart(t)
	}
	if p.Hint != nil {
		t.Caption += p.Hint()
	}
	p.SetTitled(t)
	p.Drawn, p.drawnOptions = subject, p.Plot
	// A picture of a very large model is made less often, so that the controls stay quick.
	// One slow picture alone is more likely a busy machine.
	cost := time.Since(began) + p.Cost()
	p.rested, p.cost = p.host.Kit().Now.Add(3*min(cost, p.cost)), cost
}

// ruined reports whether the panel shows what a divergence did.
func (p *RunPanel) ruined(subject plot.Input) bool {
	return p.ShowsRuin && subject.Run.Trouble != nil && subject.Run.Trouble.Ruined != nil
}

func (p *RunPanel) draw(subject plot.Input) picture.Titled {
	trouble, o := subject.Run.Trouble, p.Plot
	if !p.ruined(subject) || o.Bank.Detail != nil {
		t := p.Figure.Draw(subject, o)
		if trouble != nil && trouble.Ruined != nil {
			t.Title += ", before it diverged"
		}
		return t
	}
	subject.Run, subject.Whole, o.RawAxes = trouble.Ruined, nil, true // weights that are not finite have no principal axes
	t := p.Figure.Draw(subject, o)
	t.Title += ", ruined"
	if chart, ok := t.Picture.(picture.Chart); ok {
		chart.Marks = append(chart.Marks, picture.Mark{Label: "diverged", X: trouble.Epoch})
		t.Picture = chart
	}
	return t
}

func (p *RunPanel) subject() plot.Input {
	subject := p.host.Session().Subject()
	if p.Complete != nil {
		return p.Complete(subject)
	}
	return subject
}

// export offers to save a panel's figure, as it is at this moment.
func (p *RunPanel) export() {
	subject := p.subject()
	p.host.Exporter().AskFigure(words.FileName(subject.Run)+"-"+p.Figure.Name, p.Figure, subject, p.Plot)
}

// Urgent reports whether the panel is still empty, or the user has changed how it is drawn.
func (p *RunPanel) Urgent() bool { return p.Plot != p.drawnOptions || p.Drawn.Run == nil }
