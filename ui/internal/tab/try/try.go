// Package try is the page that follows one image through the model.
package try

import (
	"time"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/tab"
	"kronoscope/ui/internal/teach"
)

// Kind is the page, for the window's list. Lessons set its state up too.
func Kind(state *teach.TryIt) tab.Kind {
	return tab.Kind{
		Title: "Try it", Help: "Draw an image or pick one, and follow it through the model.",
		Keys: (&tryTab{state: state}).hotkeys(),
		New:  func(h tab.Host) *tab.Tab { return newTab(h, state) },
	}
}

// stepEvery is the time between steps of a chain or of a restoration: slow enough to follow.
const stepEvery = 90 * time.Millisecond

// tryTab takes one image through the model on show, and lets the user meddle at each stage.
type tryTab struct {
	host  tab.Host
	state *teach.TryIt
	pass  *teach.Pass

	stages, unit, chain, energy *control.Panel
	value                       *control.Slider
	tools                       []tool
	erasing, centring           bool

	drawn            pictureInputs
	advanced, rested time.Time
}

// pictureInputs is all that the pictures depend on.
type pictureInputs struct {
	model       *model.Model
	edits, unit int
	completions *teach.Completions
}

func newTab(h tab.Host, state *teach.TryIt) *tab.Tab {
	t := &tryTab{host: h, state: state}
	t.stages = t.newPanel("stages", 0.36, (*teach.Pass).DrawSteps,
		"One image on its way through the model, which goes on learning meanwhile.\n"+
			"Draw on X. Click a unit of Y to take it in hand, or drag it up or down to change its value.")
	t.unit = t.newPanel("unit", 0.6, (*teach.Pass).DrawFilter,
		"The hidden unit in hand. Hold it at another value, and its filter comes through in the "+
			"reconstruction, or its vote in the probabilities.")
	t.chain = t.newPanel("chain", 0.5, t.drawChain,
		"A Gibbs chain starts at X, and draws each layer in turn given the other. A classifier "+
			"with a generative weight of 0 has no chain, and shows which pixels sway it.\n"+
			"After Restore, this shows several ways in which the model would fill in what was erased.")
	t.energy = t.newPanel("energy", 0.9, (*teach.Pass).DrawEnergy,
		"The free energy of the image, as you draw, beside those of nine in ten held-out images and of noise. "+
			"For a classifier it is the energy of the image with each of its likeliest classes, from the lowest.")
	t.addValueSlider()
	t.addTools()

	t.stages.OnTapped = func(spot picture.Spot, onCell bool) {
		if onCell {
			t.touch(spot, spot)
		}
	}
	gestures := control.AddGestures(t.stages)
	gestures.OnGrabbed = t.grab
	gestures.OnWheel = func(_ picture.Point, distance float64) { t.nudge(float32(distance) / 200) }

	grid := control.NewPanels(nil, t.stages, t.unit, t.chain, t.energy)
	grid.Layout = control.PanelRows{{Height: 0.54, Widths: []float32{1}}, {Height: 0.46, Widths: []float32{0.36, 0.4, 0.24}}}
	t.follow()
	return &tab.Tab{Content: grid.Container, Panels: grid, Update: t.update, Keys: t.hotkeys()}
}

func (t *tryTab) newPanel(name string, aspect float64, draw func(*teach.Pass) picture.Titled, help string) *control.Panel {
	p := control.NewPanel(t.host.Kit().Help, help)
	p.OnExport = func() {
		t.host.Exporter().AskPicture(words.FileName(t.host.Session().Run())+"-"+name, draw(t.pass), nil, aspect)
	}
	return p
}

// drawChain gives the chain's place to the completions, while there are any.
func (t *tryTab) drawChain(pass *teach.Pass) picture.Titled {
	if completions, _ := t.state.Completions(t.host.Session()); completions != nil {
		return completions.Draw()
	}
	return pass.DrawChainOrEvidence()
}

func (t *tryTab) addValueSlider() {
	t.value = control.NewSlider(control.Track{Max: 1})
	t.value.OnMoved = func(place float64) {
		_, least, most := t.pass.Unit()
		t.state.Hold(least + float32(place)*(most-least))
	}
	slider := t.host.Kit().Help.Slider(t.value, "Hold this unit of Y at a value, whatever the image.")
	t.unit.Options.Add(container.NewCenter(control.Wide(5.5, control.Pad(6, -4, slider))))
}

// nudge moves the unit in hand by a share of its range.
func (t *tryTab) nudge(share float32) {
	value, least, most := t.follow().Unit()
	t.state.Hold(min(max(value+share*(most-least), min(least, value)), max(most, value)))
}

// touch draws from one spot of X to another, or takes the unit at a spot of Y in hand.
func (t *tryTab) touch(from, to picture.Spot) {
	start, _ := t.state.PlaceAt(from)
	if end, onImage := t.state.PlaceAt(to); onImage {
		t.state.Stroke(start, end, t.erasing)
	} else if unit, onUnit := t.state.UnitAt(to); onUnit {
		t.state.Unit = unit
	}
}

// grab begins a drag: of a hidden unit's value, or else of the pen.
func (t *tryTab) grab(at picture.Point) func(picture.Point) {
	spot, onCell := t.stages.SpotAt(at)
	if unit, onUnit := t.state.UnitAt(spot); onCell && onUnit {
		t.state.Unit = unit
		return func(to picture.Point) {
			t.nudge(float32(at.Y-to.Y) / (16 * theme.TextSize()))
			at = to
		}
	}
	_, drawing := t.state.PlaceAt(spot)
	drawing = drawing && onCell
	return func(to picture.Point) {
		next, onCell := t.stages.SpotAt(to)
		_, onImage := t.state.PlaceAt(next)
		if !drawing {
			spot = next
		}
		drawing = onCell && onImage
		if drawing {
			t.touch(spot, next)
		}
		spot = next
	}
}

// follow takes the image through the model on show.
func (t *tryTab) follow() *teach.Pass {
	t.pass = t.state.Through(t.fit(), t.host.Session().Run().Data.Classes)
	return t.pass
}

func (t *tryTab) fit() *model.Model {
	var images *data.Set
	if parts := t.host.Session().Subject().Parts; parts != nil {
		images = parts.HeldOut()
	}
	m := t.host.Session().Run().Model
	t.state.Fit(m.Shape(), images)
	return m
}

func (t *tryTab) update() {
	m, now := t.fit(), t.host.Kit().Now
	wait := stepEvery
	if t.state.Lingering() {
		wait *= 7
	}
	if now.Sub(t.advanced) >= wait {
		t.state.Advance(m)
		t.advanced = now
	}
	t.updateTools(m.Shape())
	completions, _ := t.state.Completions(t.host.Session())
	inputs := pictureInputs{m, t.state.Edits(), t.state.Unit, completions}
	// The user's own changes show at once. Those of a large model may wait.
	if inputs == t.drawn || inputs.edits == t.drawn.edits && now.Before(t.rested) {
		return
	}
	began, pass := time.Now(), t.follow()
	t.stages.SetTitled(pass.DrawSteps())
	t.unit.SetTitled(pass.DrawFilter())
	t.energy.SetTitled(pass.DrawEnergy())
	t.chain.SetTitled(t.drawChain(pass))
	value, least, most := pass.Unit()
	t.value.Display(float64((value - least) / (most - least)))
	t.drawn, t.rested = inputs, now.Add(3*time.Since(began))
}
