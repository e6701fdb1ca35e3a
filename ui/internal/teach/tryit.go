package teach

// This file tries a model by hand on one image: drawn, damaged, with hidden
// units held, or as the start of a Gibbs chain. It knows nothing of Fyne.

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
)

// A TryIt is all that the user has done to the image. Its methods replace its
// slices and never write to them, so a copy may be drawn on another goroutine.
type TryIt struct {
	// Unit is the hidden unit in hand, counted along the rows.
	Unit int
	// Running makes [State.Advance] step the Gibbs chain.
	Running bool
	// AsDrawn leaves a drawing where it is, and not centred and scaled as the data was.
	AsDrawn bool

	shape  model.Shape
	images *data.Set // to pick from; nil if the run's data is not at hand
	index  int       // of the image last picked
	picked []float32 // its pixels

	examples, noise []float32  // to compare energies with
	usual           *placement // of the examples, if they have one
	ownDrawing      bool       // the image began as the cleared pad

	x      []float32
	clean  []float32 // x before any damage; nil if there is none
	class  string    // of the image picked, until it is drawn on
	erased []bool
	rounds int // of filling in, still to do

	gap         *gap // nil unless filling in is the last thing that was asked for
	completions jobs.Measurement[completionKey, *Completions]

	held  map[int]float32 // hidden units that the user has set
	chain []chainState    // its latest states, oldest first
	edits int
}

// Edits changes whenever the state does, but for its exported fields.
func (t *TryIt) Edits() int { return t.edits }

// Fit suits the state to a model and its test images, which may be nil. A
// drawing stays as long as the images keep their size.
func (t *TryIt) Fit(shape model.Shape, images *data.Set) {
	if shape != t.shape {
		t.Release()
		t.ResetChain()
		t.Unit = min(1, shape.Hidden.Rows-1)*shape.Hidden.Cols + min(1, shape.Hidden.Cols-1)
	}
	resized, other := shape.Image != t.shape.Image || shape.Channels != t.shape.Channels, images != t.images
	arrived := t.images == nil && other && t.blank()
	t.shape, t.images = shape, images
	if other || resized {
		t.study()
	}
	if resized || arrived || other && t.class != "" && !t.stillPicked() {
		t.Pick(t.index)
	}
}

// study learns what the test images are like.
func (t *TryIt) study() {
	t.examples, t.noise, t.usual = nil, nil, nil
	if t.images == nil {
		return
	}
	t.examples, t.noise = metric.RealAndNoise(t.shape, t.images, comparedImages)
	if t.shape.Channels <= 1 {
		t.usual = usualPlacement(t.examples, t.shape.Image)
	}
}

// stillPicked reports whether the test images have the picked one in its old place.
func (t *TryIt) stillPicked() bool {
	if t.index >= t.images.Len() {
		return false
	}
	image := make([]float32, len(t.picked))
	t.images.Image(t.index, image)
	return slices.Equal(image, t.picked)
}

// Index is that of the test image last picked.
func (t *TryIt) Index() int { return t.index }

// Pick takes a test image. The index wraps round.
func (t *TryIt) Pick(index int) {
	t.Clear()
	if t.images == nil {
		return
	}
	n := t.images.Len()
	t.index, t.class = (index%n+n)%n, "unlabelled"
	t.images.Image(t.index, t.x)
	t.picked, t.ownDrawing = t.x, false
	if class := t.images.Class(t.index); class != "" {
		t.class = class
	}
}

// Clear makes the image black.
func (t *TryIt) Clear() {
	t.x = make([]float32, max(1, t.shape.Channels)*t.shape.Image.Rows*t.shape.Image.Cols)
	for i := range t.x {
		t.x[i] = t.black(i)
	}
	t.clean, t.class, t.erased, t.ownDrawing = nil, "", make([]bool, len(t.x)), true
	t.edit()
}

// edit makes the image the state's own to write to.
func (t *TryIt) edit() {
	t.x, t.erased, t.rounds, t.chain, t.gap = slices.Clone(t.x), slices.Clone(t.erased), 0, nil, nil
	t.edits++
}

func (t *TryIt) damage() {
	if t.clean == nil {
		t.clean = t.x
	}
	t.edit()
}

// Stroke draws a white line, or rubs one out, between two places that are given in pixels.
func (t *TryIt) Stroke(from, to picture.Point, erase bool) {
	size := t.shape.Image
	radius := max(0.6, float64(min(size.Rows, size.Cols))/22) // the width of a pen in MNIST
	if erase {
		radius *= 1.6
		t.damage()
	} else {
		t.edit()
		t.clean, t.class = nil, ""
	}
	for i := range size.Rows * size.Cols {
		centre := picture.Point{X: float64(i%size.Cols) + 0.5, Y: float64(i/size.Cols) + 0.5}
		cover := float32(min(1, radius+0.5-centre.DistanceTo(from, to)))
		if erase && cover > 0.5 {
			t.erase(i)
		} else if !erase && cover > 0 {
			t.ink(i, cover)
		}
	}
}

