package ingest

import (
	"math"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/limit"
)

// padRows gives the rows of a sparse file the last pixels that are zero in every image, and so are never stated.
func (r *reader) padRows(a array.Array) (array.Array, error) {
	m := matrixOf(a)
	width := r.paddedWidth(m)
	if width == m.width {
		return a, nil
	}
	padded := array.Array{Name: a.Name, Dims: []int{m.rows, width}, Values: &array.Values{}}
	if _, err := limit.Count(padded.Dims); err != nil {
		return a, err
	}
	r.guess("the last %d of %d values are never stated, and are read as 0", width-m.width, width)
	row := make([]float64, width)
	for i := range m.rows {
		for j := range m.width {
			row[j] = m.at(i, j)
		}
		padded.Values.Append(row)
	}
	return padded, nil
}

func (r *reader) paddedWidth(m matrix) int {
	for _, known := range []int{r.options.Shape.area(), 3 * r.options.Shape.area(), r.flat.Width()} {
		if known >= m.width {
			return known
		}
	}
	// A square whose last few lines are blank, if the values repeat at its side.
	const blankLines = 3
	profile := guess.NewProfile(m.rows, m.width, m.at)
	best, smallest := 0, int(math.Ceil(math.Sqrt(float64(m.width))))
	for side := smallest; side <= smallest+blankLines; side++ {
		if profile.Dips(side) && (best == 0 || profile.Difference(side) < profile.Difference(best)) {
			best = side
		}
	}
	if layout := profile.Layout(best * best); best > 0 && layout.Line == best {
		return best * best
	}
	return m.width
}
