package data

import (
	"fmt"
	"slices"

	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/ingest"
)

// A colour image is three channels, one below another: JPEG's full-range Y, Cb and Cr, each in [0, 1].
//
//	Y = 0.299 R + 0.587 G + 0.114 B     Cb = ½ + (B − Y)/1.772     Cr = ½ + (R − Y)/1.402
const (
	colourChannels = 3
	blueSpan       = 1.772
	redSpan        = 1.402
)

// ToRGB turns one image's channels Y, Cb and Cr into its red, green and blue, in place. It clamps nothing.
func ToRGB(image []float32) {
	first, second, third := thirds(image)
	for j, y := range first {
		// The conversions forbid fused multiply-adds, which would make pixels differ between processors.
		blue, red := float32(blueSpan*(second[j]-0.5)), float32(redSpan*(third[j]-0.5))
		first[j], second[j], third[j] = y+red, y-float32(0.299/0.587*red)-float32(0.114/0.587*blue), y+blue
	}
}

// FromRGB is the inverse of [ToRGB].
func FromRGB(image []float32) {
	first, second, third := thirds(image)
	for j, red := range first {
		blue := third[j]
		y := picture.Luma(red, second[j], blue)
		first[j], second[j], third[j] = y, 0.5+float32((blue-y)*(1/blueSpan)), 0.5+float32((red-y)*(1/redSpan))
	}
}

func thirds(image []float32) (first, second, third []float32) {
	n := len(image) / colourChannels
	return image[:n], image[n:][:n], image[2*n:][:n]
}

// InColour reports whether each image is the three channels Y, Cb and Cr, which Rows counts together.
func (s *Set) InColour() bool { return s.colour }

// ImageSize returns the size of an image as people see it: for colour, that of one channel.
func (s *Set) ImageSize() Size {
	if s.colour {
		return Size{s.Rows / colourChannels, s.Cols}
	}
	return s.size()
}

// NewColourSet is [NewSet] for colour images of the given size, each of which is its channels Y, Cb and Cr.
func NewColourSet(size Size, pixels []float32, labels []int, classes []string) (*Set, error) {
	if !size.valid() {
		return nil, fmt.Errorf("images cannot be %dx%d", size.Rows, size.Cols)
	}
	set, err := NewSet(Size{colourChannels * size.Rows, size.Cols}, pixels, labels, classes)
	if err != nil {
		return nil, err
	}
	set.colour = true
	return set, nil
}

// setOf makes a set of images that were read, without copying their pixels.
func setOf(images *ingest.Images) *Set {
	s := &Set{
		Rows: images.Size.Rows, Cols: images.Size.Cols, Classes: images.Classes,
		bytes: images.Bytes, floats: images.Floats, labels: images.Labels, groups: images.Groups,
		groupNames: images.GroupNames, files: images.Files, places: images.Places, hashes: new(imageHashes),
	}
	if !images.Colour {
		return s
	}
	s.Rows, s.colour = colourChannels*s.Rows, true
	s.rgb, s.bytes = s.bytes, nil
	for i := 0; i < len(s.floats); i += s.size().area() {
		FromRGB(s.floats[i:][:s.size().area()])
	}
	return s
}

// settleKind marks a data set of colour images as such.
func (d *Dataset) settleKind() {
	if d.All.colour {
		d.Kind, d.Channels = Colour, colourChannels
	}
}

// withPixels returns a whole set, with no view, that has other pixels and all else the same.
func (s *Set) withPixels(pixels []float32) *Set {
	other := *s
	other.bytes, other.rgb, other.floats, other.hashes = nil, nil, pixels, new(imageHashes)
	return &other
}

// withNeutralColour returns a whole grey set as a colour one.
func (s *Set) withNeutralColour() *Set {
	area := s.size().area()
	pixels := slices.Repeat([]float32{0.5}, s.Len()*colourChannels*area)
	for i := range s.Len() {
		s.Image(i, pixels[i*colourChannels*area:])
	}
	other := s.withPixels(pixels)
	other.Rows, other.colour = colourChannels*s.Rows, true
	return other
}

// ForError turns images like the set's, laid end to end, into the values in which an error
// ‖X − X′‖/‖X‖ is measured, in place. Those have no offset that would swell ‖X‖: colour
// becomes red, green and blue, whitened and two-level images are taken about mid-grey, and
// signed ones about their zero. So it does not matter which of two levels is called black.
func (s *Set) ForError(images []float32) {
	if s.colour {
		for image := range slices.Chunk(images, s.size().area()) {
			ToRGB(image)
		}
	}
	centre := s.centre
	if s.whitened {
		centre = 0.5
	}
	for i := 0; centre != 0 && i < len(images); i++ {
		images[i] -= centre
	}
}

// centreOf returns the shade about which the error of the images is measured. Runs of release 0.1 keep theirs, which is black.
func (d *Dataset) centreOf(images *ingest.Images) float32 {
	switch l := d.Levels; {
	case d.Source.SplitRules == FirstRules:
	case !slices.ContainsFunc(images.Bytes, func(b uint8) bool { return b != 0 && b != 255 }) &&
		!slices.ContainsFunc(images.Floats, func(v float32) bool { return v != 0 && v != 1 }):
		return 0.5
	case l.Black*l.White < 0:
		return float32(l.Black / (l.Black - l.White))
	}
	return 0
}

// writeRGB writes image i of a colour set to dst pixel by pixel, each its red, green and blue in [0, 1].
// Whitened channels may lie outside the colour cube, and are left there, as the model sees them.
func (s *Set) writeRGB(i int, dst []float32) {
	planes := make([]float32, s.size().area())
	if s.rgb != nil {
		widen(planes, s.rgb[s.position(i)*len(planes):])
	} else {
		s.Image(i, planes)
		ToRGB(planes)
	}
	area := len(planes) / colourChannels
	for j, v := range planes {
		if !s.whitened {
			v = min(max(v, 0), 1)
		}
		dst[j%area*colourChannels+j/area] = v
	}
}
