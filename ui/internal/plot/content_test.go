package plot

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

// These tests check which numbers a figure puts in which of its parts. Package
// picture checks where those parts land on the page.

// forEveryModel gives a test a short run of each model, with 4×3 hidden units on images of 8×6.
func forEveryModel(t *testing.T, test func(t *testing.T, s Input, m *model.Model)) {
	d := runtest.Bars(t, true)
	for _, kind := range model.Kinds() {
		t.Run(string(kind), func(t *testing.T) {
			r := runtest.Trained(t, d, "model="+string(kind), "hidden=4x3", "holdout=0.25")
			test(t, Input{Run: r, Parts: new(r.Settings.Split(d))}, r.Model)
		})
	}
}

// drawn measures and draws a figure, which must be a P.
func drawn[P picture.Picture](t *testing.T, kind Kind, s *Input, o Options) P {
	t.Helper()
	if kind.Measure != nil {
		if err := kind.Measure(t.Context(), s, 1); err != nil {
			t.Fatal(err)
		}
	}
	p, ok := kind.Draw(*s, o).Picture.(P)
	if !ok {
		t.Fatalf("%s is not a %T", kind.Name, p)
	}
	return p
}

func array(m *model.Model, name string) []float32 {
	a, _ := m.Array(name)
	return a.Values
}

func pixelsOf(set *data.Set, i int) []float32 {
	x := make([]float32, set.Rows*set.Cols)
	set.Image(i, x)
	return x
}

func indexOf(t *testing.T, set *data.Set, x []float32) int {
	t.Helper()
	for i := range set.Len() {
		if slices.Equal(pixelsOf(set, i), x) {
			return i
		}
	}
	t.Fatal("the image is not one of the set's")
	return 0
}

func near(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Abs(float64(x-y)) < 1e-4 })
}

func likeliest(p []float32) int { return slices.Index(p, slices.Max(p)) }

func TestATileHoldsTheWeightsIntoItsUnit(t *testing.T) {
	forEveryModel(t, func(t *testing.T, s Input, m *model.Model) {
		for raw, shown := range map[bool]*model.Model{true: m, false: m.OnPrincipalAxes()} {
			bank := drawn[picture.FilterBank](t, Filters, &s, Options{RawAxes: raw})
			U, V, W := array(shown, "U"), array(shown, "V"), array(shown, "W")
			for unit := range 12 {
				k, l, want := unit/3, unit%3, make([]float32, 48)
				for at := range want {
					if W != nil {
						want[at] = W[unit*48+at]
					} else {
						want[at] = U[k*8+at/6] * V[l*6+at%6]
					}
				}
				if got := bank.Filter(k, l); bank.K != 4 || bank.L != 3 || got.Rows != 8 || !slices.Equal(got.Data, want) {
					t.Errorf("raw %v: tile (%d, %d) of %d×%d is not that unit's filter", raw, k, l, bank.K, bank.L)
				}
			}
			if said := strings.Contains(Filters.Draw(s, Options{RawAxes: raw}).Caption, "principal axes"); said != (shown != m) {
				t.Errorf("raw %v: the caption speaks of principal axes: %v", raw, said)
			}
		}
	})
}

func TestAHeldOutImageStandsOverWhatTheModelMakesOfIt(t *testing.T) {
	forEveryModel(t, func(t *testing.T, s Input, m *model.Model) {
		g := drawn[picture.Gallery](t, Reconstructions, &s, Options{})
		if len(g.Columns) < leastCases {
			t.Fatalf("%d columns", len(g.Columns))
		}
		for i, c := range g.Columns {
			x := c.Images[0].Data
			truth := s.Parts.Validation.Label(indexOf(t, s.Parts.Validation, x))
			if m.Shape().Reconstructs() {
				again := m.Reconstruct(x)
				if !near(c.Images[1].Data, again) || math.Abs(float64(c.Images[2].Data[7]-(x[7]-again[7]))) > 1e-4 {
					t.Errorf("column %d does not hold X, X′ and X − X′", i)
				}
				continue
			}
			guess := likeliest(m.Classify(x))
			if !near(c.Images[1].Data, m.Evidence(x, guess)) || strings.TrimPrefix(c.Caption, "✗ ") != runtest.Classes[guess] ||
				c.Wrong != (guess != truth) {
				t.Errorf("column %d, of class %d and taken for %d, has the caption %q", i, truth, guess, c.Caption)
			}
		}
	})
}

