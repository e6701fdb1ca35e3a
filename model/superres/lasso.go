package superres

import (
	"math"
	"slices"

	"kronoscope/model/internal/kernel"
)

const (
	mostActive = 32 // atoms in one code
	// slack is how far an atom's correlation must pass λ for it to join a code.
	slack = 1e-3
	// gramRidge keeps a code unique where atoms repeat one another.
	gramRidge = 1e-4
)

// A code is a few atoms of a dictionary, each with a weight.
type code struct {
	n       int
	atoms   [mostActive]int32
	weights [mostActive]float32
}

// addTo adds so many times the weighted sum of the code's rows to dst.
func (c *code) addTo(dst []float32, times float32, rows kernel.Matrix) {
	for i, atom := range c.atoms[:c.n] {
		kernel.AddScaled(dst, times*c.weights[i], rows.Row(int(atom)))
	}
}

// A lasso finds the code α that minimises ½‖x − αD‖² + λ‖α‖₁, where the rows of D
// are the atoms. Any number of goroutines may use one.
type lasso struct {
	columns kernel.Matrix // Dᵀ
	gram    kernel.Matrix // DDᵀ
	lambda  float32
}

func newMatrix(rows, cols int) kernel.Matrix {
	return kernel.Dense(rows, cols, make([]float32, rows*cols))
}

func newLasso(atoms kernel.Matrix, lambda float32) lasso {
	l := lasso{transpose(atoms), newMatrix(atoms.Rows, atoms.Rows), lambda}
	kernel.Mul(l.gram, atoms, l.columns)
	for k := range atoms.Rows {
		l.gram.Row(k)[k] += gramRidge
	}
	return l
}

// encode finds the code of each row of X in turn, and gives it to use, which must not keep it.
func (l lasso) encode(X kernel.Matrix, use func(row int, c *code)) {
	const block = 32 // rows whose correlations stay in the cache
	buffer := newMatrix(block, l.gram.Rows)
	s := signSearch{lasso: l, left: make([]float32, l.gram.Rows), overlaps: newMatrix(mostActive, l.gram.Rows)}
	for first := 0; first < X.Rows; first += block {
		correlations := buffer.Slice(0, min(block, X.Rows-first))
		kernel.Mul(correlations, X.Slice(first, first+correlations.Rows), l.columns)
		for i := range correlations.Rows {
			s.solve(correlations.Row(i))
			use(first+i, &s.code)
		}
	}
}

// signSearch solves a lasso by an active set. Once the atoms and their signs are
// known the weights are one linear solve, so it adds the atom that is most
// wanted, solves, and drops any whose weight would change sign.
type signSearch struct {
	lasso
	code
	left     []float32     // each atom's correlation with what the code leaves of x
	overlaps kernel.Matrix // minus the rows of the Gram matrix for the code's atoms

	// For the code's atoms: the weights' signs, Dx − λ·sign, the Cholesky factor
	// of their Gram matrix with its diagonal inverted, and the target through that.
	signs, target [mostActive]float64
	factor        [mostActive][mostActive]float64
	forward       [mostActive]float64
}

func (s *signSearch) solve(correlations []float32) {
	s.n = 0
	for range 4 * mostActive { // only rounding could make it go round in circles
		copy(s.left, correlations)
		if s.n > 0 {
			kernel.MulAdd(kernel.Dense(1, len(s.left), s.left), kernel.Dense(1, s.n, s.weights[:s.n]), s.overlaps.Slice(0, s.n))
		}
		for _, atom := range s.atoms[:s.n] {
			s.left[atom] = 0
		}
		atom, most := largest(s.left)
		if most <= s.lambda+slack || s.n == mostActive {
			return
		}
		sign := s.left[atom] / most
		s.atoms[s.n], s.weights[s.n] = int32(atom), 0
		s.signs[s.n], s.target[s.n] = float64(sign), float64(correlations[atom]-s.lambda*sign)
		kernel.Scale(s.overlaps.Row(s.n), -1, s.gram.Row(atom))
		s.n++
		s.factorise(s.n - 1)
		s.settle()
	}
}

// largest returns the place and magnitude of the value that is farthest from zero.
// The vector kernel narrows the search to one stretch.
func largest(x []float32) (at int, most float32) {
	const stretch = 64
	for from := 0; from < len(x); from += stretch {
		if here := kernel.MaxAbs(x[from:min(from+stretch, len(x))]); here > most {
			at, most = from, here
		}
	}
	return at + slices.IndexFunc(x[at:], func(v float32) bool { return v == most || v == -most }), most
}

// factorise works out the factor's rows from first on.
func (s *signSearch) factorise(first int) {
	for i := first; i < s.n; i++ {
		gram, row := s.gram.Row(int(s.atoms[i])), s.factor[i][:i+1]
		square, rest := float64(gram[s.atoms[i]]), s.target[i]
		for j := range i {
			v := float64(gram[s.atoms[j]])
			for k, above := range s.factor[j][:j] {
				v -= row[k] * above
			}
			row[j] = v * s.factor[j][j]
			square -= row[j] * row[j]
			rest -= row[j] * s.forward[j]
		}
		row[i] = 1 / math.Sqrt(max(square, gramRidge))
		s.forward[i] = rest * row[i]
	}
}

// settle moves the weights to the best for their signs. Where one reaches zero on
// the way, its atom leaves and the rest set out again.
func (s *signSearch) settle() {
	for {
		best := s.forward
		for i := s.n - 1; i >= 0; i-- {
			best[i] *= s.factor[i][i]
			for j, v := range s.factor[i][:i] {
				best[j] -= v * best[i]
			}
		}
		share, leaving := 1.0, -1
		for i, weight := range s.weights[:s.n] {
			if best[i]*s.signs[i] >= 0 {
				continue
			}
			if toZero := float64(weight) / (float64(weight) - best[i]); toZero < share {
				share, leaving = toZero, i
			}
		}
		for i, weight := range s.weights[:s.n] {
			s.weights[i] += float32(share * (best[i] - float64(weight)))
		}
		if leaving < 0 {
			return
		}
		s.drop(leaving)
	}
}

func (s *signSearch) drop(i int) {
	copy(s.atoms[i:], s.atoms[i+1:s.n])
	copy(s.weights[i:], s.weights[i+1:s.n])
	copy(s.signs[i:], s.signs[i+1:s.n])
	copy(s.target[i:], s.target[i+1:s.n])
	copy(s.overlaps.Data[i*len(s.left):], s.overlaps.Data[(i+1)*len(s.left):s.n*len(s.left)])
	s.n--
	s.factorise(i)
}
