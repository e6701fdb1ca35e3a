package playground

import (
	"errors"
	"math"
	"slices"
	"time"

	"kronoscope/model"
	"kronoscope/model/toy"
	"kronoscope/ui/internal/picture"
)

// The part of the plane that shows, and the grid on which its density is drawn.
const (
	planeHalf = 1.25
	gridSide  = 100
)

var (
	planeGrid   = toy.Square(planeHalf, gridSide)
	planePlaces = planeGrid.Points()
)

// Plane is a machine of two Gaussian visible units, with the points that it learns and some chains to watch.
type Plane struct {
	Training
	Look PlaneLook

	seed   uint64
	shape  string // that the points are, until they are drawn on
	points *toy.Points
	given  *toy.Points // to the run
	fit    *Fit        // the latest; nil before the first

	chains     *model.Chains
	from, to   []float32 // where they were before their last step, and after it
	stepped    time.Time
	glide      float64 // how far they are shown along the way
	scatterers uint64
}

// PlaneLook is what the pictures show.
type PlaneLook struct {
	Lines, Chains bool
	// Gaussian puts the best single Gaussian in the machine's place.
	Gaussian bool
	// Turn is that of the landscape, in radians.
	Turn float64
}

func newPlane(seed uint64) *Plane {
	p := &Plane{seed: seed, Look: PlaneLook{Lines: true, Chains: true, Turn: 0.3}}
	p.run = must(toy.NewPlaneRun(toy.Points{}, toy.PlaneHidden, seed))
	p.Choose(toy.Shapes[0])
	return p
}

// Shape names the ready-made points, or is "" for the user's own.
func (p *Plane) Shape() string { return p.shape }

// Choose takes ready-made points, and forgets what was learned.
func (p *Plane) Choose(s toy.Shape) {
	p.shape, p.points = s.Name, new(s.Points())
	p.Restart()
}

// Clear takes every point away, and forgets what was learned.
func (p *Plane) Clear() {
	p.shape, p.points = "", new(toy.Points)
	p.Restart()
	p.Pause()
}

// Restart forgets what was learned, and keeps the settings.
func (p *Plane) Restart() {
	points := *p.points
	_ = p.change(func(r *toy.Run) (*toy.Run, error) {
		fresh := must(toy.NewPlaneRun(points, r.Hidden(), p.seed))
		for _, s := range scripted {
			fresh = must(fresh.With(s.From(r.Settings())))
		}
		return fresh, nil
	})
	p.given, p.chains = p.points, nil
}

// Draw adds points along a line, or with the eraser takes away those near its end.
func (p *Plane) Draw(from, to picture.Point, erase bool) {
	const eraser = 0.14
	points := p.points.Stroke(from.X, from.Y, to.X, to.Y)
	if erase {
		points = p.points.Without(to.X, to.Y, eraser)
	}
	if points.Len() != p.points.Len() {
		p.shape, p.points = "", &points
	}
}

// Learn has it learn the points.
func (p *Plane) Learn() error {
	if p.points.Len() == 0 {
		return errors.New("there are no points to learn: draw some on the plane, or choose a shape")
	}
	p.Play()
	return nil
}

// SetHidden changes the number of hidden units, keeps what was learned, and begins a round.
func (p *Plane) SetHidden(units int) {
	if units != p.run.Hidden() {
		_ = p.change(func(r *toy.Run) (*toy.Run, error) { return r.Again().WithPlaneHidden(units) }) // its sliders and scripts keep to the limits
	}
}

// Scatter throws the chains all over the plane.
func (p *Plane) Scatter() { p.chains, p.Look.Chains = nil, true }

func (p *Plane) work(f frame) {
	if points := *p.points; p.given != p.points && !p.working { // once for all the strokes since the last turn
		_ = p.change(func(r *toy.Run) (*toy.Run, error) { return r.OnPoints(points) }) // they are finite
		p.given = p.points
	}
	if p.points.Len() == 0 {
		p.Pause()
	}
	if p.playing || p.behind() {
		before, points := p.fit, p.points
		p.takeTurn(f, func(r *toy.Run) func() {
			fit := measureFit(r.Model(), points, before)
			fit.extendCurve(r, before)
			return func() { p.fit = fit }
		})
	}
	if p.Look.Chains {
		p.moveChains(f.now)
	}
}

func (p *Plane) behind() bool {
	return p.fit == nil || p.fit.model != p.run.Model() || p.fit.points != p.points
}

func (p *Plane) busy() bool { return p.playing || p.working || p.behind() }

// moveChains takes a Gibbs step now and then. The chains are for watching: training has its own.
func (p *Plane) moveChains(now time.Time) {
	const count, stepEvery = 120, 220 * time.Millisecond
	if p.chains == nil {
		p.scatterers++
		rng := toy.NewRand(p.seed, p.scatterers)
		p.to = make([]float32, 2*count)
		for i := range p.to {
			p.to[i] = planeHalf * (2*rng.Float32() - 1)
		}
		p.chains = must(p.run.Model().NewChains(count, nil, rng.Uint64()))
		_ = p.chains.Restart(p.to) // there is a place for each
		p.from, p.stepped = p.to, now
	}
	if now.Sub(p.stepped) >= stepEvery {
		_ = p.chains.Follow(p.run.Model()) // it is always a machine of two values
		p.chains.Step()
		p.from, p.to, p.stepped = p.to, p.chains.Images(), now
	}
	p.glide = float64(now.Sub(p.stepped)) / float64(stepEvery)
}

