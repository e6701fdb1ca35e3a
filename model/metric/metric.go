// Package metric measures models: reconstruction error, accuracy, and the
// baselines and limits that those stand beside.
//
// Results do not depend on the number of threads; 0 threads means every core.
// Every measure fails when its context ends, and on input that it cannot read:
// no model, no images, or images of another size.
package metric

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

// chunkOf returns how many images of so many pixels one thread takes at a time.
func chunkOf(pixels int) int { return min(max(1<<23/pixels, 1), 64) }

// pixels returns images [from, to) of the set, end to end, in buffer if that is large enough.
func pixels(buffer []float32, set *data.Set, from, to int) []float32 {
	size := set.Rows * set.Cols
	end := (to - from) * size
	buffer = slices.Grow(buffer[:0], end+size)
	images, zeros := buffer[:end], buffer[end:end+size]
	clear(zeros)
	for i := from; i < to; i++ {
		dst := images[(i-from)*size:][:size]
		if raw := set.Bytes(i); raw != nil {
			kernel.Prefetch(set.Bytes(min(i+2, to-1)))
			kernel.Widen(dst, raw, 1.0/255, zeros)
		} else {
			set.Image(i, dst)
		}
	}
	return images
}

var chunks = sync.Pool{New: func() any { return new([]float32) }}

// withPixels calls do with the images [from, to) of the set, in a pooled buffer that it must not keep.
func withPixels(set *data.Set, from, to int, do func(images []float32)) {
	buffer := chunks.Get().(*[]float32)
	defer chunks.Put(buffer)
	*buffer = pixels(*buffer, set, from, to)
	do(*buffer)
}

// eachChunk calls do with the set's images, a few at a time and concurrently.
func eachChunk(ctx context.Context, set *data.Set, threads int, do func(from int, images []float32)) error {
	chunk := chunkOf(set.Rows * set.Cols)
	return team.Each(ctx, threads, (set.Len()+chunk-1)/chunk, func(part int) {
		from := part * chunk
		withPixels(set, from, min(from+chunk, set.Len()), func(images []float32) { do(from, images) })
	})
}

// Sample returns up to n of the set's images, evenly spread through it.
func Sample(set *data.Set, n int) *data.Set {
	if set == nil || n >= set.Len() {
		return set
	}
	indices := make([]int, max(n, 0))
	for i := range indices {
		indices[i] = i * set.Len() / n
	}
	return set.Subset(indices)
}

// Features returns the means of the hidden layer for each image of the set.
func Features(ctx context.Context, m *model.Model, set *data.Set, threads int) ([][]float32, error) {
	if err := checkInput(m, "images", set); err != nil {
		return nil, err
	}
	hidden, features := m.Shape().Hidden, make([][]float32, set.Len())
	err := eachChunk(ctx, set, threads, func(from int, images []float32) {
		copy(features[from:], slices.Collect(slices.Chunk(m.Hidden(images), hidden.Rows*hidden.Cols)))
	})
	if err != nil {
		return nil, err
	}
	return features, nil
}

// ReconstructionError returns the mean of ‖X − X′‖/‖X‖ over the set, leaving out
// nearly black images: those whose norm is below a tenth of the median. X′ is not clamped.
// Colour and whitened images are compared as [data.Set.ForError] gives them.
// It fails for a model that reconstructs nothing.
func ReconstructionError(ctx context.Context, m *model.Model, set *data.Set, threads int) (float64, error) {
	if err := checkInput(m, "images", set); err != nil {
		return 0, err
	}
	if shape := m.Shape(); !shape.Reconstructs() {
		return 0, fmt.Errorf("%s reconstructs nothing, so it has no reconstruction error", shape.Kind.Title())
	}
	return relativeError(ctx, set, threads, func(buffer, images []float32) []float32 {
		again := m.AppendReconstruct(buffer, images)
		set.ForError(images)
		set.ForError(again)
		return again
	})
}

// relativeError compares the images, as reconstruct leaves them, with what it returns.
func relativeError(ctx context.Context, set *data.Set, threads int, reconstruct func(buffer, images []float32) []float32) (float64, error) {
	size := set.Rows * set.Cols
	var signed atomic.Bool
	energies, distances := make([]float64, set.Len()), make([]float64, set.Len())
	err := eachChunk(ctx, set, threads, func(from int, images []float32) {
		buffer := chunks.Get().(*[]float32)
		defer chunks.Put(buffer)
		again := reconstruct((*buffer)[:0], images)
		*buffer = again
		if slices.Min(images[:size]) < -1e-3 {
			signed.Store(true)
		}
		for i := range len(images) / size {
			x := images[i*size:][:size]
			energies[from+i], distances[from+i] = float64(kernel.Dot(x, x)), float64(kernel.Distance(x, again[i*size:][:size]))
		}
	})
	var sum, n, black float64
	if !signed.Load() { // signed features have no black: faint ones are common, and all count
		black = blackBelow(energies)
	}
	for i, energy := range energies {
		if energy > black {
			sum, n = sum+math.Sqrt(distances[i]/energy), n+1
		}
	}
	return sum / max(n, 1), err
}

// blackBelow returns the ‖X‖² up to which an image counts as black. Any error is huge
// beside such a norm, so one dark frame would decide the mean.
func blackBelow(energies []float64) float64 {
	const share = 0.1
	lit := slices.DeleteFunc(slices.Clone(energies), func(energy float64) bool { return energy == 0 })
	if len(lit) == 0 {
		return 0
	}
	slices.Sort(lit)
	return share * share * lit[len(lit)/2]
}

// FreeEnergies returns the free energy of each image.
func FreeEnergies(ctx context.Context, m *model.Model, set *data.Set, threads int) ([]float64, error) {
	if err := checkInput(m, "images", set); err != nil {
		return nil, err
	}
	each := make([]float64, set.Len())
	return each, eachChunk(ctx, set, threads, func(from int, images []float32) { copy(each[from:], m.FreeEnergy(images)) })
}

// FreeEnergy returns the mean free energy of the set's images.
func FreeEnergy(ctx context.Context, m *model.Model, set *data.Set, threads int) (float64, error) {
	each, err := FreeEnergies(ctx, m, set, threads)
	if err != nil {
		return 0, err
	}
	var sum float64
	for _, f := range each {
		sum += f
	}
	return sum / float64(len(each)), nil
}

// Pixels gives every image of a small set, end to end.
func Pixels(set *data.Set) []float32 {
	size := set.Rows * set.Cols
	all := make([]float32, set.Len()*size)
	for i := range set.Len() {
		set.Image(i, all[i*size:])
	}
	return all
}

// ImageError is ‖X − X′‖/‖X‖ for one image, in the values that convert, such as [data.Set.ForError], makes of both.
func ImageError(convert func([]float32), image, reconstruction []float32) float64 {
	image, reconstruction = slices.Clone(image), slices.Clone(reconstruction)
	convert(image)
	convert(reconstruction)
	return distance(image, reconstruction) / distance(image, make([]float32, len(image)))
}