func TestCurvesHoldTheRunsPointsUnderTheirNames(t *testing.T) {
	forEveryModel(t, func(t *testing.T, s Input, m *model.Model) {
		r := *s.Run
		r.Curve = []train.Point{
			{Epoch: 0, Train: 0.5, Test: 0.75, UpdateRatio: 1, Capped: 2, LoopGain: 3, EnergyGap: 4},
			{Epoch: 2, Train: 0.125, Test: 0.25, UpdateRatio: 5, Capped: 6, LoopGain: 7, EnergyGap: 8},
		}
		s.Run = &r
		for _, c := range []struct {
			kind Kind
			want string
		}{
			{Curves, "train [0 2] [0.5 0.125]; validation [0 2] [0.75 0.25]"},
			{UpdateRatio, "‖Δw‖ / ‖w‖ [0 2] [1 5]"},
			{Capped, "share capped [0 2] [2 6]"},
			{LoopGain, "ρ [0 2] [3 7]"},
			{EnergyGap, "validation − training [0 2] [4 8]"},
			{ErrorGap, "validation − training [0 2] [0.25 0.125]"},
		} {
			if c.kind.Only != nil && !c.kind.Only(m.Shape()) {
				continue
			}
			var lines []string
			for _, line := range drawn[picture.Chart](t, c.kind, &s, Options{}).Series {
				lines = append(lines, fmt.Sprint(line.Name, " ", line.X, line.Y))
			}
			if got := strings.Join(lines, "; "); got != c.want {
				t.Errorf("%s shows %s", c.kind.Name, got)
			}
		}
		chart := drawn[picture.Chart](t, Curves, &s, Options{})
		if shape := m.Shape(); !shape.Predicts() && shape.HiddenUnits().Bounded() {
			if chart.Limits != nil {
				t.Errorf("binary hidden units are held to %v", chart.Limits)
			}
		} else if limit := chart.Limits[0]; limit.Y != *s.Limit || strings.HasPrefix(limit.Name, "1-NN") != m.Shape().Predicts() ||
			(chart.YLabel == "share wrong") != m.Shape().Predicts() {
			t.Errorf("the axis is %q, and the limit %v", chart.YLabel, limit)
		}
	})
}

// nearestClass is that of the training image whose features are closest to those of x.
func nearestClass(m *model.Model, gallery *data.Set, x []float32) int {
	class, least := 0, math.Inf(1)
	for i := range gallery.Len() {
		if d := picture.Norm(picture.Difference(m.Hidden(x), m.Hidden(pixelsOf(gallery, i)))); d < least {
			class, least = gallery.Label(i), d
		}
	}
	return class
}

