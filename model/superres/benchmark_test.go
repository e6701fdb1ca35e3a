package superres

import (
	"image"
	"image/draw"
	"path/filepath"
	"runtime"
	"testing"

	"kronoscope/data"
)

// BenchmarkTraining goes from the embedded photographs to an upscaler.
func BenchmarkTraining(b *testing.B) {
	for b.Loop() {
		must(New(data.SuperResolution, trainOn(must(Patches(b.Context(), data.SuperResolution, "", nil))).Model))
	}
}

// BenchmarkTrainingAccurate learns a mixture from the 69 photographs on one thread, so its time is the processor's.
func BenchmarkTrainingAccurate(b *testing.B) {
	for b.Loop() {
		must(LearnMixture(b.Context(), published(b, "train69"), Options{Seed: 1, Threads: 1}, nil))
	}
}

// BenchmarkTrainingSparse goes from the embedded photographs to a dictionary.
func BenchmarkTrainingSparse(b *testing.B) {
	for b.Loop() {
		must(LearnDictionary(b.Context(), "", Options{Seed: 1}, nil))
	}
}

// mosaic repeats the photograph to fill an image.
func mosaic(w, h int) image.Image {
	img, photograph := image.NewRGBA(image.Rect(0, 0, w, h)), must(Photograph())
	r := photograph.Bounds()
	for y := 0; y < h; y += r.Dy() {
		for x := 0; x < w; x += r.Dx() {
			draw.Draw(img, r.Add(image.Pt(x, y)), photograph, image.Point{}, draw.Src)
		}
	}
	return img
}

// usualMixture has the usual number of experts, from few patches.
func usualMixture(b *testing.B) Upscaler {
	return must(LearnMixture(b.Context(), "", Options{Patches: 300_000}, nil)).Upscaler()
}

func BenchmarkDouble256(b *testing.B) {
	img := mosaic(256, 256)
	for name, u := range map[string]Upscaler{
		"MVGRBM": gaussian(), "MVRBM": bernoulli(),
		"accurate": usualMixture(b), "turned": turnedFit(),
		"sparse": must(LearnDictionary(b.Context(), "", Options{Epochs: 1}, nil)).Upscaler(),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				double(b, u, img)
			}
		})
	}
}

// BenchmarkDouble12Megapixels includes writing the 48 megapixels as a PNG. It
// reports all the memory that the process has had from the system.
func BenchmarkDouble12Megapixels(b *testing.B) {
	u, img := usualMixture(b), mosaic(4000, 3000)
	for b.Loop() {
		if err := Save(b.Context(), filepath.Join(b.TempDir(), "large.png"), double(b, u, img), data.Metadata{}); err != nil {
			b.Fatal(err)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
}
