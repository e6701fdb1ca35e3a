package picture

import (
	"image"
	"math"

	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	glyphPhases = 4    // places within a pixel at which a glyph can start
	maxGlyphs   = 4096 // resizing the window brings new sizes without end
)

type glyphKey struct {
	r       rune
	size    fixed.Int26_6
	phase   int
	face    *typeface
	upwards bool
}

func (r *raster) text(at Point, s string, f Font) {
	along := at.X * r.scale
	if f.Upwards {
		along = -at.Y * r.scale
	}
	face, size := f.face(), f.Size*r.scale
	for _, char := range s {
		whole := math.Floor(along)
		key := glyphKey{char, fixed.Int26_6(math.Round(size*4) * 16), int((along - whole) * glyphPhases), face, f.Upwards}
		mask, ok := r.glyphs[key]
		if !ok {
			if r.glyphs == nil || len(r.glyphs) == maxGlyphs {
				r.glyphs = map[glyphKey]*image.Alpha{}
			}
			mask = face.mask(key)
			r.glyphs[key] = mask
		}
		if f.Upwards {
			r.stamp(mask, image.Pt(r.pixel(at.X), -int(whole)), f.Colour)
		} else {
			r.stamp(mask, image.Pt(int(whole), r.pixel(at.Y)), f.Colour)
		}
		along += face.metric(char).advance * size
	}
}

// mask rasterises a glyph about the start of its baseline.
func (t *typeface) mask(key glyphKey) *image.Alpha {
	face, err := opentype.NewFace(t.outlines, &opentype.FaceOptions{Size: float64(key.size) / 64, DPI: 72})
	if err != nil {
		return &image.Alpha{}
	}
	box, shape, _, _, _ := face.Glyph(fixed.Point26_6{X: fixed.Int26_6(key.phase * 64 / glyphPhases)}, key.r)
	mask := image.NewAlpha(box)
	if key.upwards {
		mask = image.NewAlpha(image.Rect(box.Min.Y, -box.Max.X, box.Max.Y, -box.Min.X))
	}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if cover := shape.At(x-box.Min.X, y-box.Min.Y); key.upwards {
				mask.Set(y, -1-x, cover)
			} else {
				mask.Set(x, y, cover)
			}
		}
	}
	return mask
}
