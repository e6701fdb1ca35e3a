package try

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/tab"
)

// A tool is a chip in a panel's header, with its key.
type tool struct {
	panel *control.Panel
	label string
	key   fyne.KeyName
	help  string
	do    func()

	on         *bool       // what it shows, if it is lit by anything
	generative bool        // a classifier has no use for it
	onlyIf     func() bool // if set, says whether it has any use
	chip       *control.Chip
	content    fyne.CanvasObject
}

func (t *tryTab) listTools() []tool {
	image := t.state
	return []tool{
		{panel: t.stages, label: "◀", key: fyne.KeyU, help: "Take the previous held-out image", do: func() {
			image.Pick(image.Index() - 1)
		}},
		{panel: t.stages, label: "image ▶", key: fyne.KeyI, help: "Take the next held-out image", do: func() {
			image.Pick(image.Index() + 1)
		}},
		{panel: t.stages, label: "clear", key: fyne.KeyX, help: "Clear X, to draw on it", do: func() { image.Clear(); t.erasing = false }},
		{
			panel: t.stages, label: "eraser", key: fyne.KeyZ, help: "Erase with the mouse, or draw", do: func() { t.erasing = !t.erasing },
			on: &t.erasing,
		},
		{
			panel: t.stages, label: "centre", key: fyne.KeyB, help: "Centre and scale a drawing, or not", do: image.ToggleCentring,
			on: &t.centring, onlyIf: image.CanCentre,
		},
		{panel: t.stages, label: "noise", key: fyne.KeyN, help: "Add noise to X", do: image.AddNoise},
		{panel: t.stages, label: "cut", key: fyne.KeyC, help: "Erase a band of X", do: image.Cut},
		{panel: t.stages, label: "half", key: fyne.KeyL, help: "Erase the lower half of X", do: image.CutHalf},
		{
			panel: t.stages, label: "restore", key: fyne.KeyR, help: "Fill in what was erased, or else put X′ for X", do: image.Restore,
			generative: true,
		},
		{panel: t.unit, label: "release", key: fyne.KeyF, help: "Let every held unit go", do: image.Release},
		{
			panel: t.chain, label: "step", key: fyne.KeyG, help: "Take one Gibbs step",
			do: func() { image.Running = false; image.StepChain(t.fit()) }, generative: true,
		},
		{
			panel: t.chain, label: "run", key: fyne.KeyH, help: "Let the chain run, or stop it",
			do: func() { image.Running = !image.Running }, on: &image.Running, generative: true,
		},
		{panel: t.chain, label: "reset", key: fyne.KeyJ, help: "Put the chain back at X", do: image.ResetChain, generative: true},
	}
}

func (t *tryTab) addTools() {
	for _, each := range t.listTools() {
		each.chip = control.NewChip(each.label, theme.SizeNameCaptionText, each.do)
		if each.on != nil {
			each.chip.AsSwitch()
		}
		each.content = t.host.Kit().Help.On(each.chip, each.help+". Key: "+string(each.key)+".")
		each.panel.Options.Add(each.content)
		t.tools = append(t.tools, each)
	}
}

func (t *tryTab) updateTools(shape model.Shape) {
	t.centring = !t.state.AsDrawn
	for _, each := range t.tools {
		each.chip.SetOn(each.on != nil && *each.on)
		control.SetVisibleIn(each.panel.Card, each.content, (!each.generative || shape.Generates()) &&
			(each.onlyIf == nil || each.onlyIf()))
	}
}

func (t *tryTab) hotkeys() []tab.Hotkey {
	var keys []tab.Hotkey
	for _, each := range t.listTools() {
		keys = append(keys, tab.OnKey(each.key, each.help, each.do))
	}
	return append(keys,
		tab.Hotkey{Keys: []fyne.KeyName{fyne.KeyW, fyne.KeyA, fyne.KeyS, fyne.KeyD}, Help: "Choose a hidden unit", Do: func(nth int) {
			t.state.MoveUnit([]int{-1, 0, 1, 0}[nth], []int{0, -1, 0, 1}[nth])
		}},
		tab.Hotkey{Keys: []fyne.KeyName{fyne.KeyQ, fyne.KeyE}, Help: "Lower or raise its value", Do: func(nth int) {
			t.nudge(0.1 * float32(2*nth-1))
		}},
	)
}
