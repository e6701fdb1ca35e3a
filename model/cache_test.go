package model

import (
	"slices"
	"testing"
)

func TestWhatIsKnownOfASetSuitsEachModel(t *testing.T) {
	shared := blobs(t, 60)
	h := Hyper{Rate: 0.01, Batch: 20, CD: 1, Noise: 0.5}
	// Bernoulli units see the pixels as they are, and Gaussian ones standardised.
	for _, kind := range []Kind{MVGRBM, MVRBM, MVGRBM} {
		got, want := trained(t, kind, shared, h, 3, 1), trained(t, kind, blobs(t, 60), h, 3, 1)
		if got.spectrum != want.spectrum || !slices.Equal(got.m.theta, want.m.theta) {
			t.Errorf("%s learns otherwise from a set that others have used: %v, want %v", kind, got.spectrum, want.spectrum)
		}
		clear(MeanImage(shared)) // it is the caller's own
	}
}
