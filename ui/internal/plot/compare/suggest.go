package compare

import (
	"slices"

	"kronoscope/data"
	"kronoscope/model/explore"
	"kronoscope/model/train"
)

// Shared lists what the cells of a sweep take from the knobs: the epochs, the model,
// and whatever has been moved from its default. Where the model or the preset is an
// axis, the knobs were set for only one of them, so each keeps its own defaults.
func Shared(base train.Origin, d *data.Dataset, knobs train.Settings, axes []explore.Axis) []train.Choice {
	swept := func(name string) bool {
		return slices.ContainsFunc(axes, func(a explore.Axis) bool { return a.Name == name })
	}
	plain, _ := base.Resolve(d)
	preset, _ := base.Resolve(d, train.Model.From(knobs), train.Preset.From(knobs))
	usual, _ := base.Resolve(d, knobs.Recipe()...)
	sized, _ := base.Resolve(d, append(knobs.Recipe(), train.Hidden.From(knobs))...)
	usual.Preset, usual.Adam, usual.Centred = plain.Preset, preset.Adam, preset.Centred
	sized.Preset, sized.Adam, sized.Centred, sized.Hidden = usual.Preset, usual.Adam, usual.Centred, usual.Hidden
	var choices []train.Choice
	for _, s := range train.Table() {
		moved := s.Get(knobs) != s.Get(usual) && s.Get(knobs) != s.Get(sized) && s.Applies(knobs)
		moved = moved && (!s.Is(train.Holdout) || knobs.Holdout > 0) // a sweep always holds some out
		moved = moved && (!s.Live || !swept(train.Model.Name) && !swept(train.Preset.Name))
		if !swept(s.Name) && (moved || s.Is(train.Model, train.Epochs)) {
			choices = append(choices, s.From(knobs))
		}
	}
	return choices
}
