package table

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// baseline is a row that has yet to be measured, on the split of each run that it stands beside.
type baseline struct {
	PaperRow
	seeded  bool // its figures depend on the seed, even where the split does not
	measure func(ctx context.Context, r *train.Run, p train.Parts, threads int) (*train.Result, error)
	beside  []*train.Run
}

// baselineRows measures the untrained models, PCA of each size, and raw pixels.
func (b *builder) baselineRows(ctx context.Context, runs []*train.Run) ([]PaperRow, error) {
	all := baselinesFor(runs)
	var rows []PaperRow
	for i, base := range all {
		if b.Progress != nil {
			b.Progress(base.Method, int64(i), int64(len(all)))
		}
		if err := b.measure(ctx, base); err != nil {
			return nil, fmt.Errorf("%s: %w", base.Method, err)
		}
		if base.Accuracy != nil || base.ReconError != nil {
			rows = append(rows, base.PaperRow)
		}
	}
	return rows, nil
}

// measure takes each split once, however many runs share it.
func (b *builder) measure(ctx context.Context, base *baseline) error {
	var results []*train.Result
	measured := map[[2]uint32]bool{}
	for _, same := range GroupBy(base.beside, drawOf) {
		r := same[0]
		parts, found := b.partsOf(r)
		if !found {
			continue
		}
		images := [2]uint32{identify(parts.Train), identify(parts.Test)}
		if measured[images] && !base.seeded {
			continue
		}
		measured[images] = true
		result, err := base.measure(ctx, r, parts, b.Threads)
		if err != nil {
			return err
		}
		results = append(results, result)
	}
	base.summarise(results)
	return nil
}

// identify hashes which of a data set's images a set holds.
func identify(set *data.Set) uint32 {
	sum := crc32.NewIEEE()
	for i := range set.Len() {
		fmt.Fprintln(sum, set.File(i))
	}
	return sum.Sum32()
}

func baselinesFor(runs []*train.Run) []*baseline {
	var all []*baseline
	byMethod := map[string]*baseline{}
	add := func(r *train.Run, base baseline) {
		if byMethod[base.Method] == nil {
			byMethod[base.Method], all = &base, append(all, &base)
		}
		byMethod[base.Method].beside = append(byMethod[base.Method].beside, r)
	}
	for i, name := range untrainedNames(runs) {
		shape := runs[i].Shape()
		row := PaperRow{Method: "Untrained " + name, Weights: shape.Weights(), Parameters: shape.Parameters()}
		add(runs[i], baseline{PaperRow: row, seeded: true, measure: measureUntrained})
	}
	for _, r := range runs {
		if shape := r.Shape(); !shape.Has("W") {
			add(r, twoSidedPCA(shape))
		}
	}
	fewest := slices.MinFunc(runs, func(a, b *train.Run) int { return a.Data.Train - b.Data.Train }).Data.Train
	for _, r := range runs {
		add(r, plainPCA(r.Shape(), fewest))
	}
	for _, r := range runs {
		add(r, baseline{PaperRow: PaperRow{Method: "Raw pixels"}, measure: measurePixels})
	}
	return all
}

// untrainedNames names each run by only those settings that shape its first weights.
func untrainedNames(runs []*train.Run) []string {
	var starts []group
	which, places := make([]int, len(runs)), map[train.Settings]int{}
	for i, r := range runs {
		now := r.Settings
		s := train.Settings{
			Model: now.Model, Hidden: now.Hidden, Terms: now.Terms, Generative: now.Generative,
			Preset: r.Start.Preset, Noise: r.Start.Noise, Sparsity: r.Start.Sparsity, LabelGain: r.Start.LabelGain,
		}
		if _, seen := places[s]; !seen {
			places[s], starts = len(starts), append(starts, group{{Start: s, Settings: s}})
		}
		which[i] = places[s]
	}
	distinct, names := methodNames(starts), make([]string, len(runs))
	for i := range names {
		names[i] = distinct[which[i]]
	}
	return names
}

func measureUntrained(ctx context.Context, r *train.Run, p train.Parts, threads int) (*train.Result, error) {
	return r.EvaluateUntrained(ctx, p.Train, p.Train, p.Test, threads)
}

func measurePixels(ctx context.Context, _ *train.Run, p train.Parts, threads int) (*train.Result, error) {
	return train.EvaluatePixels(ctx, p.Train, p.Test, threads)
}

// twoSidedPCA has one U and one V, whatever terms the model has. An image's layers lie one below another.
func twoSidedPCA(shape model.Shape) baseline {
	I, J := max(shape.Channels, 1)*shape.Image.Rows, shape.Image.Cols
	shape = model.Shape{Kind: model.MVGRBM, Hidden: data.Size{Rows: min(shape.Hidden.Rows, I), Cols: min(shape.Hidden.Cols, J)}}
	return pca(shape, PaperRow{Method: "Two-sided PCA " + size(shape.Hidden), Weights: shape.Hidden.Rows*I + shape.Hidden.Cols*J})
}

// plainPCA has a component for each hidden unit, as far as the pixels and the training images go.
func plainPCA(shape model.Shape, images int) baseline {
	pixels := max(shape.Channels, 1) * shape.Image.Rows * shape.Image.Cols
	components := min(shape.Hidden.Rows*shape.Hidden.Cols, pixels)
	shape = model.Shape{Kind: model.RBM, Hidden: data.Size{Rows: 1, Cols: components}}
	base := PaperRow{Method: fmt.Sprintf("PCA, %d components", components), Weights: components * pixels}
	if components >= images {
		base.Method, base.Weights = "PCA, all components", images*pixels
		shape.Hidden.Cols = pixels
	}
	return pca(shape, base)
}

func pca(shape model.Shape, r PaperRow) baseline {
	return baseline{PaperRow: r, measure: func(ctx context.Context, _ *train.Run, p train.Parts, threads int) (*train.Result, error) {
		accuracy, reconError, err := metric.PCA(ctx, shape, p.Train, p.Test, threads)
		return &train.Result{Accuracy: accuracy, ReconError: &reconError}, err
	}}
}
