package plot

import (
	"context"
	"errors"
	"fmt"
	"math"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// Samples shows images that the model draws by itself.
var Samples = Kind{
	Name: "samples", Draw: drawSamples, Only: model.Shape.Generates, Aspect: 0.7,
	Measure: measureSamples, MeasuresAlone: true,
	Film: func(ctx context.Context, s Input, progress data.Progress) ([]picture.Picture, error) {
		o := usualSamples(s.Run)
		if s.Draws != nil {
			o.Count, o.Classes = s.Draws.Images.Len(), s.Draws.asked()
		}
		return FilmAnnealing(ctx, s.Run, o, progress)
	},
}

// Draws are images that a model drew.
type Draws struct {
	// Images are labelled with their classes if the model predicts any.
	Images *data.Set
	// Method says how they were drawn, for the caption.
	Method string
	// Neighbours are nil unless they were asked for.
	Neighbours *metric.Neighbours
}

// NewDraws takes the visible means of a run's chains, and any classes that they have.
// Shades are clamped in place.
func NewDraws(r *train.Run, pixels []float32, classes []int, method string) (*Draws, error) {
	for i, shade := range pixels {
		pixels[i] = min(max(shade, 0), 1)
		if math.IsNaN(float64(shade)) {
			pixels[i] = 0
		}
	}
	var names []string
	if len(classes) > 0 {
		names = r.Data.Classes
	} else {
		classes = nil
	}
	newSet, size := data.NewSet, r.Data.Image
	if r.Shape().Colour {
		newSet = data.NewColourSet
	} else {
		size.Rows *= max(r.Data.Channels, 1)
	}
	set, err := newSet(size, pixels, classes, names)
	if err != nil {
		return nil, err
	}
	return &Draws{Images: set, Method: method}, nil
}

// asked lists the images' classes, or gives nil if they have none.
func (d *Draws) asked() []int {
	var classes []int
	for i := 0; d.Images.Classes != nil && i < d.Images.Len(); i++ {
		classes = append(classes, d.Images.Label(i))
	}
	return classes
}

// period is the least number of images after which their classes repeat in order: 1
// if all have one class or none, and 0 if they do not repeat.
func (d *Draws) period() int {
	const mostColumns = 20
	same, inTurn := true, len(d.Images.Classes) <= min(mostColumns, d.Images.Len())
	for i, class := range d.asked() {
		same = same && class == d.Images.Label(0)
		inTurn = inTurn && class == i%len(d.Images.Classes)
	}
	switch {
	case same:
		return 1
	case inTurn:
		return len(d.Images.Classes)
	}
	return 0
}

// Sheet draws them, and of those at least so many; 0 is all.
func (d *Draws) Sheet(least int) picture.Titled {
	return d.sheet(picture.Sheet{Least: least})
}

func (d *Draws) sheet(sheet picture.Sheet) picture.Titled {
	t := picture.Titled{Title: "Samples", Caption: d.Method}
	sheet.Period = d.period()
	if sheet.Period > 1 && sheet.Cols%sheet.Period != 0 { // the classes do not keep to their columns
		sheet.Period = 0
	}
	pixels := metric.Pixels(d.Images)
	for i := range d.Images.Len() {
		cell := picture.SheetCell{Images: []picture.Matrix{nth(d.Images, pixels, i)}}
		if sheet.Period != 1 {
			cell.Label = d.Images.Classes[d.Images.Label(i)]
		}
		sheet.Cells = append(sheet.Cells, cell)
	}
	if sheet.Period == 1 && d.Images.Classes != nil {
		t.Title += " of " + d.Images.Classes[d.Images.Label(0)]
	}
	if d.Neighbours != nil {
		addNeighbours(d.Neighbours, sheet.Cells)
		t.Caption = neighboursCaption(d.Neighbours, d.Images)
	}
	t.Picture = sheet
	return t
}

// usualSamples fills a sheet, with whole turns of any classes.
func usualSamples(r *train.Run) model.SampleOptions {
	const count = 60
	o := model.SampleOptions{Count: count, Seed: r.Settings.Seed}
	if classes := r.Shape().Classes; classes > 0 && classes <= count {
		o.Count -= count % classes
	}
	return o
}

// SampleMethod says how [train.Run.Sample] draws from a run.
func SampleMethod(r *train.Run) string {
	how := "the end of a Gibbs chain that was annealed from noise"
	if r.Shape().Linear() {
		how = "an exact draw"
	}
	if r.Shape().Layers() > 1 {
		how += " in the top layer, brought down through the others"
	}
	return fmt.Sprintf("%s on %s. Each is %s, shown as the visible means.", r.ModelTitle(), r.Data.Name, how)
}

// noSamples says why a model gave none.
type noSamples string

func measureSamples(ctx context.Context, s *Input, threads int) error {
	if !s.Run.Shape().Generates() || s.Run.Data.Kind.Upscales() {
		return nil
	}
	o := usualSamples(s.Run)
	o.Threads = threads
	set, err := s.Run.Sample(ctx, o)
	switch {
	case err == nil:
		s.Draws = &Draws{Images: set, Method: SampleMethod(s.Run)}
	case ctx.Err() != nil:
		return err
	case errors.Is(err, model.ErrNoDensity):
		s.Measured = noSamples(words.Sentence(err.Error()) + " Train it with the default preset, or a gain cap of 0.999.")
	default:
		s.Measured = noSamples(words.Sentence(err.Error()))
	}
	return nil
}

func drawSamples(s Input, o Options) picture.Titled {
	switch why, failed := s.Measured.(noSamples); {
	case !s.Run.Shape().Generates():
		return unsuited("Samples", s, "no samples to draw while its generative weight is 0")
	case s.Run.Data.Kind.Upscales():
		return picture.Titled{Title: "Samples", Picture: picture.Message("This model learns patches of features, which are no images.")}
	case failed:
		return picture.Titled{Title: "Samples", Picture: picture.Message(why)}
	case s.Draws == nil:
		return picture.Titled{Title: "Samples", Picture: picture.Message("Drawing samples…")}
	}
	return s.Draws.sheet(picture.Sheet{Cols: o.Bank.Columns, Rows: int(o.Number("rows"))})
}

// InTurn gives n images the classes in turn, or nil if there are none.
func InTurn(n, classes int) []int {
	var labels []int
	for i := 0; classes > 0 && i < n; i++ {
		labels = append(labels, i%classes)
	}
	return labels
}

// FilmAnnealing draws chains on their way from noise to the model, and then running
// on. It uses the options' count, classes and seed.
func FilmAnnealing(ctx context.Context, r *train.Run, o model.SampleOptions, progress data.Progress) ([]picture.Picture, error) {
	const annealed, after, stepsEach = 36, 8, 40 // frames, frames, and steps in a frame
	if r.Shape().Linear() {
		// Chains would run all the same, and grow without end.
		if _, err := r.Sample(ctx, model.SampleOptions{Count: 1}); errors.Is(err, model.ErrNoDensity) {
			return nil, err
		}
	}
	chains, err := r.Chains(o.Count, o.Seed)
	if err != nil {
		return nil, err
	}
	if o.Classes == nil {
		o.Classes = InTurn(o.Count, r.Shape().Classes)
	}
	if err := chains.Hold(o.Classes); err != nil {
		return nil, err
	}
	chains.Anneal(annealed * stepsEach)
	var frames []picture.Picture
	for frame := 0; ; frame++ {
		method := fmt.Sprintf("%s on %s. Gibbs step %s: %.0f%% of the way from noise to the model.",
			r.ModelTitle(), r.Data.Name, words.Count(frame*stepsEach), 100*chains.Annealed())
		draws, err := NewDraws(r, chains.Means(), o.Classes, method)
		if err != nil {
			return nil, err
		}
		frames = append(frames, draws.Sheet(0))
		if frame == annealed+after {
			return frames, nil
		}
		for range stepsEach {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			chains.Step()
		}
		if progress != nil {
			progress("annealing", int64(frame+1), annealed+after)
		}
	}
}
