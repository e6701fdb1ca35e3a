package figure

import (
	"context"
	"fmt"
	"math"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// MostOnSheet is how many samples one picture may hold.
const MostOnSheet = 2500

// SaveSamples draws samples of a run as a sheet, with their classes if they have any,
// in the format that path ends in: .png, .svg or .pdf.
func SaveSamples(ctx context.Context, path string, r *train.Run, samples *data.Set) error {
	if err := checkSheet(samples.Len()); err != nil {
		return err
	}
	kind := sheetOf(r, samples.Len())
	kind.Film = nil
	input := plot.Input{Run: r, Draws: &plot.Draws{Images: samples, Method: plot.SampleMethod(r)}}
	return plot.Figure{Kind: kind, Input: input}.Save(ctx, path, 0, nil)
}

// SaveAnnealing writes a GIF of a run's chains as they anneal from noise into images. It
// needs no data, and uses the options' Count, Classes and Seed.
func SaveAnnealing(ctx context.Context, path string, r *train.Run, o model.SampleOptions, progress data.Progress) error {
	if err := checkSheet(o.Count); err != nil {
		return err
	}
	kind := sheetOf(r, o.Count)
	kind.Film = func(ctx context.Context, _ plot.Input, progress data.Progress) ([]picture.Picture, error) {
		return plot.FilmAnnealing(ctx, r, o, progress)
	}
	return plot.Figure{Kind: kind, Input: plot.Input{Run: r}}.Save(ctx, path, 0, progress)
}

func checkSheet(count int) error {
	if count < 1 || count > MostOnSheet {
		return fmt.Errorf("a picture holds from 1 to %d samples, not %d", MostOnSheet, count)
	}
	return nil
}

// sheetOf is the kind of figure, as high as so many samples need in rows of about ten or more.
func sheetOf(r *train.Run, count int) plot.Kind {
	const text, mostInRow = 0.12, 20 // the share of the width that the title, labels and caption take in height; classes
	count = max(count, 1)
	cols := max(min(count, 10), int(math.Ceil(math.Sqrt(float64(count)))))
	if classes := r.Shape().Classes; classes > 0 && classes <= min(mostInRow, count) {
		cols = max(cols/classes, 1) * classes
	}
	rows := math.Ceil(float64(count) / float64(cols))
	kind := plot.Samples
	kind.Aspect = text + min(0.96*rows/float64(max(cols, 4))*float64(r.Data.Image.Rows)/float64(r.Data.Image.Cols), 1.4)
	kind.Aspect = max(kind.Aspect, 0.2)
	return kind
}
