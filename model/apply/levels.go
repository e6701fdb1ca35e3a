package apply

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// A scaler chooses the stored values of black and white for new arrays. The importer guesses
// them from the least and greatest values, which dim or noisy images lead astray.
type scaler struct {
	run      *train.Run
	src      data.Source
	progress data.Progress
}

// A span is a range of stored values, the lower first.
type span struct{ low, high float64 }

func spanOf(l data.Levels) span { return span{min(l.Black, l.White), max(l.Black, l.White)} }

// similarWithin is the most by which the mean images of similar data differ, as a root mean square of shades.
const similarWithin = 0.2

// settle reads the arrays again if the guessed black and white are wrong for this run. guessed is nil if no guess could be made.
func (s scaler) settle(ctx context.Context, guessed *data.Dataset) (*data.Dataset, error) {
	own := s.run.Data.Levels
	known := own != data.Levels{}
	if guessed == nil || known && sameScale(guessed.Levels, own) {
		return s.readAs(ctx, spanOf(own), guessed)
	}
	d, err := s.readAs(ctx, spanOf(guessed.Levels), guessed)
	if err != nil {
		return nil, err
	}
	usual := []span{spanOf(own), {0, 1}, {0, 255}}
	if i := slices.IndexFunc(usual, func(u span) bool { return u.couldBeNoisy(guessed.Levels) }); i >= 0 {
		clipped, err := s.readAs(ctx, usual[i], guessed)
		if err != nil {
			return nil, err
		}
		if s.isNoisy(clipped, d) {
			d = clipped
		}
	}
	if known && spanOf(d.Levels) != spanOf(own) && s.distanceFromMean(d) > similarWithin {
		d.Warnings = append(d.Warnings, fmt.Sprintf(
			"these values are read as %.6g..%.6g from black to white, and the run's own were as %.6g..%.6g (--range sets another)",
			d.Levels.Black, d.Levels.White, own.Black, own.White))
	}
	return d, nil
}

// readAs gives the images with that span, inverted if the run's own were. have, unless it is nil, is an earlier reading.
func (s scaler) readAs(ctx context.Context, as span, have *data.Dataset) (*data.Dataset, error) {
	black, white := as.low, as.high
	if own := s.run.Data.Levels; own.Black > own.White {
		black, white = white, black
	}
	if have != nil && have.Levels.Black == black && have.Levels.White == white {
		return have, nil
	}
	s.src.Range = fmt.Sprintf("%v..%v", black, white)
	d, err := s.run.Data.OpenImages(ctx, s.src, s.progress)
	if err != nil {
		return nil, err
	}
	// The user gave no --range, and noise is meant to be clipped.
	d.Warnings = slices.DeleteFunc(d.Warnings, func(text string) bool { return strings.Contains(text, "outside --range") })
	return d, nil
}

// couldBeNoisy reports whether the values could be images of this span, with noise that takes them past its ends.
func (u span) couldBeNoisy(values data.Levels) bool {
	const reach = 4 // widths of the span: five deviations of noise that all but hides the image
	width := u.high - u.low
	past := max(u.low-values.Least, values.Greatest-u.high)
	// Images lie above the low end, so their noise reaches further up from it than down. Values such as −1..1 do not.
	lopsided := values.Greatest-u.low > 1.1*(u.low-values.Least)
	return lopsided && past > 0 && past < reach*width && values.Greatest-values.Least > width/2
}

// isNoisy tells noisy images, which are to be clipped, from those on another scale, such as −1..1, which are to be stretched.
// Noise leaves their mean image as it was, so they are stretched only if that brings it clearly nearer to the run's.
func (s scaler) isNoisy(clipped, stretched *data.Dataset) bool {
	if clipped.Levels.Least < spanOf(clipped.Levels).low && hasFlatBackground(stretched) {
		return false
	}
	if s.run.Data.MeanImage == nil { // a run of the first release
		values, as := clipped.Levels, spanOf(clipped.Levels)
		under, over := as.low-values.Least, values.Greatest-as.high
		return under < 2*over && over < 2*under
	}
	const clearly = 1.25
	return s.distanceFromMean(clipped) < clearly*s.distanceFromMean(stretched)
}

// hasFlatBackground reports whether many pixels have the very lowest value, as a background has and the tail of noise has not.
func hasFlatBackground(d *data.Dataset) bool {
	const enough, near, many = 100, 0.002, 0.02
	var lowest float32
	if d.Levels.Black > d.Levels.White {
		lowest = 1
	}
	sample, count := metric.Sample(d.All, enough), 0
	image := make([]float32, sample.Rows*sample.Cols)
	for i := range sample.Len() {
		sample.Image(i, image)
		for _, shade := range image {
			if max(shade-lowest, lowest-shade) < near {
				count++
			}
		}
	}
	return float64(count) > many*float64(sample.Len()*len(image))
}

// distanceFromMean is how far the mean image is from the run's, as [similarWithin] measures it. It is infinite if the run has none.
func (s scaler) distanceFromMean(d *data.Dataset) float64 {
	const enough = 1000
	own, sample := s.run.Data.MeanImage, metric.Sample(d.All, enough)
	if len(own) != sample.Rows*sample.Cols {
		return math.Inf(1)
	}
	image, sum := make([]float32, len(own)), make([]float64, len(own))
	for i := range sample.Len() {
		sample.Image(i, image)
		for at, shade := range image {
			sum[at] += float64(shade)
		}
	}
	var squares float64
	for at, total := range sum {
		difference := total/float64(sample.Len()) - float64(own[at])/255
		squares += difference * difference
	}
	return math.Sqrt(squares / float64(len(own)))
}

// sameScale reports whether new values could have come from where the run's own did: they lie
// about within those, and are not plainly on a smaller scale, such as 0..1 beside 0..255.
func sameScale(next, own data.Levels) bool {
	low, high := min(own.Least, own.Black, own.White), max(own.Greatest, own.Black, own.White)
	margin, share := (high-low)/2, (next.Greatest-next.Least)/(high-low)
	if next.Least < low-margin || next.Greatest > high+margin {
		return false
	}
	unit := next.Least >= 0 && next.Greatest <= 1.001
	usual := unit || next.Least == 0 && slices.Contains([]float64{16, 100, 255}, next.Greatest)
	return share > 0.55 || next.Black == low && next.White == high || !usual && share > 1.0/40
}
