package teach

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// Energies are the free energies that a model gives to three kinds of image.
type Energies struct {
	Real, Noise, Samples Scored

	shape     model.Shape
	heldOut   string // what the real images are called
	absent    string // why there are none, if so
	noSamples string
}

// Scored is some images, end to end, with the free energy of each.
type Scored struct {
	Images []float32
	Shades []float32 // that they were drawn from, or the images again
	F      []float64
}

// Mean is that of the energies, or NaN if there are none.
func (s Scored) Mean() float64 { return stat.Mean(s.F, nil) }

// drawsPixels reports whether shades stand for chances of white.
func drawsPixels(shape model.Shape) bool {
	return shape.VisibleUnits().Bounded() && shape.Channels <= 1
}

// score takes the energies of states that the units can have: for binary ones, of one draw from the shades.
func score(m *model.Model, shades []float32) Scored {
	states := shades
	if drawsPixels(m.Shape()) {
		rng := rand.New(rand.NewPCG(1, 1))
		states = make([]float32, len(shades))
		for i, shade := range shades {
			if rng.Float32() < shade {
				states[i] = 1
			}
		}
	}
	return Scored{Shades: shades, Images: states, F: m.FreeEnergy(states)}
}

// MeasureEnergies scores held-out images, noise and samples. The parts may be nil.
func MeasureEnergies(ctx context.Context, r *train.Run, parts *train.Parts, threads int) *Energies {
	const images, samples, annealing = 300, 48, 150
	m, shape := r.Model, r.Shape()
	e := &Energies{shape: shape, heldOut: plot.HeldOutName(r)}
	switch {
	case !shape.Generates():
		e.absent = "This model learns only to classify, so it gives images no energy to compare."
	case parts == nil:
		e.absent = "This needs the run's images (" + r.Data.Name + "), which are not at hand."
	}
	if e.absent != "" {
		return e
	}
	seen, noise := metric.RealAndNoise(shape, parts.HeldOut(), images)
	e.Real, e.Noise = score(m, seen), score(m, noise)
	means, err := m.Sample(ctx, model.SampleOptions{
		Count: samples, Steps: annealing, Seed: 1, Threads: threads, MeanImage: meanImage(shape, parts.Train),
	})
	switch {
	case errors.Is(err, model.ErrNoDensity):
		e.noSamples = "There are no samples: with a loop gain of 1 or more, this model has no distribution to draw from."
	case err != nil:
		e.noSamples = "There are no samples. " + words.Sentence(err.Error())
	case drawsPixels(shape):
		e.Samples = score(m, means)
	default:
		e.Samples = score(m, m.Gibbs(means, 1)) // a state that the units can take, as the others are
	}
	return e
}

// Variety is the variance of the samples' pixels, as a share of that of the real images'.
func (e *Energies) Variety() float64 {
	if e.Samples.F == nil {
		return math.NaN()
	}
	return e.Samples.variance() / e.Real.variance()
}

// variance sums that of each pixel.
func (s Scored) variance() (sum float64) {
	pixels, shades := len(s.Images)/len(s.F), make([]float64, len(s.F))
	for pixel := range pixels {
		for i := range shades {
			shades[i] = float64(s.Images[i*pixels+pixel])
		}
		sum += stat.Variance(shades, nil)
	}
	return sum
}

func meanImage(shape model.Shape, set *data.Set) []float32 {
	if shape.Channels > 1 && !shape.Colour {
		return nil
	}
	return model.MeanImage(metric.Sample(set, 2000))
}

type namedScores struct {
	name string
	Scored
}

func (e *Energies) kinds() []namedScores {
	kinds := []namedScores{{"real", e.Real}, {"noise", e.Noise}}
	if e.Samples.F != nil {
		kinds = append(kinds, namedScores{"samples", e.Samples})
	}
	return kinds
}

func (e *Energies) unavailable(title string) (picture.Titled, bool) {
	if e == nil {
		return Unavailable(title, "Measuring…"), true
	}
	return Unavailable(title, e.absent), e.absent != ""
}

// DrawHistograms pictures how the three kinds' energies are spread. The energies may be nil.
func (e *Energies) DrawHistograms() picture.Titled {
	const title = "Free energy"
	if t, absent := e.unavailable(title); absent {
		return t
	}
	var samples []picture.NamedValues
	for _, kind := range e.kinds() {
		s := picture.NamedValues{Name: fmt.Sprintf("%s, mean %s", kind.name, Energy(kind.Mean()))}
		for _, F := range kind.F {
			s.Values = append(s.Values, float32(F))
		}
		samples = append(samples, s)
	}
	caption := fmt.Sprintf("On %d %s images, as many of noise, and %d samples. ", len(e.Real.F), e.heldOut, len(e.Samples.F))
	if e.noSamples != "" {
		caption = fmt.Sprintf("On %d %s images and as many of noise. %s", len(e.Real.F), e.heldOut, e.noSamples)
	}
	return picture.Titled{
		Title: title, Caption: caption, Picture: picture.NewRangeHistogram("free energy: lower is more probable", samples...),
	}
}

// DrawExamples pictures a few of each kind, over their energies.
func (e *Energies) DrawExamples() picture.Titled {
	const title, each = "Examples, with their energies", 3
	if t, absent := e.unavailable(title); absent {
		return t
	}
	grid := picture.Grid{Cols: len(e.kinds())}
	for _, kind := range e.kinds() {
		g := picture.Gallery{Rows: []picture.GalleryRow{{Label: kind.name, Signed: e.shape.Channels > 1 && !e.shape.Colour}}, OneBand: true}
		for i := range min(each, len(kind.F)) {
			g.Columns = append(g.Columns, picture.GalleryColumn{
				Images: []picture.Matrix{nthImage(e.shape, kind.Shades, i)}, Caption: Energy(kind.F[i]),
			})
		}
		grid.Pictures = append(grid.Pictures, g)
	}
	t := picture.Titled{Title: title, Picture: grid}
	if drawsPixels(e.shape) {
		t.Caption = "A visible unit is on or off, so each energy is that of one draw of these shades in black and white."
	}
	return t
}

// Energy writes one for people to read.
func Energy(F float64) string {
	if math.Abs(F) >= 100 {
		return words.Number(math.Round(F), 6)
	}
	return words.Number(math.Round(10*F)/10+0, 3) // adding 0 makes −0 plain
}
