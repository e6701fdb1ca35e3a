package kernel

import "math"

// PowerIteration turns the rows of each basis, in place, into the leading eigenvectors of a linear
// map, the strongest first. A round makes the rows orthonormal and calls apply, which must replace
// them by their images and say whether to go on. Several bases serve a map that couples them.
//
// The rows end orthonormal, or zero where the map leaves nothing. The result estimates the largest
// eigenvalue: it is the length that apply last gave to the first row of the first basis.
func PowerIteration(rounds int, apply func() (more bool), bases ...Matrix) float32 {
	normalise(bases)
	var eigenvalue float32
	for range rounds {
		more := apply()
		eigenvalue = Norm(bases[0].Row(0))
		normalise(bases)
		if !more {
			break
		}
	}
	return eigenvalue
}

// Norm returns the Euclidean length of x.
func Norm(x []float32) float32 { return float32(math.Sqrt(float64(Dot(x, x)))) }

func normalise(bases []Matrix) {
	for _, m := range bases {
		// A lone row needs only dividing by its length, unless that under- or overflows.
		// Trained weights depend on how this rounds.
		first := m.Row(0)
		if length := Norm(first); m.Rows == 1 && length > 1e-15 && length <= math.MaxFloat32 {
			Scale(first, 1/length, first)
		} else {
			Orthonormalise(m)
		}
	}
}
