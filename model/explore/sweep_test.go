package explore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"kronoscope/data"
	"kronoscope/model/train"
)

func TestParseAxis(t *testing.T) {
	for text, want := range map[string]string{
		"lr=0.1, 1e-1,.01":        "lr=0.1,0.01",
		"lr=0.001..1/4,5":         "lr=0.001,0.01,0.1,1,5",
		"momentum=0.9..0/4":       "momentum=0.9,0.6,0.3,0",
		"decay=0..0.1/3":          "decay=0,0.05,0.1",
		"cd=1..3/9":               "cd=1,2,3",
		"hidden=4x8..8x16/3":      "hidden=4x8,6x12,8x16",
		"model=RBM,mvgrbm,rbm":    "model=rbm,mvgrbm",
		"lr":                      "write NAME=VALUES",
		"rate=1":                  `no setting "rate"`,
		"lr=":                     "lr must be",
		"lr=0.1..1":               "FROM..TO/N",
		"lr=0..1/3":               "lr must be",
		"model=../../escape":      "model must be",
		"lr=0.1..1/9999999999999": "FROM..TO/N",
	} {
		a, err := ParseAxis(text)
		if err == nil && a.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, %v; want %s", text, a, err, want)
		}
	}
}

func TestNewSweepRefusesWhatCouldNotFinish(t *testing.T) {
	d := barData(t)
	late := Recipe{Plan: []train.Change{{Choice: train.Choice{Name: "lr", Value: "0.1"}, Epoch: 3}}}
	for _, c := range []struct {
		shared     Recipe
		axes, want string
		seeds      int
	}{
		{Recipe{}, "lr=1 lr=2", "an axis twice", 0},
		{recipe("lr=1"), "lr=2", "leave out --lr", 0},
		{Recipe{}, "seed=1,2", "not both", 2},
		{Recipe{}, "lr=0.01..1/101", "10100 cells", 100},
		{late, "epochs=5,2", "with epochs=2 seed=1: --at 3:lr=0.1", 0},
	} {
		if _, err := NewSweep(d, c.shared, grid(t, c.axes), c.seeds); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %v, want %q", c.axes, err, c.want)
		}
	}
}

func TestACellIsItsOwnRunAndValidatesItself(t *testing.T) {
	d, dir := barData(t), t.TempDir()
	f := runSweep(t, d, dir, "epochs=8 seed=4", "model=mvgrbm,classrbm", 2)
	if len(f.Cells) != 4 || f.Cells[3].String() != "model=classrbm seed=5" {
		t.Fatalf("the cells are %v", f.Cells)
	}
	for _, c := range f.Cells {
		saved := must(train.Open(filepath.Join(dir, c.File())))(t)
		if !sameWeights(saved, trained(t, d, "epochs=8 "+c.String())) {
			t.Errorf("%s differs from the same run alone", c)
		}
		parts := saved.Settings.Split(d)
		want := must(saved.Evaluate(t.Context(), parts.Train, parts.Validation, 0))(t)
		want.Untrained = must(trained(t, d, "epochs=0 "+c.String()).Evaluate(t.Context(), parts.Train, parts.Validation, 0))(t)
		want.Seconds, want.Untrained.Seconds = saved.Validation.Seconds, saved.Validation.Untrained.Seconds
		if !reflect.DeepEqual(saved.Validation, want) || saved.Result.Images != 30 {
			t.Errorf("%s is validated as %+v, want %+v", c, saved.Validation, want)
		}
	}
}

func TestRankingIgnoresTheTestSet(t *testing.T) {
	var orders [2][]string
	for lie := range orders {
		d := must(data.NewDataset("bars", bars(t, 120, 1, 0), bars(t, 30, 2, lie)))(t)
		for _, g := range runSweep(t, d, t.TempDir(), "model=classmvrbm epochs=10", "lr=1e-7,0.05", 0).Ranking() {
			orders[lie] = append(orders[lie], g.Cells[0].Choices[0].Value)
		}
	}
	if want := []string{"0.05", "1e-07"}; !reflect.DeepEqual(orders, [2][]string{want, want}) {
		t.Errorf("with true and with false test labels the rankings are %v", orders)
	}
}

