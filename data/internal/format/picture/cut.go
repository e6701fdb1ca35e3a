package picture

import (
	"cmp"
	"image"
	"math"
	"math/big"
	"slices"
)

// Scatter returns up to count different places below total, of which any first few are
// well spread: each lies 0.618 of total beyond the last, wrapping round. Stored runs depend on it.
func Scatter(count, total int) []int {
	step := max(1, int(int64(total)*618_034/1_000_000))
	for new(big.Int).GCD(nil, nil, big.NewInt(int64(step)), big.NewInt(int64(total))).Int64() != 1 {
		step++
	}
	places, place := make([]int, min(count, total)), total/2
	for i := range places {
		places[i], place = place, (place+step)%total
	}
	return places
}

// Crop returns the values in a rectangle of each plane in turn.
func Crop(planes []Plane, top, left, rows, cols int) []float32 {
	values := make([]float32, 0, len(planes)*rows*cols)
	for _, plane := range planes {
		for row := range rows {
			values = append(values, plane.Pixels[(top+row)*plane.Cols+left:][:cols]...)
		}
	}
	return values
}

// ResizeStored resizes planes whose range is not known yet, and keeps each within its own.
func ResizeStored(planes []Plane, rows, cols int) {
	for i, plane := range planes {
		low := slices.Min(plane.Pixels)
		width := cmp.Or(slices.Max(plane.Pixels)-low, 1)
		for j, v := range plane.Pixels {
			plane.Pixels[j] = (v - low) / width
		}
		planes[i] = plane.Resize(rows, cols)
		for j, v := range planes[i].Pixels {
			planes[i].Pixels[j] = low + float32(v*width)
		}
	}
}

// Tiles cuts a sheet up, row by row.
func Tiles(sheet image.Rectangle, rows, cols int) []image.Rectangle {
	var tiles []image.Rectangle
	for top := 0; top+rows <= sheet.Dy(); top += rows {
		for left := 0; left+cols <= sheet.Dx(); left += cols {
			tiles = append(tiles, image.Rect(left, top, left+cols, top+rows))
		}
	}
	return tiles
}

// HasColour reports whether any image, of three planes of that area, has planes that differ.
func HasColour[T uint8 | float32](pixels []T, area int) bool {
	for image := range slices.Chunk(pixels, 3*area) {
		if !slices.Equal(image[:2*area], image[area:]) {
			return true
		}
	}
	return false
}

// FirstPlanes keeps the first of the three planes of each image.
func FirstPlanes[T uint8 | float32](pixels []T, area int) []T {
	var first []T
	for image := range slices.Chunk(pixels, 3*area) {
		first = append(first, image[:area]...)
	}
	return first
}

// WorkingSize shrinks a large image to about 64×64 pixels or fewer, keeping its proportions.
func WorkingSize(rows, cols int) (int, int) {
	const largestArea = 64 * 64
	if rows*cols <= largestArea {
		return rows, cols
	}
	factor := math.Sqrt(float64(rows*cols) / largestArea)
	if whole := int(math.Ceil(factor)); rows%whole == 0 && cols%whole == 0 && float64(whole) < 1.3*factor {
		factor = float64(whole)
	}
	shrink := func(side int) int { return min(max(1, int(math.Round(float64(side)/factor))), largestArea) }
	return shrink(rows), shrink(cols)
}
