package ingest

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"kronoscope/data/internal/array"
)

func TestImagesAreRearrangedWithoutACopy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const count, length = 12, 3
		pixels := make([]uint8, count*length)
		for i := range pixels {
			pixels[i] = uint8(i)
		}
		starts := rapid.Permutation(steps(count, length)).Draw(t, "order")[:rapid.IntRange(count/2, count).Draw(t, "kept")]
		var want []uint8
		for _, start := range starts {
			want = append(want, pixels[start:start+length]...)
		}
		train := stack{values: array.OfBytes(pixels), starts: starts[:2], offsets: steps(length, 1)}
		test := train
		test.starts = starts[2:]
		if got := bytesInPlace([]stack{train, test}, length); !slices.Equal(got, want) || &got[0] != &pixels[0] {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
