package compare

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"kronoscope/data"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// manyClasses has 40 classes of 10×10 images, with long names in several scripts.
func manyClasses(t *testing.T) *data.Dataset {
	const classes, each, side = 40, 10, 10
	stems := []string{"Chesapeake Bay retriever, sitting", "Кавказская овчарка", "Ελληνικός ιχνηλάτης", "柴犬の子犬"}
	rng := rand.New(rand.NewPCG(2, 2))
	var names []string
	var labels []int
	var pixels []float32
	for class := range classes {
		names = append(names, fmt.Sprint(stems[class%len(stems)], " ", class))
		for range each {
			labels = append(labels, class)
			for p := range side * side {
				pixels = append(pixels, 0.3*rng.Float32())
				if p/side == class%side || p%side == class/side {
					pixels[len(pixels)-1] += 0.7
				}
			}
		}
	}
	set, err := data.NewSet(data.Size{Rows: side, Cols: side}, pixels, labels, names)
	if err != nil {
		t.Fatal(err)
	}
	d, err := data.NewDataset("dogs", set, nil)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func measured(t *testing.T, kind plot.Kind, r *train.Run, d *data.Dataset) plot.Input {
	t.Helper()
	in := plot.Input{Run: r, Parts: new(r.Settings.Split(d))}
	if kind.Measure != nil {
		if err := kind.Measure(t.Context(), &in, 1); err != nil {
			t.Fatal(err)
		}
	}
	return in
}

func overlap(a, b picture.Rect) bool {
	const slack = 0.05
	return min(a.Right(), b.Right())-max(a.X, b.X) > slack && min(a.Bottom(), b.Bottom())-max(a.Y, b.Y) > slack
}

func inside(a, b picture.Rect) bool {
	b = b.Grow(0.05)
	return a.X >= b.X && a.Y >= b.Y && a.Right() <= b.Right() && a.Bottom() <= b.Bottom()
}

// flaws lists what is too small, cut off or overlapped on a page.
func flaws(b *picture.Boxes, largestType float64) []string {
	var found []string
	for i, text := range b.Texts {
		if text.Font.Size < 7 || text.Font.Size > largestType+1e-9 {
			found = append(found, fmt.Sprintf("%q is set in %.2f points", text.Text, text.Font.Size))
		}
		if !inside(text.Rect, b.Page) {
			found = append(found, fmt.Sprintf("%q runs off the page, at %.1f", text.Text, text.Rect))
		}
		for _, other := range b.Texts[:i] {
			if overlap(text.Rect, other.Rect) {
				found = append(found, fmt.Sprintf("%q overlaps %q", text.Text, other.Text))
			}
		}
		hit := func(r picture.Rect) bool { return overlap(text.Rect, r) }
		holds := func(r picture.Rect) bool { return inside(text.Rect, r) }
		if slices.ContainsFunc(b.Keys, hit) || slices.ContainsFunc(b.Data, hit) && !slices.ContainsFunc(b.Data, holds) {
			found = append(found, fmt.Sprintf("%q lies across a colour bar or the edge of the data", text.Text))
		}
	}
	for _, r := range slices.Concat(b.Data, b.Keys) {
		if !inside(r, b.Page) {
			found = append(found, fmt.Sprintf("the box %.1f runs off the page", r))
		}
	}
	for _, key := range b.Keys {
		if slices.ContainsFunc(b.Data, func(r picture.Rect) bool { return overlap(key, r) }) {
			found = append(found, "a colour bar overlaps the data")
		}
	}
	return found
}

// checkInPrint lays a figure out for one column and for two, in colour and in grey.
func checkInPrint(t *testing.T, name string, kind plot.Kind, whole picture.Titled) {
	t.Helper()
	for _, width := range []float64{3.4, 7} {
		for _, palette := range []string{"diverging", "grey"} {
			look := plot.Look{Print: true, Width: width, Palette: palette}
			figure := look.ApplyTitles(whole)
			boxes := picture.Measure(figure, look.Fit(kind, figure), look.Style())
			found := flaws(boxes, 8)
			if share := boxes.DataShare(); share < 0.6 {
				found = append(found, fmt.Sprintf("data has %.1f%% of %.0f×%.0f points", 100*share, boxes.Page.W, boxes.Page.H))
			}
			if len(found) > 0 {
				t.Errorf("%s, %g inches, %s: %q", name, width, palette, found[:min(len(found), 3)])
			}
		}
	}
}

// checkNarrow lays a figure out for one column with its title and caption, as on a screen.
func checkNarrow(t *testing.T, name string, kind plot.Kind, whole picture.Titled) {
	t.Helper()
	look := plot.Look{Width: 3.4}
	boxes := picture.Measure(whole, look.Page(kind), look.Style())
	if found := flaws(boxes, 11); len(found) > 0 || len(boxes.Data) == 0 {
		t.Errorf("%s, not in print, has %d boxes of data: %q", name, len(boxes.Data), found[:min(len(found), 3)])
	}
}

func TestEveryKindOfFigureFitsAJournal(t *testing.T) {
	drawn := map[string]bool{}
	for _, d := range []*data.Dataset{runtest.Bars(t, true), manyClasses(t)} {
		for _, choices := range [][]string{
			{"model=mvgrbm"}, {"model=classmvrbm"}, {"model=classmvrbm", "generative=0.1"}, {"model=rbm"}, {"model=mvrbm", "terms=2"},
		} {
			r := runtest.Trained(t, d, append(choices, "hidden=4x4")...)
			for _, kind := range plot.Kinds {
				whole := kind.Draw(measured(t, kind, r, d), plot.Options{})
				if _, empty := whole.Picture.(picture.Message); !empty {
					drawn[kind.Name] = true
					checkInPrint(t, fmt.Sprint(kind.Name, " of ", choices, " on ", d.Name), kind, whole)
					checkNarrow(t, fmt.Sprint(kind.Name, " of ", choices, " on ", d.Name), kind, whole)
				}
			}
		}
	}
	if len(drawn) != len(plot.Kinds) {
		t.Errorf("only %v were drawn", drawn)
	}
}

func TestEveryFigureOfSeveralRunsFitsAJournal(t *testing.T) {
	for _, d := range []*data.Dataset{runtest.Bars(t, true), manyClasses(t)} {
		var rows []Row
		for _, choices := range [][]string{{"model=mvgrbm"}, {"model=mvrbm"}, {"model=mvgrbm", "seed=2"}} {
			rows = append(rows, Row{Entry: &library.Entry{Run: runtest.Trained(t, d, append(choices, "hidden=4x4")...)}})
		}
		for _, kind := range Kinds {
			var inputs []plot.Input
			for _, r := range rows {
				inputs = append(inputs, measured(t, kind, r.Run, d))
			}
			for n := 2; n <= len(rows); n++ {
				together := Together(kind, rows[:n], inputs[:n])
				checkInPrint(t, fmt.Sprint(kind.Name, " of ", n, " runs on ", d.Name),
					together, together.Draw(plot.Input{}, plot.Options{}))
			}
		}
	}
}

func TestOnANarrowPageTheWordsGiveWayAndThePlotStays(t *testing.T) {
	d := runtest.Bars(t, true)
	r := runtest.Trained(t, d, "holdout=0.25", "hidden=6x8") // which makes the bank square
	for _, kind := range []plot.Kind{plot.Curves, plot.Confusion, plot.Filters, plot.Reconstructions} {
		whole := kind.Draw(measured(t, kind, r, d), plot.Options{})
		for _, look := range []plot.Look{{Width: 3.4}, {Width: 3.4, Height: 1.5, Print: true, Caption: true}} {
			boxes := picture.Measure(look.ApplyTitles(whole), look.Page(kind), look.Style())
			if found := flaws(boxes, 9); len(found) > 0 || look.Height == 0 && boxes.DataShare() < 0.35 || len(boxes.Data) == 0 {
				t.Errorf("%s as %+v has data on %.0f%%, and %q", kind.Name, look, 100*boxes.DataShare(), found)
			}
		}
	}
}
