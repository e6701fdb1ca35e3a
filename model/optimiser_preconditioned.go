package model

import (
	"math"
	"slices"

	"kronoscope/model/internal/kernel"
)

// preconditioned is [adam], but for U and V. Neighbouring pixels are alike, and so are a model's terms, so those
// gradients point mostly along a few directions, and a step that suits them hardly moves the rest. Two learned
// matrices even the directions out (Li, "Preconditioned Stochastic Gradient Descent"):
//
//	G = ∂θ − β·θ      D = QᵀQ·G·RᵀR      Δθ = λ·Δθ + α·D
//
// Q and R move a little at every step, towards where D's rows, and its columns, are uncorrelated and of unit variance.
type preconditioned struct{ adam }

const (
	// A factor is cut into blocks of so many rows, each with its own Q and R. One with more columns keeps Adam's step.
	blockRows, mostColumns = 128, 256
	// At this rate Q and R jitter, which keeps them from lifting the very faintest directions. At a fifth of it they
	// do, and now and then a model then grows a mode that its chains never find.
	whiteningRate   = 0.05
	longestWhitened = 1.2 // root mean square of D
)

// Preconditioners counts the numbers in every Q and R of a model whose steps are preconditioned.
func (s Shape) Preconditioners() (count int) {
	for _, p := range declare(s.Top()).params {
		count += p.preconditioners()
	}
	return count
}

func (p *param) preconditioners() int {
	if !p.factor || p.columns() > mostColumns {
		return 0
	}
	rows, cols := volume(p.shape)/p.columns(), p.columns()
	whole, rest := rows/blockRows, rows%blockRows
	return whole*blockRows*blockRows + rest*rest + (whole+min(rest, 1))*cols*cols
}

func (p *param) columns() int { return p.shape[len(p.shape)-1] }

func (preconditioned) begin(m *Model) {
	if len(m.preconditioners) == 0 {
		m.preconditioners = make([]float32, m.shape.Preconditioners())
	}
	m.beginAdam()
}

func (o preconditioned) step(l *Learner, p *piece, grad []float32) {
	if p.preconditioners() == 0 {
		o.adam.step(l, p, grad)
		return
	}
	h, state := &l.hyper, l.m.preconditioners
	for _, before := range l.m.params[:slices.Index(l.m.params, p.param)] {
		state = state[before.preconditioners():]
	}
	kernel.Scale(grad, 1/float32(max(h.Batch, len(l.indices))), grad)
	kernel.AddScaled(grad, -float32(h.Decay), p.values)
	p.whitener.noise.Seed(l.seed, l.step, ^uint64(p.from))
	for block := range slices.Chunk(grad, blockRows*p.columns()) {
		G := stack(block, p.columns())
		Q, R := kernel.Dense(G.Rows, G.Rows, state), kernel.Dense(G.Cols, G.Cols, state[G.Rows*G.Rows:])
		state = state[G.Rows*G.Rows+G.Cols*G.Cols:]
		p.whitener.whiten(G, Q, R)
	}
	delta := p.in(l.m.delta)
	p.stepped = float64(kernel.Accelerate(delta, grad, p.values, float32(h.Momentum), float32(h.Rate), 0))
	l.takeStabilised(p, delta)
}

// whitener is the working memory for one factor.
type whitener struct {
	noise  kernel.Noise
	memory []float32
}

// whiten replaces G by D, after it has improved Q and R. They are zero before the first step.
func (w *whitener) whiten(G, Q, R kernel.Matrix) {
	m, n := G.Rows, G.Cols
	w.memory = slices.Grow(w.memory[:0], 3*m*n+n*n)[:3*m*n+n*n]
	D, Dt, spare, gram := stack(nth(w.memory, 0, m*n), n), stack(nth(w.memory, 1, m*n), m), nth(w.memory, 2, m*n), stack(w.memory[3*m*n:], n)
	q, r := Q.Data[:m*m], R.Data[:n*n]
	apply := func(X kernel.Matrix) { // and leave its transpose in Dt
		timesSquare(X, Q, spare)
		transpose(Dt, X)
		timesSquare(Dt, R, spare)
		transpose(X, Dt)
	}

	// They learn from G with some noise, so that a gradient far below Adam's ε is not blown up.
	copy(D.Data, G.Data)
	fill(spare, adamFloor)
	w.noise.AddGaussian(D.Data, spare)
	if kernel.MaxAbs(q) == 0 {
		scale := float32(1 / math.Sqrt(math.Sqrt(float64(rootMeanSquare(D.Data)))))
		for _, side := range [...]kernel.Matrix{Q, R} {
			for i := range side.Rows {
				side.Row(i)[i] = scale
			}
		}
	}
	apply(D)
	kernel.Mul(gram, Dt, D)
	largest := kernel.Norm(gram.Data) // no eigenvalue of DᵀD or DDᵀ is larger
	improve(Q, D, largest, spare)
	improve(R, Dt, largest, spare)
	balance := float32(math.Sqrt(float64(kernel.MaxAbs(r) / kernel.MaxAbs(q)))) // only their product matters
	kernel.Scale(q, balance, q)
	kernel.Scale(r, 1/balance, r)

	apply(G)
	if size := rootMeanSquare(G.Data); size > longestWhitened {
		kernel.Scale(G.Data, longestWhitened/size, G.Data)
	}
}

// timesSquare replaces X by QᵀQ·X.
func timesSquare(X, Q kernel.Matrix, spare []float32) {
	QX := stack(spare, X.Cols)
	kernel.Mul(QX, Q, X)
	kernel.Mul(X, Q.T(), QX)
}

// improve takes Q to Q − η/2·Q·(E − I), where E = DDᵀ/n is the covariance of D's rows. η is cut so that Q stays invertible.
func improve(Q, D kernel.Matrix, largest float32, spare []float32) {
	n := float32(D.Cols)
	rate := min(whiteningRate, n/(2*largest))
	QD, q := stack(spare, D.Cols), Q.Data[:Q.Rows*Q.Cols]
	kernel.Mul(QD, Q, D)
	kernel.Scale(spare, -rate/(2*n), spare)
	kernel.Scale(q, 1+rate/2, q)
	kernel.MulAddPairs(Q, QD, D)
}

func rootMeanSquare(x []float32) float32 { return kernel.Norm(x) / float32(math.Sqrt(float64(len(x)))) }
