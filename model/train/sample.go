package train

import (
	"context"
	"math"

	"kronoscope/data"
	"kronoscope/model"
)

// Sample draws images from the run's model, and needs no data: see [model.Model.Sample].
// Their pixels are clamped to [0, 1]. A classifier's are labelled with the class that
// each was asked to have.
func (r *Run) Sample(ctx context.Context, o model.SampleOptions) (*data.Set, error) {
	if err := r.checkWhole(); err != nil {
		return nil, err
	}
	if o.MeanImage == nil {
		o.MeanImage = r.Data.meanImage()
	}
	pixels, err := r.Model.Sample(ctx, o)
	if err != nil {
		return nil, err
	}
	for i, shade := range pixels {
		pixels[i] = min(max(shade, 0), 1)
	}
	if !r.Shape().Predicts() {
		return r.Data.newSet(pixels, nil, nil)
	}
	labels := o.Classes
	for i := len(labels); i < o.Count; i++ {
		labels = append(labels, i%len(r.Data.Classes))
	}
	return r.Data.newSet(pixels, labels, r.Data.Classes)
}

// Chains starts n chains of the run's model from noise: see [model.Model.NewChains].
func (r *Run) Chains(n int, seed uint64) (*model.Chains, error) {
	if err := r.checkWhole(); err != nil {
		return nil, err
	}
	return r.Model.NewChains(n, r.Data.meanImage(), seed)
}

// newSet makes a set of images of the run's own size and kind.
func (d Data) newSet(pixels []float32, labels []int, classes []string) (*data.Set, error) {
	if d.Kind == data.Colour {
		return data.NewColourSet(d.Image, pixels, labels, classes)
	}
	return data.NewSet(data.Size{Rows: max(d.Channels, 1) * d.Image.Rows, Cols: d.Image.Cols}, pixels, labels, classes)
}

// meanImage returns MeanImage as shades, or nil where there is none that helps.
func (d Data) meanImage() []float32 {
	if d.MeanImage == nil || d.multimodal() {
		return nil
	}
	shades := make([]float32, len(d.MeanImage))
	for i, level := range d.MeanImage {
		shades[i] = float32(level) / 255
	}
	return shades
}

func toBytes(shades []float32) []byte {
	levels := make([]byte, len(shades))
	for i, shade := range shades {
		levels[i] = byte(math.Round(255 * float64(min(max(shade, 0), 1))))
	}
	return levels
}
