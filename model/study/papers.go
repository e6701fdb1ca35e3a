package study

import (
	"fmt"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/model"
)

// A Setup is one model on one benchmark, run once for each split. Zero fields, and
// all other settings, take the model's defaults.
type Setup struct {
	Benchmark *Benchmark
	Model     model.Kind // empty for 1-NN on raw pixels
	Preset    string
	Hidden    data.Size
	Epochs    int
	Shift     int
	Keep      bool // a figure needs the model and its curve
}

// An Entry is a setup with the accuracy that a paper prints for it, or 0 if it prints none.
type Entry struct {
	Setup
	Paper float64
}

// An Experiment is a part of a paper that can be asked for by name.
type Experiment struct {
	Name    string
	Aliases []string // the papers' own numbers
	Title   string
	Entries []Entry
}

// The experiments. G is the MVGRBM paper, and C the ClassMVRBM paper.
var (
	Reconstruction = &Experiment{
		Name: "reconstruction", Aliases: []string{"figure1", "figure2"}, Title: "MVGRBM paper, Figures 1 and 2",
		Entries: kept(MNIST, square(15), model.MVGRBM, model.MVRBM, model.IGBRBM),
	}
	Recognition = &Experiment{
		Name: "recognition", Aliases: []string{"tableI", "tableII"}, Title: "MVGRBM paper, Tables I and II",
		Entries: slices.Concat(TableI, TableII),
	}
	SuperResolution = &Experiment{
		Name: "superres", Aliases: []string{"tableIII", "figure3", "figure4"}, Title: "MVGRBM paper, Table III and Figures 3 and 4",
		Entries: append(
			kept(Train69, data.Size{}, model.MVGRBM, model.MVRBM),
			Entry{Setup: Setup{Benchmark: Train69Turned, Model: model.MVGRBM, Preset: "accurate", Keep: true}},
		),
	}
	Classification = &Experiment{
		Name: "classification", Aliases: []string{"table1", "table2"}, Title: "ClassMVRBM paper, Tables 1 and 2",
		Entries: slices.Concat(Table1, Table2),
	}
	HiddenSize = &Experiment{Name: "hidden-size", Aliases: []string{"table3"}, Title: "ClassMVRBM paper, Table 3", Entries: Table3}
	Epochs     = &Experiment{Name: "epochs", Aliases: []string{"table4"}, Title: "ClassMVRBM paper, Table 4", Entries: Table4}

	Experiments = []*Experiment{Reconstruction, Recognition, SuperResolution, Classification, HiddenSize, Epochs}
)

// G gives no hidden size for its Tables I and II. These were chosen on validation data.
var (
	TableI = slices.Concat(
		overTime(ETH80, model.RBM, square(15), 0.5281, 0.3588, 0.4150, 0.4769),
		overTime(ETH80, model.IGBRBM, square(15), 0.8750, 0.8744, 0.8750, 0.8750),
		overTime(ETH80, model.MVRBM, data.Size{}, 0.3319, 0.3150, 0.3456, 0.3969),
		overTime(ETH80, model.MVGRBM, square(10), 0.8800, 0.8856, 0.8894, 0.8794),
	)
	TableII = slices.Concat(
		overTime(Ballet, model.RBM, square(15), 0.3566, 0.3586, 0.3779, 0.3769),
		overTime(Ballet, model.IGBRBM, square(15), 0.7063, 0.8802, 0.8995, 0.9216),
		overTime(Ballet, model.MVRBM, data.Size{}, 0.3505, 0.3501, 0.3463, 0.2611),
		overTime(Ballet, model.MVGRBM, square(10), 0.9323, 0.9303, 0.9343, 0.9357),
	)
)

