package model

import (
	"encoding/binary"
	"slices"

	"kronoscope/data"
	"kronoscope/model/internal/memo"
)

var (
	meanImages   = memo.Table[struct{}, []float32]{Most: 1}
	spectra      = memo.Table[standardisation, spectrum]{Most: 4}
	knownMoments = memo.Table[standardisation, []pixelMoments]{Most: 4}
)

// MeanImage averages a set of one image or more.
func MeanImage(set *data.Set) []float32 {
	return slices.Clone(meanImages.Get(set, struct{}{}, func() []float32 { return measureMean(set) }))
}

// spectrumOn describes a sample of the set, as the model sees it.
func (m *Model) spectrumOn(set *data.Set) spectrum {
	return spectra.Get(set, m.standardisation(), func() spectrum { return m.spectrumOf(sampleOf(set, momentSample)) })
}

// pixelMomentsOf returns them for each visible layer, over the whole set. They are not to be written to.
func (m *Model) pixelMomentsOf(set *data.Set) []pixelMoments {
	return knownMoments.Get(set, m.standardisation(), func() []pixelMoments { return m.measurePixelMoments(set) })
}

// A standardisation holds the bytes of the numbers by which a model turns pixels into its visible units.
type standardisation string

func (m *Model) standardisation() standardisation {
	var numbers []float32
	for _, v := range m.visible {
		numbers = append(append(numbers, v.scale), v.offset...)
		if m.clips(v) {
			numbers = append(numbers, 0, 1)
		}
	}
	bytes, _ := binary.Append(nil, binary.NativeEndian, numbers) // it fails only on values of no fixed size
	return standardisation(bytes)
}
