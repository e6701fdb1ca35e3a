package model

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
)

// oracle computes a tiny model's probabilities in float64, from its energy alone.
// It shares no code with the package: it enumerates Bernoulli layers, and
// integrates Gaussian ones with one Cholesky factorisation.
type oracle struct {
	shape  Shape
	arrays map[string][]float64

	// The arrays unit by unit, as unpack last found them.
	b, sigma, c, gamma   []float64
	origin, scale, d, P  []float64
	images               [][]float64 // every binary one, standardised
	gaussianX, gaussianY bool
	w                    *mat.Dense // by pixel and hidden unit, over both their variances
}

func oracleOf(m *Model) oracle {
	o := oracle{shape: m.shape, arrays: map[string][]float64{}}
	for _, a := range m.Arrays() {
		o.arrays[a.Name] = widen(a.Values)
	}
	return o.unpack()
}

func widen(x []float32) []float64 {
	wide := make([]float64, len(x))
	for i, v := range x {
		wide[i] = float64(v)
	}
	return wide
}

func narrow(x []float64) []float32 {
	small := make([]float32, len(x))
	for i, v := range x {
		small[i] = float32(v)
	}
	return small
}

func (o oracle) has(array string) bool { return o.arrays[array] != nil }

func (o oracle) sizes() (pixels, units int) { return o.shape.pixels(), area(o.shape.Hidden) }

// joined strings together an array of each visible layer, or n times otherwise
// where the model has none.
func (o oracle) joined(name string, n int, otherwise float64) []float64 {
	var all []float64
	for layer := range o.shape.channels() {
		all = append(all, o.arrays[name+suffix(layer)]...)
	}
	if all == nil {
		return slices.Repeat([]float64{otherwise}, n)
	}
	return all
}

func (o oracle) unpack() oracle {
	pixels, units := o.sizes()
	o.b, o.sigma = o.joined("B", pixels, 0), o.joined("Sigma", pixels, 1)
	o.c, o.gamma = o.arrays["C"], o.joined("Gamma", units, 1)
	o.origin, o.scale, o.d, o.P = o.joined("mean", 0, 0), nil, o.arrays["d"], o.arrays["P"]
	for _, scale := range o.joined("scale", 0, 0) {
		o.scale = append(o.scale, slices.Repeat([]float64{scale}, area(o.shape.Image))...)
	}
	o.gaussianX, o.gaussianY = o.has("Sigma"), o.has("Gamma")
	o.images = nil
	if !o.gaussianX && pixels <= 8 {
		for _, image := range states(pixels) {
			o.images = append(o.images, o.standardised(image))
		}
	}
	I, J, K, L := o.shape.Image.Rows, o.shape.Image.Cols, o.shape.Hidden.Rows, o.shape.Hidden.Cols
	o.w = mat.NewDense(pixels, units, nil)
	o.w.Apply(func(p, unit int, _ float64) (w float64) {
		n, i, j := suffix(p/(I*J)), p%(I*J)/J, p%J
		variances := square(o.sigma[p] * o.gamma[unit])
		if W, ok := o.arrays["W"+n]; ok {
			return W[unit*I*J+p%(I*J)] / variances
		}
		for r := range o.shape.terms() {
			w += o.arrays["U"+n][(r*K+unit/L)*I+i] * o.arrays["V"+n][(r*L+unit%L)*J+j]
		}
		return w / variances
	}, o.w)
	return o
}

func square(v float64) float64 { return v * v }

// energy is G 2 or G 4, or for a classifier with the given label C 5.
func (o *oracle) energy(x, y []float64, label int) float64 {
	var E float64
	for p, v := range x {
		if o.gaussianX {
			E += square((v-o.b[p])/o.sigma[p]) / 2
		} else {
			E -= o.b[p] * v
		}
		E -= v * floats.Dot(o.w.RawRowView(p), y)
	}
	for unit, h := range y {
		if o.gaussianY {
			E += square((h-o.c[unit])/o.gamma[unit]) / 2
		} else {
			E -= o.c[unit] * h
		}
	}
	if o.P != nil {
		E -= o.d[label] + floats.Dot(o.P[label*len(y):][:len(y)], y)
	}
	return E
}

// states lists every binary vector of length n.
func states(n int) [][]float64 {
	all := make([][]float64, 1<<n)
	for s := range all {
		for bit := range n {
			all[s] = append(all[s], float64(s>>bit&1))
		}
	}
	return all
}

