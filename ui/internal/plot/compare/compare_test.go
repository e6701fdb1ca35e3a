package compare

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/explore"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// row is a run whose curve is the straight line from start to 0 over so many epochs.
func row(name string, rate float64, seed uint64, start float64, epochs ...float64) Row {
	s := train.Settings{Model: model.MVGRBM, Rate: rate, Seed: seed}
	r := &train.Run{Name: name, Start: s, Settings: s, Data: train.Data{Train: 1}}
	for _, e := range epochs {
		r.Curve = append(r.Curve, train.Point{Epoch: e, Test: start * (1 - e/10)})
	}
	return Row{Entry: &library.Entry{Path: fmt.Sprint(name, rate, seed), Run: r}}
}

func TestTheTableShowsWhatDiffersAndSortsByValue(t *testing.T) {
	damaged := Row{Entry: &library.Entry{Path: "bad.npz", Err: io.ErrUnexpectedEOF}}
	rows := []Row{damaged, row("=a", 10, 1, 0), row("b", 1e-5, 2, 0), row("c", 9, 1, 0)}
	var names []string
	for _, c := range Columns(rows) {
		if c.Setting {
			names = append(names, c.Name)
		}
	}
	if want := []string{"model", "hidden", "lr", "seed"}; !slices.Equal(names, want) {
		t.Errorf("the settings shown are %v", names)
	}
	for falling, want := range map[bool]string{false: "b c '=a bad.npz", true: "'=a c b bad.npz"} {
		Sort(rows, "lr", falling)
		names = nil
		for _, record := range Records(rows)[1:] {
			names = append(names, record[0])
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("falling %v gives %s", falling, got)
		}
	}
}

func TestSeedsMakeOneLineWithItsSpread(t *testing.T) {
	rows := []Row{row("", 0.1, 1, 1, 0, 4, 10), row("", 0.2, 1, 5, 0, 10), row("", 0.1, 2, 3, 0, 5)}
	series := Overlay{}.series(rows)
	if len(series) != 2 || series[0].Name != "lr 0.1 (2 seeds)" || series[1].Name != "lr 0.2" || series[1].Spread != nil {
		t.Fatalf("got %+v", series)
	}
	// At epoch 4 the two runs have 0.6 and 1.8, and only one reaches epoch 10.
	if s := series[0]; !slices.Equal(s.X, []float64{0, 4, 10}) || s.Spread[2] != 0 || math.Abs(s.Y[1]-1.2) > 1e-12 ||
		math.Abs(s.Spread[1]-math.Sqrt(0.72)) > 1e-12 {
		t.Errorf("got %+v", s)
	}
	if apart := (Overlay{Options: plot.Options{EachSeed: true}}).series(rows); len(apart) != 3 || apart[2].Name != "lr 0.1 · seed 2" {
		t.Errorf("got %+v", apart)
	}
}

func TestSmoothingRemovesAZigzagAndLeavesASlope(t *testing.T) {
	y := make([]float64, 80)
	for i := range y {
		y[i] = float64(i) + float64(i%2*2-1)
	}
	if !slices.Equal(smooth(y, 0), y) {
		t.Error("no smoothing changed the curve")
	}
	for i, v := range smooth(y, 1)[10:70] {
		if math.Abs(v-float64(i+10)) > 0.05 {
			t.Errorf("point %d is %v", i+10, v)
		}
	}
}

func TestEverySuggestionIsAValidAxis(t *testing.T) {
	d := runtest.Bars(t, false)
	for _, extreme := range [][]string{nil, {"lr=1000", "hidden=128x1", "batch=1", "epochs=0"}} {
		r := runtest.Untrained(t, d, extreme...)
		for _, s := range train.Table() {
			axes := []explore.Axis{{Name: s.Name, Values: s.Around(r)}}
			if _, err := explore.NewSweep(d, explore.Recipe{Choices: Shared(train.Origin{}, d, r.Settings, axes)}, axes, 0); err != nil {
				t.Errorf("%v: %v", axes, err)
			}
		}
	}
}

func TestCellsShareTheKnobsUnlessTheModelVaries(t *testing.T) {
	d := runtest.Bars(t, true)
	knobs := runtest.Untrained(t, d, "momentum=0.25", "lr=0.7", "seed=3").Settings
	for axis, want := range map[string]string{
		"lr":    "MVGRBM · momentum 0.25 · batch 10 · epochs 5 · seed 3",
		"model": "epochs 5 · seed 3",
	} {
		if got := Words(Shared(train.Origin{}, d, knobs, []explore.Axis{{Name: axis}})); got != want {
			t.Errorf("over %s: %s", axis, got)
		}
	}
}

