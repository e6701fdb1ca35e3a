package plot

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

func TestUnitListsAreReadAsTyped(t *testing.T) {
	hidden := data.Size{Rows: 3, Cols: 4}
	for text, want := range map[UnitList][]int{
		"1-2,2-3": {1, 2, 5, 6}, "3 , 4 + 1,1": {11, 0}, "1,1;1,1-2": {0, 1}, "2–3,1": {4, 8},
		"0,1": nil, "2-1,1": nil, "1": nil, "1,1+": nil, "4,1": nil, "1,1-5": nil, "1,99999999999999999999": nil,
	} {
		got, _, err := text.In(hidden)
		if !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q gives %v, %v; want %v", text, got, err, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		units := rapid.SliceOfNDistinct(rapid.IntRange(0, 11), 1, 12, rapid.ID).Draw(t, "units")
		if got, _, err := ListUnits(units, hidden).In(hidden); !slices.Equal(got, units) {
			t.Errorf("%v comes back as %v, %v", units, got, err)
		}
	})
}

func TestTopFiltersAreTheStrongestOrTheMostUsed(t *testing.T) {
	d := runtest.Bars(t, true)
	r := runtest.Trained(t, d, "model=mvrbm", "hidden=4x3")
	s := Input{Run: r, Parts: new(r.Settings.Split(d))}
	means := r.Model.Hidden(metric.Pixels(s.Parts.Train))
	for order, merit := range map[Order]func(unit int) float64{
		InPlace: func(unit int) float64 { return picture.Norm(FilterBank(r.Model, 0).Filter(unit/3, unit%3).Data) },
		ByUse: func(unit int) float64 {
			var own []float64
			for row := range slices.Chunk(means, 12) {
				own = append(own, float64(row[unit]))
			}
			return stat.Variance(own, nil)
		},
	} {
		shown := drawn[picture.FilterBank](t, Filters, &s, Options{Bank: BankOptions{Top: 5, Order: order}}).Shown
		for unit := range 12 {
			better := 0
			for other := range 12 {
				if merit(other) > merit(unit) {
					better++
				}
			}
			if place := slices.Index(shown, unit); better < 5 && place != better || better >= 5 && place >= 0 {
				t.Errorf("by %s, %d units beat unit %d, and the bank shows %v", orders[order], better, unit, shown)
			}
		}
	}
}

func TestLikenessBringsLikeFiltersTogether(t *testing.T) {
	bank := picture.FilterBank{K: 1, L: 6, I: 1, J: 3, W: []float32{9, 1, 0, 0, 1, 8, 0, 7, 1, -6, 0, 0, 0, 0, 5, 0, -4, 0}}
	a, err := BankOptions{Order: ByLikeness}.arrange(bank, nil, false)
	for i := 0; i < 6; i += 2 {
		if err != nil || a.Units[i]%3 != a.Units[i+1]%3 {
			t.Fatalf("the order is %v, %v", a.Units, err)
		}
	}
}

func TestALargeBankShowsItsStrongestUnlessAskedForAll(t *testing.T) {
	for _, model := range []string{"mvgrbm", "mvrbm", "rbm"} {
		s := Input{Run: runtest.Untrained(t, runtest.Bars(t, true), "model="+model, "hidden=20x15")}
		few, all := Filters.Draw(s, Options{}), Filters.Draw(s, Options{Bank: BankOptions{Units: AllUnits}})
		if n, m := len(few.Picture.(picture.FilterBank).Shown), len(all.Picture.(picture.FilterBank).Shown); n != 64 || m != 300 ||
			!strings.Contains(few.Caption, "strongest") {
			t.Errorf("%s shows %d and %d filters, under %q", model, n, m, few.Caption)
		}
	}
}

func TestTheTermsOnShowAddUpToTheFilter(t *testing.T) {
	s := Input{Run: runtest.Trained(t, runtest.Bars(t, true), "terms=3", "hidden=4x3")}
	filter := func(term int) []float32 {
		return Filters.Draw(s, Options{Bank: BankOptions{Term: term}}).Picture.(picture.FilterBank).Filter(2, 1).Data
	}
	rest := picture.Difference(picture.Difference(picture.Difference(filter(0), filter(1)), filter(2)), filter(3))
	if picture.Norm(rest) > 1e-5*picture.Norm(filter(0)) || slices.Equal(filter(0), filter(1)) {
		t.Errorf("the terms leave %g of the sum", picture.Norm(rest))
	}
	if _, refused := Filters.Draw(s, Options{Bank: BankOptions{Term: 4}}).Picture.(picture.Message); !refused {
		t.Error("a fourth term was drawn")
	}
}

func TestADetailHasTheImagesThatExciteItsUnitMostAndItsPast(t *testing.T) {
	d := runtest.Bars(t, true)
	r, start := runtest.Trained(t, d, "model=mvrbm", "hidden=4x3"), runtest.Untrained(t, d, "model=mvrbm", "hidden=4x3")
	s := Input{Run: r, Parts: new(r.Settings.Split(d))}
	detail, err := NewFilterDetail(t.Context(), s, Options{Bank: BankOptions{Detail: &Unit{2, 1}}}, []*train.Run{start, r})
	if err != nil {
		t.Fatal(err)
	}
	var means []float32
	for row := range slices.Chunk(r.Model.Hidden(metric.Pixels(s.Parts.Train)), 12) {
		means = append(means, row[7])
	}
	slices.Sort(means)
	for i, column := range detail.exciting {
		if got, want := r.Model.Hidden(column.Images[0].Data)[7], means[len(means)-1-i]; math.Abs(float64(got-want)) > 1e-5 {
			t.Errorf("image %d gives %g, and not %g", i, got, want)
		}
	}
	if len(detail.exciting) != excitingImages || len(detail.history) != 2 ||
		!slices.Equal(detail.history[0].Images[0].Data, FilterBank(start.Model, 0).Filter(2, 1).Data) {
		t.Errorf("%d images and %d moments, of which the first may not be the start", len(detail.exciting), len(detail.history))
	}
}

func TestSharedReconstructionsGiveEachRunARowOfTheSameImages(t *testing.T) {
	d := runtest.Bars(t, true)
	var inputs []Input
	for _, model := range []string{"mvgrbm", "classmvrbm", "rbm"} {
		r := runtest.Trained(t, d, "model="+model)
		inputs = append(inputs, Input{Run: r, Parts: new(r.Settings.Split(d))})
	}
	figure, ok := SharedReconstructions(inputs, []string{"a", "b", "c"}, Options{others: "images=5"})
	g := figure.Picture.(picture.Gallery)
	if !ok || len(g.Columns) != 5 || len(g.Rows) != 3 || g.Rows[2].Label != "c" || !strings.HasSuffix(figure.Caption, "nothing: b") {
		t.Fatalf("%d columns and rows %v, under %q", len(g.Columns), g.Rows, figure.Caption)
	}
	for _, c := range g.Columns {
		if !near(c.Images[1].Data, inputs[0].Run.Model.Reconstruct(c.Images[0].Data)) ||
			!near(c.Images[2].Data, inputs[2].Run.Model.Reconstruct(c.Images[0].Data)) {
			t.Error("a row does not hold its run's reconstruction of the image above")
		}
	}
}