// quadratic recovers the Gaussian exp(−E) from values of an exactly quadratic E.
// It returns the mean, the covariance's Cholesky factor, and log ∫ exp(−E).
func quadratic(n int, E func([]float64) float64) (mean []float64, root *mat.TriDense, logZ float64) {
	at := func(signs map[int]float64) float64 {
		z := make([]float64, n)
		for i, s := range signs {
			z[i] = s
		}
		return E(z)
	}
	origin, precision, slope := at(nil), mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	for i := range n {
		plus, minus := at(map[int]float64{i: 1}), at(map[int]float64{i: -1})
		slope.SetVec(i, (minus-plus)/2)
		precision.SetSym(i, i, plus+minus-2*origin)
		for j := range i {
			precision.SetSym(i, j, at(map[int]float64{i: 1, j: 1})-plus-at(map[int]float64{j: 1})+origin)
		}
	}
	var chol, covChol mat.Cholesky
	if !chol.Factorize(precision) {
		panic("the model has no density")
	}
	var mu mat.VecDense
	var cov mat.SymDense
	if chol.SolveVecTo(&mu, slope) != nil || chol.InverseTo(&cov) != nil || !covChol.Factorize(&cov) {
		panic("the precision is singular")
	}
	root = new(mat.TriDense)
	covChol.LTo(root)
	return mu.RawVector().Data, root, -E(mu.RawVector().Data) + (float64(n)*math.Log(2*math.Pi)-chol.LogDet())/2
}

// point is one of a rule that gives exact expectations.
type point struct {
	at     []float64
	weight float64
}

// marginalise sums or integrates exp(−E) over n units. It returns the log of the
// total, and points whose weighted sum of any quadratic is its expectation.
func marginalise(n int, gaussian bool, E func([]float64) float64) (logZ float64, points []point) {
	if gaussian {
		mean, root, logZ := quadratic(n, E)
		for i := range 2 * n {
			step := math.Sqrt(float64(n)) * float64(1-i%2*2)
			at := floats.AddScaledTo(make([]float64, n), mean, step, mat.Col(nil, i/2, root))
			points = append(points, point{at, 1 / float64(2*n)})
		}
		return logZ, points
	}
	return enumerate(states(n), E)
}

func enumerate(all [][]float64, E func([]float64) float64) (logZ float64, points []point) {
	logs, points := make([]float64, len(all)), make([]point, len(all))
	for i, s := range all {
		logs[i] = -E(s)
	}
	logZ = floats.LogSumExp(logs)
	for i, s := range all {
		points[i] = point{s, math.Exp(logs[i] - logZ)}
	}
	return logZ, points
}

func expectation(points []point) []float64 {
	mean := make([]float64, len(points[0].at))
	for _, p := range points {
		floats.AddScaled(mean, p.weight, p.at)
	}
	return mean
}

func (o oracle) hiddenGiven(x []float64, label int) (float64, []point) {
	_, units := o.sizes()
	return marginalise(units, o.has("Gamma"), func(y []float64) float64 { return o.energy(x, y, label) })
}

func (o *oracle) standardised(pixels []float64) []float64 {
	x := make([]float64, len(pixels))
	for p, shade := range pixels {
		x[p] = (shade - o.origin[p]) / o.scale[p]
	}
	return x
}

// overVisible marginalises the visible layer. Binary pixels are 0 or 1 before they are standardised.
func (o oracle) overVisible(E func(x []float64) float64) (float64, []point) {
	pixels, _ := o.sizes()
	if o.has("Sigma") {
		return marginalise(pixels, true, E)
	}
	return enumerate(o.images, E)
}

func (o oracle) visibleGiven(y []float64) (float64, []point) {
	return o.overVisible(func(x []float64) float64 { return o.energy(x, y, 0) })
}

func (o oracle) freeEnergy(x []float64, label int) float64 {
	logZ, _ := o.hiddenGiven(x, label)
	return -logZ
}

// labels has a place for each class, or one if there are none.
func (o oracle) labels() []float64 { return make([]float64, max(len(o.arrays["d"]), 1)) }

func (o oracle) marginalFreeEnergy(x []float64) float64 {
	scores := o.labels()
	for t := range scores {
		scores[t] = -o.freeEnergy(x, t)
	}
	return -floats.LogSumExp(scores)
}

// partition returns log Z of a model that generates.
func (o oracle) partition() float64 {
	_, units := o.sizes()
	logs := o.labels()
	for t := range logs {
		logs[t], _ = marginalise(units, o.has("Gamma"), func(y []float64) float64 {
			logZ, _ := o.overVisible(func(x []float64) float64 { return o.energy(x, y, t) })
			return -logZ
		})
	}
	return floats.LogSumExp(logs)
}