func TestACellCountsAndShowsTheImagesOfItsPair(t *testing.T) {
	forEveryModel(t, func(t *testing.T, s Input, m *model.Model) {
		// Calling one class by the next one's name makes mistakes on one side of the diagonal only.
		labels := make([]int, s.Parts.Test.Len())
		for i := range labels {
			labels[i] = max(1, s.Parts.Test.Label(i))
		}
		test, err := data.NewSet(data.Size{Rows: 8, Cols: 6}, metric.Pixels(s.Parts.Test), labels, runtest.Classes)
		if err != nil {
			t.Fatal(err)
		}
		s.Parts.Test = test
		want := map[ClassPair][]int{}
		for i, truth := range labels {
			x := pixelsOf(test, i)
			pair := ClassPair{truth, nearestClass(m, s.Parts.Train, x)}
			if m.Shape().Predicts() {
				pair.Predicted = likeliest(m.Classify(x))
			}
			want[pair] = append(want[pair], i)
		}
		for at, count := range drawn[picture.Confusion](t, Confusion, &s, Options{}).Counts {
			pair := ClassPair{True: at / 3, Predicted: at % 3}
			g, _ := Confusion.Draw(s, Options{Pair: &pair}).Picture.(picture.Gallery)
			var shown []int
			for _, c := range g.Columns {
				shown = append(shown, indexOf(t, test, c.Images[0].Data))
			}
			if count != len(want[pair]) || !slices.Equal(shown, want[pair]) {
				t.Errorf("%+v counts %d and shows %v, want %v", pair, count, shown, want[pair])
			}
		}
	})
}

func TestHiddenMeansBelongToTheirImages(t *testing.T) {
	forEveryModel(t, func(t *testing.T, s Input, m *model.Model) {
		x, one := pixelsOf(s.Parts.Validation, 5), drawn[picture.Encoded](t, Hidden, &s, Options{Image: 5, RawAxes: true})
		if !slices.Equal(one.Image.Data, x) || one.Map.Values.Rows != 4 || !near(one.Map.Values.Data, m.Hidden(x)) {
			t.Error("the hidden matrix is not that of the image chosen")
		}
		if signed := one.Map.Scale == (picture.Scale{}); signed == m.Shape().HiddenUnits().Bounded() {
			t.Errorf("the scale is %v", one.Map.Scale)
		}
		rows := drawn[picture.Flagged](t, Units, &s, Options{}).Map.Values
		batch, _ := unitRaster(s.UnitStats)
		for i := range rasterImages {
			if !near(rows.Row(i), m.Hidden(pixelsOf(batch, i))) || i > 0 && batch.Label(i) < batch.Label(i-1) {
				t.Errorf("row %d is not its image's, or is out of its class's order", i)
			}
		}
		scatter := drawn[picture.Scatter](t, Projection, &s, Options{Image: 5, Ringed: true})
		for i, class := range scatter.Class {
			index := indexOf(t, s.Parts.Validation, scatter.Image(i).Data)
			if class != s.Parts.Validation.Label(index) || (i == scatter.Chosen) != (index == 5) {
				t.Errorf("point %d, of class %d, shows image %d; point %d is framed", i, class, index, scatter.Chosen)
			}
		}
	})
}

// heatMaps finds the matrices of a figure, under the first letters of their titles.
func heatMaps(p picture.Picture, letter string, found map[string][]float32) {
	switch p := p.(type) {
	case picture.Titled:
		heatMaps(p.Picture, string([]rune(p.Title)[0]), found)
	case picture.Grid:
		for _, part := range p.Pictures {
			heatMaps(part, letter, found)
		}
	case picture.HeatMap:
		found[letter] = p.Values.Data
	}
}

func TestEveryParameterStandsUnderItsLetter(t *testing.T) {
	forEveryModel(t, func(t *testing.T, s Input, m *model.Model) {
		found := map[string][]float32{}
		for _, kind := range []Kind{Weights, Biases, Deviations} {
			heatMaps(kind.Draw(s, Options{RawAxes: true}), "", found)
		}
		tiles, _ := Labels.Draw(s, Options{}).Picture.(picture.NamedTiles)
		for _, tile := range tiles.Tiles {
			found["P"] = append(found["P"], tile.Data...)
		}
		for letter, name := range map[string]string{
			"U": "U", "V": "V", "W": "W", "B": "B", "C": "C", "d": "d", "P": "P", "Σ": "Sigma", "Γ": "Gamma",
		} {
			if got, shown := found[letter]; shown != m.Shape().Has(name) || shown && !slices.Equal(got, array(m, name)) {
				t.Errorf("under %s stands %v", letter, got)
			}
		}
	})
}
