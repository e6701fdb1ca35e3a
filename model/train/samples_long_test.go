//go:build long

package train

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model/metric"
)

// Default settings must suit whatever people bring: few images or many, small or large.
func TestLongDefaultsComeNearTheLimitOnEverySample(t *testing.T) {
	folder := os.Getenv("KRONOSCOPE_TEST_DATA")
	if folder == "" {
		t.Skip("KRONOSCOPE_TEST_DATA is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "samples", "*"))
	if len(paths) == 0 {
		t.Fatal("there are no samples")
	}
	for _, path := range paths {
		if strings.Contains(path, "v73") { // HDF5, which is not read
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			d, err := data.Open(t.Context(), data.Source{Data: path}, nil)
			must(t, err)
			s, err := Resolve(d, Choice{"hidden", data.Size{Rows: d.All.Rows / 2, Cols: d.All.Cols / 2}.String()})
			must(t, err)
			r, parts := opened(t)(New(d, s, Options{Threads: 1, NoCurve: true})).Train(t.Context(), nil), s.Split(d)
			got, err := metric.ReconstructionError(t.Context(), r.Model, parts.Test, 1)
			must(t, err)
			limit, err := metric.LinearLimit(t.Context(), r.Model.Shape(), parts.Train, parts.Test, 1)
			must(t, err)
			t.Logf("error %.4f, %.2f times the limit", got, got/limit)
			if got > 1.2*limit {
				t.Fail()
			}
		})
	}
}
