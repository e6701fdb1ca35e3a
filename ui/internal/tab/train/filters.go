package train

import (
	"context"
	"math"
	"slices"

	"fyne.io/fyne/v2"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/session"
	"kronoscope/ui/internal/tab"
)

// filterPanel is the filter bank, which can be zoomed, sorted, picked from and looked into.
type filterPanel struct {
	*tab.RunPanel
	host    tab.Host
	bank    *plot.BankOptions
	picking bool      // a click picks a filter, and does not open it
	hidden  data.Size // of the layer that the options were made for

	use       jobs.Measurement[session.Moment, *metric.UnitUse]
	detail    jobs.Measurement[detailKey, *plot.FilterDetail]
	recalling bool // the run is being trained again, for its earlier snapshots
}

type detailKey struct {
	moment session.Moment
	unit   plot.Unit
	raw    bool
	past   int
}

func newFilterPanel(h tab.Host) *filterPanel {
	p := &filterPanel{host: h}
	p.RunPanel = tab.NewRunPanel(h, plot.Filters,
		"What each hidden unit looks for. In a matrix model, filter (k, l) is the outer product of "+
			"row k of U and row l of V, which lie along the margins.\nClick a filter to study it. The wheel zooms out to the rest, and a drag pans.")
	p.bank = &p.Plot.Bank
	gestures := control.AddGestures(p.Panel)
	gestures.OnWheel, gestures.OnGrabbed = p.zoom, p.grab
	p.OfferRawAxes()
	p.AddToMenu(func() []*fyne.MenuItem { return p.viewMenu().Items })
	p.OnTapped, p.Hint, p.Complete = p.tapped, p.hint, p.complete
	return p
}

func (p *filterPanel) hint() string {
	picked, _, _ := p.bank.Picked.In(p.hidden)
	switch {
	case p.bank.Detail != nil && p.recalling:
		return ". Training the run again, to see its past…"
	case p.bank.Detail != nil:
		return ". Click to go back"
	case len(picked) > 0:
		return ". " + words.Counted(len(picked), "filter") + " picked"
	}
	return ""
}

// room is how many filters can be made out in the panel. An enlarged one shows all, unless they are a great many.
func (p *filterPanel) room(shape model.Shape) plot.Block {
	const (
		leastPitch, mostPitch = 34, 60  // points from one filter to the next, along its longer side
		marginEms, textEms    = 4, 6    // beside the filters; above and below them
		usualCount, mostZoom  = 70, 1.7 // more are shown only where these would be so many times the least size
		mostEnlarged          = 1024
	)
	if p.Enlarged() && shape.Hidden.Rows*shape.Hidden.Cols <= mostEnlarged {
		return plot.Block{Rows: shape.Hidden.Rows, Cols: shape.Hidden.Cols}
	}
	scale, side := max(1, p.Style().TextScale), float64(max(shape.Image.Rows, shape.Image.Cols))
	// On a projector they grow more than the type does.
	em, zoom := scale*picture.OrdinaryText, scale*scale*min(max(side/2, leastPitch), mostPitch)/side
	// In pixels of a filter:
	height, width := (float64(p.Size().Height)-textEms*em)/zoom, (float64(p.Size().Width)-marginEms*em)/zoom
	fitting, across := height/float64(shape.Image.Rows), width/float64(shape.Image.Cols)
	rows := max(2, int(min(fitting, max(math.Sqrt(usualCount*fitting/max(across, 1))+0.5, fitting/mostZoom))))
	if all := shape.Hidden; !shape.Has("W") && all.Rows <= min(int(fitting), rows+2) && all.Cols <= int(across) {
		return plot.Block{Rows: all.Rows, Cols: all.Cols}
	}
	grown := max(1, height/float64(rows*shape.Image.Rows)) // to fill the height
	return plot.Block{Rows: rows, Cols: max(2, int(width/grown/float64(shape.Image.Cols)+0.4))}
}

func (p *filterPanel) tapped(spot picture.Spot, onFilter bool) {
	switch {
	case p.bank.Detail != nil:
		p.bank.Detail = nil
		p.detail.Cancel()
		p.host.Session().CancelPast()
	case onFilter && p.picking:
		p.pick(spot.Row*p.hidden.Cols + spot.Col)
	case onFilter:
		p.bank.Detail = &plot.Unit{K: spot.Row, L: spot.Col}
	}
}

// pick adds a unit to the picked ones, or takes it away.
func (p *filterPanel) pick(unit int) {
	picked, _, _ := p.bank.Picked.In(p.hidden)
	if i := slices.Index(picked, unit); i >= 0 {
		picked = slices.Delete(picked, i, i+1)
	} else {
		picked = append(picked, unit)
	}
	p.bank.Picked = plot.ListUnits(picked, p.hidden)
}

