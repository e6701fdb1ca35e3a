package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
)

// EXIF orientations from this one up swap rows and columns.
const firstSideways = 5

// exifMark comes before the EXIF of a JPEG. Some writers copy it into other formats too.
const exifMark = "Exif\x00\x00"

// jpegExif returns the TIFF structure in a JPEG's APP1 segment, or nil.
func jpegExif(file []byte) []byte {
	const app1 = 0xe1
	for marker, content := range segmentsOfJPEG(file) {
		if exif, found := bytes.CutPrefix(content, []byte(exifMark)); found && marker == app1 {
			return exif
		}
	}
	return nil
}

// pngExif returns the TIFF structure in a PNG's eXIf chunk, or nil.
func pngExif(file []byte) []byte {
	for name, content := range chunksOfPNG(file) {
		if name == "eXIf" {
			return bytes.TrimPrefix(content, []byte(exifMark))
		}
	}
	return nil
}

// webpExif is like pngExif. A chunk is its name, its length and its content, padded to an even length.
func webpExif(file []byte) []byte {
	for rest := file[min(12, len(file)):]; len(rest) >= 8; {
		length := int64(binary.LittleEndian.Uint32(rest[4:]))
		if length > int64(len(rest)-8) {
			break
		}
		if string(rest[:4]) == "EXIF" {
			return bytes.TrimPrefix(rest[8:8+length], []byte(exifMark))
		}
		rest = rest[min(8+length+length%2, int64(len(rest))):]
	}
	return nil
}

// turned shows an image upright without copying it.
type turned struct {
	stored      image.RGBA64Image
	orientation int  // from 2 to 8
	deep        bool // or else opaque colours are rounded to 8 bits, on which stored runs' fingerprints rest
}

func (t turned) ColorModel() color.Model {
	if t.deep {
		return color.RGBA64Model
	}
	return color.RGBAModel
}

func (t turned) Bounds() image.Rectangle {
	size := t.stored.Bounds().Size()
	if t.orientation >= firstSideways {
		return image.Rect(0, 0, size.Y, size.X)
	}
	return image.Rectangle{Max: size}
}

// source returns where an upright pixel is stored.
func (t turned) source(x, y int) image.Point {
	if t.orientation >= firstSideways {
		x, y = y, x
	}
	bounds := t.stored.Bounds()
	switch t.orientation {
	case 2, 8:
		x = bounds.Dx() - 1 - x
	case 3, 7:
		x, y = bounds.Dx()-1-x, bounds.Dy()-1-y
	case 4, 6:
		y = bounds.Dy() - 1 - y
	}
	return bounds.Min.Add(image.Pt(x, y))
}

func (t turned) At(x, y int) color.Color { return t.RGBA64At(x, y) }

func (t turned) RGBA64At(x, y int) color.RGBA64 {
	at := t.source(x, y)
	return t.rounded(t.stored.RGBA64At(at.X, at.Y))
}

func (t turned) rounded(c color.RGBA64) color.RGBA64 {
	if t.deep || c.A != 0xffff {
		return c
	}
	return color.RGBA64{R: c.R >> 8 * 0x101, G: c.G >> 8 * 0x101, B: c.B >> 8 * 0x101, A: c.A}
}
