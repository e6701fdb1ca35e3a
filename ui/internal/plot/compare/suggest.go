package compare

import (
	"math"
	"slices"
	"strconv"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/explore"
	"kronoscope/model/train"
)

// Around suggests values of a setting to sweep, on both sides of the one that a run has.
func Around(s train.Setting, r *train.Run) []string {
	now, _ := strconv.ParseFloat(s.Get(r.Settings), 64)
	var values []string
	times := func(centre float64, factors ...float64) {
		for _, factor := range factors {
			v, _ := strconv.ParseFloat(strconv.FormatFloat(centre*factor, 'g', 2, 64), 64)
			if s.Whole {
				v = math.Round(v)
			}
			values = append(values, strconv.FormatFloat(min(max(v, s.Min), s.Max), 'f', -1, 64))
		}
	}
	switch s.Name {
	case "model":
		for _, kind := range model.Kinds() {
			needsLabels := model.Shape{Kind: kind}.Predicts()
			if !needsLabels || len(r.Data.Classes) > 1 {
				values = append(values, string(kind))
			}
		}
	case "hidden":
		for _, factor := range []float64{1.0 / 3, 2.0 / 3, 1, 4.0 / 3} {
			side := func(n int) int { return int(min(max(math.Round(float64(n)*factor), s.Min), s.Max)) }
			values = append(values, data.Size{Rows: side(r.Settings.Hidden.Rows), Cols: side(r.Settings.Hidden.Cols)}.String())
		}
	case "lr":
		times(now, 0.1, 0.3, 1, 3, 10)
	case "momentum":
		times(1, 0, 0.5, 0.9, 0.99)
	case "decay":
		times(1, 0, 1e-4, 1e-3, 1e-2, 0.1)
	case "cd":
		times(1, 1, 2, 5)
	case "terms":
		times(1, 1, 2, 4, 8)
	case "generative":
		times(1, 0, 0.05, 0.2, 1)
	case "sparsity":
		times(1, 0, 0.05, 0.1, 0.2)
	case "gain-cap":
		values = []string{"0.9", "0.99", "0.999"}
	case "shift":
		times(1, 0, 1, 2)
	default:
		if s.Choices != nil {
			return s.Choices
		}
		times(now, 0.25, 0.5, 1, 2, 4)
	}
	return slices.Compact(values)
}

// Shared lists what the cells of a sweep take from the knobs: the epochs, the model,
// and whatever has been moved from its default. Where the model or the preset is an
// axis, the knobs were set for only one of them, so each keeps its own defaults.
func Shared(d *data.Dataset, knobs train.Settings, axes []explore.Axis) []train.Choice {
	swept := func(name string) bool {
		return slices.ContainsFunc(axes, func(a explore.Axis) bool { return a.Name == name })
	}
	kind := []train.Choice{{Name: "model", Value: string(knobs.Model)}, {Name: "preset", Value: knobs.Preset}}
	plain, _ := train.Resolve(d)
	usual, _ := train.Resolve(d, kind...)
	sized, _ := train.Resolve(d, append(kind, train.Choice{Name: "hidden", Value: knobs.Hidden.String()})...)
	usual.Preset, sized.Preset, sized.Hidden = plain.Preset, plain.Preset, usual.Hidden
	var choices []train.Choice
	for _, s := range train.Table() {
		moved := s.Get(knobs) != s.Get(usual) && s.Get(knobs) != s.Get(sized) && s.Applies(knobs)
		moved = moved && (s.Name != "holdout" || knobs.Holdout > 0) // a sweep always holds some out
		moved = moved && (!s.Live || !swept("model") && !swept("preset"))
		if !swept(s.Name) && (moved || s.Name == "model" || s.Name == "epochs") {
			choices = append(choices, train.Choice{Name: s.Name, Value: s.Get(knobs)})
		}
	}
	return choices
}
