package guess

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Dissimilarity is how unlike the nearer of its neighbours a column is.
type Dissimilarity struct {
	whole    bool    // it holds integers, and so could be labels
	Distance float64 // 0 for the same values, about 1 for unrelated pixels, and more for values of another kind
	often    float64 // the share of rows in which it differs
}

// Exceeds reports whether s is clearly more like labels than t is.
func (s Dissimilarity) Exceeds(t Dissimilarity) bool {
	// A little ink in a blank neighbour swamps the distance, but not how often they differ.
	further, oftener := s.Distance > max(0.9, 1.3*t.Distance), s.Distance > 0.5 && s.often > max(0.3, 3*t.often)
	return s.whole && (!t.whole || further || oftener)
}

// DissimilarityOf compares a column of a table of count rows with two others.
func DissimilarityOf(count int, at func(row, col int) float64, col int, neighbours ...int) Dissimilarity {
	const sampled, tiny = 5000, 1e-9
	var rows []int
	for k := range min(count, sampled) {
		if row := k * max(1, count/sampled); !math.IsNaN(0 * (at(row, col) + at(row, neighbours[0]) + at(row, neighbours[1]))) {
			rows = append(rows, row)
		}
	}
	if rows == nil {
		return Dissimilarity{}
	}
	column := func(col int) []float64 {
		values := make([]float64, len(rows))
		for k, row := range rows {
			values[k] = at(row, col)
		}
		return values
	}
	own, n := column(col), float64(len(rows))
	s := Dissimilarity{!slices.ContainsFunc(own, func(v float64) bool { return v != math.Trunc(v) }), math.Inf(1), 1}
	for _, neighbour := range neighbours {
		other := column(neighbour)
		differences := floats.SubTo(make([]float64, len(own)), own, other)
		spread := stat.PopVariance(own, nil) + stat.PopVariance(other, nil) + tiny
		s.Distance = min(s.Distance, floats.Dot(differences, differences)/n/spread)
		s.often = min(s.often, float64(floats.Count(func(d float64) bool { return d != 0 }, differences))/n)
	}
	return s
}

// HotColumns returns for each row which of cols holds its only 1, or -1 if none does. It returns nil unless all else is 0 or -1.
func HotColumns(rows int, at func(row, col int) float64, cols []int) (hot []int) {
	for row := range rows {
		hot = append(hot, -1)
		for k, col := range cols {
			if v := at(row, col); v == 1 && hot[row] < 0 {
				hot[row] = k
			} else if v != 0 && v != -1 {
				return nil
			}
		}
	}
	return hot
}

// OneHotLengths returns how few and how many of the first cols have exactly one 1 in each row, not all in one column.
func OneHotLengths(rows int, at func(row, col int) float64, cols []int) (shortest, longest int) {
	nearest, longest := len(cols), len(cols)
	for row := 0; row < rows && shortest <= longest; row++ {
		hot := len(cols)
		for k, col := range cols[:longest] {
			if v := at(row, col); v == 1 && hot == len(cols) {
				hot = k
			} else if v != 0 && v != -1 {
				longest = k
				break
			}
		}
		nearest, shortest = min(nearest, hot), max(shortest, hot+1)
	}
	if nearest+1 == shortest {
		return 1, 0
	}
	return shortest, longest
}
