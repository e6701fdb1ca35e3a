package play

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/playground"
)

// A knob is a slider on the bar, under its name and value.
type knob struct {
	name, help string
	track      control.Track
	get        func() float64
	set        func(float64)
	lossy      bool // it acts only when let go
}

func (p *page) addKnob(k knob) {
	label, slider := control.NewCaption(""), control.NewSlider(k.track)
	label.Ems, label.Colour = 4, theme.ColorNameForeground
	show := func(v float64) { label.Set(k.name + " " + words.Number(v, 2)) }
	slider.OnMoved = k.set
	if k.lossy {
		slider.OnMoved, slider.OnSettled = show, k.set
	}
	p.knobs.Add(control.Pad(10, 0, control.Column(-4, label, p.host.Kit().Help.Slider(slider, k.help))))
	p.eachFrame(func() {
		if !k.lossy || !slider.Held() {
			slider.Display(k.get())
			show(k.get())
		}
	})
}

// A learner is a machine that is trained, as its page's knobs see it.
type learner struct {
	training  func() *playground.Training
	setHidden func(int)
	// changed is called after the user has turned a knob.
	changed    func()
	rates      control.Track
	mostHidden int
}

func (p *page) settingKnob(l learner, s train.Setting, track control.Track) knob {
	return knob{
		name: s.Label, help: words.Sentence(s.Help), track: track,
		get: func() float64 { return s.Number(l.training().Run().Settings()) },
		set: func(v float64) {
			p.host.Report(l.training().Set(s.ToNumber(min(max(v, track.Min), track.Max))))
			l.changed()
		},
	}
}

// addMainKnobs adds the three knobs, with the keys that they have on every tab.
func (p *page) addMainKnobs(l learner) {
	rate := p.settingKnob(l, train.Rate, l.rates)
	hidden := knob{
		name: "Hidden units", help: "How many hidden units there are. A change keeps what the others have learned.",
		track: control.Track{Min: 1, Max: float64(l.mostHidden), Whole: true, Log: l.mostHidden > 10}, lossy: true,
		get: func() float64 { return float64(l.training().Run().Hidden()) },
		set: func(v float64) {
			l.setHidden(min(max(int(v), 1), l.mostHidden))
			l.changed()
		},
	}
	p.addKnob(rate)
	p.addKnob(p.settingKnob(l, train.Momentum, control.Track{Max: 0.99}))
	p.addKnob(hidden)
	p.onKeys(func(nth int) { rate.set(rate.get() * []float64{0.5, 2}[nth]) }, fyne.KeyDown, fyne.KeyUp)
	p.onKeys(func(nth int) { hidden.set(hidden.get() + float64(2*nth-1)) }, fyne.KeyMinus, fyne.KeyEqual)
}
