package kernel

//go:generate go run -C gen .

const lineWords = cacheLine / 4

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

// from returns the address of element (i, j).
func (m *Matrix) from(i, j int) *float32 { return &m.Data[i*m.RowStep+j*m.ColStep] }

// inBounds reports whether every element lies in Data. The assembly checks nothing itself.
func (m *Matrix) inBounds() bool {
	return m.Rows|m.Cols|m.RowStep|m.ColStep >= 0 &&
		(m.Rows == 0 || m.Cols == 0 || (m.Rows-1)*m.RowStep+(m.Cols-1)*m.ColStep < len(m.Data))
}

// inRows reports whether m is in bounds and its rows are contiguous.
func (m *Matrix) inRows() bool { return m.inBounds() && (m.ColStep == 1 || m.Cols <= 1) }

// roomy reports whether whole vectors may be read from every row of m, within Data's capacity.
func (m *Matrix) roomy() bool { return (m.Rows-1)*m.RowStep+(m.Cols+lanes-1)&-lanes <= cap(m.Data) }

// Slack is the spare capacity, in floats, with which a product's b, or the a of [MulAddPairs], is read
// most quickly. What it holds never reaches a result.
const Slack = 15

// RowStepFor returns a step at which rows of this width begin at cache lines, unless they are very short.
func RowStepFor(cols int) int {
	if cols <= lineWords/2 {
		return cols
	}
	return (cols + lineWords - 1) & -lineWords
}

func require(fits bool) {
	if !fits {
		panic("kernel: the operands' shapes do not fit")
	}
}
