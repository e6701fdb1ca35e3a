package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"kronoscope/model"
	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// A SweepMap is a sweep as a heat map of the validation metric that ranks it. The first axis
// runs across, and the second down.
type SweepMap struct {
	Folder   *explore.Folder
	Training map[string]*train.Run // cells in progress, by file name
	Filters  Thumbnails
}

// Suits reports whether the folder is a grid that a map can show: one of at most two settings, whose cells can be told apart.
func (m SweepMap) Suits() bool {
	const mostCells = 1000
	f := m.Folder
	return f != nil && f.Sweep.Ranges == nil && len(f.Sweep.Varied()) <= 2 && len(f.Cells) <= mostCells
}

// axes separates the sweep's axes, leaving the seeds and folds out.
func (m SweepMap) axes() (across explore.Axis, down []explore.Axis) {
	axes := m.Folder.Sweep.Varied()
	if len(axes) == 0 {
		return explore.Axis{Values: []string{"all " + m.Folder.Sweep.RepeatedOver()}}, nil
	}
	return axes[0], axes[1:]
}

// At gives the group in a cell of the map.
func (m SweepMap) At(row, col int) explore.Group {
	across, _ := m.axes()
	groups := m.Folder.Groups()
	return groups[col*len(groups)/len(across.Values)+row]
}

// FirstDone is the group's first cell that has a run, if any has.
func FirstDone(g explore.Group) (explore.Cell, bool) {
	i := slices.IndexFunc(g.Cells, func(c explore.Cell) bool { return c.Run != nil })
	return g.Cells[max(i, 0)], i >= 0
}

func choiceText(c train.Choice) string {
	if c.Is(train.Model) {
		return model.Kind(c.Value).Title()
	}
	return c.Shown()
}

// describe names a group by its settings.
func describe(g explore.Group) string {
	return cmp.Or(Words(g.Choices()), "all the runs")
}

// Words writes some choices for people to read.
func Words(choices []train.Choice) string {
	var words []string
	for _, c := range choices {
		words = append(words, strings.TrimPrefix(c.Name+" "+choiceText(c), "model "))
	}
	return strings.Join(words, " · ")
}

// Draw pictures the sweep.
func (m SweepMap) Draw() picture.Titled {
	groups, ranking := m.Folder.Groups(), m.Folder.Ranking()
	by := cmp.Or(m.Folder.Sweep.RankBy, explore.ByAccuracy)
	if len(ranking) > 0 && by.Of(ranking[0].Score) == nil {
		by = explore.ByError // the images have no labels
	}
	title, sign := "Validation "+string(by), 1.0
	if by == explore.ByError {
		sign = -1
	}
	write := func(merit float64) string { return formatMetric(by, sign*merit) }
	merit := func(g explore.Group) *float64 { // more is better
		if v := by.Of(g.Score); v != nil {
			return new(sign * *v)
		}
		return nil
	}

	heat := m.frame(groups)
	rows, cols := heat.Values.Rows, heat.Values.Cols
	var merits []float64
	for _, g := range ranking {
		if v := merit(g); v != nil {
			merits = append(merits, *v)
		}
	}
	var best *explore.Group
	if len(ranking) > 0 {
		best = &ranking[0]
	}
	heat.Scale, heat.BarLabels = meritScale(merits, write)
	tiles := make([]tile, len(groups))
	for i, g := range groups {
		t := m.tile(g)
		t.scale, t.value = heat.Scale, float32(math.NaN())
		if v := merit(g); v != nil {
			t.value, t.text = float32(*v), write(*v)
			if g.Doubt != "" && by == explore.ByLikelihood {
				t.text += " ?"
			}
			if g.Cells[0].File() == best.Cells[0].File() {
				t.text, t.best = "★ "+t.text, true
			}
		}
		tiles[i], heat.Values.Data[i%rows*cols+i/rows] = t, t.value
	}
	heat.Inset = func(row, col int) picture.Picture { return tiles[col*rows+row] }
	derived := m.Folder.Derived()
	heat.Tip = func(row, col int) []string { return tip(groups[col*rows+row], derived) }
	tied := best != nil && by == explore.ByAccuracy && *merit(*best) < slices.Max(merits)
	return picture.Titled{Title: title, Picture: heat, Caption: m.caption(best, by, tied) + m.notes(groups, derived)}
}