// Scribble clears the pad, and draws something that is in no data set: a square with its diagonals.
func (t *TryIt) Scribble() {
	t.Clear()
	corner := func(n int) picture.Point {
		return picture.Point{
			X: float64(t.shape.Image.Cols) * (0.18 + 0.64*float64(n%2)), Y: float64(t.shape.Image.Rows) * (0.18 + 0.64*float64(n/2)),
		}
	}
	for from := range 4 {
		for to := range from {
			t.Stroke(corner(from), corner(to), false)
		}
	}
}

// AddNoise adds normal noise to every pixel, within black and white.
func (t *TryIt) AddNoise() {
	const deviation = 0.25
	rng := rand.New(rand.NewPCG(uint64(t.index), math.Float64bits(picture.Norm(t.x)))) // so a lesson always gets the same
	t.damage()
	if t.shape.Colour {
		data.ToRGB(t.x)
		defer data.FromRGB(t.x)
	}
	for i := range t.x {
		t.x[i] = clamp(t.x[i] + deviation*float32(rng.NormFloat64()))
	}
}

// Cut erases a band across the image: the middle one first, and then others.
func (t *TryIt) Cut() {
	size := t.shape.Image
	height := max(1, size.Rows/10)
	for _, place := range []float64{0.5, 0.3, 0.7, 0.4, 0.6, 0.2, 0.8} {
		first := int(place*float64(size.Rows-height)) * size.Cols
		if end := first + height*size.Cols; slices.Contains(t.erased[first:end], false) {
			t.damage()
			for i := first; i < end; i++ {
				t.erase(i)
			}
			return
		}
	}
}

// CutHalf erases the lower half of the image, which leaves the model room to choose.
func (t *TryIt) CutHalf() {
	t.damage()
	for i := t.shape.Image.Rows / 2 * t.shape.Image.Cols; i < t.pixels(); i++ {
		t.erase(i)
	}
}

const fillingRounds = 40

// Lingering reports whether the next of [State.Advance]'s steps is one of the first of
// filling in. Those change the most, and need time to be seen.
func (t *TryIt) Lingering() bool { return t.rounds > fillingRounds-8 }

// Restore has the model fill in what was erased, over the next calls of
// [State.Advance]. If nothing was, the reconstruction takes the image's place.
func (t *TryIt) Restore() {
	t.rounds = 1
	if !slices.Contains(t.erased, true) {
		return
	}
	t.damage()
	t.rounds, t.gap = fillingRounds, &gap{x: slices.Clone(t.x), truth: t.clean, erased: t.erased}
	examples := len(t.examples) / len(t.x)
	for i, erased := range t.erased {
		if !erased {
			continue
		}
		t.gap.x[i] = t.black(i) // it may have been filled in before
		if examples > 0 {
			// It starts at its usual shade: from black, a large gap would take thousands of rounds.
			t.x[i] = 0
			for n := range examples {
				t.x[i] += t.examples[n*len(t.x)+i] / float32(examples)
			}
		}
	}
}

// Restoring reports whether [State.Restore] has more to do.
func (t *TryIt) Restoring() bool { return t.rounds > 0 }

// Advance takes one step of whatever is going on by itself.
func (t *TryIt) Advance(m *model.Model) {
	switch {
	case !m.Shape().Reconstructs():
		t.rounds, t.Running = 0, false
	case t.rounds > 0:
		left, gap, whole := t.rounds-1, t.gap, !slices.Contains(t.erased, true)
		t.damage()
		for i, v := range m.Reconstruct(t.x) {
			if whole || t.erased[i] {
				t.x[i] = clamp(v)
			}
		}
		t.rounds, t.gap = left, gap
	case t.Running:
		t.StepChain(m)
	}
}

// MoveUnit takes in hand the unit so many rows down and columns along, wrapping round.
func (t *TryIt) MoveUnit(rows, cols int) {
	K, L := t.shape.Hidden.Rows, t.shape.Hidden.Cols
	t.Unit = (t.Unit/L+rows+K)%K*L + (t.Unit%L+cols+L)%L
}

// Hold sets the unit in hand to a value, whatever the image.
func (t *TryIt) Hold(value float32) {
	held := map[int]float32{}
	maps.Copy(held, t.held)
	held[t.Unit], t.held = value, held
	t.edits++
}

// Release lets every hidden unit follow the image again.
func (t *TryIt) Release() {
	t.held = nil
	t.edits++
}

// ImageError is the error of the image, and Residue that of its reconstruction,
// against the image as it was before any noise or erasing.
func (t *TryIt) ImageError() float64 { return t.errorOf(t.x) }

// ReconstructionError is explained with [State.Damage]. It is NaN if the model makes none.
func (t *TryIt) ReconstructionError(m *model.Model) float64 {
	c := t.centred()
	return c.errorOf(m.Reconstruct(c.x))
}

func (t *TryIt) errorOf(image []float32) float64 {
	truth := t.clean
	if truth == nil {
		truth = t.x
	}
	if image == nil || picture.Norm(truth[:t.pixels()]) == 0 {
		return math.NaN()
	}
	return metric.ImageError(t.forError, truth, image)
}

func clamp(v float32) float32 {
	if !(v > 0) { // NaN too
		return 0
	}
	return min(v, 1)
}
