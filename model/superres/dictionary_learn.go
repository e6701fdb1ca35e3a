package superres

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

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
func LearnDictionary(ctx context.Context, path string, o Options, progress data.Progress) (*Dictionary, error) {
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
		return nil, fmt.Errorf("cannot learn from %s: %w", p.source, errFlat)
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
	d.dictionaryRecord = dictionaryRecord{p.origin(dictionaryFile, warnings, o.Seed, began), o.Epochs, codingLambda}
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
func learnAtoms(ctx context.Context, patches kernel.Matrix, o Options, progress data.Progress) (kernel.Matrix, error) {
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
