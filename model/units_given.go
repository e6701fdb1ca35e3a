package model

import "kronoscope/model/internal/kernel"

// given units hold pixels that a classifier only conditions on. They have no
// distribution, so they stay as they are, and add nothing to the energy.
type given struct{}

func (given) describe() Units      { return Units{"given", 0, 1} }
func (given) modelled() bool       { return false }
func (given) hasDeviation() bool   { return false }
func (given) linear() bool         { return false }
func (given) gain(float64) float64 { return 1 }

func (given) mean(*layer, []float32, float32)                        {}
func (given) sample(*layer, []float32, float32, *kernel.Noise)       {}
func (given) observe(*layer, []float32, *kernel.Noise)               {}
func (given) inputFor(*layer, []float32)                             {}
func (given) energy(*layer, []float32, scaled) float32               { return 0 }
func (given) logPartition(*layer, []float32, []float32) float32      { return 0 }
func (given) logConstant(*layer) float64                             { return 0 }
func (given) independent(*layer, pixelMoments, pixelMoments) float64 { return 0 }

func (given) startVisible(l *layer, pixels pixelStats) { l.standardise(pixels.mean, pixels.sd) }
