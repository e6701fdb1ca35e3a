package ui

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/knob"
	"kronoscope/ui/internal/lesson"
)

// presenter makes the screen a stage: one or two panels in large type, under the model's name and the three knobs.
// The status bar's sentence comes back only to warn.
type presenter struct {
	w       *window
	content *fyne.Container

	on            bool
	wasFullScreen bool
	wasSize       fyne.Size

	play           *control.Button
	knobs          []knob.Slim
	name, progress *control.Text
}

func newPresenter(w *window) *presenter {
	p := &presenter{w: w}
	p.play = control.NewButton("", theme.MediaPlayIcon(), w.playOrPause)
	p.play.Importance = widget.HighImportance
	play := w.lessons.MayHide(container.NewCenter(control.Wide(3.5, w.kit.Help.On(p.play, "Train, or pause. Key: space."))),
		lesson.Training)

	knobs := container.NewGridWithRows(1)
	for _, setting := range mainKnobs {
		k := knob.NewSlim(w.sidebar.knobs[setting.Name])
		p.knobs = append(p.knobs, k)
		knobs.Add(container.NewStack(k.Content)) // which keeps its place while it is hidden
	}

	p.name, p.progress = control.NewText(""), control.NewCaption("")
	p.name.Bold, p.name.Ems, p.progress.Ems = true, 17, 17
	left := container.NewHBox(play, control.Pad(8, 0, control.Column(0, p.name, p.progress)))
	leave := w.kit.Help.On(control.NewChip("leave", theme.SizeNameCaptionText, p.toggle),
		"Stop presenting. Key: Esc.\n1 to 4 choose a panel, PgUp and PgDn a page, K shows every knob, and F1 lists the other keys.")

	controls := container.NewStack(w.ownRun.folding(container.NewBorder(nil, nil, left, nil, knobs)), w.ownRun.bar.place)
	p.content = control.Pad(0, 2, container.NewBorder(nil, nil, nil, leave, controls))
	p.content.Hide()
	return p
}

func (p *presenter) toggle() {
	p.on, p.w.kit.OnStage, p.w.sidebar.wanted = !p.on, !p.on, nil
	if p.on {
		p.wasFullScreen, p.wasSize = p.w.FullScreen(), p.w.Canvas().Size()
		p.w.notices.news.Hide()
	}
	p.w.Canvas().Unfocus()
	p.w.sidebar.update()
	p.update() // the type must be small again before the window is
	p.w.SetFullScreen(p.on || p.wasFullScreen)
	if !p.w.FullScreen() {
		p.w.Resize(p.wasSize)
	}
}

// Layout implements [fyne.Layout] for the whole window, as a stack.
func (*presenter) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	layout.NewStackLayout().Layout(objects, size)
}

// MinSize implements [fyne.Layout]. The parts fold to fit, and none may push the window beyond the screen.
func (*presenter) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(leastWidth, leastHeight-menuBarHeight)
}

// textScale suits the type to the screen, so that a slide looks the same at any resolution.
func (p *presenter) textScale() float32 {
	const at720p = 1.35
	if !p.on {
		return 0
	}
	size := p.w.Canvas().Size()
	// In steps, since each new size of type is laid out afresh.
	return max(1, float32(math.Floor(float64(20*at720p*min(size.Width/1280, size.Height/690))))/20)
}

func (p *presenter) update() {
	w := p.w
	moved := control.SetVisible(p.content, p.on)
	moved = control.SetVisible(w.toolbar.content, !p.on) || moved
	moved = control.SetVisible(w.status.track, !p.on) || moved
	moved = control.SetVisible(w.status.content, !p.on || w.status.warns) || moved
	if panels := w.tabs.current.Panels; panels != nil {
		panels.SetStaging(p.staging())
	}
	if look := control.CurrentTheme(); look.TextScale != p.textScale() {
		look.TextScale = p.textScale()
		setTheme(w.app, w.Window, look)
		w.menuStale = true // Fyne makes room for a taller menu bar only when it is set anew
	} else if moved {
		w.Content().Refresh()
	}
	if !p.on {
		return
	}
	if icon := w.toolbar.play.Icon; p.play.Icon != icon {
		p.play.SetIcon(icon)
	}
	control.SetEnabled(p.play, w.session.Data() != nil)
	for _, k := range p.knobs {
		k.Update()
	}
	p.name.Set(w.runTitle())
	p.progress.Set("epoch " + w.toolbar.epoch.String() + " · error " + w.toolbar.testError.String())
}

// staging is how the panels show. A lesson speaks of any of them, and chooses for itself.
func (p *presenter) staging() control.Staging {
	switch {
	case !p.on:
		return control.OffStage
	case p.w.session.InLesson():
		return control.AllOnStage
	}
	return control.FewOnStage
}
