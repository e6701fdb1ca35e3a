package play

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model/toy"
	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/playground"
)

type planePage struct {
	*page
	erasing bool
}

func (p *planePage) plane() *playground.Plane { return p.machines.Plane() }

// changed sets it learning after whatever the user has done.
func (p *planePage) changed() { p.plane().Follow() }

func buildPlane(base *page) (space func()) {
	p := &planePage{page: base}
	p.eachFrame(func() { p.machines.WorkOn(p.plane(), p.host.Jobs(), p.host.Kit().Now) })
	space = p.addControls()
	density, landscape := p.newMap(), p.newLandscape()
	curve := p.newPanel("plane-likelihood", "The exact log density of points that the machine has not seen, along the run. Higher is better.")
	p.panels = control.NewPanels(nil, density.Panel, landscape.Panel, curve.Panel)
	p.panels.Layout = sideColumn{first: 0.52, upper: 0.66}

	var drawn playground.PlaneView
	var charted *playground.Fit
	p.eachFrame(func() {
		view := p.plane().View()
		if !view.Equal(drawn) {
			density.set(view.DrawMap())
			landscape.set(view.DrawLandscape())
			drawn = view
		}
		if view.Fit != charted && p.host.Kit().TextDue {
			curve.set(view.DrawCurve())
			charted = view.Fit
		}
	})
	return space
}

func (p *planePage) addControls() (space func()) {
	space = p.addPlay("Learn", "Train for another round, from the weights as they are.", func() bool { return p.plane().Playing() },
		func() error { return p.plane().Learn() }, func() { p.plane().Hold() })
	_, restart := p.host.Kit().Help.Button(theme.MediaReplayIcon(), "Forget what was learned, and start again with the knobs as they stand.",
		func() { p.plane().Restart(); p.changed() })
	p.left.Add(container.NewCenter(restart))
	l := learner{
		training: func() *playground.Training { return &p.plane().Training }, setHidden: func(n int) { p.plane().SetHidden(n) }, changed: p.changed,
		rates: control.Track{Min: 0.001, Max: 1, Log: true}, mostHidden: toy.MostPlaneHidden,
	}
	p.addMainKnobs(l)
	p.addKnob(p.settingKnob(l, train.CD, control.Track{Min: 1, Max: 20, Whole: true}))
	sampling := func(s playground.Sampling, label, help string) {
		p.addChoice(p.right, label, help, func() bool { return p.plane().Sampling() == s }, func() { p.plane().SetSampling(s); p.changed() })
	}
	sampling(playground.FromData, "CD", "Contrastive divergence: the chains begin again at the data for each step of learning, "+
		"so they never find a valley that is far from it. Try it on corners.")
	sampling(playground.Persistent, "persistent", "The chains go on from where they were. They find false valleys, and learning fills those.")
	sampling(playground.Leaping, "leaping", "Persistent chains that also leap across high ground, so that distant valleys get their right shares.")
	return space
}

func (p *planePage) newMap() *panel {
	m := p.newPanel("plane-density", "The machine's exact density in blue, the points that it learns, a green line where each hidden unit "+
		"turns on, and Gibbs chains in orange.\nClick or drag to add points, also while it learns. Point at a line to see its unit's side.")
	for _, s := range toy.Shapes {
		p.addChoice(m.Options, s.Name, "Start again on these points.", func() bool { return p.plane().Shape() == s.Name },
			func() { p.plane().Choose(s); p.changed() })
	}
	p.addButton(m.Options, "clear", "Take every point away, to draw your own.", func() { p.plane().Clear(); p.erasing = false })
	p.addSwitch(m.Options, "eraser", "Take points away with the mouse, or add them.", func() *bool { return &p.erasing })
	m.AddToMenu(func() []*fyne.MenuItem {
		item := func(label string, on *bool) *fyne.MenuItem {
			return &fyne.MenuItem{Label: label, Checked: *on, Action: func() { *on = !*on }}
		}
		return []*fyne.MenuItem{item("Hidden units' lines", &p.plane().Look.Lines), item("Chains", &p.plane().Look.Chains)}
	})
	m.CursorOn = func(picture.Spot) desktop.Cursor { return desktop.CrosshairCursor }
	draw := func(from, to picture.Spot) {
		p.plane().Draw(playground.PlaceAt(from), playground.PlaceAt(to), p.erasing)
	}
	m.OnTapped = func(spot picture.Spot, onMap bool) {
		if onMap {
			draw(spot, spot)
		}
	}
	m.onDrag(func(at picture.Point) func(picture.Point) {
		from, wasOnMap := m.SpotAt(at)
		return func(at picture.Point) {
			to, onMap := m.SpotAt(at)
			if wasOnMap && onMap && to != from {
				draw(from, to)
			}
			from, wasOnMap = to, onMap
		}
	})
	return m
}

func (p *planePage) newLandscape() *panel {
	const radiansPerPoint = 0.01
	l := p.newPanel("plane-energy", "The free energy, which is minus the log of the density, as heights. The chains roll about in its valleys.")
	look := func() *playground.PlaneLook { return &p.plane().Look }
	p.addSwitch(l.Options, "one Gaussian", "Show the best single Gaussian in the machine's place.", func() *bool { return &look().Gaussian })
	p.addButton(l.Options, "scatter", "Throw the chains all over the plane, and see which valleys catch them.", func() { p.plane().Scatter() })
	l.onDrag(func(at picture.Point) func(picture.Point) {
		was := look().Turn
		return func(to picture.Point) { look().Turn = was - radiansPerPoint*(to.X-at.X) }
	})
	return l
}
