package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"kronoscope/model/explore"
	"kronoscope/model/table"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// A View is one way to picture a survey of runs.
type View struct {
	Name   string
	aspect float64
	draw   func(Scene) picture.Titled
}

// Views lists them. Their names are kinds of `kronoscope figure DIR`.
var Views = []View{
	{"parallel", 0.5, Scene.parallel},
	{"importance", 0.45, Scene.importance},
	{"settings", 0.6, Scene.settings},
	{"weights", 0.6, func(s Scene) picture.Titled { return s.front("weights", explore.Entry.Weights) }},
	{"seconds", 0.6, func(s Scene) picture.Titled {
		return s.front("seconds of training", func(e explore.Entry) float64 { return e.Seconds })
	}},
	{"map", 0.56, Scene.settingsMap},
}

// ViewNames lists the names of the views.
func ViewNames() (names []string) {
	for _, v := range Views {
		names = append(names, v.Name)
	}
	return names
}

// A Scene is a survey, with what has been picked out of it. Only the Survey is needed.
type Scene struct {
	*explore.Survey
	// Grid, if its Folder is a grid of one or two settings, is drawn as the map.
	Grid SweepMap
	// Brushes are stretches of the rulers of the parallel coordinates, by the numbers that [Scene.Axes] gives. Entries outside any are faint.
	Brushes map[int]picture.Range
	Marked  func(explore.Entry) bool
	Filters func(explore.Entry) []picture.Matrix // of the entry under the pointer; it may give nil
	Placed  func(area picture.Rect)              // see [picture.Parallel]

	score      picture.Ruler
	placeScore func(float64) float64
}

// Kind makes the view of a scene a kind of figure, which needs no input.
func (v View) Kind(s Scene) plot.Kind {
	return plot.Kind{
		Name: v.Name, Aspect: v.aspect,
		Draw:  func(plot.Input, plot.Options) picture.Titled { return v.Draw(s) },
		Table: func(plot.Input, plot.Options) [][]string { return v.records(s) },
	}
}

// Draw pictures a scene.
func (v View) Draw(s Scene) picture.Titled {
	_, scored := s.Best()
	why := ""
	switch {
	case v.Name == "map" && s.Grid.Suits():
		return s.Grid.Draw()
	case len(s.Entries) == 0:
		why = "No run has finished yet."
	case len(s.Entries) == 1:
		why = "It takes several runs to show which settings matter."
	case !scored:
		why = fmt.Sprintf("No run has a validation %s yet.", s.By)
	case len(s.Ranges) == 0:
		why = "These runs do not differ in any setting."
	default:
		s.fitScore()
		return v.draw(s)
	}
	return picture.Titled{Title: "Settings", Picture: picture.Message(why)}
}

// records gives the view's numbers.
func (v View) records(s Scene) [][]string {
	number := func(v float64) table.Cell { return table.Number(&v, "%v") }
	if v.Name == "importance" {
		records := [][]string{{"setting", "importance"}}
		for i, share := range s.Importance {
			records = append(records, []string{s.Ranges[i].Name, number(share).Exact})
		}
		return records
	}
	t := table.Table[explore.Entry]{Rows: s.Entries}
	for _, r := range s.Ranges {
		t.Columns = append(t.Columns, table.Words(r.Name, "", func(e explore.Entry) string { return e.Setting(r.Name) }))
	}
	t.Columns = append(t.Columns,
		table.Numbers("validation_"+string(s.By), "", func(e explore.Entry) table.Cell { return table.Number(s.By.Of(e.Score), "%v") }),
		table.Numbers("weights", "", func(e explore.Entry) table.Cell { return number(e.Weights()) }),
		table.Numbers("train_seconds", "", func(e explore.Entry) table.Cell { return number(e.Seconds) }),
		table.Words("file", "", func(e explore.Entry) string { return e.File }))
	return t.Records()
}

// fitScore makes the ruler of the scores. It spans the better ones, and the rest lie at its end.
func (s *Scene) fitScore() {
	var merits []float64
	for _, e := range s.Entries {
		if merit, scored := s.Merit(e); scored {
			merits = append(merits, merit)
		}
	}
	lo, hi := meritSpan(merits)
	label := "validation log-likelihood, nats"
	switch s.By {
	case explore.ByError:
		lo, hi, label = -hi, -lo, "validation error"
	case explore.ByAccuracy:
		label = "validation accuracy"
	}
	s.score, s.placeScore = picture.NumberRuler(label, lo, hi, false)
}

