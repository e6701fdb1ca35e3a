package explain

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/advice"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/teach"
)

func (t *explainTab) newMachinePage() page {
	p := t.newPanel("machine", "The visible layer holds a held-out image, and the hidden layer the means that it leads to. "+
		"Orange weights are positive, and blue ones negative.\n"+
		"Point at a hidden unit to see its connections, and click to keep it.")
	p.OnTapped = func(spot picture.Spot, onUnit bool) {
		if onUnit {
			t.state.Unit = spot.Row*t.host.Session().Run().Settings.Hidden.Cols + spot.Col
		}
	}
	var chips []*control.Chip
	for i, label := range []string{"every weight, W", "rows, U", "columns, V"} {
		chip, _ := t.addChip(p, label, "Which weights to draw as lines.", func() { t.state.Weights = teach.Weights(i) })
		chips = append(chips, chip.AsChoice())
	}
	type inputs struct {
		model   *model.Model
		weights teach.Weights
		unit    int
	}
	var drawn inputs
	var rested time.Time
	return page{control.NewPanels(nil, p.Panel), nil, func() {
		s := t.host.Session().Subject()
		now := inputs{s.Run.Model, t.state.Weights, t.state.Unit}
		if now == drawn || t.host.Kit().Now.Before(rested) {
			return
		}
		began := time.Now()
		for i, chip := range chips {
			chip.SetOn(teach.Weights(i) == now.weights)
		}
		for _, option := range p.Options.Objects {
			control.SetVisibleIn(p.Card, option, s.Run.Shape().Has("U"))
		}
		p.set(t.state.DrawDiagram(s.Run, s.Parts))
		drawn, rested = now, t.host.Kit().Now.Add(2*(time.Since(began)+p.Cost()))
	}}
}

func (t *explainTab) newStepPage() page {
	p := t.newPanel("step", "The very numbers of the run's next step, worked out on a copy. "+
		"For a model that generates, this is contrastive divergence.\n"+
		"Enter shows the next stage, and after the last it takes the step.")
	t.addChip(p, "◀ back", "The stage before. Key: Backspace.", func() { t.turnStage(-1) })
	next, _ := t.addChip(p, "next ▶", "Pause, and show the next stage. After the last, take the step. Key: Enter.",
		func() { t.turnStage(1) })
	next.SetOn(true)
	var drawn *teach.Step
	drawnStage := -1
	return page{control.NewPanels(nil, p.Panel), t.stepKeys(), func() {
		step, _ := t.state.Step(t.host.Session())
		if step == drawn && t.state.Stage == drawnStage {
			return
		}
		drawn, drawnStage = step, t.state.Stage
		next.SetLabel("next ▶")
		if drawnStage >= len(step.Stages())-1 {
			next.SetLabel("take this step ▶")
		}
		p.set(step.Draw(drawnStage))
		p.Card.Refresh()
	}}
}

// turnStage moves through the step, which waits meanwhile. Beyond its last stage, the run takes it.
func (t *explainTab) turnStage(by int) {
	s := t.host.Session()
	s.Pause()
	step, _ := t.state.Step(s)
	last := len(step.Stages()) - 1
	t.state.Stage = max(0, min(t.state.Stage, last)+by)
	if t.state.Stage > last {
		t.state.Stage = 0
		t.host.Report(s.Step())
	}
}

func (t *explainTab) newEnergyPage() page {
	histograms := t.newPanel("energy", "The lower an image's free energy, the higher its probability. Only differences count. "+
		"Training pulls real images down and away from noise, and a good model's samples lie among the real ones.")
	examples := t.newPanel("energy-examples",
		"Each pixel of the noise comes from a different held-out image. The samples are the ends of short Gibbs chains.")
	grid := control.NewPanels(nil, histograms.Panel, examples.Panel)
	grid.Layout = control.PanelRows{{Height: 0.62, Widths: []float32{1}}, {Height: 0.38, Widths: []float32{1}}}
	s := t.host.Session()
	offer := histograms.AddOffer("Train one that generates", "Start a new run that learns the images too. This run is kept.",
		func() { t.host.Report(s.Remedy(advice.OnGenerating(s.Run(), nil, false))) })
	drawn := new(teach.Energies)
	return page{grid, nil, func() {
		offer(!s.Run().Shape().Generates() && s.Data() != nil)
		if energies, _ := t.state.Energies(t.host.Session()); energies != drawn {
			histograms.set(energies.DrawHistograms())
			examples.set(energies.DrawExamples())
			drawn = energies
		}
	}}
}

func (t *explainTab) newSmallPage() page {
	const strollEvery, hurried = 350 * time.Millisecond, 100_000
	whole := t.newPanel("distribution", "Every image that the pixels can make lies along the line, with a spike for its probability. "+
		"The Gibbs chain knows no probabilities, yet visits each image as often as the model says.\nPoint at a spike to see its image.")
	likeliest := t.newPanel("likeliest", "The images of least free energy, each over its probability.")
	likeliest.Restyle = func(style *picture.Style) { style.Gap = 6 } // or neighbours' bars would run together
	walk := &t.state.Walk
	offer := whole.AddOffer("Train a small machine", "Start a new run on bars and stripes of 3×3 pixels. This run is kept.", t.startSmall)
	walking, first := t.addChip(whole, "walk", "Let the chain walk, or stop it.", func() { walk.Paused = !walk.Paused })
	walking.AsSwitch()
	_, second := t.addChip(whole, "100,000 steps", "Take that many steps quickly. The count starts again whenever the weights change.",
		func() { walk.Hurry(hurried) })
	grid := control.NewPanels(nil, whole.Panel, likeliest.Panel)
	grid.Layout = control.PanelRows{{Height: 1, Widths: []float32{0.7, 0.3}}}

	var drawn *model.Model
	var drawnSteps int
	var strolled time.Time
	return page{grid, nil, func() {
		s, now := t.host.Session().Subject(), t.host.Kit().Now
		small := walk.Follow(s.Run, s.Parts) != nil
		walk.CatchUp()
		if now.Sub(strolled) >= strollEvery {
			walk.Stroll()
			strolled = now
		}
		offer(!small)
		walking.SetOn(!walk.Paused)
		for _, chip := range []fyne.CanvasObject{first, second} {
			control.SetVisibleIn(whole.Card, chip, small)
		}
		switch {
		case s.Run.Model == drawn && walk.Steps() == drawnSteps:
		case small:
			whole.set(walk.DrawDistribution())
			likeliest.set(walk.DrawLikeliest())
		default:
			whole.set(teach.Unavailable("Every image", teach.WhyNotSmall(s.Run.Shape())))
			likeliest.set(teach.Unavailable("Most probable", "This needs a small machine."))
		}
		drawn, drawnSteps = s.Run.Model, walk.Steps()
	}}
}

func (t *explainTab) startSmall() {
	t.host.Jobs().StartTask("Making bars and stripes", func(ctx context.Context, progress data.Progress) (func(), error) {
		d, err := data.Open(ctx, teach.SmallData, progress)
		return func() { t.host.Report(t.host.Session().Start(d, teach.SmallSettings...)) }, err
	})
}
