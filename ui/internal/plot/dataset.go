package plot

import (
	"fmt"
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// Thumbnails shows some images of a set, the classes in turn.
func Thumbnails(set *data.Set) picture.Picture {
	const most = 40
	some := set.Subset(variety(set, 0, most))
	pixels, g := metric.Pixels(some), picture.Gallery{Rows: []picture.GalleryRow{{}}, Least: 20}
	for i := range some.Len() {
		one := picture.GalleryColumn{Images: []picture.Matrix{nth(some, pixels, i)}}
		if one.Caption = some.Class(i); one.Caption != "" {
			one.Tip = []string{"class " + one.Caption}
		}
		g.Columns = append(g.Columns, one)
	}
	return g
}

// ClassCounts shows how many training and test images each class has.
func ClassCounts(parts data.Parts) picture.Picture {
	train := parts.Train.Labelled()
	if train.Classes == nil {
		return picture.Message("These images have no labels. The generative models need none; " +
			"there will be no accuracy or confusion matrix.")
	}
	bars := classBars{names: train.Classes, train: make([]int, len(train.Classes)), all: make([]int, len(train.Classes))}
	for i := range train.Len() {
		bars.train[train.Label(i)]++
	}
	copy(bars.all, bars.train)
	for _, held := range []*data.Set{parts.Validation, parts.Test} {
		for i := 0; held != nil && i < held.Len(); i++ {
			bars.all[held.Label(i)]++
		}
	}
	each := words.Count(slices.Max(bars.all))
	if least := slices.Min(bars.all); least < slices.Max(bars.all) {
		each = words.Count(least) + " to " + each
	}
	caption := fmt.Sprintf("Images of each class: %s. The paler part is held out.", each)
	if unlabelled := parts.Train.Len() - train.Len(); unlabelled > 0 {
		caption += " Without a label: " + words.Count(unlabelled) + "."
	}
	return picture.Titled{Picture: bars, Caption: caption}
}

// classBars is a bar for each class, the training images at its foot.
type classBars struct {
	names      []string
	train, all []int
}

func (b classBars) Draw(c *picture.Canvas, box picture.Rect) {
	font, width := c.Small(), box.W/float64(len(b.names))
	plot, every := box.Inset(0, 0, 0, c.Em(1.4)), int(math.Ceil(c.Em(3)/width)) // bars to a name
	unit := plot.H / float64(slices.Max(b.all))
	for t, name := range b.names {
		bar := func(n int) picture.Rect {
			return picture.Rect{
				X: plot.X + (float64(t)+0.1)*width, Y: plot.Bottom() - float64(n)*unit, W: 0.8 * width, H: float64(n) * unit,
			}
		}
		c.Fill(bar(b.all[t]), picture.Fade(c.Ink.Accent, 0.35))
		c.Fill(bar(b.train[t]), c.Ink.Accent)
		if t%every == 0 {
			c.Text(picture.Point{X: bar(0).Centre().X, Y: plot.Bottom() + c.Em(0.8)},
				picture.Centre, font, font.Shorten(name, 0.9*float64(every)*width))
		}
	}
	if _, t, ok := c.PointedCell(box, 1, len(b.names)); ok {
		c.Tip("class "+b.names[t], words.Count(b.train[t])+" for training", words.Count(b.all[t]-b.train[t])+" for testing")
	}
}