// places gives an entry's place on each setting's ruler, and then on that of the score. One with no score lies at the worst end.
func (s Scene) places(e explore.Entry) (at []float64) {
	for _, r := range s.Ranges {
		at = append(at, r.Place(e.Setting(r.Name)))
	}
	switch v := s.By.Of(e.Score); {
	case v != nil:
		return append(at, s.placeScore(*v))
	case s.By == explore.ByError:
		return append(at, 1)
	}
	return append(at, 0)
}

func (s Scene) inBrushes(places []float64) bool {
	for j, b := range s.Brushes {
		if j < len(places) && (places[j] < b.Lo || places[j] > b.Hi) {
			return false
		}
	}
	return true
}

// Brushed lists the entries within all the brushes, best first.
func (s Scene) Brushed() []explore.Entry {
	if _, scored := s.Best(); !scored {
		return nil
	}
	s.fitScore()
	return slices.DeleteFunc(slices.Clone(s.Entries), func(e explore.Entry) bool { return !s.inBrushes(s.places(e)) })
}

// mostDrawn bounds the lines or dots of a view. Of more entries it draws the best, and an even choice of the others.
const mostDrawn = 1000

// items gives the entries to draw, the best last. Pick chooses their places from all that they have.
func (s Scene) items(pick func(e explore.Entry, places []float64) []float64) []picture.Item {
	var faint, items []picture.Item
	every := 1 + max(len(s.Entries)-mostDrawn/2-1, 0)/(mostDrawn/2)
	for i, e := range slices.Backward(s.Entries) {
		if i >= mostDrawn/2 && i%every != 0 || s.By.Of(e.Score) == nil && e.Diverged == 0 {
			continue
		}
		places := s.places(e)
		it := picture.Item{ID: i, At: pick(e, places), Shade: float32(places[len(s.Ranges)]), Faint: !s.inBrushes(places)}
		if s.By == explore.ByError {
			it.Shade = 1 - it.Shade
		}
		if e.Diverged > 0 {
			it.Shade = float32(math.NaN())
		}
		if it.Faint {
			faint = append(faint, it)
			continue
		}
		it.Marked = i == 0 && s.Marked == nil || s.Marked != nil && s.Marked(e)
		items = append(items, it)
	}
	return append(faint, items...)
}

func ruler(r explore.Range) picture.Ruler {
	const ticks = 5
	made := picture.Ruler{Label: r.Name}
	for _, v := range r.Ticks(ticks) {
		made.Ticks = append(made.Ticks, picture.Tick{At: r.Place(v), Label: choiceText(train.Choice{Name: r.Name, Value: v})})
	}
	return made
}

func (s Scene) card(id int) picture.Card {
	const perLine = 3
	e := s.Entries[id]
	var card picture.Card
	for some := range slices.Chunk(e.Choices(), perLine) {
		card.Lines = append(card.Lines, Words(some))
	}
	card.Lines = append(metricLines(e.Group), card.Lines...)
	if i := slices.IndexFunc(card.Lines, func(line string) bool { return strings.HasPrefix(line, "Validation "+string(s.By)) }); i > 0 {
		card.Lines[0], card.Lines[i] = card.Lines[i], card.Lines[0]
	}
	switch {
	case e.Diverged > 0:
		card.Lines = append(card.Lines, "It diverged. Click to open it")
	case e.Cells[0].Stopped:
		card.Lines = append(card.Lines, "It was stopped early. Click to go on training it")
	default:
		card.Lines = append(card.Lines, "Click to go on training it")
	}
	if s.Filters != nil {
		card.Tiles = s.Filters(e)
	}
	return card
}

// caption says what the scores were measured on, after the view's own words.
func (s Scene) caption(own string) string {
	best := s.Entries[0]
	text := fmt.Sprintf("%s %s, scored on %s validation images of %s", own,
		words.Counted(len(s.Entries), "run"), words.Count(best.Run.Validation.Images), best.Run.Data.Name)
	if len(best.Cells) > 1 {
		text += fmt.Sprintf(", each a mean of %d", len(best.Cells))
	}
	if v := s.By.Of(best.Untrained); v != nil {
		text += "; untrained " + formatMetric(s.By, *v)
	}
	if slices.ContainsFunc(s.Entries, func(e explore.Entry) bool { return e.Diverged > 0 }) {
		text += ". Red ones diverged"
	}
	return text
}

const byShade = "Lighter is better, and the far worse lie at the score's end."

