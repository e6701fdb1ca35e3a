package superres

import (
	"context"
	"errors"
	"fmt"
	"image"

	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

// Upscaler doubles images. The zero value is plain bicubic interpolation. Any
// number of goroutines may use one.
type Upscaler struct {
	Threads int // 0 means every core; results do not depend on it
	// NoBackProjection shows the model's work alone. Otherwise the result is
	// corrected until, halved, it gives the input again.
	NoBackProjection bool

	estimate estimator
}

// New returns the upscaler of a model that was trained on [Patches].
// For a run, give the Kind of its Data.
func New(kind data.Kind, m *model.Model) (Upscaler, error) {
	switch s := m.Shape(); {
	case !Fits(m):
		return Upscaler{}, fmt.Errorf("this %s learned from images of %v, not from the patches of super-resolution",
			s.Kind.Title(), s.Image)
	case !s.Linear() && kind == data.TurnedSuperResolution:
		return Upscaler{estimate: meanField(m).turning}, nil
	case !s.Linear():
		return Upscaler{estimate: meanField(m).blend}, nil
	}
	operator, err := conditionalMean(m)
	if err != nil {
		return Upscaler{}, err
	}
	return linearUpscaler(kind, operator), nil
}

func linearUpscaler(kind data.Kind, operator mat.Matrix) Upscaler {
	if kind == data.TurnedSuperResolution {
		return Upscaler{estimate: turningLinear(multiplyBy(operator))}
	}
	return Upscaler{estimate: convolution(multiplyBy(operator))}
}

// LeastSquares returns the upscaler whose linear map fits the training part of
// some patches best, turned or not. An MVGRBM's map is linear too, so this is
// about its limit.
func LeastSquares(patches *data.Dataset) (Upscaler, error) {
	train, _ := patches.Split(0)
	if train.Rows != layers*side || train.Cols != side {
		return Upscaler{}, fmt.Errorf("%s does not hold the patches of super-resolution", patches.Name)
	}
	operator, err := regression(train)
	if err != nil {
		return Upscaler{}, err
	}
	return linearUpscaler(patches.Kind, operator), nil
}

// In low-resolution pixels, the pieces that one thread takes at a time.
const (
	tileSide = 128
	bandRows = 32
)

// Double returns the image at twice its width and height. Luma gets the model's
// detail; chroma and alpha are bicubic. Grey stays grey, and 16 bits stay 16.
func (u Upscaler) Double(ctx context.Context, img image.Image, progress data.Progress) (image.Image, error) {
	if img.Bounds().Empty() {
		return nil, errors.New("the image has no pixels")
	}
	detail, err := u.detail(ctx, lumaOf(img), progress)
	if err != nil {
		return nil, err
	}
	out, bands := newCanvas(img, detail.w, detail.h), (detail.h/2+bandRows-1)/bandRows
	done := newCounter(progress, "colouring", bands)
	err = team.Each(ctx, u.Threads, bands, func(band int) {
		defer done.add()
		const margin = 2 // of the bicubic kernel
		from, to := band*bandRows, min((band+1)*bandRows, detail.h/2)
		low, high := channelsOf(img, from-margin, to+margin), newPlane(detail.w, 4)
		line, rows := low[0].line(), [4][]float32{high.row(0), high.row(1), high.row(2), high.row(3)}
		for y := range 2 * (to - from) {
			for i, channel := range low {
				channel.enlargeRow(rows[i], line, y+2*margin)
			}
			out.setRow(2*from+y, rows, detail.row(2*from+y))
		}
	})
	if err != nil {
		return nil, err
	}
	return out.Image, nil
}

// detail returns what the upscaler adds to the bicubic enlargement of a plane.
// Each tile reads all the pixels that bear on it, so tiles leave no seams.
func (u Upscaler) detail(ctx context.Context, low plane, progress data.Progress) (plane, error) {
	detail := newPlane(2*low.w, 2*low.h)
	if u.estimate == nil {
		return detail, nil
	}
	across, down := (low.w+tileSide-1)/tileSide, (low.h+tileSide-1)/tileSide
	done := newCounter(progress, "inferring detail", across*down)
	err := team.Each(ctx, u.Threads, across*down, func(n int) {
		defer done.add()
		r := image.Rect(0, 0, tileSide, tileSide).Add(image.Pt(n%across, n/across).Mul(tileSide)).Intersect(low.bounds())
		residual := u.estimate(low.crop(r.Inset(-reach)))
		for y := range residual.h {
			copy(detail.row(2*r.Min.Y + y)[2*r.Min.X:], residual.row(y))
		}
	})
	if err != nil || u.NoBackProjection {
		return detail, err
	}
	return detail, backProject(ctx, detail, low, progress)
}

const projections = 10

// roundTrip is the filter that enlarging and then shrinking amounts to.
var roundTrip = func() []float32 {
	const radius = 3
	impulse := newPlane(4*radius+1, 1)
	impulse.pix[2*radius] = 1
	return impulse.enlarge().shrink().pix[radius : 3*radius+1]
}()

// backProject corrects the detail so that the result, shrunk, gives low again.
//
// Each round adds the enlargement of what the shrunk result misses. That is
// linear, so the rounds run at low resolution and only their sum is enlarged.
func backProject(ctx context.Context, detail, low plane, progress data.Progress) error {
	done := newCounter(progress, "back-projecting", projections)
	missed, gained, sum := detail.shrink(), newPlane(low.w, low.h), newPlane(low.w, low.h)
	kernel.Scale(missed.pix, -1, missed.pix)
	kernel.Add(missed.pix, missed.pix, low.pix)
	enlarged := low // what was last enlarged into the result
	for range projections {
		if err := ctx.Err(); err != nil {
			return err
		}
		enlarged.blurInto(gained, roundTrip)
		kernel.AddScaled(missed.pix, -1, gained.pix)
		kernel.Add(sum.pix, sum.pix, missed.pix)
		enlarged = missed
		done.add()
	}
	line, correction := sum.line(), make([]float32, detail.w)
	for y := range detail.h {
		sum.enlargeRow(correction, line, y)
		kernel.Add(detail.row(y), detail.row(y), correction)
	}
	return nil
}