// A Fit is what has been measured of a moment of the plane's run. It does not change.
type Fit struct {
	model  *model.Model
	round  int
	points *toy.Points
	near   []bool // the cells near a point
	lines  []toy.Line
	err    error // why the machine has no density, if so

	machine, gaussian surface
	steps, curve      []float64 // the machine's likelihood along the run
}

// A surface is a density on the grid, with its figures. Those are NaN without points.
type surface struct {
	logs               []float64
	shades, heights    picture.Matrix // for the map and the landscape
	likelihood, astray float64
}

var noSurface = surface{likelihood: math.NaN(), astray: math.NaN()}

// measureFit takes what it can from the one before, which may be nil.
func measureFit(m *model.Model, points *toy.Points, before *Fit) *Fit {
	fit := &Fit{model: m, points: points, lines: toy.Lines(m), machine: noSurface, gaussian: noSurface}
	if before != nil && before.points == points {
		fit.near, fit.gaussian = before.near, before.gaussian
	} else if points.Len() > 0 {
		fit.near = planeGrid.Near(*points)
		fit.gaussian = fit.survey(toy.OneGaussian(*points))
	}
	var density toy.Density
	if density, fit.err = toy.DensityOf(m); fit.err == nil {
		fit.machine = fit.survey(density)
	}
	return fit
}

// extendCurve gives a new fit the curve of the one before, with a point of its own.
func (fit *Fit) extendCurve(r *toy.Run, before *Fit) {
	fit.round = r.Round()
	if step := float64(r.Steps()); before != nil {
		kept, _ := slices.BinarySearch(before.steps, step) // none, after a restart
		first := max(kept-mostCurvePoints, 0)
		fit.steps, fit.curve = slices.Clip(before.steps[first:kept]), slices.Clip(before.curve[first:kept])
	}
	fit.steps, fit.curve = append(fit.steps, float64(r.Steps())), append(fit.curve, fit.machine.likelihood)
}

// mostCurvePoints are about those of ten rounds.
const mostCurvePoints = 2000

func (fit *Fit) survey(d toy.Density) surface {
	const (
		leastPeak = 0.0 // in nats: a flatter density is not drawn as strongly, so that valleys are seen to deepen
		halfWay   = 5.0 // nats above the lowest energy, at which the landscape has risen most of the way
	)
	s := noSurface
	s.logs = d(planePlaces)
	if fit.near != nil {
		s.likelihood, s.astray = d.Likelihood(fit.points.HeldOut), planeGrid.Astray(s.logs, fit.near)
	}
	peak := max(slices.Max(s.logs), leastPeak)
	s.shades = picture.Matrix{Rows: gridSide, Cols: gridSide, Data: make([]float32, len(s.logs))}
	s.heights = picture.Matrix{Rows: gridSide, Cols: gridSide, Data: make([]float32, len(s.logs))}
	for i, log := range s.logs {
		s.shades.Data[i], s.heights.Data[i] = float32(math.Exp((log-peak)/2)), float32(math.Tanh((peak-log)/(2*halfWay)))
	}
	return s
}

func (p *Plane) do(a action) error {
	verbs := append(p.verbs(p.Learn),
		plain("empty", p.Clear), plain("scatter", p.Scatter), plain("gaussian", func() { p.Look.Gaussian = true }),
		plain("lines", func() { p.Look.Lines = true }), whole("hidden", 1, toy.MostPlaneHidden, p.SetHidden),
		verb{"no", func(a action) error {
			return action{word: a.text()}.among([]verb{
				plain("lines", func() { p.Look.Lines = false }), plain("chains", func() { p.Look.Chains = false }),
			})
		}})
	for _, s := range toy.Shapes {
		verbs = append(verbs, plain(s.Name, func() { p.Choose(s) }))
	}
	return a.among(verbs)
}

func (p *Plane) load(w *Work) error { return p.loadWeights(w, toy.MostPlaneHidden) }

func (p *Plane) measure() error {
	p.fit = measureFit(p.run.Model(), p.points, nil)
	return nil
}

var planeFigures = []Figure{
	{Name: "plane-likelihood", Measured: true, Of: ofFit(func(f *Fit) float64 { return f.machine.likelihood })},
	{Name: "plane-gaussian", Measured: true, Of: ofFit(func(f *Fit) float64 { return f.gaussian.likelihood })},
	{Name: "plane-gain", Measured: true, Of: ofFit(func(f *Fit) float64 { return f.machine.likelihood - f.gaussian.likelihood })},
	{Name: "plane-astray", Share: true, Measured: true, Of: ofFit(func(f *Fit) float64 { return f.machine.astray })},
	{Name: "plane-hidden", Measured: true, Of: ofFit(func(f *Fit) float64 { return float64(len(f.lines)) })},
}

func ofFit(of func(*Fit) float64) func(*Machines) float64 {
	return func(m *Machines) float64 {
		if m.plane == nil || m.plane.fit == nil {
			return math.NaN()
		}
		return of(m.plane.fit)
	}
}
