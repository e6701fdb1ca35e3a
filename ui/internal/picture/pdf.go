package picture

import (
	"bytes"
	"image"
	"image/color"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"codeberg.org/go-pdf/fpdf"
)

// pdf is the surface of a one-page PDF file. It embeds the font as Unicode;
// gonum/plot's own PDF canvas is limited to cp1252.
type pdf struct {
	embedder
	doc    *fpdf.Fpdf
	images int
	faces  []*typeface // embedded so far
}

func newPDF(page Page) *pdf {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: page.Width, Ht: page.Height}})
	doc.SetCreator("Kronoscope", false)
	doc.SetAutoPageBreak(false, 0)
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	return &pdf{doc: doc}
}

func (p *pdf) use(set func(r, g, b int), col color.NRGBA) {
	set(int(col.R), int(col.G), int(col.B))
	p.doc.SetAlpha(float64(col.A)/0xff, "Normal")
}

func (p *pdf) trace(pts []Point) {
	p.doc.MoveTo(pts[0].X, pts[0].Y)
	for _, pt := range pts[1:] {
		p.doc.LineTo(pt.X, pt.Y)
	}
}

func (p *pdf) fill(r Rect, col color.NRGBA) { p.polygon(r.corners(), col) }

func (p *pdf) polygon(pts []Point, col color.NRGBA) {
	p.use(p.doc.SetFillColor, col)
	p.trace(pts)
	p.doc.DrawPath("F")
}

func (p *pdf) stroke(pts []Point, pen Pen) {
	p.use(p.doc.SetDrawColor, pen.Colour)
	p.doc.SetLineWidth(pen.Width)
	p.doc.SetDashPattern(pen.pattern(), 0)
	p.trace(pts)
	p.doc.DrawPath("D")
}

func (p *pdf) text(at Point, s string, f Font) {
	family, weight := "DejaVu", ""
	if f.Serif {
		family = "DejaVuSerif"
	}
	if f.Bold {
		weight = "B"
	}
	if face := f.face(); !slices.Contains(p.faces, face) {
		p.faces = append(p.faces, face)
		p.doc.AddUTF8FontFromBytes(family, weight, bytes.Clone(face.file)) // fpdf writes to the bytes when it cuts a subset
	}
	p.doc.SetFont(family, weight, f.Size)
	p.use(p.doc.SetFillColor, f.Colour)
	p.use(p.doc.SetTextColor, f.Colour)
	if f.Upwards {
		p.doc.TransformBegin()
		p.doc.TransformRotate(90, at.X, at.Y)
		defer p.doc.TransformEnd()
	}
	p.doc.Text(at.X, at.Y, strings.Map(func(r rune) rune {
		if r > 0xffff || f.face().metric(r).missing { // fpdf knows the basic plane alone
			return unicode.ReplacementChar
		}
		return r
	}, s))
}

func (p *pdf) image(r Rect, img *image.RGBA) {
	p.images++
	name, options := strconv.Itoa(p.images), fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
	p.doc.SetAlpha(1, "Normal")
	p.doc.RegisterImageOptionsReader(name, options, p.encode(img))
	p.doc.ImageOptions(name, r.X, r.Y, r.W, r.H, false, options, 0, "")
}
