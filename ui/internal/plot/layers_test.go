package plot

import (
	"image/color"
	"math"
	"slices"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/picture"
)

func TestEveryTermOfEveryLayerHasItsPlace(t *testing.T) {
	m := runtest.Trained(t, runtest.ColourBars(t), "terms=2", "hidden=3x4").Model
	U, _ := m.Array("U_3") // 2×3×8
	b := blocksOf(m, "U")
	if got, want := b.values.Row(4 + 1)[2*9:], U.Values[(3+1)*8:][:8]; !slices.Equal(got, want) {
		t.Errorf("the second row of Cr's second term is %v, and shown as %v", want, got)
	}
	if title, tip := b.named("U", picture.HeatMap{}).Title, b.tip(5, 18)[1]; title != "U, 6 of 3×8" ||
		tip != "Cr, term 2, row 2, column 1" {
		t.Errorf("it is called %q, and the cell %q", title, tip)
	}
}

func TestEveryFigureIsDrawnInColour(t *testing.T) {
	d := runtest.ColourBars(t)
	for _, kind := range model.Kinds() {
		r := runtest.Trained(t, d, "model="+string(kind), "epochs=1")
		s := Input{Run: r, Parts: new(r.Settings.Split(d))}
		for _, figure := range Kinds {
			new(picture.Screen).Draw(figure.Draw(s, Options{}), 300, 200, 1)
		}
		if input := Reconstructions.Draw(s, Options{}).Picture.(picture.Gallery).Columns[0].Images[0]; !input.InColour() {
			t.Errorf("%s shows an image as %d×%d", kind, input.Rows, input.Cols)
		}
	}
}

func TestAColourTileHasItsImagesColour(t *testing.T) {
	image := []float32{1, 0.4, 0.2}
	data.FromRGB(image)
	tile := picture.Gallery{
		Rows: []picture.GalleryRow{{}}, Columns: []picture.GalleryColumn{{Images: []picture.Matrix{{Rows: 1, Cols: 1, Data: image}}}},
	}
	if got := new(picture.Screen).Draw(tile, 90, 90, 1).RGBAAt(45, 45); got != (color.RGBA{255, 102, 51, 255}) {
		t.Errorf("it is drawn as %v", got)
	}
}

func TestErrorInColourIsThatOfRedGreenAndBlue(t *testing.T) {
	d := runtest.ColourBars(t)
	r := runtest.Trained(t, d, "preset=features", "hidden=2x2", "epochs=20")
	parts, want := r.Settings.Split(d), 0.0
	for x := range slices.Chunk(metric.Pixels(parts.Test), 3*48) {
		again := r.Model.Reconstruct(x)
		var distance, energy float64
		for _, mix := range [][2]float32{{0, 1.402}, {-0.344136, -0.714136}, {1.772, 0}} { // JPEG's own figures
			for j := range 48 {
				channel := func(v []float32) float64 { return float64(v[j] + mix[0]*(v[48+j]-0.5) + mix[1]*(v[96+j]-0.5)) }
				distance, energy = distance+math.Pow(channel(x)-channel(again), 2), energy+channel(x)*channel(x)
			}
		}
		want += math.Sqrt(distance/energy) / float64(parts.Test.Len())
	}
	got, _ := metric.ReconstructionError(t.Context(), r.Model, parts.Test, 1)
	limit, err := metric.LinearLimit(t.Context(), r.Shape(), parts.Train, parts.Test, 1)
	if err != nil || math.Abs(got-want) > 1e-4 || limit > 1.02*got || limit < got/2 {
		t.Errorf("the error is %v, and should be %v; the limit is %v, %v", got, want, limit, err)
	}
}
