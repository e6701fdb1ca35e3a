package kernel

// These are the products in plain Go. gonum's make their arguments escape to the heap, and start
// goroutines of their own.

// portableProduct passes over zeros of a, and takes the other terms four at a time.
func portableProduct(c, a, b *Matrix, keep bool) {
	for i := range c.Rows {
		sum := c.Row(i)
		if !keep {
			clear(sum)
		}
		var (
			factors [4]float32
			rows    [4][]float32
			held    int
		)
		for k := range a.Cols {
			factors[held] = *a.from(i, k)
			if factors[held] == 0 {
				continue
			}
			rows[held] = b.Row(k)
			held++
			if held == 4 {
				addFour(sum, &factors, &rows)
				held = 0
			}
		}
		for k := range held {
			AddScaled(sum, factors[k], rows[k])
		}
	}
}

func addFour(sum []float32, factors *[4]float32, rows *[4][]float32) {
	p, q, r, s := factors[0], factors[1], factors[2], factors[3]
	w, x, y, z := rows[0][:len(sum)], rows[1][:len(sum)], rows[2][:len(sum)], rows[3][:len(sum)]
	for j := range sum {
		sum[j] += p*w[j] + q*x[j] + r*y[j] + s*z[j]
	}
}

func portablePairs(c, a, b *Matrix) {
	for r := range a.Rows {
		sums, row, first := c.Row(r%c.Rows), a.Row(r), r/c.Rows*c.Cols
		for ; len(sums) >= 4; sums, first = sums[4:], first+4 {
			addFourDots(sums, row, b.Data[first*b.RowStep:], b.RowStep)
		}
		for j := range sums {
			sums[j] += Dot(row, b.Row(first+j))
		}
	}
}

func addFourDots(sums, a, b []float32, step int) {
	var p, q, r, s float32
	w, x, y, z := b[:len(a)], b[step:][:len(a)], b[2*step:][:len(a)], b[3*step:][:len(a)]
	for k, v := range a {
		p, q, r, s = p+v*w[k], q+v*x[k], r+v*y[k], s+v*z[k]
	}
	sums[0], sums[1], sums[2], sums[3] = sums[0]+p, sums[1]+q, sums[2]+r, sums[3]+s
}