// frame is the heat map with its axes, and room for its values.
func (m SweepMap) frame(groups []explore.Group) picture.HeatMap {
	across, down := m.axes()
	cols := len(across.Values)
	rows := len(groups) / cols
	heat := picture.HeatMap{
		Values: picture.Matrix{Rows: rows, Cols: cols, Data: make([]float32, len(groups))}, Stretch: true, ColTitle: across.Name,
	}
	for _, v := range across.Values {
		heat.ColNames = append(heat.ColNames, choiceText(train.Choice{Name: across.Name, Value: v}))
	}
	heat.RowNames = make([]string, rows)
	for i, a := range down {
		heat.RowTitle = strings.TrimPrefix(heat.RowTitle+", "+a.Name, ", ")
		for row, name := range heat.RowNames {
			heat.RowNames[row] = strings.TrimPrefix(name+", "+choiceText(groups[row].Cells[0].Choices[i+1]), ", ")
		}
	}
	return heat
}

// meritSpan spans the better of some merits. Otherwise a few failures would make those all look alike.
func meritSpan(merits []float64) (lo, hi float64) {
	slices.Sort(merits)
	lo, hi = merits[0], merits[len(merits)-1]
	if floor := hi - 3*(hi-merits[len(merits)/4]); floor < hi {
		lo = max(lo, floor)
	}
	return min(lo, hi-1e-4), hi
}

func meritScale(merits []float64, write func(float64) string) (picture.Scale, []string) {
	if len(merits) == 0 {
		return picture.Scale{Hi: 1, Palette: picture.Viridis}, []string{"worse", "better"}
	}
	lo, hi := meritSpan(merits)
	worst := write(lo)
	if lo > merits[0] {
		worst += " or worse"
	}
	return picture.Scale{Lo: float32(lo), Hi: float32(hi), Palette: picture.Viridis}, []string{worst, write(hi)}
}

func (m SweepMap) tile(g explore.Group) tile {
	var t tile
	if c, ok := FirstDone(g); ok {
		t.text, t.filters = "no figure", m.Filters[c.Run]
	}
	for _, c := range g.Cells {
		if r := m.Training[c.File()]; r != nil && g.Done == 0 {
			t.text = fmt.Sprintf("training, %.0f%%", 100*r.Epoch()/float64(max(r.Settings.Epochs, 1)))
			if r.Status != train.Interrupted {
				t.text = "validating"
			}
		}
	}
	if g.Diverged > 0 {
		t = tile{text: "▲ diverged", diverged: true}
	} else if g.Done > 0 && g.Score == (explore.Score{}) {
		t = tile{text: "▲ twin diverged", diverged: true}
	}
	return t
}

func tip(g explore.Group, derived []train.Setting) []string {
	lines := []string{describe(g)}
	c, done := FirstDone(g)
	if !done {
		return append(lines, "Not trained yet")
	}
	for _, s := range derived {
		if value := g.Value(s); value != "" {
			lines = append(lines, "So by default, "+Words([]train.Choice{{Name: s.Name, Value: value}}))
		}
	}
	lines = append(lines, metricLines(g)...)
	if g.Diverged == 0 && g.Score == (explore.Score{}) {
		lines = append(lines, "The run that was to validate it diverged")
	}
	if len(g.Cells) > 1 {
		lines = append(lines, fmt.Sprintf("%d of %d runs done, %d diverged", g.Done, len(g.Cells), g.Diverged))
	}
	if c.Run.Trouble != nil {
		return append(lines, "Diverged in epoch "+words.Epoch(c.Run.Trouble.Epoch), "Click to open it")
	}
	return append(lines, "Click to go on training it")
}

// caption explains the map. If tied, another group is a little more accurate than the best.
func (m SweepMap) caption(best *explore.Group, by explore.Criterion, tied bool) string {
	s := m.Folder.Sweep
	text := s.Data
	if len(s.Choices) > 0 {
		text += ", with " + Words(s.Choices)
	}
	if best != nil {
		c, _ := FirstDone(*best)
		images := c.Run.Validation.Images
		name := describe(*best)
		if tied {
			name += ", with the least error of those that tie in accuracy"
		}
		text = fmt.Sprintf("★ Best: %s. On %s validation images of %s", name, words.Count(images), text)
		if p := best.Accuracy; p != nil && by == explore.ByAccuracy {
			text += fmt.Sprintf("; standard error %.1f%%", 100*math.Sqrt(*p*(1-*p)/float64(images*best.Done)))
		}
		if v := by.Of(best.Untrained); v != nil {
			text += "; untrained " + formatMetric(by, *v)
		}
	}
	if left := len(slices.DeleteFunc(slices.Clone(m.Folder.Cells), func(c explore.Cell) bool { return c.Run != nil })); left > 0 {
		text = fmt.Sprintf("%d of %d runs are still to be trained. %s", left, len(m.Folder.Cells), text)
	}
	if repeats := len(m.At(0, 0).Cells); repeats > 1 {
		text += fmt.Sprintf("; means over %d %s",
			repeats, strings.Replace(s.RepeatedOver(), "folds and seeds", "runs of folds and seeds", 1))
	}
	return text
}
