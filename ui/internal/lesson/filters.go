package lesson

import (
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
	"kronoscope/ui/internal/plot"
)

// shownFilters gives the first layer of each filter, as the Train tab first shows them.
func shownFilters(m *model.Model) (filters [][]float32) {
	if m.Shape().Linear() {
		m = m.OnPrincipalAxes()
	}
	bank := plot.FilterBank(m, 0)
	for unit := range bank.K * bank.L {
		filters = append(filters, bank.Filter(unit/bank.L, unit%bank.L).Data[:bank.I*bank.J])
	}
	return filters
}

func likeness(m *model.Model, parts *train.Parts) float64 {
	return metric.Likeness(shownFilters(m), parts.HeldOut())
}

// fineness is how many times as rough the filters are in the bank's bottom right corner as in its
// top left. A corner is a third of each side.
func fineness(m *model.Model) float64 {
	filters, shape := shownFilters(m), m.Shape()
	var first, last float64
	for k := range max(1, shape.Hidden.Rows/3) {
		for l := range max(1, shape.Hidden.Cols/3) {
			unit := k*shape.Hidden.Cols + l
			first += metric.Roughness(filters[unit], shape.Image.Cols)
			last += metric.Roughness(filters[len(filters)-1-unit], shape.Image.Cols)
		}
	}
	return last / first
}