func TestADivergedCellStopsEarlyAndIsNotRanked(t *testing.T) {
	f := runSweep(t, barData(t), t.TempDir(), "epochs=200", "lr=1000,0.05", 0)
	if r := f.Cells[0].Run; r.Status != train.Diverged || r.Epoch() > 100 || r.Validation != nil || len(f.Ranking()) != 1 {
		t.Errorf("status %s at epoch %v, with %d ranked", r.Status, r.Epoch(), len(f.Ranking()))
	}
}

func TestRunningAgainTrainsOnlyWhatIsMissingOrDamaged(t *testing.T) {
	d, dir := barData(t), t.TempDir()
	first := runSweep(t, d, dir, "epochs=2", "lr=0.1,0.01,0.03 cd=1", 0)
	path := func(i int) string { return filepath.Join(dir, first.Cells[i].File()) }
	kept := must(os.Stat(path(0)))(t)
	content := must(os.ReadFile(path(1)))(t)
	content[len(content)*2/3] ^= 1 // among the weights
	if err := errors.Join(os.WriteFile(path(1), content, 0o644), os.WriteFile(path(1)+"12345", nil, 0o600),
		trained(t, d, "epochs=3").Save(path(2))); err != nil {
		t.Fatal(err)
	}
	if f := must(OpenFolder(dir))(t); len(f.Warnings) != 2 || f.Cells[0].Run == nil {
		t.Errorf("warnings: %q", f.Warnings)
	}

	f := runSweep(t, d, dir, "epochs=2.0", "cd=1 lr=0.01,0.03,0.02,0.1", 2)
	if rows := results(t, dir); len(rows) != 9 || rows[3][0] != "0.02" || len(f.Warnings) != 0 {
		t.Errorf("results: %v; warnings: %q", rows, f.Warnings)
	}
	if !os.SameFile(kept, must(os.Stat(path(0)))(t)) {
		t.Error("a finished cell was written again")
	}
	others := must(filepath.Glob(filepath.Join(dir, "*.npz?*")))(t)
	if !reflect.DeepEqual(others, []string{path(1) + ".old", path(2) + ".old"}) {
		t.Errorf("beside the cells there are %q", others)
	}
	runSweep(t, d, dir, "epochs=2", "lr=0.5 cd=1", 0)
	if len(results(t, dir)) != 10 {
		t.Error("a smaller grid dropped rows of the larger")
	}
}