// complete drops the choices that the run has outgrown, and adds to an input the slow figures that the rest need.
func (p *filterPanel) complete(in plot.Input) plot.Input {
	s, shape := p.host.Session(), in.Run.Shape()
	if shape.Hidden != p.hidden {
		p.hidden = shape.Hidden
		p.bank.Picked, p.bank.Zoom, p.bank.Detail = "", plot.Block{}, nil
		if p.bank.Units != plot.AllUnits {
			p.bank.Units = ""
		}
	}
	p.bank.Room = p.room(shape)
	if p.bank.Term > shape.Terms || shape.Terms <= 1 {
		p.bank.Term = 0
	}
	if p.bank.Order == plot.ByUse && in.Parts != nil {
		m, images := in.Run.Model, in.Parts.Train
		p.use.Follow(s.Jobs, s.Moment(), func(context.Context, int) (*metric.UnitUse, error) { return metric.NewUnitUse(m, images), nil })
		if p.use.Of.Serial == s.Moment().Serial {
			in.Use = p.use.Value
		}
	}
	if p.bank.Detail != nil {
		in.Detail = p.study(in)
	}
	return in
}

// study gives the latest detail of the filter on show, or nil.
func (p *filterPanel) study(in plot.Input) *plot.FilterDetail {
	s, o := p.host.Session(), p.Plot
	earlier, whole := s.Snapshots(), true
	if !s.Frame().Playing || s.HasPast() {
		earlier, whole = s.WithPast()
	}
	p.recalling = !whole
	key := detailKey{s.Moment(), *o.Bank.Detail, o.RawAxes, len(earlier)}
	p.detail.Follow(s.Jobs, key, func(ctx context.Context, _ int) (*plot.FilterDetail, error) {
		return plot.NewFilterDetail(ctx, in, o, earlier)
	})
	if of := p.detail.Of; of.moment.Serial != key.moment.Serial || of.raw != key.raw {
		return nil
	}
	return p.detail.Value
}

// inView gives the tiles that the bank has, and the block of them that shows.
func (p *filterPanel) inView() (all plot.Arrangement, view plot.Block, ok bool) {
	if p.Drawn.Run == nil || p.bank.Detail != nil {
		return all, view, false
	}
	all, err := plot.ArrangeBank(p.Drawn, p.Plot)
	if err != nil {
		return all, view, false
	}
	return all, p.bank.View(all), true
}

// zoom shows fewer tiles or more, and keeps the one under the pointer near it.
func (p *filterPanel) zoom(at picture.Point, distance float64) {
	all, view, ok := p.inView()
	if !ok || distance == 0 {
		return
	}
	size, image := p.Size(), p.Drawn.Run.Shape().Image
	across := 0.9 * float64(size.Width) / float64(size.Height) * float64(image.Rows) / float64(image.Cols) // columns for each row
	rows := max(view.Rows, int(float64(view.Cols)/across))
	if distance > 0 {
		rows = max(1, min(rows-1, rows*4/5))
	} else {
		rows = max(rows+1, rows*5/4, int(float64(view.Cols+1)/across)+1)
	}
	next := plot.Block{Rows: rows, Cols: max(2, int(float64(rows)*across))}.Within(all)
	row, col := view.Row+view.Rows/2, view.Col+view.Cols/2
	if spot, onFilter := p.SpotAt(at); onFilter {
		place := max(0, slices.Index(all.Units, spot.Row*p.hidden.Cols+spot.Col))
		row, col = place/all.Cols, place%all.Cols
	}
	next.Row = row - int((float64(row-view.Row)+0.5)*float64(next.Rows)/float64(view.Rows))
	next.Col = col - int((float64(col-view.Col)+0.5)*float64(next.Cols)/float64(view.Cols))
	p.bank.Zoom = next.Within(all)
}

// grab pans a zoomed bank, a tile at a time.
func (p *filterPanel) grab(from picture.Point) func(picture.Point) {
	all, view, ok := p.inView()
	if !ok {
		return func(picture.Point) {}
	}
	const filled = 0.8 // of the panel, by tiles
	size := p.Size()
	return func(to picture.Point) {
		moved := view
		moved.Col -= int(math.Round((to.X - from.X) * float64(view.Cols) / (filled * float64(size.Width))))
		moved.Row -= int(math.Round((to.Y - from.Y) * float64(view.Rows) / (filled * float64(size.Height))))
		p.bank.Zoom = moved.Within(all)
	}
}
