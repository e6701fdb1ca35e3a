package table

import (
	"slices"

	"kronoscope/model/train"
)

// A RepeatIndex numbers some runs, and finds those that another may repeat without looking at the rest.
type RepeatIndex map[repeatKey][]int

// Two runs that are [Repeats] share one of their keys.
type repeatKey struct {
	recipe
	rate, noise float64 // 0 for a default that was fitted to the images
}

func repeatKeys(r *train.Run) (keys []repeatKey) {
	spellings := func(s train.Setting) []float64 {
		if slices.Contains(r.FittedDefaults, s.Name) {
			return []float64{s.Number(r.Start), 0}
		}
		return []float64{s.Number(r.Start)}
	}
	for _, rate := range spellings(train.Rate) {
		for _, noise := range spellings(train.Noise) {
			keys = append(keys, repeatKey{recipeOf(r), rate, noise})
		}
	}
	return keys
}

// Add gives a run a number.
func (x RepeatIndex) Add(r *train.Run, number int) {
	for _, key := range repeatKeys(r) {
		x[key] = append(x[key], number)
	}
}

// Find returns the lowest number that suits, of the runs that r may repeat, or −1.
func (x RepeatIndex) Find(r *train.Run, suits func(number int) bool) int {
	found := -1
	for _, key := range repeatKeys(r) {
		if i := slices.IndexFunc(x[key], suits); i >= 0 && (found < 0 || x[key][i] < found) {
			found = x[key][i]
		}
	}
	return found
}