// The tables of C. Entries with no figure of the paper's are our additions.
var (
	Table1 = slices.Concat(
		fiveModels(MNIST, 0.9515, 0.9398, 0.9670, 0.9700, 0.9725),
		[]Entry{{Setup: Setup{Benchmark: MNIST, Model: model.ClassMVRBM, Shift: 1}}},
		fiveModels(Ballet, 0.3779, 0.9216, 0.3505, 0.9357, 0.9509),
		fiveModels(ETH80, 0.5281, 0.8750, 0.3969, 0.8894, 0.9053),
		[]Entry{
			{Setup: Setup{Benchmark: ETH80, Model: model.MVGRBM, Hidden: square(10)}},
			{Setup: Setup{Benchmark: COIL20, Model: model.MVGRBM}},
		},
	)
	Table2 = slices.Concat(
		classifiers(Ballet, 0.9114, 0.9509),
		classifiers(ETH80, 0.5078, 0.9053),
		classifiers(COIL20, 0.9779, 0.9896),
		classifiers(MNIST, 0, 0),
	)
	Table3 = slices.Concat(
		bySize(Ballet, 0.8165, 0.8432, 0.8875, 0.9165, 0.9509, 0.9053),
		bySize(COIL20, 0.3999, 0.3999, 0.5139, 0.9229, 0.9896, 0.8653),
		bySize(ETH80, 0.7888, 0.7975, 0.8388, 0.8546, 0.9053, 0.8632),
	)
	Table4 = slices.Concat(
		byLength(Ballet, 0.3838, 0.6657, 0.8547, 0.9365, 0.9309, 0.9073),
		byLength(COIL20, 0.6753, 0.8289, 0.9264, 0.9719, 0.9597, 0.9253),
		byLength(ETH80, 0.6516, 0.7713, 0.8782, 0.8946, 0.8830, 0.8632),
	)
)

func square(side int) data.Size { return data.Size{Rows: side, Cols: side} }

// row makes an entry for each of the values, which go with the paper's figures.
func row[T any](values []T, paper []float64, setup func(T) Setup) []Entry {
	entries := make([]Entry, len(values))
	for i, v := range values {
		entries[i] = Entry{setup(v), paper[i]}
	}
	return entries
}

func kept(c *Benchmark, hidden data.Size, kinds ...model.Kind) []Entry {
	return row(kinds, make([]float64, len(kinds)), func(k model.Kind) Setup {
		return Setup{Benchmark: c, Model: k, Hidden: hidden, Keep: true}
	})
}

func overTime(c *Benchmark, k model.Kind, hidden data.Size, paper ...float64) []Entry {
	return row([]int{100, 500, 1000, 2000}, paper, func(n int) Setup { return Setup{Benchmark: c, Model: k, Hidden: hidden, Epochs: n} })
}

func fiveModels(c *Benchmark, paper ...float64) []Entry {
	kinds := []model.Kind{model.RBM, model.IGBRBM, model.MVRBM, model.MVGRBM, model.ClassMVRBM}
	return row(kinds, paper, func(k model.Kind) Setup { return Setup{Benchmark: c, Model: k} })
}

func classifiers(c *Benchmark, paper ...float64) []Entry {
	return row([]model.Kind{model.ClassRBM, model.ClassMVRBM}, paper, func(k model.Kind) Setup { return Setup{Benchmark: c, Model: k} })
}

func bySize(c *Benchmark, paper ...float64) []Entry {
	return row([]int{15, 18, 20, 25, 28, 32}, paper, func(n int) Setup {
		return Setup{Benchmark: c, Model: model.ClassMVRBM, Hidden: square(n)}
	})
}

func byLength(c *Benchmark, paper ...float64) []Entry {
	return row([]int{10, 30, 50, 100, 200, 500}, paper, func(n int) Setup {
		return Setup{Benchmark: c, Model: model.ClassMVRBM, Epochs: n}
	})
}

// Select returns the experiments of those names or aliases, in the papers'
// order. No name means all.
func Select(names []string) ([]*Experiment, error) {
	if len(names) == 0 {
		return Experiments, nil
	}
	wanted := map[*Experiment]bool{}
	for _, name := range names {
		i := slices.IndexFunc(Experiments, func(e *Experiment) bool {
			return spelledAs(name, append([]string{e.Name}, e.Aliases...))
		})
		if i < 0 {
			var known []string
			for _, e := range Experiments {
				known = append(known, e.Name)
			}
			return nil, fmt.Errorf("there is no experiment %q; there are %s", name, strings.Join(known, ", "))
		}
		wanted[Experiments[i]] = true
	}
	return slices.DeleteFunc(slices.Clone(Experiments), func(e *Experiment) bool { return !wanted[e] }), nil
}

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

// spelledAs reports whether name is among the spellings, case and separators aside.
func spelledAs(name string, spellings []string) bool {
	return slices.ContainsFunc(spellings, func(s string) bool {
		return strings.EqualFold(separators.Replace(s), separators.Replace(name))
	})
}
