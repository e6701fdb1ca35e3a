package ui

import (
	"time"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/teach/tryit"
)

const (
	tryTitle = "Try it"
	// trialStep is the time between steps of a chain or of a restoration: slow enough to follow.
	trialStep = 90 * time.Millisecond
)

// tryTab takes one image through the model on show, and lets the user meddle at each stage.
type tryTab struct {
	w     *window
	trial *tryit.State
	pass  *tryit.Pass

	stages, unit, sequel *control.Panel
	value                *control.Slider
	tools                []tryTool
	erasing              bool

	drawn            tryState
	advanced, rested time.Time
}

// tryState is all that the pictures depend on.
type tryState struct {
	model       *model.Model
	edits, unit int
}

func newTryTab(w *window) tab {
	t := &tryTab{w: w, trial: &w.trial}
	t.stages = t.newPanel("stages", 0.36, (*tryit.Pass).DrawSteps, "One image on its way through the model, which goes on learning meanwhile.\n"+
		"Draw on X. Click a unit of Y to take it in hand, or drag it up or down to change its value.")
	t.unit = t.newPanel("unit", 0.6, (*tryit.Pass).DrawFilter, "The hidden unit in hand. Hold it at another value, and its filter comes through in the "+
		"reconstruction, or its vote in the probabilities.")
	t.sequel = t.newPanel("chain", 0.5, (*tryit.Pass).DrawChainOrEvidence, "A Gibbs chain starts at X, and draws each layer in turn given the other. A classifier "+
		"has no chain, and shows which pixels sway it.")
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

	grid := control.NewPanels(nil, t.stages, t.unit, t.sequel)
	grid.Layout = control.OneOverTwo{Top: 0.54, Left: 0.44}
	t.follow()
	return tab{content: grid.Container, panels: grid, update: t.update, keys: t.hotkeys()}
}

func (t *tryTab) newPanel(name string, aspect float64, draw func(*tryit.Pass) picture.Titled, help string) *control.Panel {
	p := control.NewPanel(t.w.help, help)
	p.OnExport = func() { t.w.exportPicture(fileName(t.w.session.Run())+"-"+name, draw(t.pass), nil, aspect) }
	return p
}

func (t *tryTab) addValueSlider() {
	t.value = control.NewSlider(control.Track{Max: 1})
	t.value.OnMoved = func(place float64) {
		_, least, most := t.pass.Unit()
		t.trial.Hold(least + float32(place)*(most-least))
	}
	slider := t.w.help.Slider(t.value, "Hold this unit of Y at a value, whatever the image.")
	t.unit.Options.Add(container.NewCenter(control.Wide(7, control.Pad(6, -4, slider))))
}

// nudge moves the unit in hand by a share of its range.
func (t *tryTab) nudge(share float32) {
	value, least, most := t.follow().Unit()
	t.trial.Hold(min(max(value+share*(most-least), min(least, value)), max(most, value)))
}

// touch draws from one spot of X to another, or takes the unit at a spot of Y in hand.
func (t *tryTab) touch(from, to picture.Spot) {
	start, _ := t.trial.PlaceAt(from)
	if end, onImage := t.trial.PlaceAt(to); onImage {
		t.trial.Stroke(start, end, t.erasing)
	} else if unit, onUnit := t.trial.UnitAt(to); onUnit {
		t.trial.Unit = unit
	}
}

// grab begins a drag: of a hidden unit's value, or else of the pen.
func (t *tryTab) grab(at picture.Point) func(picture.Point) {
	spot, onCell := t.stages.SpotAt(at)
	if unit, onUnit := t.trial.UnitAt(spot); onCell && onUnit {
		t.trial.Unit = unit
		return func(to picture.Point) {
			t.nudge(float32(at.Y-to.Y) / (16 * theme.TextSize()))
			at = to
		}
	}
	_, drawing := t.trial.PlaceAt(spot)
	drawing = drawing && onCell
	return func(to picture.Point) {
		next, onCell := t.stages.SpotAt(to)
		_, onImage := t.trial.PlaceAt(next)
		if !drawing {
			spot = next
		}
		if drawing = onCell && onImage; drawing {
			t.touch(spot, next)
		}
		spot = next
	}
}

// follow takes the image through the model on show.
func (t *tryTab) follow() *tryit.Pass {
	t.pass = t.trial.Through(t.fit(), t.w.session.Run().Data.Classes)
	return t.pass
}

func (t *tryTab) fit() *model.Model {
	var images *data.Set
	if parts := t.w.session.Subject().Parts; parts != nil {
		images = parts.Test
	}
	m := t.w.session.Run().Model
	t.trial.Fit(m.Shape(), images)
	return m
}

func (t *tryTab) update() {
	m, now := t.fit(), t.w.now
	if now.Sub(t.advanced) >= trialStep {
		t.trial.Advance(m)
		t.advanced = now
	}
	t.updateTools(m.Shape())
	state := tryState{m, t.trial.Edits(), t.trial.Unit}
	// The user's own changes show at once. Those of a large model may wait.
	if state == t.drawn || state.edits == t.drawn.edits && now.Before(t.rested) {
		return
	}
	began, pass := time.Now(), t.follow()
	showTitled(t.stages, pass.DrawSteps())
	showTitled(t.unit, pass.DrawFilter())
	showTitled(t.sequel, pass.DrawChainOrEvidence())
	value, least, most := pass.Unit()
	t.value.Display(float64((value - least) / (most - least)))
	t.drawn, t.rested = state, now.Add(3*time.Since(began))
}

// showTitled puts a picture in a panel, with its title in the header.
func showTitled(p *control.Panel, t picture.Titled) {
	p.Title.Set(t.Title)
	t.Title = ""
	p.SetPicture(t)
}
