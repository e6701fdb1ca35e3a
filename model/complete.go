package model

import (
	"context"
	"fmt"
	"slices"
)

// Complete draws n ways to fill in an image, from the model's distribution over the missing pixels given the others.
// What the image holds where it is missing has no say.
//
// Each is the end of a Gibbs chain that was annealed over so many steps with the known pixels held. As
// in [Model.Sample], the pixels are means given a draw of the hidden layer, and are not clamped. Of a stack, only the
// lowest layer can hold pixels, so the distribution is that layer's.
func (m *Model) Complete(ctx context.Context, image []float32, missing []bool, n, steps int, seed uint64) ([]float32, error) {
	m = m.Layers()[0]
	if size := m.shape.pixels(); len(image) != size || len(missing) != size {
		return nil, fmt.Errorf("the model takes %d pixels, and the image has %d and its mask %d", size, len(image), len(missing))
	}
	chains, err := m.NewChains(n, nil, seed)
	if err != nil {
		return nil, err
	}
	withKnown := func(images []float32) []float32 {
		for one := range slices.Chunk(images, len(image)) {
			for i, pixel := range image {
				if !missing[i] {
					one[i] = pixel
				}
			}
		}
		return images
	}
	chains.Anneal(steps)
	for k := 0; k < steps && ctx.Err() == nil; k++ {
		chains.putAll(withKnown(chains.Images()))
		chains.Step()
	}
	return withKnown(chains.Means()), ctx.Err()
}
