// Package apply takes new images through a trained model, and writes what comes out.
// It works on a block of images at a time, so that its memory does not grow with their number.
package apply

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"kronoscope/data"
	"kronoscope/model/internal/team"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// A Job is a run, and the images to show it. Get those from [Open].
type Job struct {
	Run    *train.Run
	Images *data.Set
	// Data is the data set whose images those are. If it is nil, they are the run's
	// test images, or with OnValidation its validation images.
	Data         *data.Dataset
	OnValidation bool
	// Training holds the run's training images, or nil. Given labelled ones, a model
	// that is no classifier predicts too: by 1-NN on its features, as in the papers.
	Training *data.Set
	// Mask, unless it is nil, marks the pixels to fill in before anything else is done: see [OpenMask].
	Mask []bool

	Threads  int           // 0 means every core; the results do not depend on it
	Progress data.Progress // may be nil
}

// Predicts reports whether the job gives each image a class.
func (j Job) Predicts() bool {
	return j.Run.Shape().Predicts() || j.Training != nil && j.Training.Classes != nil
}

// Check says why the job cannot be done, if so.
func (j Job) Check() error {
	if j.Run == nil || j.Run.Model == nil || j.Images == nil || j.Images.Len() == 0 {
		return errors.New("there must be a run with its model, and some images")
	}
	shape := j.Run.Shape()
	if rows := max(shape.Channels, 1) * shape.Image.Rows; j.Images.Rows != rows || j.Images.Cols != shape.Image.Cols {
		return fmt.Errorf("the model takes images of %dx%d, and these are %dx%d", rows, shape.Image.Cols, j.Images.Rows, j.Images.Cols)
	}
	if j.Mask == nil {
		return nil
	}
	if len(j.Mask) != shape.Image.Rows*shape.Image.Cols {
		return fmt.Errorf("the mask has %d pixels, and the model's images are %v", len(j.Mask), shape.Image)
	}
	return checkFills(j.Run)
}

// quantities is a set of things to work out for each image.
type quantities uint8

const (
	classes quantities = 1 << iota // and a classifier's probabilities
	features
	reconstructions // and their errors
	freeEnergies
)

// outputs returns all that the job's model has.
func (j Job) outputs() quantities {
	all, shape := features, j.Run.Shape()
	if j.Predicts() {
		all |= classes
	}
	if shape.Reconstructs() {
		all |= reconstructions
	}
	if shape.Generates() {
		all |= freeEnergies
	}
	return all
}

// A Result is what the model makes of one image. What it does not have is nil, NaN or −1.
type Result struct {
	Class         int       // an index into the run's classes
	Probabilities []float32 // of each class
	Features      []float32 // the hidden means
	// Reconstruction is in the model's layers, and is not clamped. With a mask it is the image filled in.
	Reconstruction []float32
	Error          float64 // ‖X − X′‖/‖X‖; NaN for a black image
	FreeEnergy     float64

	input []float32 // as the model saw it
}

