package picture

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"image"
	"image/color"
	"io"
	"strings"
)

// svg is the surface of an SVG file.
type svg struct {
	embedder
	body bytes.Buffer
}

func newSVG(page Page) *svg {
	s := &svg{}
	fmt.Fprintf(&s.body, `<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"`+
		` width="%[1]gpt" height="%[2]gpt" viewBox="0 0 %[1]g %[2]g"`+
		` font-family="'DejaVu Sans', Verdana, sans-serif" style="font-kerning:none">
`, page.Width, page.Height)
	return s
}

func (s *svg) finish(w io.Writer) error {
	s.body.WriteString("</svg>\n")
	_, err := s.body.WriteTo(w)
	return err
}

func svgPaint(property string, col color.NRGBA) string {
	paint := fmt.Sprintf(`%s="#%02x%02x%02x"`, property, col.R, col.G, col.B)
	if col.A < 0xff {
		paint += fmt.Sprintf(` %s-opacity="%.2f"`, property, float64(col.A)/0xff)
	}
	return paint
}

func svgBox(r Rect) string {
	return fmt.Sprintf(`x="%.2f" y="%.2f" width="%.2f" height="%.2f"`, r.X, r.Y, r.W, r.H)
}

func svgPoints(pts []Point) []byte {
	var list []byte
	for _, p := range pts {
		list = fmt.Appendf(list, "%.2f,%.2f ", p.X, p.Y)
	}
	return list[:len(list)-1]
}

func (s *svg) fill(r Rect, col color.NRGBA) {
	fmt.Fprintf(&s.body, "<rect %s %s/>\n", svgBox(r), svgPaint("fill", col))
}

func (s *svg) polygon(pts []Point, col color.NRGBA) {
	fmt.Fprintf(&s.body, "<polygon points=\"%s\" %s/>\n", svgPoints(pts), svgPaint("fill", col))
}

func (s *svg) stroke(pts []Point, pen Pen) {
	fmt.Fprintf(&s.body, `<polyline points="%s" fill="none" %s stroke-width="%.2f" stroke-linejoin="round"`,
		svgPoints(pts), svgPaint("stroke", pen.Colour), pen.Width)
	if pen.Dash > 0 {
		fmt.Fprintf(&s.body, ` stroke-dasharray="%s"`, strings.Trim(fmt.Sprintf("%.2f", pen.pattern()), "[]"))
	}
	s.body.WriteString("/>\n")
}

func (s *svg) text(at Point, text string, f Font) {
	fmt.Fprintf(&s.body, `<text x="%.2f" y="%.2f" font-size="%.2f" %s xml:space="preserve"`, at.X, at.Y, f.Size, svgPaint("fill", f.Colour))
	if f.Bold {
		s.body.WriteString(` font-weight="bold"`)
	}
	if f.Serif {
		s.body.WriteString(` font-family="'DejaVu Serif', Georgia, serif"`)
	}
	if f.Upwards {
		fmt.Fprintf(&s.body, ` transform="rotate(-90 %.2f %.2f)"`, at.X, at.Y)
	}
	s.body.WriteString(">")
	_ = xml.EscapeText(&s.body, []byte(text)) // a bytes.Buffer never fails
	s.body.WriteString("</text>\n")
}

func (s *svg) image(r Rect, img *image.RGBA) {
	fmt.Fprintf(&s.body, `<image %s preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated"`+
		` xlink:href="data:image/png;base64,%s"/>`+"\n",
		svgBox(r), base64.StdEncoding.EncodeToString(s.encode(img).Bytes()))
}
