package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"kronoscope/model"
	"kronoscope/ui/internal/control"
)

// A tryTool is a chip in a panel's header, with its key.
type tryTool struct {
	panel *control.Panel
	label string
	key   fyne.KeyName
	help  string
	do    func()

	on         *bool // what it shows, if it is lit by anything
	generative bool  // a classifier has no use for it
	chip       *control.Chip
	content    fyne.CanvasObject
}

func (t *tryTab) listTools() []tryTool {
	image := t.trial
	return []tryTool{
		{panel: t.stages, label: "◀", key: fyne.KeyU, help: "Take the previous test image", do: func() { image.Pick(image.Index() - 1) }},
		{panel: t.stages, label: "image ▶", key: fyne.KeyI, help: "Take the next test image", do: func() { image.Pick(image.Index() + 1) }},
		{panel: t.stages, label: "clear", key: fyne.KeyX, help: "Clear X, to draw on it", do: func() { image.Clear(); t.erasing = false }},
		{panel: t.stages, label: "eraser", key: fyne.KeyZ, help: "Erase with the mouse, or draw", do: func() { t.erasing = !t.erasing }, on: &t.erasing},
		{panel: t.stages, label: "noise", key: fyne.KeyN, help: "Add noise to X", do: image.AddNoise},
		{panel: t.stages, label: "cut", key: fyne.KeyC, help: "Erase a band of X", do: image.Cut},
		{panel: t.stages, label: "restore", key: fyne.KeyR, help: "Fill in what was erased, or else put X′ for X", do: image.Restore, generative: true},
		{panel: t.unit, label: "release", key: fyne.KeyF, help: "Let every held unit go", do: image.Release},
		{panel: t.sequel, label: "step", key: fyne.KeyG, help: "Take one Gibbs step", do: func() { image.Running = false; image.StepChain(t.fit()) }, generative: true},
		{panel: t.sequel, label: "run", key: fyne.KeyH, help: "Let the chain run, or stop it", do: func() { image.Running = !image.Running }, on: &image.Running, generative: true},
		{panel: t.sequel, label: "reset", key: fyne.KeyJ, help: "Put the chain back at X", do: image.ResetChain, generative: true},
	}
}

func (t *tryTab) addTools() {
	for _, tool := range t.listTools() {
		tool.chip = control.NewChip(tool.label, theme.SizeNameCaptionText, tool.do)
		tool.content = t.w.help.On(tool.chip, tool.help+". Key: "+string(tool.key)+".")
		tool.panel.Options.Add(tool.content)
		t.tools = append(t.tools, tool)
	}
}

func (t *tryTab) updateTools(shape model.Shape) {
	for _, tool := range t.tools {
		tool.chip.SetOn(tool.on != nil && *tool.on)
		if control.SetVisible(tool.content, !tool.generative || !shape.Kind.Classifier()) {
			tool.panel.Card.Refresh()
		}
	}
}

func (t *tryTab) hotkeys() []hotkey {
	var keys []hotkey
	for _, tool := range t.listTools() {
		keys = append(keys, onKey(tool.key, tool.help, tool.do))
	}
	return append(keys,
		hotkey{[]fyne.KeyName{fyne.KeyW, fyne.KeyA, fyne.KeyS, fyne.KeyD}, "Choose a hidden unit", func(nth int) {
			t.trial.MoveUnit([]int{-1, 0, 1, 0}[nth], []int{0, -1, 0, 1}[nth])
		}},
		hotkey{[]fyne.KeyName{fyne.KeyQ, fyne.KeyE}, "Lower or raise its value", func(nth int) { t.nudge(0.1 * float32(2*nth-1)) }},
	)
}