// Each calls do with every image's result in turn, until that fails.
func (j Job) Each(ctx context.Context, do func(i int, r Result) error) error {
	if err := j.Check(); err != nil {
		return err
	}
	c := j.newCursor("Applying the model", j.outputs())
	for i := range j.Images.Len() {
		r, err := c.at(ctx, i)
		if err == nil {
			err = do(i, r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

const (
	blockValues = 1 << 21 // in a block's images, or its features if those are more
	chunk       = 64      // images that one thread takes at a time
)

// cursor goes through the images once, and holds the results of one block.
type cursor struct {
	Job
	stage  string
	wanted quantities

	first, blocks int
	results       []Result
}

func (j Job) newCursor(stage string, wanted quantities) *cursor {
	return &cursor{Job: j, stage: stage, wanted: wanted}
}

// at returns the result of image i, which is not before the last that was asked for.
func (c *cursor) at(ctx context.Context, i int) (Result, error) {
	if i >= c.first+len(c.results) {
		if err := c.load(ctx, i); err != nil {
			return Result{}, err
		}
	}
	return c.results[i-c.first], nil
}

func (c *cursor) load(ctx context.Context, first int) error {
	if c.Progress != nil {
		c.Progress(c.stage, int64(first), int64(c.Images.Len()))
	}
	// Left to itself, the garbage collector lets spent blocks pile up to the size of the data.
	c.results, c.blocks = nil, c.blocks+1
	if c.blocks%4 == 0 {
		runtime.GC()
	}
	shape := c.Run.Shape()
	widest := max(c.pixels(), shape.Hidden.Rows*shape.Hidden.Cols, shape.Classes)
	count := min(max(blockValues/widest, chunk), 1<<14, c.Images.Len()-first)
	results, images := make([]Result, count), make([]float32, count*c.pixels())
	err := team.Each(ctx, c.Threads, (count+chunk-1)/chunk, func(part int) {
		from, to := part*chunk, min((part+1)*chunk, count)
		c.compute(results[from:to], images[from*c.pixels():to*c.pixels()], first+from)
	})
	if err == nil && c.wanted&classes != 0 && !shape.Predicts() {
		err = c.findNeighbours(ctx, results, images)
	}
	c.first, c.results = first, results
	return err
}

func (j Job) pixels() int { return j.Images.Rows * j.Images.Cols }

// compute loads the images from first on, and fills in their results.
func (c *cursor) compute(results []Result, images []float32, first int) {
	m, n := c.Run.Model, len(results)
	nth := func(all []float32, i int) []float32 { return all[i*len(all)/n : (i+1)*len(all)/n] }
	for i := range results {
		c.Images.Image(first+i, nth(images, i))
	}
	given := images
	var probabilities, hidden, again []float32
	var energies []float64
	if c.Mask != nil {
		given, again = slices.Clone(images), images
		c.fill(images)
	} else if c.wanted&reconstructions != 0 {
		again = m.Reconstruct(images)
	}
	if c.wanted&classes != 0 {
		probabilities = m.Classify(images)
	}
	if c.wanted&features != 0 {
		hidden = m.Hidden(images)
	}
	if c.wanted&freeEnergies != 0 {
		energies = m.FreeEnergy(images)
	}
	for i := range results {
		r := Result{
			Class: -1, Probabilities: nth(probabilities, i), Features: nth(hidden, i), Reconstruction: nth(again, i),
			Error: math.NaN(), FreeEnergy: math.NaN(), input: nth(images, i),
		}
		if probabilities != nil {
			r.Class = max(slices.Index(r.Probabilities, slices.Max(r.Probabilities)), 0)
		}
		if again != nil {
			r.Error = c.relativeError(nth(given, i), r.Reconstruction)
		}
		if energies != nil {
			r.FreeEnergy = energies[i]
		}
		results[i] = r
	}
}

func (c *cursor) findNeighbours(ctx context.Context, results []Result, images []float32) error {
	set, err := data.NewSet(data.Size{Rows: c.Images.Rows, Cols: c.Images.Cols}, images, nil, nil)
	if err != nil {
		return err
	}
	predicted, err := metric.Predict(ctx, c.Run.Model, c.Training, set, c.Threads)
	for i, class := range predicted {
		results[i].Class = class
	}
	return err
}

// shown returns an image as people see it: in colour, its planes of red, green and blue.
func (j Job) shown(image []float32) []float32 {
	if j.Run.Shape().Colour {
		image = slices.Clone(image)
		data.ToRGB(image)
	}
	return image
}

func (j Job) relativeError(image, again []float32) float64 {
	if j.Images.InColour() || j.Run.Data.Source.Whiten {
		image, again = slices.Clone(image), slices.Clone(again)
		j.Images.ForError(image)
		j.Images.ForError(again)
	}
	var distance, norm float64
	for i, x := range image {
		distance, norm = distance+float64((x-again[i])*(x-again[i])), norm+float64(x*x)
	}
	if norm == 0 {
		return math.NaN()
	}
	return math.Sqrt(distance / norm)
}
