package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kronoscope/data"
	"kronoscope/model/train"
)

// OpenMask reads a picture that is white where pixels are to be filled in, and black
// where they are to be kept. It is stretched to the size of the run's images.
func OpenMask(ctx context.Context, r *train.Run, path string) ([]bool, error) {
	if err := checkFills(r); err != nil {
		return nil, err
	}
	if _, err := data.ReadImage(path); err != nil {
		return nil, fmt.Errorf("cannot read the mask: %w", err)
	}
	size := r.Data.Image
	d, err := data.Open(ctx, data.Source{Data: path, Size: size, Labels: "none"}, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot read the mask: %w", err)
	}
	shades, mask := make([]float32, size.Rows*size.Cols), make([]bool, size.Rows*size.Cols)
	d.All.Image(0, shades)
	// Below a half, since shrinking an image smears what is masked into the pixels around it.
	threshold := slices.Max(shades) / 4
	for i, shade := range shades {
		mask[i] = shade > threshold
	}
	if !slices.Contains(mask, true) || !slices.Contains(mask, false) {
		return nil, fmt.Errorf("the mask %s is all of one shade: it must be white where pixels are to be filled in, and black elsewhere",
			path)
	}
	return mask, nil
}

func checkFills(r *train.Run) error {
	if !r.Shape().Reconstructs() {
		return fmt.Errorf("this %s only classifies, so it cannot fill pixels in: train it with a generative weight above 0",
			r.Settings.Model.Title())
	}
	if r.Data.Source.Whiten {
		return errors.New("whitening spreads each pixel over the whole image, so a run with --whiten cannot fill in a mask")
	}
	return nil
}

// fillSteps is how often masked pixels are taken from the reconstruction.
const fillSteps = 30

// fill replaces the masked pixels of some images, whatever they held. They start as
// the mean image's, and then go up to the hidden means and down again while the others are held.
func (j Job) fill(images []float32) {
	mean, size := j.Run.Data.MeanImage, j.pixels()
	var masked []int
	for at := range images {
		if j.Mask[at%len(j.Mask)] {
			masked = append(masked, at)
		}
	}
	for _, at := range masked {
		images[at] = 0.5
		if len(mean) == size { // the first release did not store it
			images[at] = float32(mean[at%size]) / 255
		}
	}
	for range fillSteps {
		again := j.Run.Model.Reconstruct(images)
		for _, at := range masked {
			images[at] = min(max(again[at], 0), 1)
		}
	}
}
