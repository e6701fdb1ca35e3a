package toy

import (
	"context"
	"math"
)

// A Capacity is the share of random patterns that a memory recalls, at each of some rising loads in patterns a unit.
type Capacity struct{ Loads, Recalled []float64 }

// MeasureCapacity has a memory of so many units store ever more random patterns, and puts about so many to the [Trial] at each load.
// Once it has recalled none it is not tried further.
func MeasureCapacity(ctx context.Context, store func([]Pattern) (Memory, error), units, trials int, loads []float64) (c Capacity, err error) {
	rng := NewRand(1, 0)
	for _, load := range loads {
		var tried, recalled float64
		for tried < float64(trials) {
			patterns := make([]Pattern, max(int(load*float64(units)+0.5), 1))
			for i := range patterns {
				patterns[i] = RandomPattern(units, rng)
			}
			memory, err := store(patterns)
			if err != nil {
				return c, err
			}
			patterns = patterns[:min(len(patterns), trials)]
			share := Try(memory, patterns, rng).Share
			tried, recalled = tried+float64(len(patterns)), recalled+share*float64(len(patterns))
		}
		c.Loads, c.Recalled = append(c.Loads, load), append(c.Recalled, recalled/tried)
		if recalled == 0 || ctx.Err() != nil {
			break
		}
	}
	return c, ctx.Err()
}

// StoreByHopfield is [NewHopfield] for [MeasureCapacity].
func StoreByHopfield(patterns []Pattern) (Memory, error) { return NewHopfield(patterns), nil }

// StoreInRBM is [NewRBM] likewise.
func StoreInRBM(patterns []Pattern) (Memory, error) { return NewRBM(patterns, 1) }

// Limit is the load at which the memory first fails on more than a tenth of its patterns, or NaN if it never does.
func (c Capacity) Limit() float64 {
	const most = 0.9
	for i := 1; i < len(c.Loads); i++ {
		if above, below := c.Recalled[i-1], c.Recalled[i]; above >= most && below < most {
			return c.Loads[i-1] + (c.Loads[i]-c.Loads[i-1])*(above-most)/(above-below)
		}
	}
	return math.NaN()
}
