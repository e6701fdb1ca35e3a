package dialog

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model/apply"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// findings is what is kept of a job's results: enough to sort the images by. It is immutable.
type findings struct {
	job      apply.Job
	mismatch error // why the labels give no score, if they do not
	scores   []score
	known    *data.Set      // the images, labelled only with the run's classes
	novelty  *apply.Novelty // nil unless some are of classes that the run never saw
}

type score struct {
	class                         int32
	doubt, reconError, freeEnergy float32
}

// find opens the images of a source, unless it names none, and scores them.
func find(ctx context.Context, job apply.Job, source data.Source, mask string, progress data.Progress) (*findings, error) {
	f := &findings{job: job}
	var err error
	if mask != "" {
		f.job.Mask, err = apply.OpenMask(ctx, job.Run, mask)
		if err != nil {
			return nil, err
		}
	}
	if source.Data != "" {
		f.job.Data, err = apply.Open(ctx, job.Run, source, progress)
		if err != nil {
			return nil, err
		}
		f.job.Images, f.mismatch = f.job.Data.All, apply.CheckClasses(job.Run, f.job.Data.All)
		if f.novelty, err = apply.FindNovelty(ctx, job.Run, f.job.Data, job.Images, job.Threads); err != nil {
			return nil, err
		}
	}
	f.known = f.job.Images.WithClasses(job.Run.Data.Classes)
	job, f.scores = f.job, make([]score, f.job.Images.Len())
	job.Progress = progress
	err = job.Each(ctx, func(i int, r apply.Result) error {
		f.scores[i] = score{class: int32(r.Class), reconError: float32(r.Error), freeEnergy: float32(r.FreeEnergy)}
		if len(r.Probabilities) > 0 {
			f.scores[i].doubt = 1 - r.Probabilities[r.Class]
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (f *findings) warnings() []string {
	var warnings []string
	if !f.job.Predicts() && f.job.Run.Data.Classes != nil {
		warnings = append(warnings, "1-NN needs the training images, so there are no predictions")
	}
	if f.job.Data != nil {
		warnings = append(warnings, f.job.Data.Warnings...)
	}
	return warnings
}

// predicted and label name the classes of image i; "" where there is none.
func (f *findings) predicted(i int) string {
	if f.scores[i].class < 0 {
		return ""
	}
	return f.job.Run.Data.Classes[f.scores[i].class]
}

func (f *findings) label(i int) string { return f.job.Images.Class(i) }

// scored reports whether image i is labelled with a class that the run knows.
func (f *findings) scored(i int) bool { return f.mismatch == nil && f.known.Label(i) != data.NoLabel }

func (f *findings) wrong(i int) bool {
	return f.scored(i) && f.predicted(i) != "" && f.predicted(i) != f.label(i)
}

func (f *findings) summary() string {
	text := words.Counted(len(f.scores), "test image") + " of " + f.job.Run.Data.Name
	if f.job.Data != nil {
		text = words.Counted(len(f.scores), "image") + " of " + f.job.Data.Name
	} else if f.job.OnValidation {
		text = words.Counted(len(f.scores), "validation image") + " of " + f.job.Run.Data.Name
	}
	if !f.job.Predicts() || f.job.Images.Classes == nil {
		return text
	}
	if f.mismatch != nil {
		return text + "; no score, since " + f.mismatch.Error()
	}
	wrong := 0
	for i := range f.scores {
		if f.wrong(i) {
			wrong++
		}
	}
	if scored := f.known.Labelled().Len(); scored < len(f.scores) {
		return text + "; " + words.Count(wrong) + " classified wrongly, of the " + words.Count(scored) + " of its classes"
	}
	return text + "; " + words.Count(wrong) + " classified wrongly"
}

// drawNovelty shows the free energies of the run's own classes beside those of the others.
func drawNovelty(n *apply.Novelty) picture.Picture {
	named := func(name string, energies []float64) picture.NamedValues {
		set := picture.NamedValues{Name: name}
		for _, energy := range energies {
			set.Values = append(set.Values, float32(energy))
		}
		return set
	}
	return picture.Titled{
		Title:   "Classes that it never saw",
		Picture: picture.NewRangeHistogram("free energy", named("its own classes", n.Seen), named("unseen classes", n.Unseen)),
		Caption: fmt.Sprintf("Free energy tells them apart with an AUC of %.3f; 0.5 is chance. On %s of unseen classes, and %s of its own.",
			n.AUC, words.Counted(len(n.Unseen), "image"), words.Count(len(n.Seen))),
	}
}

// An order sorts the images by a figure, the greatest first.
type order struct {
	name   string
	figure func(f *findings, i int) float32
}

// ordersFor lists those that a job has the figures for.
func ordersFor(job apply.Job) []order {
	var orders []order
	shape := job.Run.Shape()
	if shape.Predicts() {
		orders = append(orders, order{"Most doubt first", func(f *findings, i int) float32 { return f.scores[i].doubt }})
	}
	if shape.Reconstructs() {
		orders = append(orders, order{"Greatest error first", func(f *findings, i int) float32 { return f.scores[i].reconError }})
	}
	if shape.Generates() {
		orders = append(orders, order{"Least likely first", func(f *findings, i int) float32 { return f.scores[i].freeEnergy }})
	}
	return append(orders, order{"In the files' order", func(*findings, int) float32 { return 0 }})
}

const pageSize = 24

// page returns the indices of the images on one, from 0.
func (f *findings) page(o order, page int) []int {
	indices := make([]int, len(f.scores))
	for i := range indices {
		indices[i] = i
	}
	slices.SortFunc(indices, func(a, b int) int { return cmp.Or(cmp.Compare(o.figure(f, b), o.figure(f, a)), a-b) })
	first := min(max(page, 0)*pageSize, len(indices)-1)
	return slices.Clone(indices[first:min(first+pageSize, len(indices))])
}

func (f *findings) draw(ctx context.Context, o order, page int) (picture.Picture, error) {
	indices, job := f.page(o, page), f.job
	job.Images, job.Training = job.Images.Subset(indices), nil // their classes are known
	size, g := job.Run.Data.Image, picture.Gallery{Rows: []picture.GalleryRow{{Label: "image"}}}
	switch {
	case job.Mask != nil:
		g.Rows = append(g.Rows, picture.GalleryRow{Label: "filled in"})
	case job.Run.Shape().Reconstructs():
		g.Rows = append(g.Rows, picture.GalleryRow{Label: "reconstruction"})
	}
	err := job.Each(ctx, func(k int, r apply.Result) error {
		pixels := make([]float32, job.Images.Rows*job.Images.Cols)
		job.Images.Image(k, pixels)
		column := f.describe(indices[k])
		for _, shades := range [][]float32{pixels, r.Reconstruction}[:len(g.Rows)] {
			column.Images = append(column.Images, picture.Matrix{Rows: size.Rows, Cols: size.Cols, Data: shades})
		}
		g.Columns = append(g.Columns, column)
		return nil
	})
	caption := fmt.Sprintf("%s to %s of %s. Point at one for its file and its figures.",
		words.Count(page*pageSize+1), words.Count(page*pageSize+len(indices)), words.Count(len(f.scores)))
	switch predicts, reconstructs := f.job.Predicts(), job.Run.Shape().Reconstructs(); {
	case predicts && reconstructs:
		caption += " Below it are the class that it is taken for, and then its error."
	case reconstructs:
		caption += " The number below it is its error."
	}
	return picture.Titled{Picture: g, Caption: caption}, err
}

// describe gives an image its caption and its tip.
func (f *findings) describe(i int) picture.GalleryColumn {
	s, shape := f.scores[i], f.job.Run.Shape()
	c := picture.GalleryColumn{Caption: f.predicted(i), Wrong: f.wrong(i), Tip: []string{f.job.Images.File(i)}}
	if label := f.label(i); label != "" {
		c.Tip = append(c.Tip, "Labelled "+label)
	}
	if shape.Predicts() {
		c.Caption += fmt.Sprintf(" · %.0f%%", 100*(1-s.doubt))
		c.Tip = append(c.Tip, fmt.Sprintf("Taken for %s, with a probability of %.3f", f.predicted(i), 1-s.doubt))
	} else if c.Caption != "" {
		c.Tip = append(c.Tip, "Taken for "+f.predicted(i)+", by 1-NN")
	}
	if !math.IsNaN(float64(s.reconError)) {
		c.Note = fmt.Sprintf("%.3f", s.reconError)
		c.Tip = append(c.Tip, fmt.Sprintf("Error %.4f", s.reconError))
	}
	if shape.Generates() {
		c.Tip = append(c.Tip, fmt.Sprintf("Free energy %.1f", s.freeEnergy))
	}
	return c
}
