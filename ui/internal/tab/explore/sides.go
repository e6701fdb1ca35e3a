package explore

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/session"
	"kronoscope/ui/internal/tab"
)

// comparedKinds are what can be compared: first the curves, and then what stands side by side.
var comparedKinds = []plot.Kind{plot.Curves, plot.Filters, plot.Samples, plot.Reconstructions, plot.Confusion}

// The panel sets so many runs side by side, and draws the curves of so many.
const mostSides, mostCurves = 6, 100

// comparePanel pictures the ticked runs.
type comparePanel struct {
	host tab.Host
	*control.Panel
	table *runTable

	kind    int // an index into comparedKinds
	overlay compare.Overlay
	xAxis   int // an index into plot.XAxes
	sides   [mostSides]side
	drawn   comparison
}

// comparison is all that the picture depends on.
type comparison struct {
	version, kind int
	enlarged      bool
	overlay       compare.Overlay
	subjects      [mostSides]plot.Input
}

func newComparePanel(h tab.Host, table *runTable) *comparePanel {
	p := &comparePanel{host: h, table: table, drawn: comparison{version: -1}}
	p.Panel = control.NewPanel(h.Kit().Help, "The curves of the ticked runs, or the first six side by side.")
	p.AddToMenu(p.curveMenu)
	var names []string
	for _, k := range comparedKinds {
		names = append(names, k.Name)
	}
	p.Options.Add(h.Kit().ChipChoice("Curves are of all the ticked runs. The rest show the first six side by side.", &p.kind, names...))
	return p
}

// curveMenu has the choices about curves, with those in force ticked.
func (p *comparePanel) curveMenu() []*fyne.MenuItem {
	toggle := func(label string, on *bool) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Checked: *on, Action: func() {
			*on = !*on
			p.table.refresh() // the lines' colours may have changed
		}}
	}
	items := []*fyne.MenuItem{
		toggle("A curve for each seed, not their mean", &p.overlay.EachSeed), toggle("Add the training error", &p.overlay.Train),
		toggle("Accuracy in place of error", &p.overlay.Accuracy), toggle("Logarithmic error", &p.overlay.LogY), fyne.NewMenuItemSeparator(),
	}
	for i, label := range []string{"Not smoothed", "Smoothed a little", "Smoothed a lot"} {
		amount := 0.4 * float64(i)
		items = append(items, &fyne.MenuItem{Label: label, Checked: p.overlay.Smooth == amount, Action: func() { p.overlay.Smooth = amount }})
	}
	items = append(items, fyne.NewMenuItemSeparator())
	for i, axis := range plot.XAxes {
		items = append(items, &fyne.MenuItem{Label: "Against " + axis, Checked: i == p.xAxis, Action: func() { p.xAxis = i }})
	}
	return items
}

func (p *comparePanel) update() {
	p.overlay.Against = plot.XAxes[p.xAxis]
	now := comparison{version: p.table.version, kind: p.kind, enlarged: p.Enlarged(), overlay: p.overlay}
	kind, rows := comparedKinds[p.kind], p.table.readable()
	rows = rows[:min(len(rows), mostCurves)]
	for i := 0; p.kind > 0 && i < min(len(rows), len(p.sides)); i++ {
		now.subjects[i] = p.sides[i].subject(p.host.Session(), rows[i], kind)
	}
	if now == p.drawn || now.version == p.drawn.version && now.kind == p.drawn.kind && p.kind > 0 && !p.host.Kit().TextDue {
		return
	}
	p.drawn = now
	switch {
	case len(rows) == 0 && len(p.table.ticked) > 0:
		p.SetTitled(picture.Titled{Title: "Unreadable", Picture: picture.Message(words.Sentence(p.table.ticked[0].Err.Error()))})
		p.OnExport = func() { p.host.Say("There is nothing to export") }
	case p.kind == 0 || len(rows) == 0:
		p.SetTitled(plot.SpreadStart(now.overlay.Draw(rows)))
		p.OnExport = func() { p.export(plot.Curves, rows, nil) }
	default:
		shown := min(len(rows), mostSides)
		p.showSides(kind, rows[:shown], now.subjects[:shown])
	}
}

