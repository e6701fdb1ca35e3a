package playground

import (
	"errors"
	"math"
	"strconv"

	"kronoscope/model/toy"
	"kronoscope/model/train"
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

	held    bool // by the user: no change sets it learning, and the chains stand still
	walkers walkers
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
	p.walkers.rng = toy.NewRand(seed, 1)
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
		return fresh.WithLeaps(r.Leaps()), nil
	})
	p.given, p.risen = p.points, 0
	p.walkers.scatter()
}

// Draw adds points along a line, or with the eraser takes away those near it.
func (p *Plane) Draw(from, to picture.Point, erase bool) {
	const eraser = 0.14
	points := p.points.Stroke(from.X, from.Y, to.X, to.Y)
	if erase {
		points = p.points.Without(func(x, y float64) bool { return picture.Point{X: x, Y: y}.DistanceTo(from, to) <= eraser })
	}
	if points.Len() != p.points.Len() {
		p.shape, p.points = "", &points
		p.Follow()
		p.risen = risingTime // to keep up with the pen
	}
}

// Learn has it learn the points.
func (p *Plane) Learn() error {
	if p.points.Len() == 0 {
		return errors.New("there are no points to learn: draw some on the plane, or choose a shape")
	}
	p.held = false
	p.Play()
	return nil
}

// Follow has it learn after a change, unless the user holds it or there are no points.
func (p *Plane) Follow() {
	if !p.held && p.points.Len() > 0 {
		p.Play()
	}
}

// Hold stops the learning and the chains, until the user asks for either.
func (p *Plane) Hold() {
	p.held = true
	p.Pause()
}

// A Sampling is how training runs its chains.
type Sampling int

// Each adds to the one before.
const (
	FromData Sampling = iota
	Persistent
	Leaping
)

// Sampling is that in force.
func (p *Plane) Sampling() Sampling {
	switch {
	case p.run.Leaping():
		return Leaping
	case p.run.Settings().Persistent:
		return Persistent
	}
	return FromData
}

// SetSampling changes it, keeps what was learned, and begins a round.
func (p *Plane) SetSampling(s Sampling) {
	p.risen = 0
	_ = p.change(func(r *toy.Run) (*toy.Run, error) { // the machine takes either
		return r.Again().WithLeaps(s == Leaping).With(train.Persistent.To(strconv.FormatBool(s != FromData)))
	})
}

// SetHidden changes the number of hidden units, keeps what was learned, and begins a round.
func (p *Plane) SetHidden(units int) {
	if units != p.run.Hidden() {
		_ = p.change(func(r *toy.Run) (*toy.Run, error) { return r.Again().WithPlaneHidden(units) }) // its sliders and scripts keep to the limits
	}
}

// Scatter throws the chains all over the plane.
func (p *Plane) Scatter() {
	p.Look.Chains, p.held = true, false
	p.walkers.scatter()
}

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
	if p.Look.Chains && !p.held && p.points.Len() > 0 {
		p.walkers.move(p.run, p.points, f.now)
	}
}

func (p *Plane) behind() bool {
	return p.fit == nil || p.fit.model != p.run.Model() || p.fit.points != p.points
}

func (p *Plane) busy() bool { return p.playing || p.working || p.behind() }

func (p *Plane) do(a action) error {
	verbs := append(p.verbs(p.Learn),
		plain("empty", p.Clear), plain("scatter", p.Scatter), plain("gaussian", func() { p.Look.Gaussian = true }),
		plain("lines", func() { p.Look.Lines = true }), whole("hidden", 1, toy.MostPlaneHidden, p.SetHidden),
		verb{"no", func(a action) error {
			return action{word: a.text()}.among([]verb{
				plain("lines", func() { p.Look.Lines = false }), plain("chains", func() { p.Look.Chains = false }),
				plain("leaps", func() { _ = p.change(func(r *toy.Run) (*toy.Run, error) { return r.WithLeaps(false), nil }) }),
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
