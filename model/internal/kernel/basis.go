package kernel

// Orthonormalise applies Gram–Schmidt to the rows of m, twice over for accuracy. A row that
// depends on the earlier ones becomes zero, or some other direction that is orthogonal to them.
func Orthonormalise(m Matrix) {
	for i := range m.Rows {
		row := m.Row(i)
		Scale(row, 1/MaxAbs(row), row)
		var length float32
		for range 2 {
			for j := range i {
				AddScaled(row, -Dot(row, m.Row(j)), m.Row(j))
			}
			length = Norm(row)
			Scale(row, 1/length, row)
		}
		if !(length > 0.5 && length < 2) {
			clear(row)
		}
	}
}
