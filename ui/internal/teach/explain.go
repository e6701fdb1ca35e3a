// Package teach pictures how a model works: its two layers, one step of its training, its
// energies, and one image taken through it by hand. It holds the glossary too, and knows nothing of Fyne.
package teach

import (
	"context"
	"fmt"

	"kronoscope/model/train"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/session"
)

// Explain is what the user, or a lesson, has chosen on the pages, with what has
// been measured for them. It belongs to the session's goroutine.
type Explain struct {
	// Weights and Unit are those that the diagram shows. Units are counted along the rows.
	Weights Weights
	Unit    int
	// Stage is that of the step on show, from 0.
	Stage int
	// Walk is the small machine's chain.
	Walk Walk

	step     jobs.Measurement[*train.Run, *Step]
	energies jobs.Measurement[*train.Run, *Energies]
}

// Step has the run's next step traced in the background. It gives the latest, which may
// be nil, and reports whether that is for the snapshot on show.
func (s *Explain) Step(in *session.Session) (step *Step, current bool) {
	r, next := in.Run(), in.NextStep()
	s.step.Follow(in.Jobs, r, func(context.Context, int) (*Step, error) { return newStep(r, next), nil })
	return s.step.Value, s.step.Has(r)
}

// Energies does the same for the free energies.
func (s *Explain) Energies(in *session.Session) (energies *Energies, current bool) {
	r, parts := in.Run(), in.Subject().Parts
	s.energies.Follow(in.Jobs, r, func(ctx context.Context, threads int) (*Energies, error) {
		return MeasureEnergies(ctx, r, parts, threads), nil
	})
	return s.energies.Value, s.energies.Has(r)
}

// described is a picture under some sentences that explain it.
type described struct {
	text    string
	picture picture.Picture
}

// Draw implements [picture.Picture].
func (d described) Draw(c *picture.Canvas, box picture.Rect) {
	f := c.Plain()
	for _, line := range f.Wrap(d.text, box.W) {
		c.Text(picture.Point{X: box.X, Y: box.Y + f.Size/2}, picture.Left, f, line)
		box = box.Inset(0, 1.4*f.Size, 0, 0)
	}
	box = box.Inset(0, c.Em(0.5), 0, 0)
	if box.H > c.Em(5) {
		d.picture.Draw(c, box)
	}
}

// Unavailable stands in for a picture, and says why.
func Unavailable(title, why string) picture.Titled {
	return picture.Titled{Title: title, Picture: picture.Message(why)}
}

// aboutTop begins the text of a page that shows only the top of a stack. It is empty for any other run.
func aboutTop(r *train.Run) string {
	if n := r.Shape().Layers(); n > 1 {
		return fmt.Sprintf("This is layer %d, whose images and pixels are the hidden units of layer %d. ", n, n-1)
	}
	return ""
}
