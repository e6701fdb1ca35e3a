package teach

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// roughness is the size of the differences between neighbouring pixels, beside that of the pixels.
func roughness(m picture.Matrix) float64 {
	var sum float64
	pixels := m.Data[:m.Rows*m.Cols]
	for i, v := range pixels {
		if i%m.Cols > 0 {
			sum += math.Pow(float64(v-pixels[i-1]), 2)
		}
		if i >= m.Cols {
			sum += math.Pow(float64(v-pixels[i-m.Cols]), 2)
		}
	}
	return math.Sqrt(sum) / picture.Norm(pixels)
}

// pattern is an image less its mean shade, at a length of 1. The dot product of two is their correlation.
func pattern(m picture.Matrix) []float64 {
	values := make([]float64, m.Rows*m.Cols)
	for i := range values {
		values[i] = float64(m.Data[i])
	}
	floats.AddConst(-floats.Sum(values)/float64(len(values)), values)
	if length := floats.Norm(values, 2); length > 0 {
		floats.Scale(1/length, values)
	}
	return values
}

// shownBank is the filters as the Train tab first shows them.
func shownBank(m *model.Model) picture.FilterBank {
	if m.Shape().Linear() {
		m = m.OnPrincipalAxes()
	}
	return plot.FilterBank(m, 0)
}

// Fineness is how many times as rough the filters are in the bank's bottom right corner as in its
// top left. A corner is a third of each side.
func Fineness(m *model.Model) float64 {
	bank := shownBank(m)
	var first, last float64
	for k := range max(1, bank.K/3) {
		for l := range max(1, bank.L/3) {
			first += roughness(bank.Filter(k, l))
			last += roughness(bank.Filter(bank.K-1-k, bank.L-1-l))
		}
	}
	return last / first
}

// Likeness is how like a filter the images are: the correlation, of either sign, between an image and
// the filter that is most like it, averaged over a sample.
func Likeness(m *model.Model, images *data.Set) float64 {
	const compared = 100
	bank, sample := shownBank(m), metric.Sample(images, compared)
	var filters [][]float64
	for unit := range bank.K * bank.L {
		filters = append(filters, pattern(bank.Filter(unit/bank.L, unit%bank.L)))
	}
	pixels, sum := plot.Images(sample), 0.0
	for i := range sample.Len() {
		image, best := pattern(nthImage(m.Shape(), pixels, i)), 0.0
		for _, filter := range filters {
			best = max(best, math.Abs(floats.Dot(image, filter)))
		}
		sum += best
	}
	return sum / float64(sample.Len())
}
