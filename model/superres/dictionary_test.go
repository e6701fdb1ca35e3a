package superres

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"image/color"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/data/npz"
	"kronoscope/model/internal/kernel"
)

func TestLearningFindsPlantedAtoms(t *testing.T) {
	rng, planted, patches := rand.New(rand.NewPCG(5, 6)), newMatrix(24, 30), newMatrix(4000, 30)
	for i := range planted.Data {
		planted.Data[i] = float32(rng.NormFloat64())
	}
	kernel.Orthonormalise(planted)
	for i := range patches.Rows {
		for range 3 {
			kernel.AddScaled(patches.Row(i), float32(rng.NormFloat64()/2), planted.Row(rng.IntN(planted.Rows)))
		}
	}
	atoms := must(learnAtoms(t.Context(), patches, Options{Atoms: 48, Epochs: 30}, nil))
	found := 0
	for k := range planted.Rows {
		var nearest float64
		for i := range atoms.Rows {
			nearest = max(nearest, math.Abs(float64(kernel.Dot(planted.Row(k), atoms.Row(i)))))
		}
		if nearest > 0.95 {
			found++
		}
	}
	if found < 22 { // a local minimum may miss one or two
		t.Errorf("%d of %d were found", found, planted.Rows)
	}
}

func TestSparseCodingDoesNotDependOnTheThreads(t *testing.T) {
	var last [2]int64
	progress := func(_ string, done, total int64) { last = [2]int64{done, total} }
	one, three := must(LearnDictionary(t.Context(), "", Options{Atoms: 32, Epochs: 1, Threads: 1}, progress)), smallDictionary()
	if !slices.Equal(one.features.Data, three.features.Data) || !slices.Equal(one.residuals.Data, three.residuals.Data) {
		t.Error("the atoms differ")
	}
	if last[0] != last[1] || last[1] < 10 {
		t.Errorf("progress ended at %v", last)
	}
}

func TestSparseCodingBeatsBicubicAndKeepsFlatFlat(t *testing.T) {
	psnr := func(u Upscaler) float64 { return must(u.Measure(t.Context(), face(96, 96), 2)).PSNR }
	u := smallDictionary().Upscaler()
	u.NoBackProjection = true
	if got, bicubic := psnr(u), psnr(Upscaler{}); got < bicubic+0.3 { // with only 32 atoms
		t.Errorf("it has %.2f dB, and bicubic %.2f", got, bicubic)
	}
	if detail := must(u.detail(t.Context(), lumaOf(filled(9, 7, color.Gray{Y: 90})), nil)); kernel.MaxAbs(detail.pix) != 0 {
		t.Errorf("a flat image gains %v", detail.pix)
	}
}

func TestLearningStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	batches := 0
	_, err := LearnDictionary(ctx, "", Options{Atoms: 8}, func(stage string, _, _ int64) {
		if stage == LearningStage {
			batches++
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || batches != 1 {
		t.Errorf("after %d batches: %v", batches, err)
	}
}

func TestFlatPhotographsTeachNoDictionary(t *testing.T) {
	path := filepath.Join(t.TempDir(), "wall.png")
	if err := Save(t.Context(), path, filled(20, 20, color.White), data.Metadata{}); err != nil {
		t.Fatal(err)
	}
	if _, err := LearnDictionary(t.Context(), path, Options{}, nil); err == nil || !strings.Contains(err.Error(), "flat") {
		t.Errorf("got %v", err)
	}
}

func TestADictionaryComesBackFromItsFile(t *testing.T) {
	d, path := smallDictionary(), filepath.Join(t.TempDir(), "d.npz")
	if err := d.Save(path); err != nil {
		t.Fatal(err)
	}
	if got := must(OpenDictionary(path)); !reflect.DeepEqual(got, d) || !SparseCoding.Wrote(path) {
		t.Errorf("got %+v", got.origin)
	}
}

func TestTheFirstFormatOfDictionaryStillUpscales(t *testing.T) {
	d := must(OpenDictionary("testdata/dictionary-1.npz"))
	got := must(d.Upscaler().Measure(t.Context(), face(96, 96), 2)).PSNR
	if math.Abs(got-32.875) > 0.01 || d.Atoms() != 16 || d.Data() != "embedded photographs" {
		t.Errorf("%d atoms from %s give %.3f dB", d.Atoms(), d.Data(), got)
	}
}

func TestFaultyDictionariesAreRefusedByName(t *testing.T) {
	file := func(record string, residuals int, value float32) []byte {
		var content bytes.Buffer
		archive := zip.NewWriter(&content)
		if record != "" {
			must(must(archive.Create("dictionary.json")).Write([]byte(record)))
		}
		must(0, errors.Join(
			npz.Write(archive, "features", featuresShape(2), make([]float32, 2*atomFeatures)),
			npz.Write(archive, "residuals", residualsShape(residuals), slices.Repeat([]float32{value}, residuals*atomArea)),
			archive.Close(),
		))
		return content.Bytes()
	}
	const sound = `{"format": 1, "lambda": 0.1}`
	for want, content := range map[string][]byte{
		"newer Kronoscope":        file(`{"format": 2, "lambda": "other"}`, 2, 0),
		"has no dictionary.json":  file("", 2, 0),
		"lambda above 0":          file(`{"format": 1}`, 2, 0),
		"residuals has the shape": file(sound, 3, 0),
		"not a finite number":     file(sound, 2, float32(math.NaN())),
		"cut short":               file(sound, 2, 0)[:200],
	} {
		path := filepath.Join(t.TempDir(), "d.npz")
		must(0, os.WriteFile(path, content, 0o644))
		if _, err := OpenDictionary(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
