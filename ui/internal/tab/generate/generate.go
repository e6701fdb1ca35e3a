// Package generate is the tab in which the model draws images of its own, and its
// likelihood is measured.
package generate

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/tab"
)

// Kind is the tab, for the window's list.
var Kind = tab.Kind{
	Title: "Generate", Help: "Watch the model draw images of its own, and its likelihood climb.",
	Keys: new(generateTab).hotkeys(),
	New:  func(h tab.Host) *tab.Tab { return &newTab(h).Tab },
}

// generateTab has a sheet of chains above the likelihood curve.
type generateTab struct {
	tab.Tab
	host    tab.Host
	sampler *sampler
	notice  *notice
	controls

	sheet      *control.Panel
	likelihood *tab.RunPanel
	drawn      shown
}

// shown is all that the sheet depends on.
type shown struct {
	state *state
	why   picture.Message // why there are no chains to show
}

func newTab(h tab.Host) *generateTab {
	t := &generateTab{host: h, sampler: newSampler(h)}
	t.sheet = control.NewPanel(h.Kit().Help,
		"Images that the model makes up. Each is a Gibbs chain, which draws the hidden layer given the image and "+
			"the image given the hidden layer, over and over, with the weights as they are now. Understand ▸ Try it follows one chain closely.")
	t.likelihood = tab.NewRunPanel(h, plot.Likelihood,
		"How probable the model finds images that it never trained on: the log of the probability of one, in nats. "+
			"Higher is better, and a model that has learned nothing of how pixels go together lies on the dashed line.\n"+
			"Most models' figures are estimates, by annealed importance sampling (AIS), and the band is their standard error. "+
			"Pause, and the last is measured with more care.")
	t.likelihood.Hint = func() string {
		if h.Session().HistoryDiffers() {
			return "\nThe earlier points are of a replay, which was only like this run"
		}
		return ""
	}
	t.sheet.OnExport = t.exportSheet
	t.addControls()

	grid := control.NewPanels(nil, t.sheet, t.likelihood.Panel)
	grid.Layout = control.PanelRows{{Height: 0.55, Widths: []float32{1}}, {Height: 0.45, Widths: []float32{1}}}
	content := container.New(control.Above{})
	t.notice = newNotice(h, content.Refresh)
	content.Objects = []fyne.CanvasObject{container.NewVBox(t.notice.banner.Box), grid.Container}
	t.Tab = tab.Tab{Content: content, Panels: grid, Update: t.update, Keys: t.hotkeys(), Headline: t.headline}
	return t
}

func (t *generateTab) update() {
	t.host.Session().FollowLikelihood()
	t.updateControls()
	t.sampler.update()
	t.likelihood.Update()
	now := shown{state: t.sampler.state}
	t.notice.update(now.state != nil && now.state.blank && now.state.temperature == 1)
	if now.state == nil {
		now.why, _ = plot.Samples.Draw(plot.Input{Run: t.host.Session().Run()}, plot.Options{}).Picture.(picture.Message)
	}
	if t.sampler.failure != nil {
		now.why = picture.Message(words.Sentence(t.sampler.failure.Error()))
	}
	if now == t.drawn {
		return
	}
	t.drawn = now
	if now.why != "" {
		t.sheet.SetTitled(picture.Titled{Title: "Samples", Picture: now.why})
		return
	}
	t.sheet.SetTitled(now.state.drawSheet())
}

// headline gives the latest likelihood, for the status bar.
func (t *generateTab) headline() string {
	s := t.host.Session().Subject()
	p, found := s.Likelihoods.Latest(s.Run)
	if !found || p.Nats == nil || !s.Run.Shape().Generates() {
		return ""
	}
	figure := "the likelihood"
	if p.IsVariational() {
		figure = "the variational bound on the likelihood"
	}
	return fmt.Sprintf("Step %s. At epoch %s %s of %s images is %s nats, where independent pixels have %s.",
		words.Count(int(s.Run.Step)), words.Epoch(p.Epoch), figure, plot.HeldOutName(s.Run), words.Nats(*p.Nats), words.Nats(p.Baseline))
}

func (t *generateTab) exportSheet() {
	subject := t.host.Session().Subject()
	if t.sampler.state != nil {
		subject.Draws = t.sampler.state.draws
	}
	t.host.Exporter().AskFigure(words.FileName(subject.Run)+"-samples", plot.Samples, subject, plot.Options{})
}

func (s *state) drawSheet() picture.Titled {
	least := 30 // images that the sheet must find room for
	if s.draws.Neighbours != nil {
		least = 20
	}
	return s.draws.Sheet(least)
}