// showSides sets some runs' pictures together.
func (p *comparePanel) showSides(kind plot.Kind, rows []compare.Row, inputs []plot.Input) {
	var o plot.Options
	if !p.Enlarged() {
		o.Bank.Room = plot.Block{Rows: 3, Cols: 6}
		if len(rows) <= 2 {
			o.Bank.Room = plot.Block{Rows: 6, Cols: 6}
		}
	}
	t := compare.Together(kind, rows, inputs).Draw(plot.Input{}, o)
	if len(rows) == 1 {
		t.Picture = picture.Grid{
			Cols: 2, Pictures: []picture.Picture{t.Picture, picture.Message("Tick the box of a second run to see it here.")},
		}
	}
	p.SetTitled(t)
	p.OnExport = func() { p.export(kind, rows, inputs) }
}

// export offers to save a figure of some rows. Curves need no inputs.
func (p *comparePanel) export(kind plot.Kind, rows []compare.Row, inputs []plot.Input) {
	if slices.ContainsFunc(inputs, func(in plot.Input) bool { return in.Run == nil }) {
		p.host.Say("The runs are still being measured")
		return
	}
	if inputs == nil && p.overlay.Accuracy {
		kind = plot.Accuracy
	}
	figureOf := func(inputs []plot.Input) plot.Figure {
		if len(inputs) == 1 {
			return plot.Figure{Kind: kind, Input: inputs[0]}
		}
		return plot.Figure{Kind: compare.Together(kind, rows, inputs)}
	}
	f := dialog.Figure{Name: "comparison", Figure: figureOf(inputs)}
	if inputs == nil {
		f.Options = p.overlay.Options
	} else if len(inputs) == 1 {
		f.Name = kind.Name
	}
	for i, r := range rows {
		file := dialog.RunFile{Path: r.Path, Run: r.Run, Name: r.Title()}
		if r.Open && inputs != nil && inputs[i].Run != p.host.Session().Whole() { // it is rewound, or has trained on
			file.Path, file.Run = "", inputs[i].Run
		}
		f.Runs = append(f.Runs, file)
	}
	// The open run has only the window's quick measurements.
	if open := slices.IndexFunc(rows, func(r compare.Row) bool { return r.Open }); open >= 0 && inputs != nil && kind.Measure != nil &&
		inputs[open].Parts != nil {
		f.Measure = func(ctx context.Context, threads int) (plot.Figure, error) {
			measured := slices.Clone(inputs)
			err := kind.Measure(ctx, &measured[open], threads)
			return figureOf(measured), err
		}
	}
	p.host.Exporter().Ask(f)
}

// side is one of the runs that are shown side by side.
type side struct {
	loading jobs.Measurement[sideKey, loadedSide]
	wanted  sideKey
}

type sideKey struct {
	entry *library.Entry
	kind  string
}

type loadedSide struct {
	subject plot.Input
	data    *data.Dataset
	open    bool // it is of the run in the window
}

// subject gives the row's run with what its picture needs, or nothing until that is known.
func (d *side) subject(s *session.Session, r compare.Row, kind plot.Kind) plot.Input {
	if r.Open && !kind.MeasuresAlone {
		return s.Subject()
	}
	key, atHand := sideKey{r.Entry, kind.Name}, []*data.Dataset{s.Data(), d.loading.Value.data}
	if r.Open && s.Frame().Playing && d.loading.Of.kind == kind.Name && d.loading.Value.open {
		return d.loading.Value.subject // the samples of a run in training wait for a pause
	}
	if key != d.wanted && (!r.Open || !s.Frame().Playing || key.kind != d.wanted.kind) {
		d.wanted = key
		d.loading.Cancel()
	}
	d.loading.Follow(s.Jobs, key, func(ctx context.Context, threads int) (loadedSide, error) {
		var err error
		run := r.Run
		if run.Model == nil {
			run, err = train.Open(r.Path)
		}
		loaded := loadedSide{subject: plot.Input{Run: run}, open: r.Open}
		if err == nil && kind.MeasuresAlone {
			err = kind.Measure(ctx, &loaded.subject, threads)
		}
		if err != nil || !kind.NeedsData {
			return loaded, err
		}
		loaded.data, _ = session.DataOf(ctx, run, nil, atHand...)
		if loaded.data == nil {
			return loaded, nil // the picture says so
		}
		loaded.subject.Parts = new(run.Settings.Split(loaded.data))
		if kind.Measure != nil {
			err = kind.Measure(ctx, &loaded.subject, threads)
		}
		return loaded, err
	})
	if !d.loading.Has(key) {
		return plot.Input{}
	}
	return d.loading.Value.subject
}
