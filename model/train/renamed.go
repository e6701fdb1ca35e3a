package train

import "kronoscope/data/field"

const presetPaper = PresetPaper

func formatNumber(v float64) string { return field.FormatNumber(v) }

// Affects is [Setting.Applies].
func (s Setting) Affects(run Settings) bool { return s.Applies(run) }
