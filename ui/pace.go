package ui

import (
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/lesson"
)

// paces are the stops of the pace slider: how long a whole run takes.
var paces = []time.Duration{
	time.Hour, 20 * time.Minute, 5 * time.Minute, 2 * time.Minute, time.Minute,
	20 * time.Second, 10 * time.Second, 5 * time.Second, 0,
}

// paceSlider lies beside the timeline, and says how quickly the run goes along it.
type paceSlider struct {
	w       *window
	content fyne.CanvasObject
	slider  *control.Slider
	label   *control.Text
}

func newPaceSlider(w *window) *paceSlider {
	const help = "How long the whole run takes, from slow motion to full speed. It never changes what is learned."
	p := &paceSlider{
		w: w, slider: control.NewSlider(control.Track{Max: float64(len(paces) - 1), Whole: true}), label: control.NewCaption(""),
	}
	p.label.Ems = 8.2
	p.slider.OnMoved = func(stop float64) { w.session.SetPace(paces[int(stop)]) }
	slider := control.Wide(9.5, control.Pad(10, -4, w.kit.Help.Slider(p.slider, help)))
	p.content = w.lessons.MayHide(container.NewHBox(slider, w.kit.Help.On(p.label, help)), lesson.Pace)
	return p
}

func (p *paceSlider) update() {
	pace := p.w.session.Pace()
	// a lesson's pace may lie between two stops
	p.slider.Display(float64(slices.IndexFunc(paces, func(stop time.Duration) bool { return stop <= pace })))
	p.label.Set("pace: " + paceText(pace))
}

func paceText(whole time.Duration) string {
	switch {
	case whole == 0:
		return "full speed"
	case whole < time.Minute:
		return fmt.Sprintf("%.0f s", whole.Seconds())
	}
	return fmt.Sprintf("%.0f min", whole.Minutes())
}
