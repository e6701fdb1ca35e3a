package playground

import (
	"context"
	"fmt"

	"kronoscope/model/toy"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
)

// capacityTrials say which memories have their capacity measured.
var capacityTrials = [...]struct {
	name          string
	store         func([]toy.Pattern) (toy.Memory, error)
	units, trials int
	loads         []float64
}{
	{"Hopfield", toy.StoreByHopfield, padPixels, 200, []float64{0.01, 0.05, 0.08, 0.1, 0.12, 0.14, 0.16, 0.18, 0.2, 0.23, 0.26, 0.3, 0.35, 0.4, 0.6}},
	{"Hopfield, 1,000 pixels", toy.StoreByHopfield, 1000, 40, []float64{0.01, 0.1, 0.12, 0.13, 0.14, 0.15, 0.16, 0.17, 0.18, 0.2, 0.22}},
	{"RBM", toy.StoreInRBM, padPixels, 20, []float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.6}},
}

const largeHopfield = 1

// capacities depend on nothing that the user does, so each is measured once.
type capacities [len(capacityTrials)]jobs.Measurement[struct{}, toy.Capacity]

// measured counts those that are in.
func (c *capacities) measured() (n int) {
	for n < len(c) && c[n].Has(struct{}{}) {
		n++
	}
	return n
}

// follow measures the next, if any is left.
func (c *capacities) follow(q *jobs.Queue) {
	if n := c.measured(); n < len(c) {
		t := capacityTrials[n]
		c[n].Follow(q, struct{}{}, func(ctx context.Context, _ int) (toy.Capacity, error) {
			return toy.MeasureCapacity(ctx, t.store, t.units, t.trials, t.loads)
		})
	}
}

// DrawCapacity pictures the share of random patterns that each memory recalls, against how many it holds.
func (v MemoryView) DrawCapacity() picture.Titled {
	const theory = 0.138 // for many units: Amit, Gutfreund and Sompolinsky
	load := float64(v.stored) / padPixels
	chart := picture.Chart{
		XLabel: "random patterns stored, per pixel", YLabel: "% recalled", Marks: []picture.Mark{{Label: "theory, 0.138", X: theory}},
		XBounds: picture.Bounds{To: float64(MostPatterns) / padPixels}, YBounds: picture.Bounds{From: -2, To: 104}, Cursor: &load,
	}
	for i, c := range v.capacities {
		s := picture.Series{Name: capacityTrials[i].name, X: c.Loads, Colour: []int{modelColour, modelColour, dataColour}[i], Dashed: i == largeHopfield}
		for _, share := range c.Recalled {
			s.Y = append(s.Y, 100*share)
		}
		chart.Series = append(chart.Series, s)
	}
	if chart.Series == nil {
		return picture.Titled{Title: "Capacity", Picture: picture.Message("Measuring…")}
	}
	t := picture.Titled{Title: "Capacity", Picture: chart, Caption: "Measuring…"}
	if len(v.capacities) > largeHopfield {
		t.Caption = fmt.Sprintf("With 1,000 pixels, Hopfield's memory begins to fail at %.2f. ▼ is the memory above.", v.capacities[largeHopfield].Limit())
	}
	return t
}
