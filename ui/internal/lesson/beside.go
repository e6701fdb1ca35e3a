package lesson

// This file sets an earlier run beside the one on show.

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2/container"

	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/playground"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/tab"
)

// A side is one of two runs that are compared.
type side struct {
	name  string
	input plot.Input

	measured jobs.Measurement[*train.Run, plot.Input]
	panel    *tab.RunPanel
}

// sides gives the two runs of a step that has begun: the earlier one, and the one on show.
func (r *Runner) sides() (earlier, current *side) {
	at := r.Step().Beside.Of - 1
	earlier = &side{name: r.lesson.Steps[at].Name, input: plot.Input{Run: r.progress.ends[at], Parts: r.progress.partsAfter(at)}}
	current = &side{input: r.session.Subject()}
	for i, s := range slices.Backward(r.lesson.Steps[:r.index+1]) {
		if i != at {
			current.name = s.Name
		}
		if current.name != "" || s.Fresh || s.Until > 0 || s.Changes != nil {
			break
		}
	}
	current.name = cmp.Or(current.name, "this run")
	return earlier, current
}

// newBesideTab shows the step's picture of each run. Curves share their axes.
func newBesideTab(h tab.Host, r *Runner) *tab.Tab {
	if r.Step().Beside.Kind == besideDensity {
		return newPlanesTab(h, r)
	}
	kind, _ := plot.Lookup(r.Step().Beside.Kind) // the parser has found it before
	earlier, current := r.sides()
	if compare.Overlaid(kind.Name) {
		return newOverlayTab(h, kind, earlier, current)
	}
	earlier.addPanel(h, kind, func(plot.Input) plot.Input { return earlier.measure(h.Jobs(), kind) })
	current.addPanel(h, kind, func(live plot.Input) plot.Input {
		current.input = live
		if kind.Name == plot.Likelihood.Name {
			h.Session().FollowLikelihood()
		} else if kind.MeasuresAlone { // the session leaves these to the tab that shows them
			return current.measure(h.Jobs(), kind)
		}
		return live
	})
	grid := control.NewPanels(nil, earlier.panel.Panel, current.panel.Panel)
	return &tab.Tab{Content: grid.Container, Panels: grid, Update: func() {
		earlier.panel.Update()
		current.panel.Update()
	}}
}

func (s *side) addPanel(h tab.Host, kind plot.Kind, input func(live plot.Input) plot.Input) {
	draw := kind.Draw
	kind.Draw = func(in plot.Input, o plot.Options) picture.Titled {
		t := draw(in, o)
		t.Title += ": " + s.name
		return t
	}
	s.panel = tab.NewRunPanel(h, kind, words.Sentence("the lesson sets two runs side by side, and this is "+s.name))
	s.panel.Complete = input
}

// measure gives the side's input with the latest of what the picture needs, which is found in the background.
func (s *side) measure(q *jobs.Queue, kind plot.Kind) plot.Input {
	in := s.input
	if kind.Measure == nil {
		return in
	}
	s.measured.Follow(q, in.Run, func(ctx context.Context, threads int) (plot.Input, error) {
		measured := in
		err := kind.Measure(ctx, &measured, threads)
		return measured, err
	})
	return cmp.Or(s.measured.Value, in)
}

func (s *side) row() compare.Row {
	named := *s.input.Run
	named.Name = s.name
	return compare.Row{Entry: &library.Entry{Run: &named}}
}

func newOverlayTab(h tab.Host, kind plot.Kind, earlier, current *side) *tab.Tab {
	overlay := compare.Overlay{Accuracy: kind.Name == plot.Accuracy.Name}
	overlay.EachSeed = true
	both := plot.Kind{Name: kind.Name, Aspect: kind.Aspect, Draw: func(live plot.Input, _ plot.Options) picture.Titled {
		current.input = live
		return overlay.Draw([]compare.Row{earlier.row(), current.row()})
	}}
	p := tab.NewRunPanel(h, both, "The curves of two of the lesson's runs, on held-out images.")
	grid := control.NewPanels(nil, p.Panel)
	return &tab.Tab{Content: grid.Container, Panels: grid, Update: p.Update}
}

// newPlanesTab shows the map of an earlier step's plane, and that of this one's.
func newPlanesTab(h tab.Host, r *Runner) *tab.Tab {
	step := r.Step()
	at := step.Beside.Of - 1
	var panels []*control.Panel
	var updates []func()
	add := func(m *playground.Machines, name string) {
		p := control.NewPanel(h.Kit().Help, "The exact density of one of the lesson's machines in blue, its points, and Gibbs chains in orange.")
		var drawn playground.PlaneView
		draw := func() picture.Titled {
			t := drawn.DrawMap()
			t.Title += ": " + name
			return t
		}
		p.OnExport = func() { h.Exporter().AskPicture("plane-density", draw(), nil, 0.9) }
		panels, updates = append(panels, p), append(updates, func() {
			m.Plane().Look = r.pages.Playground.Plane().Look
			m.Work(h.Jobs(), h.Kit().Now)
			if view := m.Plane().View(); !view.Equal(drawn) {
				drawn = view
				p.SetTitled(draw())
			}
		})
	}
	add(r.progress.machines[at], r.lesson.Steps[at].Name)
	add(&r.pages.Playground, cmp.Or(step.Name, "this one"))
	grid := control.NewPanels(nil, panels...)
	noControls := &tab.OwnRun{Bar: container.NewStack(), Transport: container.NewStack()}
	return &tab.Tab{Content: grid.Container, Panels: grid, OwnRun: noControls, Update: func() {
		for _, update := range updates {
			update()
		}
	}}
}
