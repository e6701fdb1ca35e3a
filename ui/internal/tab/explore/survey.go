package explore

import (
	"context"
	"maps"
	"math"
	"path/filepath"

	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/plot/compare"
)

// surveyPanel pictures all the listed runs by their settings and scores.
type surveyPanel struct {
	*control.Panel
	offer func(shown bool)
	t     *exploreTab
	view  int // an index into compare.Views

	surveying jobs.Measurement[surveyKey, surveyed]
	filters   jobs.Measurement[*explore.Folder, compare.Thumbnails] // of a grid's map
	pointed   explore.Entry                                         // the last that the pointer was on
	glimpse   jobs.Measurement[*train.Run, []picture.Matrix]        // its filters

	brushes map[int]picture.Range // replaced, and never changed
	area    picture.Rect          // of the parallel coordinates, as last drawn
	scene   compare.Scene
	drawn   drawnSurvey
}

// surveyKey is all that a survey depends on.
type surveyKey struct {
	dir    string
	folder *explore.Folder // or else the rows
	rows   int
	rankBy explore.Criterion
}

type surveyed struct {
	*explore.Survey
	folder   *explore.Folder
	cautions []string
}

// drawnSurvey is all that the picture depends on.
type drawnSurvey struct {
	survey                *explore.Survey
	filters               *explore.Folder
	glimpsed              *train.Run
	view, ticks, training int
}

func newSurveyPanel(t *exploreTab) *surveyPanel {
	p := &surveyPanel{t: t, drawn: drawnSurvey{view: -1}}
	p.Panel = control.NewPanel(t.host.Kit().Help, "All the listed runs, by their settings and their scores on validation images. "+
		"Point at a run to see its filters, and click to go on training it.\n"+
		"Drag along an axis of the parallel view to tick the runs there. Click beside the lines to let go.")
	p.Options.Add(t.host.Kit().ChipChoice("Each run as a line across its settings; how much each setting matters; the score against "+
		"each setting, the weights, or the seconds of training; or a map of two settings.", &p.view, compare.ViewNames()...))
	p.OnTapped, p.OnExport = p.tapped, p.export
	p.offer = p.AddOffer("Find good settings", "Search for settings that suit these images. This run is kept.", t.tune)
	gestures := control.AddGestures(p.Panel)
	gestures.OnGrabbed, gestures.OnWheel = p.grab, func(picture.Point, float64) {}
	return p
}

// current is the latest survey of the runs on show. Its Survey is nil until there is one.
func (p *surveyPanel) current() surveyed {
	if p.surveying.Of.dir != p.t.dir() {
		return surveyed{}
	}
	return p.surveying.Value
}

// follow starts whatever background work the picture needs.
func (p *surveyPanel) follow() {
	t, q := p.t, p.t.host.Jobs()
	key, rows := surveyKey{dir: t.dir(), folder: t.folder, rankBy: t.rankBy}, t.listed
	if t.folder == nil {
		if t.reading.Of.dir != t.sweep { // it may yet prove to be a search's
			return
		}
		key.rows = t.listings
	}
	p.surveying.Follow(q, key, func(context.Context, int) (surveyed, error) {
		if key.folder == nil {
			return surveyed{Survey: compare.SurveyOf(rows, key.rankBy)}, nil
		}
		f := key.folder.RankedBy(key.rankBy)
		return surveyed{f.Survey(), f, f.Cautions()}, nil
	})
	if folder, known := t.folder, p.filters.Value; p.showsGrid() && folder != nil {
		p.filters.Follow(q, folder, func(ctx context.Context, _ int) (compare.Thumbnails, error) { return known.For(ctx, folder), nil })
	}
	if e := p.pointed; e.Run != nil {
		p.glimpse.Follow(q, e.Run, func(context.Context, int) ([]picture.Matrix, error) { return compare.SomeFilters(e.Run, e.File), nil })
	}
}

func (p *surveyPanel) showsGrid() bool {
	return compare.Views[p.view].Name == "map" && p.scene.Grid.Suits()
}

