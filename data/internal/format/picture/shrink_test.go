package picture

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/disintegration/imaging"
)

func TestShrinkingGivesThePixelsOfTurningFlatteningAndResizing(t *testing.T) {
	noise := rand.NewChaCha8([32]byte{})
	bounds := image.Rect(0, 0, 37, 22)
	opaque := image.NewRGBA(bounds)
	for i := range opaque.Pix {
		opaque.Pix[i] = uint8(noise.Uint64()) | uint8(i%4/3*0xff)
	}
	images := []image.RGBA64Image{opaque, &image.Gray{Pix: opaque.Pix, Stride: 40, Rect: bounds}}
	for ratio := range image.YCbCrSubsampleRatio410 + 1 {
		photo := image.NewYCbCr(bounds, ratio)
		for _, plane := range [][]uint8{photo.Y, photo.Cb, photo.Cr} {
			_, _ = noise.Read(plane)
		}
		images = append(images, photo)
	}
	turns := []func(image.Image) *image.NRGBA{
		2: imaging.FlipH, imaging.Rotate180, imaging.FlipV, imaging.Transpose, imaging.Rotate270, imaging.Transverse, imaging.Rotate90,
	}
	for i, stored := range images {
		for orientation, turn := range turns {
			var got, want image.Image = stored, stored
			if turn != nil {
				got, want = turned{stored, orientation, false}, turn(stored)
			}
			planes, _ := flatten(want, orientation%2 == 0)
			for k, plane := range Shrink(got, got.Bounds(), 7, 9, len(planes) > 1).Planes {
				if !slices.Equal(plane.Pixels, planes[k].Resize(7, 9).Pixels) {
					t.Errorf("plane %d of image %d differs in orientation %d", k, i, orientation)
				}
			}
		}
	}
}
