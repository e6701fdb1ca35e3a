package teach

import (
	"context"
	"fmt"
	"math"

	"kronoscope/model"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/session"
)

// A gap is an image as it stood when the model was asked to fill it in. It does not change.
type gap struct {
	x, truth []float32 // the truth is nil if the image was drawn on since it was whole
	erased   []bool
}

type completionKey struct {
	gap   *gap
	model *model.Model
}

// Completions are draws from the model of what was erased, given the rest of the image.
type Completions struct {
	// Error is the root mean square error of their average on the erased pixels, in shades, and MeanImageError that of
	// the training images' mean. Each is NaN if it cannot be known. A single draw is further off than either, even a right one.
	Error, MeanImageError float64

	of              *gap
	shape           model.Shape
	images, average []float32
}

// Completions has some drawn in the background, once [TryIt.Restore] has been asked to fill in. It gives the
// latest, or nil if there are none for this image, and reports whether no others are to come.
func (t *TryIt) Completions(in *session.Session) (c *Completions, current bool) {
	key, parts := completionKey{t.gap, in.Run().Model}, in.Subject().Parts
	if key.gap == nil || key.model.Shape() != t.shape || !t.shape.Generates() || t.shape.Channels > 1 && !t.shape.Colour {
		return nil, true
	}
	t.completions.Follow(in.Jobs, key, func(ctx context.Context, _ int) (*Completions, error) {
		var mean []float32
		if parts != nil {
			mean = model.MeanImage(parts.Train)
		}
		return key.gap.complete(ctx, key.model, mean)
	})
	if t.completions.Of.gap != t.gap {
		return nil, false
	}
	return t.completions.Value, t.completions.Has(key)
}

func (g *gap) complete(ctx context.Context, m *model.Model, meanImage []float32) (*Completions, error) {
	const count, mostSteps, leastSteps, seconds = 20, 1000, 30, 0.4
	steps := int(min(max(seconds/(count*m.Shape().StepSeconds()), leastSteps), mostSteps))
	images, err := m.Complete(ctx, g.x, g.erased, count, steps, 1)
	if err != nil {
		return nil, err
	}
	average := make([]float32, len(g.x))
	for i, v := range images {
		images[i] = clamp(v)
		average[i%len(average)] += images[i] / count
	}
	return &Completions{g.errorOf(average), g.errorOf(meanImage), g, m.Shape(), images, average}, nil
}

func (g *gap) errorOf(image []float32) float64 {
	if g.truth == nil || image == nil {
		return math.NaN()
	}
	var misses []float32
	for i, erased := range g.erased {
		if erased {
			misses = append(misses, image[i]-g.truth[i])
		}
	}
	return picture.Norm(misses) / math.Sqrt(float64(len(misses)))
}

// Draw pictures some of the completions and the average of all, between the image that was given and the original.
func (c *Completions) Draw() picture.Titled {
	const shown = 5
	g := picture.Gallery{Rows: []picture.GalleryRow{{}}}
	add := func(images []float32, n int, caption string) {
		g.Columns = append(g.Columns, picture.GalleryColumn{Images: []picture.Matrix{nthImage(c.shape, images, n)}, Caption: caption})
	}
	add(c.of.x, 0, "given")
	for i := range shown {
		add(c.images, i, fmt.Sprint("draw ", i+1))
	}
	add(c.average, 0, "average")
	caption := "Each is a draw of the erased pixels, given the rest."
	if c.of.truth != nil {
		add(c.of.truth, 0, "original")
		caption = fmt.Sprintf("Error on the erased pixels: %.2f for the average of %d draws", c.Error, len(c.images)/len(c.average))
		if !math.IsNaN(c.MeanImageError) {
			caption += fmt.Sprintf(", and %.2f for the mean image", c.MeanImageError)
		}
		caption += "."
	}
	return picture.Titled{Title: "Completions", Picture: g, Caption: caption}
}
