package superres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

// DictionaryOptions say how to learn a dictionary. The zero value is the usual way.
type DictionaryOptions struct {
	Atoms   int    // 0 means 512
	Epochs  int    // passes over the patches; 0 means [DictionaryEpochs]
	Seed    uint64 // picks the patches that the atoms start as
	Threads int    // 0 means every core; results do not depend on it
}

// DictionaryEpochs is how often learning usually goes through the patches.
const DictionaryEpochs = 2

// LearningStage is the stage of progress that follows reading the photographs.
const LearningStage = "learning the dictionary"

const (
	usualAtoms = 512
	mostAtoms  = 2048

	dictionaryPatches = 100_000
	dictionaryBatch   = 2_000 // patches between two updates of the atoms
	codingShard       = 125   // of a batch, for one thread
)

// The two λ and the weight were chosen on held-out photographs.
const (
	learningLambda = 0.1
	codingLambda   = 0.15
	// residualWeight makes up for the residual being far shorter than the features.
	residualWeight = 2
	// memory is the share of the earlier batches' sums that outlasts a batch.
	memory = 0.9
)

// LearnDictionary learns from 100,000 patches of the photographs that [Patches]
// would read for the same path. It stops with ctx's error if that is cancelled.
func LearnDictionary(ctx context.Context, path string, o DictionaryOptions, progress data.Progress) (*Dictionary, error) {
	o.Atoms, o.Epochs = cmp.Or(o.Atoms, usualAtoms), cmp.Or(o.Epochs, DictionaryEpochs)
	if o.Atoms < 1 || o.Atoms > mostAtoms || o.Epochs < 1 {
		return nil, fmt.Errorf("a dictionary takes 1 to %d atoms and at least one epoch, not %d and %d", mostAtoms, o.Atoms, o.Epochs)
	}
	p, err := findPhotographs(ctx, path)
	if err != nil {
		return nil, err
	}
	values, warnings, err := p.sample(ctx, sampling{dictionaryPatches, atomValues, cutForCoding}, progress)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	patches, lengths := withContrast(kernel.Dense(dictionaryPatches, atomValues, values))
	if patches.Rows == 0 {
		return nil, fmt.Errorf("there is no detail to learn from in %s: the photographs are flat", p.source)
	}
	atoms, err := learnAtoms(ctx, patches, o, progress)
	if err != nil {
		return nil, err
	}
	d := &Dictionary{features: featuresOf(atoms)}
	d.residuals, err = fitResiduals(ctx, d.features, patches, lengths, o.Threads, progress)
	if err != nil {
		return nil, err
	}
	d.inputs = p.inputs()
	d.about = dictionaryRecord{
		Data: p.name, Source: p.source, Warnings: warnings,
		Epochs: o.Epochs, Seed: o.Seed, Lambda: codingLambda, Seconds: time.Since(began).Seconds(),
	}
	return d, nil
}

func cutForCoding(patch []float32, truth, bicubic plane, x, y int) {
	var whole [patchValues]float32
	cutUpright(whole[:], truth, bicubic, x, y)
	copyMiddles(patch, whole[:])
}

// withContrast drops the faint patches, in place. It weighs the residuals of the
// others, and gives them length 1. It returns the lengths that they had.
func withContrast(patches kernel.Matrix) (_ kernel.Matrix, lengths []float32) {
	kept := 0
	for i := range patches.Rows {
		patch := patches.Row(i)
		if contrast(patch[atomArea:]) > faint {
			kernel.Scale(patch[:atomArea], residualWeight, patch[:atomArea])
			lengths = append(lengths, kernel.Norm(patch))
			kernel.Scale(patches.Row(kept), 1/lengths[kept], patch)
			kept++
		}
	}
	return kernel.Dense(kept, atomValues, patches.Data[:kept*atomValues]), lengths
}

// learnAtoms codes a batch, moves the atoms to suit the recent codes, and goes on
// to the next. Threads share only the coding, whose results are summed in order.
func learnAtoms(ctx context.Context, patches kernel.Matrix, o DictionaryOptions, progress data.Progress) (kernel.Matrix, error) {
	rng, atoms := rand.New(rand.NewPCG(o.Seed, 0)), newMatrix(o.Atoms, patches.Cols)
	for k := range atoms.Rows {
		copy(atoms.Row(k), patches.Row(rng.IntN(patches.Rows)))
	}
	sums, codes := codeSums{newMatrix(o.Atoms, o.Atoms), newMatrix(o.Atoms, patches.Cols)}, make([]code, dictionaryBatch)
	batches := (patches.Rows + dictionaryBatch - 1) / dictionaryBatch
	done := newCounter(progress, LearningStage, o.Epochs*batches)
	for step := range o.Epochs * batches {
		first := step % batches * dictionaryBatch
		batch, l := patches.Slice(first, min(first+dictionaryBatch, patches.Rows)), newLasso(atoms, learningLambda)
		if err := l.encodeAll(ctx, batch, codes, o.Threads); err != nil {
			return kernel.Matrix{}, err
		}
		sums.fade()
		sums.add(batch, codes)
		sums.improve(atoms)
		done.add()
	}
	return atoms, nil
}

