package model

import (
	"math"
	"slices"
	"testing"
)

// With one pixel missing, its distribution given the others is exp(−F) along a line.
func TestCompletionsFollowTheDistributionGivenTheKnownPixels(t *testing.T) {
	const n, pixel = 3000, 1
	eachGenerativeShape(t, func(t *testing.T, m *Model) {
		o, size := oracleOf(m), m.shape.pixels()
		image, missing, shades := make([]float64, size), make([]bool, size), []float64{0, 1}
		for i := range image {
			image[i] = float64(i % 2)
		}
		if missing[pixel] = true; o.has("Sigma") {
			shades = nil
			for step := -60; step <= 60; step++ {
				shades = append(shades, o.origin[pixel]+o.scale[pixel]*float64(step)/5)
			}
		}
		var total, mean, square float64
		for _, image[pixel] = range shades {
			p := math.Exp(-o.marginalFreeEnergy(o.standardised(image)))
			total, mean, square = total+p, mean+p*image[pixel], square+p*image[pixel]*image[pixel]
		}
		mean, square = mean/total, square/total

		image[pixel] = 1000
		all, err := m.Complete(t.Context(), narrow(image), missing, n, 30, 1)
		if err != nil {
			t.Fatal(err)
		}
		var got float64
		for one := range slices.Chunk(all, size) {
			got += float64(one[pixel]) / n
			if one[pixel] = 1000; !slices.Equal(one, narrow(image)) {
				t.Fatalf("the known pixels have become %v", one)
			}
		}
		if tolerance := 4 * math.Sqrt((square-mean*mean)/n); math.Abs(got-mean) > tolerance {
			t.Errorf("the missing pixel's mean is %v, and should be %v ± %v", got, mean, tolerance)
		}
	})
}
