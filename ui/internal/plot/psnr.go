package plot

import (
	"fmt"
	"image"
	"math"
	"strconv"

	"kronoscope/model"
	"kronoscope/model/superres"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

// Measured is the part of a photograph that a curve of this kind of model is measured on: all of it, or its middle.
func (p *Photograph) Measured(kind model.Kind) image.Image {
	side := mostSide
	if !(model.Shape{Kind: kind}).Linear() { // it infers patch by patch, which is slow
		side /= 2
	}
	return part(p.Whole, around(p.Whole, side, p.Whole.Bounds().Size().Div(2)))
}

// Levels are what a PSNR curve is drawn against, beside bicubic. Zero is not known.
type Levels struct{ LeastSquares, SparseCoding, Mixture float64 }

// DrawPSNR shows a curve on a photograph, as far as the live run r has come.
func DrawPSNR(c *superres.Curve, photograph *Photograph, r *train.Run, levels Levels) picture.Titled {
	t := picture.Titled{Title: "PSNR", Caption: "Luma of " + photograph.Name + ", halved and doubled"}
	if math.IsNaN(c.Bicubic) {
		return picture.Titled{Title: t.Title, Picture: picture.Message("This photograph is too small to halve and measure.")}
	}
	if size := c.Truth.Bounds().Size(); size != photograph.Whole.Bounds().Size() {
		t.Caption += "; its middle " + dimensions(size)
	}
	alone, projected := picture.Series{Name: r.Settings.Model.Title()}, picture.Series{Name: "back-projected", Colour: 1}
	for _, p := range c.UpTo(r) {
		alone.X, alone.Y, projected.Y = append(alone.X, p.Epoch), append(alone.Y, p.Alone), append(projected.Y, p.Projected)
	}
	projected.X = alone.X
	chart := picture.Chart{
		Series: []picture.Series{alone, projected}, XLabel: "epoch", YLabel: "dB", XMax: r.Epoch(), Marks: Marks(r),
		Limits: []picture.Limit{{Name: fmt.Sprintf("bicubic, %.2f", c.Bicubic), Y: c.Bicubic}},
	}
	for _, level := range []picture.Limit{
		{Name: "least squares", Y: levels.LeastSquares},
		{Name: "sparse coding", Y: levels.SparseCoding},
		{Name: "mixture", Y: levels.Mixture},
	} {
		if level.Y > 0 {
			chart.Limits = append(chart.Limits, picture.Limit{Name: fmt.Sprintf("%s, %.2f", level.Name, level.Y), Y: level.Y})
		}
	}
	t.Picture = chart
	return t
}

// PSNRSummary says in a sentence how the last point stands, or is empty.
func PSNRSummary(c *superres.Curve) string {
	if len(c.Points) == 0 || math.IsNaN(c.Points[len(c.Points)-1].Alone) {
		return ""
	}
	p := c.Points[len(c.Points)-1]
	return fmt.Sprintf("At epoch %.1f the model has %.2f dB, or %.2f back-projected, where bicubic has %.2f.",
		p.Epoch, p.Alone, p.Projected, c.Bicubic)
}

// PSNRTable gives the curve's numbers under a header row.
func PSNRTable(c *superres.Curve) [][]string {
	rows := [][]string{{"step", "epoch", "psnr", "psnr_back_projected", "psnr_bicubic"}}
	for _, p := range c.Points {
		row := []string{strconv.FormatInt(p.Step, 10)}
		for _, v := range []float64{p.Epoch, p.Alone, p.Projected, c.Bicubic} {
			row = append(row, strconv.FormatFloat(v, 'f', 4, 64))
		}
		rows = append(rows, row)
	}
	return rows
}

func dimensions(size image.Point) string { return fmt.Sprintf("%d×%d", size.X, size.Y) }
