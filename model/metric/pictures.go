package metric

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"kronoscope/data"
	"kronoscope/model"
)

// Roughness is the size of the differences between neighbouring pixels of a picture, beside that of the pixels.
func Roughness(picture []float32, cols int) float64 {
	var differences, squares float64
	for i, v := range picture {
		squares += float64(v) * float64(v)
		if i%cols > 0 {
			differences += math.Pow(float64(v-picture[i-1]), 2)
		}
		if i >= cols {
			differences += math.Pow(float64(v-picture[i-cols]), 2)
		}
	}
	return math.Sqrt(differences / squares)
}

// Likeness is the correlation, of either sign, between an image and the filter that is most like it,
// averaged over some of the images. The filters are of one layer, and are compared with an image's first.
func Likeness(filters [][]float32, images *data.Set) float64 {
	const compared = 100
	var patterns [][]float64
	for _, filter := range filters {
		patterns = append(patterns, normalised(filter))
	}
	sample, sum := Sample(images, compared), 0.0
	for i := range sample.Len() {
		image, best := normalised(pixels(nil, sample, i, i+1)[:len(filters[0])]), 0.0
		for _, pattern := range patterns {
			best = max(best, math.Abs(floats.Dot(image, pattern)))
		}
		sum += best
	}
	return sum / float64(sample.Len())
}

// normalised is a picture less its mean shade, at a length of 1. The dot product of two is their correlation.
func normalised(picture []float32) []float64 {
	values := make([]float64, len(picture))
	for i, v := range picture {
		values[i] = float64(v)
	}
	floats.AddConst(-floats.Sum(values)/float64(len(values)), values)
	if length := floats.Norm(values, 2); length > 0 {
		floats.Scale(1/length, values)
	}
	return values
}

// RealAndNoise gives up to n of the set's images, and as many of noise. Each pixel of
// the noise comes from another image, so it has the data's shades and none of its
// structure.
func RealAndNoise(shape model.Shape, set *data.Set, n int) (images, noise []float32) {
	sample, size := Sample(set, n), set.Rows*set.Cols
	rng := rand.New(rand.NewPCG(1, 1))
	images, noise = make([]float32, sample.Len()*size), make([]float32, sample.Len()*size)
	for i := range sample.Len() {
		sample.Image(i, images[i*size:][:size])
	}
	area := shape.Image.Rows * shape.Image.Cols
	for pixel := range area {
		for to, from := range rng.Perm(sample.Len()) {
			for at := pixel; at < size; at += area { // a colour's layers stay together
				noise[to*size+at] = images[from*size+at]
			}
		}
	}
	return images, noise
}
