package plot

import (
	"math"
	"testing"

	"kronoscope/model/runtest"
)

// A linear model's hidden mean moves by filter·ΔX, up to one factor, which makes the model itself the oracle.
func TestAFilterOfSeveralTermsIsWhatItsUnitAnswersTo(t *testing.T) {
	m := runtest.Trained(t, runtest.Bars(t, true), "terms=3", "hidden=4x3").Model
	bank := FilterBank(m, 0)
	rest, factor := m.Hidden(make([]float32, bank.I*bank.J)), 0.0
	for pixel := range bank.I * bank.J {
		image := make([]float32, bank.I*bank.J)
		image[pixel] = 1
		for unit, mean := range m.Hidden(image) {
			moved, weight := float64(mean-rest[unit]), float64(bank.Filter(unit/bank.L, unit%bank.L).Data[pixel])
			if factor == 0 {
				factor = moved / weight
			}
			if math.Abs(moved-factor*weight) > 1e-3 {
				t.Fatalf("unit %d moves by %g for pixel %d, and its filter says %g", unit, moved, pixel, factor*weight)
			}
		}
	}
}