func TestTheMapPutsEachGroupInItsPlace(t *testing.T) {
	d := runtest.Bars(t, true)
	axes := []explore.Axis{{Name: "lr", Values: []string{"0.05", "0.01", "1000"}}, {Name: "model", Values: []string{"mvgrbm", "igbrbm"}}}
	s, err := explore.NewSweep(d, explore.Recipe{Choices: []train.Choice{{Name: "epochs", Value: "30"}}}, axes, 2)
	if err != nil {
		t.Fatal(err)
	}
	f, err := s.Run(t.Context(), d, t.TempDir(), explore.SweepOptions{})
	if err != nil {
		t.Fatal(err)
	}
	m := SweepMap{Folder: f.RankedBy(explore.ByError), Filters: Thumbnails{}.For(t.Context(), f)}
	heat, g := m.Draw().Picture.(picture.HeatMap), m.At(1, 0)
	if describe(g) != "lr 0.05 · IGBRBM" || heat.RowNames[1] != "IGBRBM" || heat.Values.Row(1)[0] != -float32(*g.ReconError) {
		t.Errorf("row 1, column 0 is %s, with %v", describe(g), heat.Values)
	}
	if !heat.Inset(0, 2).(tile).diverged || heat.Inset(1, 0).(tile).filters == nil {
		t.Error("the diverged cell is not marked, or the filters are missing")
	}
	var svg strings.Builder
	if err := picture.Write(&svg, "svg", m.Draw(), picture.Page{Width: 500, Height: 300, DPI: 72}, picture.Style{}); err != nil {
		t.Error(err)
	}
}

func TestTheStarPassesOverARuinedModelThatTiesInAccuracy(t *testing.T) {
	d := runtest.Bars(t, true)
	s, err := explore.NewSweep(d, explore.Recipe{}, []explore.Axis{{Name: "lr", Values: []string{"0.01", "0.05"}}}, 1)
	if err != nil {
		t.Fatal(err)
	}
	f, err := s.Run(t.Context(), d, t.TempDir(), explore.SweepOptions{})
	if err != nil {
		t.Fatal(err)
	}
	f.Cells[0].Run.Validation = &train.Result{Images: 100, Accuracy: new(0.80), ReconError: new(0.2)}
	f.Cells[1].Run.Validation = &train.Result{Images: 100, Accuracy: new(0.81), ReconError: new(0.6)}
	if caption := (SweepMap{Folder: f.RankedBy("")}).Draw().Caption; !strings.HasPrefix(caption, "★ Best: lr 0.01, with the least error") {
		t.Errorf("the caption is %q", caption)
	}
}

func TestAKeptStackIsNamedWithItsLayers(t *testing.T) {
	r := row("", 0.1, 1, 0)
	r.Path = r.Kept.Format(library.Stamp) + "-1.npz"
	r.Run.Data.Name, r.Run.Settings.Hidden = "faces", data.Size{Rows: 2, Cols: 3}
	r.Run.Data.Below = train.Stack{{Settings: train.Settings{Model: model.RBM, Hidden: data.Size{Rows: 4, Cols: 5}}}}
	if got, want := r.Title(), "MVGRBM 2×3 on RBM 4×5 on faces"; got != want {
		t.Errorf("the title is %q, want %q", got, want)
	}
}

func TestParallelCoordinatesKeepTheSettingsThatMatter(t *testing.T) {
	d := runtest.Bars(t, true)
	var rows []Row
	for _, kind := range []string{"mvgrbm", "mvrbm", "classrbm"} {
		r := runtest.Trained(t, d, "model="+kind, "holdout=0.2")
		r, err := r.Measure(t.Context(), r.Settings.Split(d), 1)
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, Row{Entry: &library.Entry{Path: kind, Run: r}})
	}
	s := Scene{Survey: SurveyOf(rows, explore.ByAccuracy)}
	last := len(s.Ranges) - 1
	if last < mostAxes {
		t.Fatalf("only %d settings differ", last+1)
	}
	s.Importance, s.Brushes = make([]float64, last+1), map[int]picture.Range{last: {Hi: 1}}
	s.Importance[last] = 0.5
	drawn := Views[0].Draw(s)
	p := drawn.Picture.(picture.Parallel)
	_, brushed := p.Brushes[mostAxes-1]
	if len(p.Rulers) != mostAxes+1 || p.Rulers[mostAxes-1].Label != s.Ranges[last].Name || !brushed || len(p.Items[0].At) != len(p.Rulers) {
		t.Errorf("the rulers are %v, with brushes %v", p.Rulers, p.Brushes)
	}
	if !strings.Contains(drawn.Caption, fmt.Sprintf("of the %d settings that differ", last+1)) {
		t.Errorf("the caption is %q", drawn.Caption)
	}
}
