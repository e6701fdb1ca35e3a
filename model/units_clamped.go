package model

import "kronoscope/model/internal/kernel"

// clamped units hold pixels that a classifier only conditions on. They have no
// distribution, so they stay as they are, and add nothing to the energy.
type clamped struct{}

func (clamped) describe() Units      { return Units{"clamped", 0, 1} }
func (clamped) modelled() bool       { return false }
func (clamped) hasDeviation() bool   { return false }
func (clamped) linear() bool         { return false }
func (clamped) gain(float64) float64 { return 1 }

func (clamped) mean(*layer, []float32, float32)                        {}
func (clamped) sample(*layer, []float32, float32, *kernel.Noise)       {}
func (clamped) draw(*layer, []float32, *kernel.Noise)                  {}
func (clamped) binarise(*layer, []float32, *kernel.Noise)              {}
func (clamped) inputFor(*layer, []float32)                             {}
func (clamped) energy(*layer, []float32, scaled) float32               { return 0 }
func (clamped) logPartition(*layer, []float32, []float32) float32      { return 0 }
func (clamped) logConstant(*layer) float64                             { return 0 }
func (clamped) independent(*layer, pixelMoments, pixelMoments) float64 { return 0 }

func (clamped) startVisible(l *layer, pixels pixelStats) { l.standardise(pixels.mean, pixels.sd) }
