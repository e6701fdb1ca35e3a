package train_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
)

// writeImages fills dir with three classes of noisy colour images.
func writeImages(t *testing.T, dir string, seed uint64, each, side int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	for class := range 3 {
		folder := filepath.Join(dir, fmt.Sprint("class", class))
		if err := os.MkdirAll(folder, 0o755); err != nil {
			t.Fatal(err)
		}
		for i := range each {
			img := image.NewRGBA(image.Rect(0, 0, side, side))
			for j := range side * side {
				shade := func() uint8 { return uint8(random.IntN(100) + 50*((j/side+class)%3)) }
				img.Set(j%side, j/side, color.RGBA{shade(), shade(), shade(), 255})
			}
			var content bytes.Buffer
			if err := png.Encode(&content, img); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".png")), content.Bytes(), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	return dir
}

func TestOtherTestImagesChangeNeitherWeightsNorCurve(t *testing.T) {
	training := writeImages(t, t.TempDir(), 1, 12, 8)
	tests := []string{writeImages(t, t.TempDir(), 2, 3, 8), writeImages(t, t.TempDir(), 3, 20, 11)}
	for name, source := range map[string]data.Source{
		"plain": {}, "colour": {Colour: true}, "whitened": {Whiten: true}, "resized": {Size: data.Size{Rows: 6, Cols: 7}},
		"patches": {Patches: data.Size{Rows: 4, Cols: 4}}, "all": {Colour: true, Whiten: true, Patches: data.Size{Rows: 4, Cols: 4}},
	} {
		var sets []*data.Dataset
		for _, test := range tests {
			source.Data, source.Test = training, test
			d, err := data.Open(t.Context(), source, nil)
			if err != nil {
				t.Fatal(err)
			}
			sets = append(sets, d)
		}
		for _, kind := range model.Kinds() {
			var runs []*train.Run
			var curves [][]byte
			for _, d := range sets {
				s, err := train.Resolve(d, train.Choice{Name: "model", Value: string(kind)}, train.Choice{Name: "epochs", Value: "2"})
				if err != nil {
					t.Fatal(err)
				}
				trainer, err := train.New(d, s, train.Options{Threads: 1})
				if err != nil {
					t.Fatal(err)
				}
				r := trainer.Train(t.Context(), nil)
				trainer.Close()
				curve := slices.Clone(r.Curve)
				for i := range curve {
					curve[i].Seconds = 0
				}
				text, _ := json.Marshal(curve)
				runs, curves = append(runs, r), append(curves, text)
			}
			if !runs[0].Validates() || runs[0].Step == 0 {
				t.Fatalf("%s, %s: %d steps, and %d validation images", name, kind, runs[0].Step, runs[0].Data.Validation)
			}
			if !reflect.DeepEqual(runs[0].Model.Arrays(), runs[1].Model.Arrays()) || !bytes.Equal(curves[0], curves[1]) {
				t.Errorf("%s, %s: other test images give other weights or another curve", name, kind)
			}
		}
	}
}
