package play

import (
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/playground"
)

func buildMemory(p *page) (space func()) {
	memory := p.machines.Memory
	space = p.addPlay("Recall", "Flip one pixel after another, whenever that lowers the energy.",
		func() bool { return memory().Recalling() }, func() error { return memory().Recall() }, func() { memory().Stop() })
	p.addKnob(knob{
		name: "Patterns stored", help: "How many patterns the memory holds. After the pictures come random ones.",
		track: control.Track{Max: playground.MostPatterns, Whole: true},
		get:   func() float64 { return float64(memory().Stored()) }, set: func(n float64) { memory().SetStored(int(n)) },
	})
	rules := container.NewHBox()
	p.knobs.Add(rules)
	p.addChoice(rules, "Hopfield's rule", "Each pair of pixels has a weight, which grows with every pattern in which they agree: 4,950 in all.",
		func() bool { return !memory().RBM }, func() { memory().RBM = false })
	p.addChoice(rules, "RBM", "Train an RBM on the same patterns. With 49 hidden units it has 4,900 weights.",
		func() bool { return memory().RBM }, func() { memory().RBM = true })

	pad := newPad(p)
	stored := p.newPanel("memory-stored", "Each stored pattern, over what comes back from a damaged copy. It counts as recalled with "+
		"up to 5 pixels wrong.\nClick one to put it on the pad.")
	p.addButton(stored.Options, "forget all", "Empty the memory and the pad, to store patterns of your own.", func() { memory().Forget() })
	stored.CursorOn = func(picture.Spot) desktop.Cursor { return desktop.PointerCursor }
	stored.Restyle = func(style *picture.Style) { style.Gap = 6 }
	stored.OnTapped = func(spot picture.Spot, onPattern bool) {
		if onPattern {
			memory().Pick(spot.Col)
		}
	}
	capacity := p.newPanel("memory-capacity", "How many random patterns come back, as more are stored. "+
		"The larger Hopfield's memory, the more sharply it fails, near 0.138 patterns a pixel.\nThe upright line is the number stored now.")
	p.panels = control.NewPanels(nil, pad.Panel, stored.Panel, capacity.Panel)
	p.panels.Layout = sideColumn{first: 0.44, upper: 0.58}

	var drawn playground.MemoryView
	p.eachFrame(func() {
		if capacity.Card.Visible() {
			memory().WantCapacity()
		}
		p.machines.WorkOn(memory(), p.host.Jobs(), p.host.Kit().Now)
		if view := memory().View(); !view.Equal(drawn) {
			pad.set(view.DrawRecall())
			stored.set(view.DrawStored())
			capacity.set(view.DrawCapacity())
			drawn = view
		}
	})
	return space
}

func newPad(p *page) *panel {
	memory := p.machines.Memory
	pad := p.newPanel("memory-recall", "Stored patterns are valleys of the energy, so a damaged one falls back.\nClick or drag to draw.")
	p.addButton(pad.Options, "damage", "Flip a fifth of the pixels.", func() { memory().Damage(playground.UsualDamage) })
	p.addButton(pad.Options, "cut", "Wipe the lower half.", func() { memory().Cut() })
	p.addButton(pad.Options, "noise", "Fill the pad at random.", func() { memory().Noise() })
	p.addButton(pad.Options, "clear", "Wipe the pad, to draw on.", func() { memory().Clear() })
	p.addButton(pad.Options, "store", "Add the pad to the stored patterns.", func() { p.host.Report(memory().StorePad()) })
	pad.OnTapped = func(spot picture.Spot, onPad bool) {
		if onPad {
			memory().Paint(spot.Row, spot.Col, !memory().On(spot.Row, spot.Col))
		}
	}
	pad.onDrag(func(at picture.Point) func(picture.Point) {
		const steps = 16 // between two places of the pointer, so that a quick stroke has no gaps
		first, onPad := pad.SpotAt(at)
		on := !onPad || !memory().On(first.Row, first.Col)
		return func(to picture.Point) {
			for i := range steps + 1 {
				if spot, onPad := pad.SpotAt(at.Towards(to, float64(i)/steps)); onPad {
					memory().Paint(spot.Row, spot.Col, on)
				}
			}
			at = to
		}
	})
	return pad
}
