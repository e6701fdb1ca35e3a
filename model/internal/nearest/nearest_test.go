package nearest

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"kronoscope/model/internal/kernel"
)

func held(m kernel.Matrix) Rows {
	return Rows{m.Rows, m.Cols, func(dst kernel.Matrix, from int) { copy(dst.Data, m.Data[from*m.Cols:(from+dst.Rows)*m.Cols]) }}
}

func drawn(rows, cols int, draw func(i, j int) float64) kernel.Matrix {
	m := newMatrix(rows, cols)
	for at := range m.Data {
		m.Data[at] = float32(draw(at/cols, at%cols))
	}
	return m
}

// expectNearest compares with a brute force in float64. Only rounding may excuse another answer.
func expectNearest(t *testing.T, gallery, queries kernel.Matrix, found []int) {
	t.Helper()
	distances := make([]float64, gallery.Rows)
	for q := range queries.Rows {
		query := queries.Row(q)
		for g := range distances {
			var sum float64
			for k, v := range gallery.Row(g) {
				d := float64(v) - float64(query[k])
				sum += d * d
			}
			distances[g] = sum
		}
		best, got := slices.Min(distances), distances[found[q]]
		if want := slices.Index(distances, best); found[q] != want && (got == best || got > best*(1+1e-6)) {
			t.Fatalf("query %d: found row %d at %g, want row %d at %g", q, found[q], got, want, best)
		}
	}
}

func TestAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fading := func(_, j int) float64 { return random.NormFloat64() * math.Pow(0.7, float64(j*7%41)) }
	cases := []struct {
		name string
		draw func(i, j int) float64
		axes bool // whether the search should choose to use some
	}{
		{"structured", fading, true},
		{"far from the origin", func(i, j int) float64 { return 1000 + fading(i, j) }, true},
		{"huge", func(i, j int) float64 { return 1e15 * fading(i, j) }, true},
		{"tiny", func(i, j int) float64 { return 1e-12 * fading(i, j) }, true},
		{"distant clusters", func(i, j int) float64 { return float64(i%3)*1e4 + fading(i, j) }, true},
		{"few axes and many ties", func(_, j int) float64 { return float64(random.IntN(6) * max(0, 1-j/5)) }, true},
		{"noise", func(int, int) float64 { return random.NormFloat64() }, false},
		{"all alike", func(int, int) float64 { return 0.3 }, false},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			width := 41
			if !c.axes || c.name == "structured" {
				width = 3 * mostAxes // the axes cannot span it
			}
			gallery, queries := drawn(2500, width, c.draw), drawn(401, width, c.draw)
			if s := fitSpace(held(gallery), held(queries)); (s.axes.Cols > 0) != c.axes {
				t.Errorf("chose %d axes", s.axes.Cols)
			}
			found, err := FindRows(t.Context(), held(gallery), held(queries), 1)
			if err != nil {
				t.Fatal(err)
			}
			expectNearest(t, gallery, queries, found)

			again, err := find(t.Context(), held(gallery), held(queries), 3, budget{20000, 9000})
			if err != nil || !slices.Equal(again, found) {
				t.Errorf("three threads and little memory found other rows (error %v)", err)
			}
		})
	}
}

func TestSmallShapesUnderEveryKernel(t *testing.T) {
	defer kernel.Use(kernel.Name()) //nolint:errcheck // it is in use now
	random := rand.New(rand.NewPCG(3, 4))
	draw := func(int, int) float64 { return float64(random.IntN(4)) }
	for _, name := range kernel.Available() {
		_ = kernel.Use(name)
		for _, shape := range [][3]int{{1, 1, 1}, {5, 0, 3}, {5, 2, 0}, {63, 25, 2}, {513, 193, 7}, {70, 3, 5000}, {2049, 256, 17}} {
			gallery, queries := drawn(shape[0], shape[2], draw), drawn(shape[1], shape[2], draw)
			found, err := FindRows(t.Context(), held(gallery), held(queries), 0)
			if err != nil || len(found) != queries.Rows {
				t.Fatalf("%s, %v: %d results, error %v", name, shape, len(found), err)
			}
			expectNearest(t, gallery, queries, found)
		}
	}
}

func TestRefusals(t *testing.T) {
	ramp := func(i, j int) float64 { return float64(i ^ j) }
	good := drawn(2100, 20, ramp)
	for _, bad := range []float64{math.NaN(), math.Inf(-1), 1e30} {
		for _, at := range []int{0, len(good.Data) - 1} {
			notFinite := drawn(2100, 20, ramp)
			notFinite.Data[at] = float32(bad)
			for _, pair := range [][2]kernel.Matrix{{good, notFinite}, {notFinite, good}} {
				if _, err := FindRows(t.Context(), held(pair[0]), held(pair[1]), 0); !errors.Is(err, ErrNotFinite) {
					t.Errorf("%g at %d: error %v", bad, at, err)
				}
			}
		}
	}
	for _, gallery := range []kernel.Matrix{drawn(0, 20, ramp), drawn(9, 21, ramp)} {
		if _, err := FindRows(t.Context(), held(gallery), held(good), 0); err == nil {
			t.Errorf("a gallery of %d×%d was searched", gallery.Rows, gallery.Cols)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancelling := held(good)
	cancelling.Fill = func(dst kernel.Matrix, from int) { held(good).Fill(dst, from); cancel() }
	_, err := find(ctx, cancelling, held(good), 0, budget{9000, 9000})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: error %v", err)
	}
	cancel()
}

func digits(b *testing.B, name string) kernel.Matrix {
	root := os.Getenv("KRONOSCOPE_TEST_DATA")
	if root == "" {
		b.Skip("KRONOSCOPE_TEST_DATA is not set")
	}
	file, err := os.Open(filepath.Join(root, "mnist", name+"-images-idx3-ubyte.gz"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		b.Fatal(err)
	}
	raw, err := io.ReadAll(unzipped)
	if err != nil {
		b.Fatal(err)
	}
	return drawn(len(raw)/784, 784, func(i, j int) float64 { return float64(raw[16+784*i+j]) / 255 })
}

func BenchmarkMNIST(b *testing.B) {
	gallery, queries := digits(b, "train"), digits(b, "t10k")
	random := rand.New(rand.NewPCG(5, 6))
	normal := func(int, int) float64 { return random.NormFloat64() / 2 }
	weights := drawn(225, 784, normal)
	run := func(name string, gallery, queries kernel.Matrix) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := FindRows(b.Context(), held(gallery), held(queries), 0); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(fitSpace(held(gallery), held(queries)).axes.Cols), "axes")
		})
	}
	run("pixels", gallery, queries)
	gallery, queries = along(gallery, weights), along(queries, weights)
	run("linear", gallery, queries)
	kernel.Sigmoid(gallery.Data, gallery.Data)
	kernel.Sigmoid(queries.Data, queries.Data)
	run("sigmoid", gallery, queries)
	run("noise", drawn(60000, 225, normal), drawn(10000, 225, normal))
}
