package apply

import (
	"archive/zip"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"kronoscope/data"
	"kronoscope/data/npz"
)

// openStored opens, for the job's run, a file that holds these values.
func openStored(t *testing.T, j Job, values []float32) *data.Dataset {
	t.Helper()
	path, size := filepath.Join(t.TempDir(), "new.npz"), j.Run.Data.Image
	file := must(os.Create(path))(t)
	archive, shape := zip.NewWriter(file), []int{len(values) / j.pixels(), size.Rows, size.Cols}
	if npz.Write(archive, "X", shape, values) != nil || archive.Close() != nil || file.Close() != nil {
		t.Fatal("cannot write", path)
	}
	return must(Open(t.Context(), j.Run, data.Source{Data: path}, nil))(t)
}

// Clipping would bring these bright images nearer to the run's mean image, and yet they have no noise.
func TestUnlikeImagesOnAnotherScaleAreNotTakenForNoisy(t *testing.T) {
	j := clothes(t, 8)
	for _, c := range []struct{ black, white float32 }{{-1, 1}, {-0.5, 0.5}, {-0.875, 1.25}} {
		stored := make([]float32, 20*j.pixels())
		for at := range stored {
			stored[at] = c.black + (c.white-c.black)*[]float32{0, 0.6, 0.6, 0.7, 0.6, 0.6, 1}[at%7]
		}
		if got := openStored(t, j, stored).Levels; float32(got.Black) != c.black || float32(got.White) != c.white {
			t.Errorf("%+v is read as %+v", c, got)
		}
	}
}

func TestNoisyCopiesKeepTheirScaleAndOthersAreConverted(t *testing.T) {
	const side, n = 14, 200
	j, rng := clothes(t, side), rand.New(rand.NewPCG(1, 2))
	for _, own := range []data.Levels{{}, {Greatest: 1, White: 1}, {Greatest: 255, White: 255}} {
		j.Run.Data.Levels = own
		for _, c := range []struct{ noise, black, white float32 }{
			{0, 0, 1}, {0.05, 0, 1}, {0.3, 0, 1}, {0.6, 0, 1}, {0.05, 0, 255}, {0.3, 0, 255}, {0, -1, 1}, {0, -0.8, 2},
		} {
			want, stored := make([]float32, n*side*side), make([]float32, n*side*side)
			for i := range n {
				j.Images.Image(i, want[i*side*side:])
			}
			want[0] = 1 // resizing may have left no pixel white
			for at := range want {
				shade := want[at] + c.noise*float32(rng.NormFloat64())
				want[at], stored[at] = min(max(shade, 0), 1), c.black+shade*(c.white-c.black)
			}
			d, got, worst := openStored(t, j, stored), make([]float32, side*side), 0.0
			for i := range n {
				d.All.Image(i, got)
				for at, shade := range got {
					worst = max(worst, math.Abs(float64(shade-want[i*side*side+at])))
				}
			}
			if worst > 1e-4 || len(d.Warnings) > 0 {
				t.Errorf("%+v under a run of %+v is read as %+v, off by %.3g, with the warnings %q", c, own, d.Levels, worst, d.Warnings)
			}
		}
	}
}