// codeSums are all that the atoms' squared error depends on.
type codeSums struct {
	pairs   kernel.Matrix // Σ αᵀα
	patches kernel.Matrix // Σ αᵀx
}

func (s codeSums) fade() {
	kernel.Scale(s.pairs.Data, memory, s.pairs.Data)
	kernel.Scale(s.patches.Data, memory, s.patches.Data)
}

func (s codeSums) add(batch kernel.Matrix, codes []code) {
	for n := range batch.Rows {
		c := &codes[n]
		for i, atom := range c.atoms[:c.n] {
			kernel.AddScaled(s.patches.Row(int(atom)), c.weights[i], batch.Row(n))
			pairs := s.pairs.Row(int(atom))
			for j, other := range c.atoms[:c.n] {
				pairs[other] += c.weights[i] * c.weights[j]
			}
		}
	}
}

// improve gives each atom in turn the least error that a length of 1 allows.
func (s codeSums) improve(atoms kernel.Matrix) {
	best := newMatrix(1, atoms.Cols)
	for k := range atoms.Rows {
		use := s.pairs.Row(k)[k]
		if use < 1e-6 {
			continue
		}
		kernel.Mul(best, s.pairs.Slice(k, k+1), atoms)
		kernel.Scale(best.Data, -1, best.Data)
		kernel.Add(best.Data, best.Data, s.patches.Row(k))
		kernel.AddScaled(best.Data, use, atoms.Row(k))
		kernel.Scale(atoms.Row(k), 1/max(kernel.Norm(best.Data), use), best.Data)
	}
}

// encodeAll shares the coding of a batch among the threads.
func (l lasso) encodeAll(ctx context.Context, batch kernel.Matrix, codes []code, threads int) error {
	return team.Each(ctx, threads, (batch.Rows+codingShard-1)/codingShard, func(shard int) {
		from := shard * codingShard
		l.encode(batch.Slice(from, min(from+codingShard, batch.Rows)), func(i int, c *code) { codes[from+i] = *c })
	})
}

// featuresOf returns the atoms' features, each of length 1 or 0.
func featuresOf(atoms kernel.Matrix) kernel.Matrix {
	unit := newMatrix(atoms.Rows, atomFeatures)
	for k := range atoms.Rows {
		features := atoms.Row(k)[atomArea:]
		kernel.Scale(unit.Row(k), 1/max(kernel.Norm(features), 1e-20), features)
	}
	return unit
}

// fitResiduals finds, by least squares, the residuals that suit codes of the features
// alone, which is all that upscaling has. Those of the joint atoms suit codes that saw
// the answer, and overshoot on fine texture.
func fitResiduals(ctx context.Context, features, patches kernel.Matrix, lengths []float32, threads int, progress data.Progress) (kernel.Matrix, error) {
	l, sums := newLasso(features, codingLambda), codeSums{newMatrix(features.Rows, features.Rows), newMatrix(features.Rows, atomArea)}
	X, residuals, codes := newMatrix(dictionaryBatch, atomFeatures), newMatrix(dictionaryBatch, atomArea), make([]code, dictionaryBatch)
	done := newCounter(progress, "fitting the residuals", (patches.Rows+dictionaryBatch-1)/dictionaryBatch)
	for first := 0; first < patches.Rows; first += dictionaryBatch {
		n := min(dictionaryBatch, patches.Rows-first)
		for i := range n {
			residual, features := patches.Row(first + i)[:atomArea], patches.Row(first + i)[atomArea:]
			length := kernel.Norm(features)
			kernel.Scale(X.Row(i), 1/length, features)
			kernel.Scale(residuals.Row(i), 1/(length*residualWeight), residual)
		}
		if err := l.encodeAll(ctx, X.Slice(0, n), codes, threads); err != nil {
			return kernel.Matrix{}, err
		}
		for i := range n { // a squared error counts in proportion to its patch's length
			root := float32(math.Sqrt(float64(lengths[first+i] / faint)))
			kernel.Scale(residuals.Row(i), root, residuals.Row(i))
			kernel.Scale(codes[i].weights[:], root, codes[i].weights[:])
		}
		sums.add(residuals.Slice(0, n), codes)
		done.add()
	}
	return sums.solve()
}

// solve returns the rows with the least squared error. A ridge holds back those that few codes use.
func (s codeSums) solve() (kernel.Matrix, error) {
	const ridge = 1
	pairs, patches := mat.NewSymDense(s.pairs.Rows, nil), mat.NewDense(s.patches.Rows, s.patches.Cols, nil)
	patches.Apply(func(i, j int, _ float64) float64 { return float64(s.patches.Row(i)[j]) }, patches)
	for i := range s.pairs.Rows {
		for j, v := range s.pairs.Row(i)[:i] {
			pairs.SetSym(i, j, float64(v))
		}
		pairs.SetSym(i, i, float64(s.pairs.Row(i)[i])+ridge)
	}
	var factors mat.Cholesky
	if !factors.Factorize(pairs) {
		return kernel.Matrix{}, errors.New("the patches have no least-squares fit")
	}
	var fit mat.Dense
	err := factors.SolveTo(&fit, patches)
	rows := newMatrix(s.patches.Rows, s.patches.Cols)
	for i, v := range fit.RawMatrix().Data {
		rows.Data[i] = float32(v)
	}
	return rows, err
}