func TestAFolderKeepsToOneSweep(t *testing.T) {
	d, dir := barData(t), t.TempDir()
	runSweep(t, d, dir, "epochs=1", "lr=0.1", 0)
	before := results(t, dir)
	other := must(data.NewDataset("other", bars(t, 30, 9, 0), nil))(t)
	foreign := t.TempDir()
	if err := os.WriteFile(filepath.Join(foreign, "results.csv"), []byte("mine\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		data                    *data.Dataset
		dir, shared, axes, want string
	}{
		{d, dir, "epochs=2", "lr=0.1", "with --epochs 1, not --epochs 2"},
		{d, dir, "epochs=1", "cd=1", "over lr, seed"},
		{other, dir, "epochs=1", "lr=0.1", "of other images (bars)"},
		{d, foreign, "epochs=1", "lr=0.1", "would be overwritten"},
	} {
		s := must(NewSweep(c.data, recipe(c.shared), grid(t, c.axes), 0))(t)
		if _, err := s.Run(t.Context(), c.data, c.dir, SweepOptions{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if !reflect.DeepEqual(results(t, dir), before) {
		t.Error("the results changed")
	}
}

func TestAnInterruptedCellGoesOnWhereItStopped(t *testing.T) {
	d, dir := barData(t), t.TempDir()
	s := must(NewSweep(d, recipe("epochs=1500"), grid(t, "lr=0.02"), 0))(t)
	ctx, cancel := context.WithCancel(t.Context())
	var stopped int64
	f, err := s.Run(ctx, d, dir, SweepOptions{Training: func(c Cell) { stopped = c.Run.Step; cancel() }})
	if !errors.Is(err, context.Canceled) || f.Cells[0].Run != nil || len(results(t, dir)) != 1 {
		t.Fatalf("got %v with %v", err, f.Cells)
	}
	partial := filepath.Join(dir, "lr=0.02_seed=1.partial")
	marked := *must(train.Open(partial))(t)
	marked.Seconds = 1e6
	if err := marked.Save(partial); err != nil || marked.Step != stopped {
		t.Fatalf("saved at step %d, stopped at %d: %v", marked.Step, stopped, err)
	}
	must(s.Run(t.Context(), d, dir, SweepOptions{}))(t)
	r := must(train.Open(filepath.Join(dir, f.Cells[0].File())))(t)
	if _, err := os.Stat(partial); err == nil || r.Seconds < 1e6 || !sameWeights(r, trained(t, d, "epochs=1500 lr=0.02")) {
		t.Error("the cell did not go on from its partial run to the same weights")
	}
}

func TestRaceShardsFillOneFolder(t *testing.T) {
	const shards = 4
	d, dir := barData(t), t.TempDir()
	s := must(NewSweep(d, recipe("epochs=1"), grid(t, "lr=0.01..0.1/5"), 3))(t)
	var group sync.WaitGroup
	var totals [shards]int
	for i := range shards {
		group.Go(func() {
			o := SweepOptions{Shard: i + 1, Shards: shards, Progress: func(_, total int, _ *Folder) { totals[i] = total }}
			if _, err := s.Run(t.Context(), d, dir, o); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if rows := results(t, dir); len(rows) != 16 || totals != [shards]int{4, 4, 4, 3} {
		t.Errorf("%d rows from shards of %v", len(rows), totals)
	}
}

func TestAFolderOfEveryFormatOpensAndRanks(t *testing.T) {
	formats := []struct {
		ranking               []string
		rankBy                Criterion
		repeatedOver          string
		changes, lastDiverged int
	}{
		{[]string{"lr=0.05"}, "", "seeds", 1, 1},
		{[]string{"these settings"}, ByError, "folds", 0, 0},
		{[]string{"lr=0.1", "lr=0.001"}, "", "seeds", 0, 0},
		{[]string{"lr=0.1", "lr=0.001"}, "", "seeds", 0, 0},
	}
	if len(formats) != formatVersion {
		t.Fatalf("testdata needs a folder of format %d", formatVersion)
	}
	for i, want := range formats {
		f := must(OpenFolder(fmt.Sprint("testdata/format", i+1)))(t)
		s, groups := f.Sweep, f.Groups()
		if got := names(f.Ranking()); len(f.Warnings) > 0 || !slices.Equal(got, want.ranking) {
			t.Errorf("format %d ranks %q, with warnings %q", i+1, got, f.Warnings)
		}
		if s.RankBy != want.rankBy || s.RepeatedOver() != want.repeatedOver || len(s.Plan) != want.changes ||
			groups[len(groups)-1].Diverged != want.lastDiverged {
			t.Errorf("format %d opens as %+v", i+1, s)
		}
	}
}

func TestAFolderOfAnEarlierFormatIsNotExtended(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	old := must(OpenFolder(dir))(t)
	for _, rules := range []int{0, data.FirstRules} {
		source := old.Sweep.Source
		source.SplitRules = rules
		d := must(data.Open(t.Context(), source, nil))(t)
		s := must(NewSweep(d, old.Sweep.Recipe, grid(t, "lr=0.05,0.1"), 0))(t)
		if _, err := s.Run(t.Context(), d, dir, SweepOptions{}); err == nil || !strings.Contains(err.Error(), "release 0.1") {
			t.Errorf("under the rules %d: %v", rules, err)
		}
		s = must(NewSweep(d, old.Sweep.Recipe, grid(t, "lr=0.05"), 0))(t)
		if got := must(s.Run(t.Context(), d, dir, SweepOptions{}))(t); !reflect.DeepEqual(got.Ranking(), old.Ranking()) {
			t.Errorf("run again with nothing to train, it ranks %v", names(got.Ranking()))
		}
	}
	if now := must(OpenFolder(dir))(t); !reflect.DeepEqual(now.Cells, old.Cells) {
		t.Error("the folder has changed")
	}
}

func TestASweepOfTheOldDefaultsGoesOnUnderThePresetForFeatures(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format3")); err != nil {
		t.Fatal(err)
	}
	d := must(data.Open(t.Context(), must(OpenFolder(dir))(t).Sweep.Source, nil))(t)
	s := must(NewSweep(d, recipe("epochs=1 hidden=2x2"), grid(t, "lr=0.01"), 1))(t)
	if _, err := s.Run(t.Context(), d, dir, SweepOptions{}); err == nil || !strings.Contains(err.Error(), "--preset features") {
		t.Errorf("under today's defaults: %v", err)
	}
	s = must(NewSweep(d, recipe("epochs=1 hidden=2x2 preset=features"), grid(t, "lr=0.01"), 1))(t)
	if f := must(s.Run(t.Context(), d, dir, SweepOptions{}))(t); len(f.Ranking()) != 3 || len(f.Warnings) > 0 {
		t.Errorf("it ranks %v, with warnings %q", names(f.Ranking()), f.Warnings)
	}
}

func TestASweepAlwaysHoldsImagesOut(t *testing.T) {
	d := must(barData(t).Resplit(data.Source{TrainPerClass: 20}))(t)
	r := runSweep(t, d, t.TempDir(), "epochs=1", "lr=0.1", 0).Cells[0].Run
	if r.Validation == nil || r.Validation.Images != r.Data.Train/9 {
		t.Errorf("a cell of %d images is validated as %+v", r.Data.Train, r.Validation)
	}
	if _, err := NewSweep(d, recipe("holdout=0"), grid(t, "lr=0.1"), 0); err == nil || !strings.Contains(err.Error(), "above 0") {
		t.Errorf("with holdout 0: %v", err)
	}
}

func TestABadManifestIsExplained(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 5, "axes": 7}`: "upgrade",
		`{"format": 1`:             "is damaged",
		`{"format": 1, "axes": [{"name": "seed", "values": ["../x"]}]}`: "is damaged",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "sweep.json"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := OpenFolder(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
	if _, err := OpenFolder(t.TempDir()); err == nil || IsFolder("testdata") || !IsFolder("testdata/format1") {
		t.Errorf("an empty folder gives %v", err)
	}
}

// BenchmarkSweep is 36 cells of MVGRBM on MNIST, 3 epochs each.
func BenchmarkSweep(b *testing.B) {
	d := must(data.Open(b.Context(), data.Source{}, nil))(b)
	s := must(NewSweep(d, recipe("epochs=3"), grid(b, "lr=0.003..1/6 hidden=5x5..20x20/6"), 0))(b)
	var training float64
	for b.Loop() {
		for _, c := range must(s.Run(b.Context(), d, b.TempDir(), SweepOptions{}))(b).Cells {
			training += c.Run.Seconds
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()/training, "wall/train")
}

// A folder in its place refuses the rename, as Excel does on Windows.
func TestASweepOutlastsResultsThatCannotBeReplaced(t *testing.T) {
	d, dir := barData(t), t.TempDir()
	var warnings []string
	o := SweepOptions{Warn: func(text string) { warnings = append(warnings, text) }}
	o.Progress = func(done, _ int, _ *Folder) {
		if path := filepath.Join(dir, resultsName); done == 0 { // once the sweep has begun, or it would be refused
			if err := errors.Join(os.Remove(path), os.Mkdir(path, 0o755)); err != nil {
				t.Error(err)
			}
		}
	}
	s := must(NewSweep(d, recipe("epochs=1"), grid(t, "lr=0.01,0.02"), 1))(t)
	f := must(s.Run(t.Context(), d, dir, o))(t)
	if len(f.Ranking()) != 2 || len(warnings) != 1 || !strings.Contains(warnings[0], "another program has it open") {
		t.Errorf("%d cells are ranked, with warnings %q", len(f.Ranking()), warnings)
	}
}
