package train

import (
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"kronoscope/data"
)

// coherence is 1 for a filter whose gradients all have one direction, and near 0 for noise, blobs and tartan.
func coherence(filter []float32, cols int) float64 {
	var xx, yy, xy float64
	for i := range len(filter) - cols {
		if i%cols < cols-1 {
			a, b := float64(filter[i+cols+1]-filter[i]), float64(filter[i+cols]-filter[i+1])
			xx, yy, xy = xx+a*a, yy+b*b, xy+a*b
		}
	}
	return math.Hypot(xx-yy, 2*xy) / (xx + yy)
}

func TestWhitenedPatchesGiveEdgesAndTheirRunPreparesOthersAlike(t *testing.T) {
	d, err := data.Open(t.Context(), data.Source{Data: "photo-patches", Patches: data.Size{Rows: 8, Cols: 8}, Whiten: true}, nil)
	if err != nil {
		t.Fatal(err)
	}
	settings, err := Resolve(d, Choice{"epochs", "15"})
	if err != nil {
		t.Fatal(err)
	}
	trainer, err := New(d, settings, Options{Threads: 1, NoCurve: true})
	if err != nil {
		t.Fatal(err)
	}
	defer trainer.Close()
	path := filepath.Join(t.TempDir(), "run.npz")
	if err := trainer.Train(t.Context(), nil).Save(path); err != nil {
		t.Fatal(err)
	}
	r, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}

	W, _ := r.Model.Array("W")
	oriented := 0
	for filter := range slices.Chunk(W.Values, 64) {
		if coherence(filter, 8) > 0.5 {
			oriented++
		}
	}
	if 2*oriented <= W.Shape[0] {
		t.Errorf("only %d of %d filters are oriented", oriented, W.Shape[0])
	}

	others, err := r.Data.OpenImages(t.Context(), data.Source{Data: "photo-patches"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	want, got := make([]float32, 64), make([]float32, 64)
	d.All.Image(7, want)
	others.All.Image(7, got)
	if !reflect.DeepEqual(r.Data.Whitening, d.Whitening) || !slices.Equal(got, want) {
		t.Errorf("a patch was %v in training, and is now %v", want, got)
	}
}
