// Package kernel holds the few float32 operations that every model is built from.
//
// A batch is image-major: n images of I×J are one contiguous (n·I)×J matrix, which is also
// n×(I·J). No operation allocates or keeps its arguments, and each gives the same result on
// every call with the same kernel. Shapes that do not fit are a programming error, and panic.
package kernel

// Matrix is a view of Data in which element (i, j) is Data[i·RowStep + j·ColStep].
type Matrix struct {
	Rows, Cols       int
	RowStep, ColStep int
	Data             []float32
}

// Dense returns a row-major view of data.
func Dense(rows, cols int, data []float32) Matrix {
	return Matrix{rows, cols, cols, 1, data[:rows*cols]}
}

// T returns the transposed view.
func (m Matrix) T() Matrix {
	return Matrix{m.Cols, m.Rows, m.ColStep, m.RowStep, m.Data}
}

// Row returns row i of a matrix whose ColStep is 1.
func (m Matrix) Row(i int) []float32 {
	if m.Cols == 0 {
		return nil
	}
	return m.Data[i*m.RowStep:][:m.Cols]
}

// Slice returns the view of rows [from, to).
func (m Matrix) Slice(from, to int) Matrix {
	m.Rows = to - from
	if m.Rows > 0 && m.Cols > 0 {
		m.Data = m.Data[from*m.RowStep:]
	}
	return m
}
