package plot

import (
	"context"
	"fmt"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

const (
	searchedImages = 1000
	excitingImages = 12
	historyLength  = 6
)

// A FilterDetail is the images that excite one unit most, and its filter at earlier moments.
type FilterDetail struct {
	unit     Unit
	searched int
	exciting []picture.GalleryColumn
	history  []picture.GalleryColumn
}

// NewFilterDetail studies the unit that the options ask for. earlier holds snapshots of the run, oldest first.
func NewFilterDetail(ctx context.Context, s Input, o Options, earlier []*train.Run) (*FilterDetail, error) {
	d := &FilterDetail{unit: *o.Bank.Detail}
	lacksUnit := func(r *train.Run) bool { return d.unit.K >= r.Shape().Hidden.Rows || d.unit.L >= r.Shape().Hidden.Cols }
	if lacksUnit(s.Run) {
		return d, nil
	}
	earlier = slices.DeleteFunc(slices.Clone(earlier), func(r *train.Run) bool { return r.Step >= s.Run.Step || lacksUnit(r) })
	for _, r := range spreadOut(append(earlier, s.Run)) {
		m, _ := o.onAxes(r.Model)
		filter := FilterBank(m, 0).Filter(d.unit.K, d.unit.L)
		epoch := words.Number(r.Epoch(), 2)
		d.history = append(d.history, picture.GalleryColumn{
			Images: []picture.Matrix{filter}, Caption: epoch,
			Tip: []string{"epoch " + epoch, "length " + words.Number(picture.Norm(filter.Data), 3)},
		})
	}
	if s.Parts == nil {
		return d, nil
	}
	m, _ := o.onAxes(s.Run.Model)
	return d, d.findExciting(ctx, m, metric.Sample(s.Parts.Train, searchedImages))
}

// spreadOut keeps a few snapshots, from the first to the last. They crowd at the start, where most changes.
func spreadOut(runs []*train.Run) []*train.Run {
	if len(runs) <= historyLength {
		return runs
	}
	first, last := runs[0].Step, runs[len(runs)-1].Step
	kept, next := []*train.Run{runs[0]}, 1
	for i := 1; i < historyLength; i++ {
		share := float64(i) / (historyLength - 1)
		for next < len(runs)-(historyLength-i) && float64(runs[next].Step-first) < share*share*share*float64(last-first) {
			next++
		}
		kept = append(kept, runs[next])
		next++
	}
	return kept
}

func (d *FilterDetail) findExciting(ctx context.Context, m *model.Model, set *data.Set) error {
	filter := FilterBank(m, 0).Filter(d.unit.K, d.unit.L).Data
	responses, err := metric.Responses(ctx, m, set, d.unit.K*m.Shape().Hidden.Cols+d.unit.L, filter)
	if err != nil {
		return err
	}
	d.searched = set.Len()
	for _, r := range responses[:min(len(responses), excitingImages)] {
		one := set.Subset([]int{r.Image})
		tip := []string{"hidden mean " + words.Number(float64(r.Mean), 3)}
		if class := one.Class(0); class != "" {
			tip = append(tip, "class "+class)
		}
		d.exciting = append(d.exciting, picture.GalleryColumn{Images: []picture.Matrix{nth(one, metric.Pixels(one), 0)}, Tip: tip})
	}
	return nil
}

func drawDetail(s Input, bank picture.FilterBank, unit Unit, axes string) picture.Titled {
	t := picture.Titled{Title: fmt.Sprintf("Filter (%d, %d)", unit.K+1, unit.L+1)}
	if unit.K >= bank.K || unit.L >= bank.L {
		t.Picture = picture.Message("The hidden layer has no such unit at this moment.")
		return t
	}
	bank.Shown, bank.Cols = []int{unit.K*bank.L + unit.L}, 1
	var exciting, history picture.Picture = picture.Message("Searching…"), nil
	t.Caption = "The weights into one hidden unit" + axes
	if n := s.Run.Shape().Layers(); n > 1 {
		t.Title = fmt.Sprintf("Layer %d, filter (%d, %d)", n, unit.K+1, unit.L+1)
		t.Caption = "The filters below one unit, summed by its weights" + axes
	}
	if bank.Separable() {
		t.Title += " = u⊗v"
	}
	if d := s.Detail; d != nil && d.unit == unit {
		exciting = picture.Gallery{Rows: []picture.GalleryRow{{}}, Columns: d.exciting, Least: excitingImages * 2 / 3}
		history = picture.Gallery{Rows: []picture.GalleryRow{{Signed: true}}, Columns: d.history, OneBand: true}
		t.Caption += "; each moment to its own scale"
		if s.Parts != nil {
			t.Caption += ". Searched " + someOf(d.searched, s.Parts.Train.Len()) + " training images"
		}
	}
	if s.Parts == nil {
		exciting = picture.Message("The run's images are not at hand.")
	}
	beside := []picture.Picture{
		picture.Titled{Title: "Excited most by", Picture: exciting}, picture.Titled{Title: "By epoch", Picture: history},
	}
	if bank.Terms > 1 {
		terms := picture.Gallery{Rows: []picture.GalleryRow{{Signed: true, Extreme: picture.Extreme(bank.Filter(unit.K, unit.L).Data)}}}
		for r := range bank.Terms {
			terms.Columns = append(terms.Columns, picture.GalleryColumn{Images: []picture.Matrix{bank.Term(r).Filter(unit.K, unit.L)}})
		}
		beside = append(beside, picture.Titled{Title: "Its terms u⊗v", Picture: terms})
	}
	t.Picture = detailView{bank, beside}
	return t
}

// detailView sets one large filter to the left of some strips of images.
type detailView struct {
	filter picture.FilterBank
	beside []picture.Picture
}

func (v detailView) Draw(c *picture.Canvas, box picture.Rect) {
	left := 0.52 * box.W
	v.filter.Draw(c, box.Inset(0, 0, box.W-left, 0))
	picture.Grid{Cols: 1, Pictures: v.beside}.Draw(c, box.Inset(left+c.Em(0.5), 0, 0, 0))
}
