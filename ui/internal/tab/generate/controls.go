package generate

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/tab"
)

// controls are those in the panels' headers.
type controls struct {
	tools       []tool
	temperature *control.Slider
	degrees     *control.Chip
	class       *control.Picker
	classPlace  fyne.CanvasObject
	classes     []string // that the picker lists
	replay      fyne.CanvasObject
}

// A tool is a chip, with its key.
type tool struct {
	label     string
	key       fyne.KeyName
	help      string
	do        func()
	on        func() bool // nil unless it is lit by anything
	needsData bool

	chip    *control.Chip
	content fyne.CanvasObject
}

func (t *generateTab) listTools() []tool {
	return []tool{
		{
			label: "anneal", key: fyne.KeyM,
			help: "Start from noise, and let the weights in slowly, so that the chains end in likely images",
			do:   func() { t.sampler.restart(byAnnealing) },
		},
		{label: "noise", key: fyne.KeyO, help: "Start the chains from noise", do: func() { t.sampler.restart(fromNoise) }},
		{
			label: "data", key: fyne.KeyT, help: "Start the chains from held-out images", do: func() { t.sampler.restart(fromData) },
			needsData: true,
		},
		{
			label: "run", key: fyne.KeyP, help: "Let the chains run, or stop them",
			do: func() { t.sampler.running = !t.sampler.running }, on: func() bool { return t.sampler.running },
		},
		{
			label: "nearest", key: fyne.KeyV, help: "Put the nearest training image beside each sample, to see whether the model copies",
			do: func() { t.sampler.nearest = !t.sampler.nearest }, on: func() bool { return t.sampler.nearest }, needsData: true,
		},
	}
}

func (t *generateTab) hotkeys() []tab.Hotkey {
	var keys []tab.Hotkey
	for _, each := range t.listTools() {
		keys = append(keys, tab.OnKey(each.key, each.help, each.do))
	}
	return keys
}

var temperatures = control.Track{Min: 0.25, Max: 4, Log: true}

func (t *generateTab) addControls() {
	kit := t.host.Kit()
	t.sheet.Options.Layout = layout.NewCustomPaddedHBoxLayout(3)
	t.class = kit.NewChoicePicker()
	t.classPlace = container.NewCenter(control.Wide(8,
		kit.Help.On(t.class, "The class to draw. With \"any class\", each chain draws its own as it goes.")))
	t.sheet.Options.Add(t.classPlace)
	for _, each := range t.listTools() {
		each.chip = control.NewChip(each.label, theme.SizeNameCaptionText, each.do)
		if each.on != nil {
			each.chip.AsSwitch()
		}
		each.content = kit.Help.On(each.chip, each.help+". Key: "+string(each.key)+".")
		t.sheet.Options.Add(each.content)
		t.tools = append(t.tools, each)
	}

	const help = "The temperature. Below 1 the chains keep to the most probable images, and above 1 they wander."
	t.temperature = control.NewSlider(temperatures)
	t.temperature.OnMoved = func(v float64) { t.sampler.temperature = v }
	t.degrees = control.NewChip("", theme.SizeNameCaptionText, func() { t.sampler.temperature = 1 })
	t.sheet.Options.Add(control.Wide(4.4, kit.Help.On(t.degrees, help+" Click to put it back to 1, which is the model itself.")))
	t.sheet.Options.Add(container.NewCenter(control.Wide(6, control.Pad(0, -4, kit.Help.Slider(t.temperature, help)))))

	replay := control.NewChip("Measure along the run", theme.SizeNameCaptionText, func() { t.host.Report(t.host.Session().RebuildHistory()) })
	t.replay = kit.Help.On(replay, "A file holds only a run's end. This trains it again for its earlier moments, which takes as long as it did.")
	t.likelihood.Options.Add(t.replay)
}

// ask holds the chains to a class. They anneal again, since one seldom leaves an image of another.
func (t *generateTab) ask(class int) {
	t.sampler.class = class
	if class != anyClass {
		t.sampler.restart(byAnnealing)
	}
}

func (t *generateTab) listClasses(classes []string) {
	const each = "each class"
	askEach := func() {
		t.ask(eachInTurn)
		t.class.Display(each)
	}
	choices := []control.Choice{{Label: each, Pick: askEach}, {Label: "any class", Pick: func() { t.ask(anyClass) }}}
	for _, name := range classes {
		choices = append(choices, control.Choice{Label: name, Pick: func() {
			if class := slices.Index(t.classes, name); class >= 0 {
				t.ask(class)
			} else { // other data has come while the list was open
				askEach()
			}
		}})
	}
	t.classes, t.sampler.class = classes, eachInTurn
	t.class.SetChoices(choices)
	t.class.Display(each)
}

func (t *generateTab) updateControls() {
	s := t.host.Session()
	for _, each := range t.tools {
		each.chip.SetOn(each.on != nil && each.on())
		control.SetVisibleIn(t.sheet.Card, each.content, !each.needsData || s.Data() != nil)
	}
	t.temperature.Display(t.sampler.temperature)
	t.degrees.SetLabel(fmt.Sprintf("T = %.2g", t.sampler.temperature))
	t.degrees.SetOn(t.sampler.temperature != 1)

	control.SetVisibleIn(t.likelihood.Card, t.replay, s.LikelihoodLacksHistory())

	shape := s.Run().Shape()
	if classes := s.Run().Data.Classes; t.class.Options == nil || !slices.Equal(classes, t.classes) {
		t.listClasses(classes)
	}
	control.SetVisibleIn(t.sheet.Card, t.classPlace, shape.Predicts())
	control.SetVisibleIn(t.sheet.Card, t.sheet.Options, shape.Generates())
}
