package model

import (
	"runtime"
	"slices"
	"sync"
	"weak"

	"kronoscope/data"
)

// setCache keeps what has been worked out about a set of images. A sweep starts
// many models on one set, which is immutable.
type setCache struct {
	mu          sync.Mutex
	mean        []float32
	spectrum    spectrum
	spectrumKey []float32 // the [Model.standardisation] that the spectrum is for
	inputs      map[inputsKey]*data.Set
}

var setCaches sync.Map // from weak.Pointer[data.Set] to *setCache, for as long as the set lives

func cacheOf(set *data.Set) *setCache {
	key := weak.Make(set)
	cache, known := setCaches.LoadOrStore(key, new(setCache))
	if !known {
		runtime.AddCleanup(set, func(key weak.Pointer[data.Set]) { setCaches.Delete(key) }, key)
	}
	return cache.(*setCache)
}

// MeanImage averages a set of one image or more.
func MeanImage(set *data.Set) []float32 {
	cache := cacheOf(set)
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.mean == nil {
		cache.mean = measureMean(set)
	}
	return slices.Clone(cache.mean)
}

// spectrumOn describes a sample of the set, as the model sees it.
func (m *Model) spectrumOn(set *data.Set) spectrum {
	cache, standardisation := cacheOf(set), m.standardisation()
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if !slices.Equal(cache.spectrumKey, standardisation) {
		cache.spectrum, cache.spectrumKey = m.spectrumOf(sampleOf(set, momentSample)), standardisation
	}
	return cache.spectrum
}

// standardisation lists the numbers by which the model turns pixels into its visible units. The spectrum depends on nothing else of it.
func (m *Model) standardisation() (numbers []float32) {
	for _, v := range m.visible {
		numbers = append(append(numbers, v.scale), v.offset...)
		if m.clips(v) {
			numbers = append(numbers, 0, 1)
		}
	}
	return numbers
}
