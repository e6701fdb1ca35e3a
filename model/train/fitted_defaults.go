package train

import (
	"slices"

	"kronoscope/data"
)

// fittedDefaults names the settings of s that have a default which was fitted to the training images.
// Such a default varies a little with the split, and so with the seed and the fold.
func fittedDefaults(s Settings, d Data, train *data.Set) []string {
	if !s.models() {
		return nil
	}
	usual, err := usualSettings(s, d, train, true)
	if err != nil {
		return nil
	}
	var names []string
	for _, setting := range []Setting{Rate, Noise, Decay, Batch, Restart, Balance, Shift} {
		if setting.Get(s) == setting.Get(usual) {
			names = append(names, setting.Name)
		}
	}
	return names
}

// StartsLike reports whether two runs began with the same value of a setting, or each with the default for its own images.
func (r *Run) StartsLike(other *Run, s Setting) bool {
	alike := r.Start.Model == other.Start.Model && r.Start.Preset == other.Start.Preset && r.Start.Hidden == other.Start.Hidden
	byDefault := slices.Contains(r.FittedDefaults, s.Name) && slices.Contains(other.FittedDefaults, s.Name)
	return s.Get(r.Start) == s.Get(other.Start) || alike && byDefault
}
