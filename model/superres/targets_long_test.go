//go:build long

package superres

import (
	"path/filepath"
	"testing"

	"kronoscope/data"
	"kronoscope/model/train"
)

// tableIII logs the PSNR of the paper's six images, and returns the mean of the
// four that edge handling does not decide.
func tableIII(t *testing.T, u Upscaler) (mean float64) {
	for i, name := range []string{"safari04", "safari16", "lena", "ivytree", "avion", "house"} {
		s := must(u.Measure(t.Context(), must(data.ReadImage(filepath.Join(published(t, "table3"), name+".ppm"))), 0))
		t.Logf("%-9s %.2f dB", name, s.PSNR)
		if i < 4 {
			mean += s.PSNR / 4
		}
	}
	return mean
}

func TestLongPublishedFigures(t *testing.T) {
	d := must(Patches(t.Context(), data.SuperResolution, published(t, "train69"), nil))
	trained := func(d *data.Dataset, choices ...train.Choice) Upscaler {
		return must(New(data.SuperResolution, trainOn(d, choices...).Model))
	}
	alone := func(u Upscaler) Upscaler { return Upscaler{NoBackProjection: true, estimate: u.estimate} }
	mvgrbm, mvrbm := trained(d), trained(d, train.Choice{Name: "model", Value: "mvrbm"})
	bicubicSet5 := set5(t, Upscaler{}).PSNR
	for _, c := range []struct {
		name       string
		u          Upscaler
		set5, four float64 // at least
	}{
		{"bicubic", Upscaler{}, 33.63, 34.2},
		{"back-projection alone", Upscaler{estimate: inference(func([]float32) {}).blend}, bicubicSet5, 34.2},
		{"MVRBM alone", alone(mvrbm), bicubicSet5 + 0.1, 34.3},
		{"MVRBM", mvrbm, bicubicSet5 + 1, 35.2},
		{"MVGRBM alone", alone(mvgrbm), bicubicSet5 + 1, 35.2},
		{"MVGRBM", mvgrbm, 35.10, 35.85},
		{"MVGRBM on the embedded photographs", trained(embeddedPatches()), bicubicSet5 + 1, 35.2},
		{"least squares", must(LeastSquares(d)), 35.10, 35.85},
	} {
		t.Run(c.name, func(t *testing.T) {
			five, four := set5(t, c.u), tableIII(t, c.u)
			t.Logf("mean of four %.2f dB; Set5 %.2f dB, %+.2f over bicubic, SSIM %.4f", four, five.PSNR, five.PSNR-bicubicSet5, five.SSIM)
			if five.PSNR < c.set5 || four < c.four {
				t.Errorf("want %.2f dB on Set5 and %.2f on the four", c.set5, c.four)
			}
		})
	}
}

// reaches logs an upscaler's figures, alone and back-projected, and holds the latter to the targets.
func reaches(t *testing.T, u Upscaler, leastSet5, leastFour float64) {
	five, four := set5(t, u), tableIII(t, u)
	u.NoBackProjection = true
	t.Logf("mean of four %.2f dB; Set5 %.2f dB, SSIM %.4f; Set5 without back-projection %.2f dB",
		four, five.PSNR, five.SSIM, set5(t, u).PSNR)
	if five.PSNR < leastSet5 || four < leastFour {
		t.Errorf("want %.2f dB on Set5 and %.2f on the four", leastSet5, leastFour)
	}
}

func TestLongMixture(t *testing.T) {
	learned := func(path string, o Options) Upscaler { return must(LearnMixture(t.Context(), path, o, nil)).Upscaler() }
	t.Run("RBMs", func(t *testing.T) { reaches(t, learned(published(t, "train69"), Options{Seed: 1}), 36.6, 35.92) })
	t.Run("least squares", func(t *testing.T) {
		reaches(t, learned(published(t, "train69"), Options{Seed: 1, leastSquares: true}), 36.6, 35.92)
	})
	t.Run("RBMs on the embedded photographs", func(t *testing.T) { reaches(t, learned("", Options{Seed: 1}), 36.2, 35.92) })
}

func TestLongTurned(t *testing.T) {
	d := must(Patches(t.Context(), data.TurnedSuperResolution, published(t, "train69"), nil))
	t.Run("least squares", func(t *testing.T) { reaches(t, must(LeastSquares(d)), 35.60, 35.92) })
	t.Run("MVGRBM", func(t *testing.T) { reaches(t, trainAccurate(d), 35.60, 35.92) })
	t.Run("MVGRBM on the embedded photographs", func(t *testing.T) { reaches(t, trainAccurate(embeddedTurned()), 35.60, 35.92) })
}

func TestLongSparseCoding(t *testing.T) {
	for name, path := range map[string]string{"69 photographs": published(t, "train69"), "embedded photographs": ""} {
		t.Run(name, func(t *testing.T) {
			reaches(t, must(LearnDictionary(t.Context(), path, Options{Seed: 1}, nil)).Upscaler(), 35.22, 35.75)
		})
	}
}
