package explore

import (
	"encoding/csv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model/train"
)

// bars makes noisy 8×8 images of a row, a column or a diagonal. With lie set, the
// labels are wrong.
func bars(t testing.TB, n int, seed uint64, lie int) *data.Set {
	random := rand.New(rand.NewPCG(seed, 0))
	var pixels []float32
	var labels []int
	for i := range n {
		at := 1 + random.IntN(6)
		for p := range 64 {
			shade := random.Float32() / 3
			if []bool{p/8 == at, p%8 == at, p/8+p%8 == at+3}[i%3] {
				shade += 0.6
			}
			pixels = append(pixels, shade)
		}
		labels = append(labels, (i+lie)%3)
	}
	return must(data.NewSet(data.Size{Rows: 8, Cols: 8}, pixels, labels, []string{"across", "down", "slant"}))(t)
}

func barData(t testing.TB) *data.Dataset {
	return must(data.NewDataset("bars", bars(t, 120, 1, 0), bars(t, 30, 2, 0)))(t)
}

func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// recipe reads "name=value name=value".
func recipe(text string) (r Recipe) {
	for word := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(word, "=")
		r.Choices = append(r.Choices, train.Choice{Name: name, Value: value})
	}
	return r
}

func grid(t testing.TB, text string) (axes []Axis) {
	for word := range strings.FieldsSeq(text) {
		axes = append(axes, must(ParseAxis(word))(t))
	}
	return axes
}

func runSweep(t *testing.T, d *data.Dataset, dir, shared, axes string, seeds int) *Folder {
	t.Helper()
	s := must(NewSweep(d, recipe(shared), grid(t, axes), seeds))(t)
	return must(s.Run(t.Context(), d, dir, SweepOptions{}))(t)
}

func results(t *testing.T, dir string) [][]string {
	t.Helper()
	text := must(os.ReadFile(filepath.Join(dir, "results.csv")))(t)
	return must(csv.NewReader(strings.NewReader(string(text))).ReadAll())(t)
}

func trained(t *testing.T, d *data.Dataset, choices string) *train.Run {
	t.Helper()
	trainer := must(train.New(d, must(train.Resolve(d, recipe(choices).Choices...))(t), train.Options{}))(t)
	defer trainer.Close()
	return trainer.Train(t.Context(), nil)
}

func sameWeights(a, b *train.Run) bool { return reflect.DeepEqual(a.Model.Arrays(), b.Model.Arrays()) }