func (s Scene) parallel() picture.Titled {
	p, axes := picture.Parallel{Brushes: map[int]picture.Range{}, Card: s.card, Placed: s.Placed}, s.Axes()
	for i, j := range axes {
		if j < len(s.Ranges) {
			p.Rulers = append(p.Rulers, ruler(s.Ranges[j]))
		}
		if b, brushed := s.Brushes[j]; brushed {
			p.Brushes[i] = b
		}
	}
	p.Rulers = append(p.Rulers, picture.Ruler{Label: string(s.By), Ticks: s.score.Ticks})
	p.Items = s.items(func(_ explore.Entry, places []float64) (at []float64) {
		for _, j := range axes {
			at = append(at, places[j])
		}
		return at
	})
	own := byShade
	if len(s.Ranges) > mostAxes {
		own += fmt.Sprintf(" These are %d of the %d settings that differ.", mostAxes, len(s.Ranges))
	}
	return picture.Titled{Title: "Every run", Picture: p, Caption: s.caption(own)}
}

// mostAxes is how many settings can be read side by side. Runs of two models differ in a dozen.
const mostAxes = 7

// Axes numbers the rulers of the parallel coordinates, from the left: each setting's by its range, and the score's after all those.
// Of too many settings it keeps the most important, or else the first.
func (s Scene) Axes() []int {
	order := s.byImportance()
	return append(slices.Sorted(slices.Values(order[:min(len(order), mostAxes)])), len(s.Ranges))
}

// byImportance lists the indices of the ranges, the most important first.
func (s Scene) byImportance() (order []int) {
	for j := range s.Ranges {
		order = append(order, j)
	}
	if s.Importance != nil {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.Importance[b], s.Importance[a]) })
	}
	return order
}

func (s Scene) importance() picture.Titled {
	t := picture.Titled{Title: "Importance"}
	if s.Importance == nil {
		t.Picture = picture.Message("There are too few runs with different scores to tell which settings matter.")
		return t
	}
	var bars picture.Shares
	rest := 1.0
	for _, j := range s.byImportance() {
		bars.Names, bars.Values, rest = append(bars.Names, s.Ranges[j].InWords()), append(bars.Values, s.Importance[j]), rest-s.Importance[j]
	}
	bars.Names, bars.Values = append(bars.Names, "together, or chance"), append(bars.Values, max(rest, 0))
	t.Picture = bars
	t.Caption = s.caption(fmt.Sprintf("The share of the variance in %s that each setting explains alone, over these ranges. From", s.By))
	return t
}

func (s Scene) settings() picture.Titled {
	var grid picture.Grid
	for _, j := range s.byImportance() {
		items := s.items(func(_ explore.Entry, places []float64) []float64 { return []float64{places[j], places[len(s.Ranges)]} })
		grid.Pictures = append(grid.Pictures, picture.Cloud{X: ruler(s.Ranges[j]), Y: picture.Ruler{Ticks: s.score.Ticks}, Items: items, Card: s.card})
	}
	return picture.Titled{Title: "By setting", Picture: grid, Caption: s.caption("Upwards: " + s.score.Label + ". " + byShade)}
}

func (s Scene) front(name string, cost func(explore.Entry) float64) picture.Titled {
	lo, hi := math.Inf(1), 0.0
	for _, e := range s.Entries {
		lo, hi = min(lo, cost(e)), max(hi, cost(e))
	}
	costs, place := picture.NumberRuler(name, lo, hi, true)
	pick := func(e explore.Entry, places []float64) []float64 {
		return []float64{place(cost(e)), places[len(s.Ranges)]}
	}
	cloud := picture.Cloud{X: costs, Y: s.score, Items: s.items(pick), Card: s.card}
	for _, i := range s.Front(cost) {
		cloud.Front = append(cloud.Front, picture.Item{At: pick(s.Entries[i], s.places(s.Entries[i]))})
	}
	return picture.Titled{Title: "The front", Picture: cloud, Caption: s.caption("The line joins the runs that none with fewer " + name + " beats. " + byShade)}
}

// settingsMap places the runs by the two settings that matter most.
func (s Scene) settingsMap() picture.Titled {
	if len(s.Ranges) < 2 {
		return s.settings()
	}
	order := s.byImportance()
	x, y := order[0], order[1]
	items := s.items(func(_ explore.Entry, places []float64) []float64 { return []float64{places[x], places[y]} })
	cloud := picture.Cloud{X: ruler(s.Ranges[x]), Y: ruler(s.Ranges[y]), Items: items, Card: s.card}
	return picture.Titled{Title: "Map", Picture: cloud, Caption: s.caption(fmt.Sprintf("Lighter is a better %s, and hides a worse.", s.By))}
}
