package plot

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strconv"

	"kronoscope/data"
	"kronoscope/model/superres"
	"kronoscope/ui/internal/picture"
)

// Experts shows the experts of a mixture's first round, a handful to a page.
func Experts(m *superres.Mixture) Kind {
	return Kind{Name: "experts", Aspect: 0.7, Draw: func(_ Input, o Options) picture.Titled {
		const handful = 8
		gallery := picture.Gallery{OneBand: true, Rows: []picture.GalleryRow{{Label: "Colour"}, {Label: "Patch", Signed: true}}}
		for _, quarter := range []string{"↖", "↗", "↙", "↘"} {
			gallery.Rows = append(gallery.Rows, picture.GalleryRow{Label: "Filter " + quarter, Signed: true})
		}
		for i := range handful {
			// The families take turns, each from its experts for the highest contrast down.
			n, each := (o.Page*handful+i)%m.Experts(), m.Experts()/m.Families()
			gallery.Columns = append(gallery.Columns, expertColumn(m, (n%m.Families()+1)*each-1-n/m.Families()))
		}
		return picture.Titled{
			Title: "Experts", Picture: gallery,
			Caption: fmt.Sprintf("Typical patch and filters of %d of the %d", min(handful, m.Experts()), m.Experts()),
		}
	}}
}

func expertColumn(m *superres.Mixture, expert int) picture.GalleryColumn {
	p, column := m.Picture(expert), picture.GalleryColumn{Caption: strconv.Itoa(expert + 1)}
	var swatch []float32
	for _, shade := range expertColour(m, expert) {
		swatch = append(swatch, slices.Repeat([]float32{float32(shade)}, p.Side*p.Side)...)
	}
	data.FromRGB(swatch)
	for _, values := range append([][]float32{swatch, p.Typical}, p.Filters[:]...) {
		column.Images = append(column.Images, picture.Matrix{Rows: p.Side, Cols: p.Side, Data: values})
	}
	return column
}

// expertColour gives each family a hue, which grows from grey with the contrast of the expert's patches.
func expertColour(m *superres.Mixture, expert int) (rgb [3]float64) {
	each := m.Experts() / m.Families()
	hue, strength := float64(m.FamilyOf(expert))/float64(m.Families()), float64(expert%each+1)/float64(each)
	for i := range rgb {
		rgb[i] = 0.55 + 0.45*strength*strength*math.Cos(2*math.Pi*(hue-float64(i)/3))
	}
	return rgb
}

// ByExpert colours a region of the input by the expert that each pixel is given to first.
func (v View) ByExpert(region image.Rectangle, m *superres.Mixture) picture.Version {
	input, tinted := part(v.input(), region), image.NewRGBA(image.Rectangle{Max: region.Size()})
	for i, expert := range m.Choices(input) {
		x, y := i%region.Dx(), i/region.Dx()
		grey := color.GrayModel.Convert(input.At(input.Bounds().Min.X+x, input.Bounds().Min.Y+y)).(color.Gray)
		for channel, shade := range expertColour(m, expert) {
			tinted.Pix[4*i+channel] = uint8(min(shade*(170+0.6*float64(grey.Y)), 255))
		}
		tinted.Pix[4*i+3] = 0xff
	}
	piece := picture.Piece{Image: tinted, Over: image.Rectangle{region.Min.Mul(2), region.Max.Mul(2)}}
	return picture.Version{Label: "Coloured by expert", Pieces: []picture.Piece{piece, v.enlarged()}}
}
