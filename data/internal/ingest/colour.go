package ingest

import "slices"

// planes is how many an image has, in colour or not.
func planes(colour bool) int {
	if colour {
		return 3
	}
	return 1
}

// valuesEach is the length of one image.
func (im *Images) valuesEach() int { return planes(im.Colour) * im.Size.area() }

// dropAbsentColour makes grey images of colour ones in which no pixel has any colour.
func (im *Images) dropAbsentColour() {
	area := im.Size.area()
	if !im.Colour || hasColour(im.Bytes, area) || hasColour(im.Floats, area) {
		return
	}
	im.Colour, im.Bytes, im.Floats = false, firstPlanes(im.Bytes, area), firstPlanes(im.Floats, area)
}

func hasColour[T uint8 | float32](pixels []T, area int) bool {
	for image := range slices.Chunk(pixels, 3*area) {
		if !slices.Equal(image[:2*area], image[area:]) {
			return true
		}
	}
	return false
}

func firstPlanes[T uint8 | float32](pixels []T, area int) []T {
	var first []T
	for image := range slices.Chunk(pixels, 3*area) {
		first = append(first, image[:area]...)
	}
	return first
}
