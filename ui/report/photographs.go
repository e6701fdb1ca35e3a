package report

import (
	"image"
	"image/color"
	"slices"
	"strings"

	"kronoscope/model/study"
	"kronoscope/model/superres"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// patchesAndFilters draws the paper's Figure 3.
func (w *writer) patchesAndFilters(r *train.Run) {
	input := plot.Input{Run: r, Parts: new(r.Settings.Split(w.study.Loaded(study.Train69).Data))}
	patches := plot.Patches.Draw(input, plot.Options{})
	patches.Title = "Figure 3a: training patches, one to a column"
	w.figure("figure-3a", inches(7, 2.8), patches)

	filters := plot.LayerFilters.Draw(input, plot.Options{Page: len(superres.LayerNames())})
	filters.Title = "Figure 3b: MVGRBM's filters"
	w.figure("figure-3b", inches(10, 13), filters)
}

// comparison draws the paper's Figure 4: of the house, or else of the first
// other photograph. Lena is scored, but never shown.
func (w *writer) comparison(photos []scored, methods [methodCount]method) {
	photos = slices.DeleteFunc(photos, func(p scored) bool { return p.Image == nil || strings.HasPrefix(strings.ToLower(p.Name), "len") })
	if len(photos) == 0 {
		return
	}
	photo := photos[max(0, slices.IndexFunc(photos, func(p scored) bool { return p.Name == "house" }))]
	half := superres.Halve(photo.Image)
	truth := luma(photo.Image, half.Bounds().Size().Mul(2))
	versions, captions := []picture.Matrix{truth}, []string{"original"}
	for _, i := range []int{bicubic, sparseCoding, mvrbm, mvgrbm, accurate} {
		if u := methods[i].upscaler; u != nil {
			doubled, err := u.Double(w.ctx, half, nil)
			w.fail(err)
			if err != nil {
				return
			}
			versions = append(versions, luma(doubled, doubled.Bounds().Size()))
			captions = append(captions, methods[i].Model+", "+photo.rows[i].ours()+" dB")
		}
	}

	g := picture.Gallery{Rows: []picture.GalleryRow{{Label: "whole"}, {Label: "detail"}, {Label: "error", Signed: true, Extreme: 0.2}}}
	detail := worstPart(minus(truth, versions[1]))
	for i, v := range versions {
		g.Columns = append(g.Columns,
			picture.GalleryColumn{Images: []picture.Matrix{v, crop(v, detail), crop(minus(truth, v), detail)}, Caption: captions[i]})
	}
	w.figure("figure-4", inches(10.5, 6), picture.Titled{
		Title: "Figure 4: " + photo.Name + ", halved and doubled", Picture: g,
		Caption: "Luma. The detail is where bicubic does worst, and its error is on a scale of ±0.2.",
	})
}

// luma returns the grey levels of so much of an image.
func luma(img image.Image, size image.Point) picture.Matrix {
	m, corner := picture.Matrix{Rows: size.Y, Cols: size.X, Data: make([]float32, size.X*size.Y)}, img.Bounds().Min
	for i := range m.Data {
		m.Data[i] = float32(color.Gray16Model.Convert(img.At(corner.X+i%size.X, corner.Y+i/size.X)).(color.Gray16).Y) / 0xffff
	}
	return m
}

func minus(a, b picture.Matrix) picture.Matrix {
	a.Data = slices.Clone(a.Data)
	for i, v := range b.Data {
		a.Data[i] -= v
	}
	return a
}

func crop(m picture.Matrix, r image.Rectangle) picture.Matrix {
	part := picture.Matrix{Rows: r.Dy(), Cols: r.Dx()}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		part.Data = append(part.Data, m.Row(y)[r.Min.X:r.Max.X]...)
	}
	return part
}

// worstPart is the square of an 8×8 board with the largest error. The outer ones
// are passed over, since there the error is mostly that of the edge.
func worstPart(errors picture.Matrix) (worst image.Rectangle) {
	const board = 8
	w, h, most := errors.Cols/board, errors.Rows/board, float32(-1)
	for row := 1; row < board-1; row++ {
		for col := 1; col < board-1; col++ {
			r, squares := image.Rect(col*w, row*h, (col+1)*w, (row+1)*h), float32(0)
			for _, v := range crop(errors, r).Data {
				squares += v * v
			}
			if squares > most {
				worst, most = r, squares
			}
		}
	}
	return worst
}
