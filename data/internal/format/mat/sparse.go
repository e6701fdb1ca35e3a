package mat

import (
	"io"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/limit"
)

// readSparse reads compressed columns: the row of each value, where each column starts, and the values.
func (p *parser) readSparse(r io.Reader, a *array.Array) error {
	rows, _, err := p.numbers(r)
	if err != nil {
		return err
	}
	starts, _, err := p.numbers(r)
	if err != nil {
		return err
	}
	if len(a.Dims) != 2 || a.Dims[1] < 0 || starts.Len() != a.Dims[1]+1 {
		return errDamaged
	}
	count := int(starts.At(a.Dims[1]))
	if count < 0 || count > rows.Len() {
		return errDamaged
	}
	e, err := p.open(r)
	if err != nil {
		return err
	}
	t := numberTypes[e.kind]
	if e.N < int64(count*t.Bytes) { // MATLAB tags the bytes of a logical matrix as doubles
		t = array.Type{Kind: 'u', Bytes: 1}
	}
	t.Order = p.order
	if !t.Valid() {
		return errDamaged
	}
	values, err := array.Read(e, t, count)
	if err != nil {
		return err
	}
	col := 0
	return p.densify(a, count, func(k int) (float64, float64, float64) {
		for col < a.Dims[1] && starts.At(col+1) <= float64(k) {
			col++
		}
		return rows.At(k), float64(col), values.At(k)
	})
}

// densify fills a matrix from its count entries, which it asks for in order.
func (p *parser) densify(a *array.Array, count int, entry func(k int) (row, col, value float64)) error {
	// Images have more ink than this; a graph's matrix may not, and would take gigabytes.
	const small, sparsest = 1 << 12, 200
	size, tooLarge := limit.Count(a.Dims)
	if tooLarge != nil || size > small && size/sparsest > count {
		a.Other = "sparse matrix, nearly empty"
	}
	if a.Other != "" {
		return nil
	}
	if err := p.take(size, 0); err != nil {
		return err
	}
	dense := make([]float32, size)
	for k := range count {
		row, col, value := entry(k)
		if !(row >= 0 && row < float64(a.Dims[0]) && col >= 0 && col < float64(a.Dims[1])) {
			return errDamaged
		}
		dense[int(col)*a.Dims[0]+int(row)] = float32(value)
	}
	a.Values = array.OfFloats(dense)
	return nil
}
