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
	row
	seeded  bool // its figures depend on the seed, even where the split does not
	measure func(ctx context.Context, r *train.Run, p train.Parts, threads int) (*train.Result, error)
	beside  []*train.Run
}

// baselineRows measures the untrained models, PCA of each size, and raw pixels.
func (b *builder) baselineRows(ctx context.Context, runs []*train.Run) ([]row, error) {
	all := baselinesFor(runs)
	var rows []row
	for i, base := range all {
		if b.Progress != nil {
			b.Progress(base.method, int64(i), int64(len(all)))
		}
		if err := b.measure(ctx, base); err != nil {
			return nil, fmt.Errorf("%s: %w", base.method, err)
		}
		if base.accuracy != nil || base.reconError != nil {
			rows = append(rows, base.row)
		}
	}
	return rows, nil
}

// measure takes each split once, however many runs share it.
func (b *builder) measure(ctx context.Context, base *baseline) error {
	type draw struct {
		seed uint64
		fold string
	}
	drawn, measured := map[draw]bool{}, map[[2]uint32]bool{}
	for _, r := range base.beside {
		key := draw{r.Start.Seed, r.Data.Source.Fold}
		if drawn[key] {
			continue
		}
		drawn[key] = true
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
		base.add(result)
	}
	return nil
}

// identify tells one choice of a data set's images from another.
func identify(set *data.Set) uint32 {
	sum := crc32.NewIEEE()
	for i := range set.Len() {
		fmt.Fprintln(sum, set.File(i))
	}
	return sum.Sum32()
}

func baselinesFor(runs []*train.Run) []*baseline {
	var all []*baseline
	add := func(r *train.Run, base baseline) {
		i := slices.IndexFunc(all, func(other *baseline) bool { return other.method == base.method })
		if i < 0 {
			i, all = len(all), append(all, &base)
		}
		all[i].beside = append(all[i].beside, r)
	}
	for i, name := range untrainedNames(runs) {
		shape := runs[i].Shape()
		add(runs[i], baseline{row: row{method: "Untrained " + name, weights: shape.Weights(), parameters: shape.Parameters()}, seeded: true, measure: measureUntrained})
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
		add(r, baseline{row: row{method: "Raw pixels"}, measure: measurePixels})
	}
	return all
}

// untrainedNames names each run by only those settings that shape its first weights.
func untrainedNames(runs []*train.Run) []string {
	var starts []group
	which := make([]int, len(runs))
	for i, r := range runs {
		now := r.Settings
		s := train.Settings{
			Model: now.Model, Hidden: now.Hidden, Terms: now.Terms, Generative: now.Generative,
			Preset: r.Start.Preset, Noise: r.Start.Noise, Sparsity: r.Start.Sparsity, LabelGain: r.Start.LabelGain,
		}
		which[i] = slices.IndexFunc(starts, func(g group) bool { return g[0].Start == s })
		if which[i] < 0 {
			which[i], starts = len(starts), append(starts, group{{Start: s, Settings: s}})
		}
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
	I, J := max(shape.Layers, 1)*shape.Image.Rows, shape.Image.Cols
	shape = model.Shape{Kind: model.MVGRBM, Hidden: data.Size{Rows: min(shape.Hidden.Rows, I), Cols: min(shape.Hidden.Cols, J)}}
	return pca(shape, row{method: "Two-sided PCA " + size(shape.Hidden), weights: shape.Hidden.Rows*I + shape.Hidden.Cols*J})
}

// plainPCA has a component for each hidden unit, as far as the pixels and the training images go.
func plainPCA(shape model.Shape, images int) baseline {
	pixels := max(shape.Layers, 1) * shape.Image.Rows * shape.Image.Cols
	components := min(shape.Hidden.Rows*shape.Hidden.Cols, pixels)
	shape = model.Shape{Kind: model.RBM, Hidden: data.Size{Rows: 1, Cols: components}}
	base := row{method: fmt.Sprintf("PCA, %d components", components), weights: components * pixels}
	if components >= images {
		base.method, base.weights = "PCA, all components", images*pixels
		shape.Hidden.Cols = pixels
	}
	return pca(shape, base)
}

func pca(shape model.Shape, r row) baseline {
	return baseline{row: r, measure: func(ctx context.Context, _ *train.Run, p train.Parts, threads int) (*train.Result, error) {
		accuracy, reconError, err := metric.PCA(ctx, shape, p.Train, p.Test, threads)
		return &train.Result{Accuracy: accuracy, ReconError: &reconError}, err
	}}
}
