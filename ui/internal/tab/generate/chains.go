package generate

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/plot"
)

const (
	chainCount  = 60
	annealSteps = 1000

	// The number of Gibbs steps in one turn, unless it runs out of time.
	stepsTraining  = 1
	stepsRunning   = 6
	stepsAnnealing = 25
	longestTurn    = 30 * time.Millisecond
)

// A start is where chains begin again.
type start int

const (
	goOn start = iota
	fromNoise
	fromData
	byAnnealing
)

// What a classifier's chains are asked for, apart from one class.
const (
	eachInTurn = -1
	anyClass   = -2
)

// controlState is the tab's controls, as they stand.
type controlState struct {
	temperature float64
	class       int
	nearest     bool
}

// A turn is one piece of background work on the chains.
type turn struct {
	controlState
	run      *train.Run
	parts    *train.Parts // nil without the run's data
	start    start
	running  bool
	training bool // the model is changing
}

// A state is what the chains held after a turn. It is immutable.
type state struct {
	controlState
	shape     model.Shape
	draws     *plot.Draws
	annealing bool
	blank     bool
}

// chains are the sheet's Markov chains. One goroutine at a time takes a turn with them.
// They only read snapshots, and have their own random numbers, so they cannot alter a run.
type chains struct {
	*model.Chains
	model      *model.Model
	origin     string // of the chains, for the caption
	steps      int    // since then
	drewHidden bool
	dealt      int     // held-out images that have served as starts
	usual      float64 // see [metric.Neighbours]; 0 until it is needed
}

func (c *chains) take(ctx context.Context, t turn) (*state, error) {
	if err := c.follow(&t); err != nil {
		return nil, err
	}
	if t.start != goOn {
		if err := c.restart(t); err != nil {
			return nil, err
		}
	} else if t.running {
		c.run(t.training)
	}
	s := &state{controlState: t.controlState, shape: t.run.Shape(), annealing: c.Annealed() < 1}
	if t.running && slices.ContainsFunc(c.Images(), runaway) {
		_ = c.Restart(nil) // noise always fits
		c.origin, c.steps, c.drewHidden = "noise, after growing without end", 0, false
	}
	means := c.Means()
	var err error
	s.draws, err = plot.NewDraws(t.run, means, c.Classes(), c.method())
	if err != nil {
		return nil, err
	}
	s.blank = c.steps >= annealSteps/10 && !s.annealing && mostlyBlank(means, s.shape.Image)
	if t.nearest && t.parts != nil && (!s.annealing || !t.running) {
		s.draws.Neighbours, err = c.neighbours(ctx, t.parts, s.draws.Images)
	}
	return s, err
}

// follow makes the chains or moves them to the turn's model, and sets them as its controls say.
func (c *chains) follow(t *turn) (err error) {
	if c.Chains == nil {
		c.Chains, err = t.run.Chains(chainCount, t.run.Settings.Seed)
		t.start = byAnnealing
		if t.training || t.run.Step == 0 {
			t.start = fromNoise
		}
	} else if t.run.Model != c.model {
		err = c.Follow(t.run.Model)
		c.drewHidden = c.drewHidden && t.run.Shape().Hidden == c.model.Shape().Hidden
	}
	if err != nil {
		return err
	}
	c.model, c.Temperature = t.run.Model, t.temperature
	return c.Hold(t.classes())
}

// classes gives the class that each chain is held to, or nil if they are free or there are none.
func (t turn) classes() []int {
	switch classes := t.run.Shape().Classes; {
	case classes == 0 || t.class == anyClass:
		return nil
	case t.class == eachInTurn:
		return plot.InTurn(chainCount, classes)
	}
	return slices.Repeat([]int{t.class}, chainCount)
}

func (c *chains) restart(t turn) error {
	c.steps, c.drewHidden = 0, false
	switch {
	case t.start == byAnnealing:
		c.origin = "annealing"
		c.Anneal(annealSteps)
		return nil
	case t.start == fromData && t.parts != nil:
		c.origin = "held-out images"
		return c.Restart(metric.Pixels(c.deal(t.parts.HeldOut(), t.classes())))
	}
	c.origin = "noise"
	return c.Restart(nil)
}

// deal gives each chain one of the set's next images, of its own class where it is held to one.
func (c *chains) deal(set *data.Set, classes []int) *data.Set {
	const stride = 7919 // a prime, so that a set in order of class is dealt from all over
	picks := make([]int, chainCount)
	for i := range picks {
		c.dealt++
		picks[i] = c.dealt * stride % set.Len()
		for tries := 0; classes != nil && set.Label(picks[i]) != classes[i] && tries < set.Len(); tries++ {
			picks[i] = (picks[i] + 1) % set.Len()
		}
	}
	return set.Subset(picks)
}

// run takes whole steps. The first after a start are few, since the images then change fastest.
//
// While a model trains, it favours now one sort of image and now another. Chains that took many
// steps in each snapshot would all rush there, where those that take few stay as varied as its own.
func (c *chains) run(training bool) {
	steps := min(1+c.steps/8, stepsRunning)
	if training {
		steps = min(steps, stepsTraining)
	}
	if c.Annealed() < 1 {
		steps = stepsAnnealing
	}
	end, began := c.steps+steps, time.Now()
	for c.steps < end && (c.drewHidden || time.Since(began) < longestTurn) {
		c.halfStep()
	}
}

func (c *chains) halfStep() {
	c.drewHidden = !c.HalfStep()
	if !c.drewHidden {
		c.steps++
	}
}

func (c *chains) method() string {
	if done := c.Annealed(); done < 1 {
		return fmt.Sprintf("Annealing: %.0f%% of the way from noise to the model", 100*done)
	}
	steps := c.steps
	if c.origin == "annealing" {
		steps -= annealSteps
	}
	return fmt.Sprintf("Gibbs chains, at step %s since %s; each is shown as its visible means", words.Count(steps), c.origin)
}

func (c *chains) neighbours(ctx context.Context, parts *train.Parts, samples *data.Set) (*metric.Neighbours, error) {
	if c.usual == 0 {
		heldOut, err := metric.FindNeighbours(ctx, parts.Train, metric.Sample(parts.HeldOut(), 2*chainCount), 1)
		if err != nil {
			return nil, err
		}
		c.usual = heldOut.Mean()
	}
	n, err := metric.FindNeighbours(ctx, parts.Train, samples, 1)
	if err == nil {
		n.Usual = c.usual
	}
	return n, err
}

// runaway reports a shade that has left the range of images for good, as happens where there is no density.
func runaway(shade float32) bool { return !(math.Abs(float64(shade)) < 100) }

// mostlyBlank reports whether the first layer of most images is all one shade, or nearly.
func mostlyBlank(pixels []float32, size data.Size) bool {
	const leastSpread = 0.04 // a standard deviation; handwriting has 0.3, and faces 0.2
	blank := 0
	for image := range slices.Chunk(pixels, len(pixels)/chainCount) {
		var sum, squares float64
		n := float64(size.Rows * size.Cols)
		for _, shade := range image[:size.Rows*size.Cols] {
			sum, squares = sum+float64(shade), squares+float64(shade*shade)
		}
		if squares/n-sum*sum/n/n < leastSpread*leastSpread {
			blank++
		}
	}
	return 2*blank > chainCount
}
