package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"math"
)

// A Page is the size of an exported picture.
type Page struct {
	Width, Height float64 // in points, 72 to the inch
	DPI           float64 // for PNG
}

// Pixels is the size of the page as a PNG.
func (p Page) Pixels() (w, h int) {
	return int(math.Round(p.Width * p.DPI / 72)), int(math.Round(p.Height * p.DPI / 72))
}

const (
	minPagePoints = 72
	maxPagePoints = 14400 // the limit of PDF
	minDPI        = 18
	maxPagePixels = 200e6
	vectorGrid    = 4 // steps a point in the layout of a vector picture, and least pixels a point in its images
)

// Check says why nothing can be drawn on the page, if so.
func (p Page) Check() error {
	if !(min(p.Width, p.Height) >= minPagePoints && max(p.Width, p.Height) <= maxPagePoints) {
		return fmt.Errorf("width and height must be from %d to %d inches, not %g and %g",
			minPagePoints/72, maxPagePoints/72, p.Width/72, p.Height/72)
	}
	if !(p.DPI >= minDPI && p.Width*p.Height*p.DPI*p.DPI/(72*72) <= maxPagePixels) {
		return fmt.Errorf("dpi must be at least %d and give at most %g megapixels, which %g does not", minDPI, maxPagePixels/1e6, p.DPI)
	}
	return nil
}

// Write draws p as a file in the format "png", "svg" or "pdf".
func Write(w io.Writer, format string, p Picture, page Page, style Style) error {
	if err := page.Check(); err != nil {
		return err
	}
	c := Canvas{Style: style, scale: vectorGrid, bounds: Rect{W: page.Width, H: page.Height}}
	switch format {
	case "png":
		return writePNG(w, p, page, style)
	case "svg":
		out := newSVG(page)
		c.out = out
		c.render(p)
		return out.finish(w)
	case "pdf":
		out := newPDF(page)
		c.out = out
		c.render(p)
		return out.doc.Output(w)
	}
	return fmt.Errorf("cannot draw a picture as %q: use png, svg or pdf", format)
}

func writePNG(w io.Writer, p Picture, page Page, style Style) error {
	width, height := page.Pixels()
	screen := Screen{Style: style}
	var file bytes.Buffer
	if err := png.Encode(&file, screen.Draw(p, width, height, page.DPI/72)); err != nil {
		return err
	}
	const header = 33 // the signature and the IHDR chunk
	_, err := io.Copy(w, io.MultiReader(io.LimitReader(&file, header), bytes.NewReader(densityChunk(page.DPI)), &file))
	return err
}

// densityChunk is the PNG chunk that records the DPI, which image/png leaves out.
func densityChunk(dpi float64) []byte {
	const length, metres = 9, 1
	perMetre := uint32(math.Round(dpi / 0.0254))
	chunk := append(binary.BigEndian.AppendUint32(nil, length), "pHYs"...)
	chunk = append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(chunk, perMetre), perMetre), metres)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

// embedder puts images into vector files.
type embedder struct{ buffer *png.EncoderBuffer }

// resolution repeats each value a whole number of times, because many viewers
// blur an image that they have to enlarge.
func (*embedder) resolution(r Rect, rows, cols int) (h, w int) {
	return rows * int(math.Ceil(r.H*vectorGrid/float64(rows))), cols * int(math.Ceil(r.W*vectorGrid/float64(cols)))
}

func (e *embedder) Get() *png.EncoderBuffer  { return e.buffer }
func (e *embedder) Put(b *png.EncoderBuffer) { e.buffer = b }

func (e *embedder) encode(img *image.RGBA) *bytes.Buffer {
	var file bytes.Buffer
	// Only an empty image or a failing writer is an error, and neither comes here.
	_ = (&png.Encoder{BufferPool: e}).Encode(&file, img)
	return &file
}