func (p *surveyPanel) update() {
	p.follow()
	t, found := p.t, p.current()
	now := drawnSurvey{found.Survey, p.filters.Of, p.glimpse.Of, p.view, t.table.version, p.drawn.training}
	training := p.scene.Grid.Training
	if t.running == nil {
		training, now.training = nil, 0
	} else if p.showsGrid() && t.host.Kit().TextDue {
		training, now.training = t.running.inTraining()
	}
	if now == p.drawn {
		return
	}
	p.drawn = now
	paths := map[string]bool{}
	for _, r := range t.table.ticked {
		paths[r.Path] = true
	}
	p.scene = compare.Scene{
		Survey: found.Survey, Grid: compare.SweepMap{Folder: found.folder, Training: training, Filters: p.filters.Value},
		Marked: func(e explore.Entry) bool { return paths[e.File] }, Filters: p.filtersOf, Placed: func(area picture.Rect) { p.area = area },
	}
	p.draw()
}

func (p *surveyPanel) draw() {
	if p.scene.Survey == nil {
		p.offer(false)
		p.SetTitled(picture.Titled{Title: "Settings", Picture: picture.Message("Reading the runs…")})
		return
	}
	p.scene.Brushes = p.brushes
	figure := compare.Views[p.view].Draw(p.scene)
	_, empty := figure.Picture.(picture.Message)
	p.offer(empty && p.t.sweep == "")
	if cautions := p.current().cautions; len(cautions) > 0 && !p.showsGrid() {
		figure.Caption += ".\n▲ " + cautions[0]
	}
	p.SetTitled(figure)
}

// filtersOf gives those of the entry under the pointer, once they have been read.
func (p *surveyPanel) filtersOf(e explore.Entry) []picture.Matrix {
	if p.pointed = e; p.glimpse.Has(e.Run) {
		return p.glimpse.Value
	}
	return nil
}

func (p *surveyPanel) tapped(spot picture.Spot, onRun bool) {
	switch {
	case !onRun:
		p.brushes = nil
		p.draw()
	case p.showsGrid():
		if c, done := compare.FirstDone(p.scene.Grid.At(spot.Row, spot.Col)); done {
			p.t.goOnWith(filepath.Join(p.scene.Grid.Folder.Dir, c.File()))
		}
	default:
		p.t.goOnWith(p.scene.Entries[spot.Col].File)
	}
}

// grab begins a brush on the nearest axis of the parallel coordinates.
func (p *surveyPanel) grab(from picture.Point) func(to picture.Point) {
	if _, parallel := p.Picture().(picture.Titled).Picture.(picture.Parallel); !parallel || p.area.H <= 0 {
		return func(picture.Point) {}
	}
	axes := p.scene.Axes()
	last := float64(len(axes) - 1)
	axis := axes[int(min(max(math.Round((from.X-p.area.X)/p.area.W*last), 0), last))]
	height := func(at picture.Point) float64 { return min(max((p.area.Bottom()-at.Y)/p.area.H, 0), 1) }
	return func(to picture.Point) {
		p.brush(axis, picture.Range{Lo: min(height(from), height(to)), Hi: max(height(from), height(to))})
	}
}

// brush picks out a stretch of an axis, and ticks the runs that are within every brush.
func (p *surveyPanel) brush(axis int, stretch picture.Range) {
	if p.scene.Survey == nil {
		return
	}
	brushes := map[int]picture.Range{}
	maps.Copy(brushes, p.brushes)
	brushes[axis], p.brushes = stretch, brushes
	p.draw()
	p.t.tickEntries(p.scene.Brushed())
}

func (p *surveyPanel) export() {
	if p.scene.Survey == nil {
		p.t.host.Say("The runs are still being read")
		return
	}
	scene := compare.Scene{Survey: p.scene.Survey, Grid: p.scene.Grid, Brushes: p.brushes}
	kind := compare.Views[p.view].Kind(scene)
	f := dialog.Figure{Name: kind.Name, Figure: plot.Figure{Kind: kind}}
	if t := p.t; t.folder != nil && p.brushes == nil && t.rankBy == t.folder.Sweep.RankBy {
		f.Runs = []dialog.RunFile{{Path: t.folder.Dir}}
	}
	p.t.host.Exporter().Ask(f)
}
