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
	return p.densifyColumns(a, rows, starts, values)
}

func (p *parser) densifyColumns(a *array.Array, rows, starts, values *array.Values) error {
	col := 0
	return p.densify(a, values.Len(), func(k int) (float64, float64, float64) {
		for col < a.Dims[1] && starts.At(col+1) <= float64(k) {
			col++
		}
		return rows.At(k), float64(col), values.At(k)
	})
}

// densify fills a matrix from its count entries, which it asks for in order.
func (p *parser) densify(a *array.Array, count int, entry func(k int) (row, col, value float64)) error {
	if limit.TooSparse(a.Dims, count) {
		a.Other = "sparse matrix, nearly empty"
	}
	if a.Other != "" {
		return nil
	}
	size := a.Dims[0] * a.Dims[1]
	if err := p.Take(size, 0); err != nil {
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