// logPosterior is log p(label | x).
func (o oracle) logPosterior(x []float64, label int) float64 {
	return o.marginalFreeEnergy(x) - o.freeEnergy(x, label)
}

// jointWeight is the generative weight of the tests' joint classifiers.
const jointWeight = 0.7

// logLikelihood is what training maximises: log p(x), log p(label | x), or C 8.
func (o oracle) logLikelihood(x []float64, label int) float64 {
	o = o.unpack()
	switch {
	case !o.has("P"):
		return -o.freeEnergy(x, 0) - o.partition()
	case !o.has("B"):
		return o.logPosterior(x, label)
	}
	return o.logPosterior(x, label) + jointWeight*(-o.freeEnergy(x, label)-o.partition())
}

// derivative differentiates f by central differences in one entry of an array.
func derivative(array []float64, i int, f func() float64) float64 {
	const h = 1e-5
	was := array[i]
	defer func() { array[i] = was }()
	array[i] = was + h
	above := f()
	array[i] = was - h
	return (above - f()) / (2 * h)
}

// tinyShapes has every kind of model, with no two sides alike.
func tinyShapes() map[string]Shape {
	shapes := map[string]Shape{}
	for _, k := range Kinds() {
		s := Shape{Kind: k, Image: data.Size{Rows: 2, Cols: 3}, Hidden: data.Size{Rows: 3, Cols: 2}}
		if s.Predicts() {
			s.Classes = 3
		}
		shapes[string(k)] = s
		if s.Has("U") {
			terms := s
			terms.Terms, terms.Hidden = 2, data.Size{Rows: 2, Cols: 2}
			shapes[string(k)+" with terms"] = terms
		}
		if s.Predicts() {
			joint, colour := s, s
			joint.Joint, joint.Image, joint.Hidden = true, data.Size{Rows: 1, Cols: 3}, data.Size{Rows: 2, Cols: 2}
			colour.Colour, colour.Channels, colour.Image = true, 3, data.Size{Rows: 1, Cols: 2}
			shapes["joint "+string(k)], shapes[string(k)+" in colour"] = joint, colour
		} else if s.Has("U") {
			s.Channels, s.Image, s.Hidden = 2, data.Size{Rows: 2, Cols: 2}, data.Size{Rows: 1, Cols: 3}
			shapes["multimodal "+string(k)] = s
		}
	}
	return shapes
}

// randomModel has every parameter away from its usual value, and unless it is a joint
// classifier sees pixels as they are.
func randomModel(s Shape, rng *rand.Rand) *Model {
	m := allocate(s)
	for _, p := range m.params {
		fillNormal(p.values, 0.7, rng)
		if p.role == weight && s.Linear() {
			fillNormal(p.values, 0.3, rng) // keeps the loop gain below 1
		}
		if p.role == deviation {
			for i := range p.values {
				p.values[i] = 0.8 + 0.5*rng.Float32()
			}
		}
	}
	I, J := s.Image.Rows, s.Image.Cols
	for _, v := range m.visible {
		v.moments = &moments{rowCov: make([]float32, I*I), colCov: make([]float32, J*J)}
		v.standardise(make([]float32, I*J), 1)
	}
	if s.Joint && s.Predicts() {
		offCentre(m)
	}
	m.refresh()
	return m
}

// offCentre has the model standardise its pixels.
func offCentre(m *Model) {
	for _, v := range m.visible {
		for u := range v.mean {
			v.mean[u] = 0.2 + 0.1*float32(u)
		}
		v.standardise(v.mean, 0.8)
	}
}

// eachNoise checks m, and again with one deviation for all units of each Gaussian
// layer, as the defaults have it: that takes a shorter path.
func eachNoise(t *testing.T, m *Model, check func(t *testing.T)) {
	check(t)
	if !m.shape.Has("Sigma") {
		return
	}
	for _, p := range m.params {
		if p.role == deviation {
			fill(p.values, p.values[0])
		}
	}
	m.refresh()
	t.Run("uniform", check)
}

func randomImage(s Shape, rng *rand.Rand) []float64 {
	x := make([]float64, s.pixels())
	for i := range x {
		x[i] = float64(rng.Float32())
	}
	return x
}

func checkClose(t *testing.T, what string, got []float32, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || !(floats.Distance(widen(got), want, math.Inf(1)) <= tolerance) {
		t.Errorf("%s:\n got %.5f\nwant %.5f", what, got, want)
	}
}
