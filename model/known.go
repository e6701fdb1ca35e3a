package model

import (
	"runtime"
	"slices"
	"sync"
	"weak"

	"kronoscope/data"
)

// setFacts is what has been worked out about a set of images. A sweep starts
// many models on one set, which is immutable.
type setFacts struct {
	mu       sync.Mutex
	mean     []float32
	spectrum spectrum
	seenAs   []float32 // the [Model.outlook] that the spectrum is for
}

var knownSets sync.Map // from weak.Pointer[data.Set] to *setFacts, for as long as the set lives

func factsOf(set *data.Set) *setFacts {
	key := weak.Make(set)
	facts, known := knownSets.LoadOrStore(key, new(setFacts))
	if !known {
		runtime.AddCleanup(set, func(key weak.Pointer[data.Set]) { knownSets.Delete(key) }, key)
	}
	return facts.(*setFacts)
}

// MeanImage averages a set of one image or more.
func MeanImage(set *data.Set) []float32 {
	facts := factsOf(set)
	facts.mu.Lock()
	defer facts.mu.Unlock()
	if facts.mean == nil {
		facts.mean = measureMean(set)
	}
	return slices.Clone(facts.mean)
}

// spectrumOn describes a sample of the set, as the model sees it.
func (m *Model) spectrumOn(set *data.Set) spectrum {
	facts, outlook := factsOf(set), m.outlook()
	facts.mu.Lock()
	defer facts.mu.Unlock()
	if !slices.Equal(facts.seenAs, outlook) {
		facts.spectrum, facts.seenAs = m.spectrumOf(sampleOf(set, momentSample)), outlook
	}
	return facts.spectrum
}

// outlook is all of the model that [batch.put] depends on.
func (m *Model) outlook() (numbers []float32) {
	for _, v := range m.visible {
		numbers = append(append(numbers, v.scale), v.offset...)
		if m.clamps(v) {
			numbers = append(numbers, 0, 1)
		}
	}
	return numbers
}
