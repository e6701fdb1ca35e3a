package data

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"kronoscope/data/npz"
)

func painted(rows, cols int, at func(row, col int) color.Color) *image.NRGBA64 {
	img := image.NewNRGBA64(image.Rect(0, 0, cols, rows))
	for i := range rows * cols {
		img.Set(i%cols, i/cols, at(i/cols, i%cols))
	}
	return img
}

func saved(t *testing.T, dir, name string, write func(io.Writer) error) string {
	t.Helper()
	var content bytes.Buffer
	if err := write(&content); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, content.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func savedPNG(t *testing.T, dir, name string, img image.Image) string {
	t.Helper()
	return saved(t, dir, name, func(w io.Writer) error { return png.Encode(w, img) })
}

func pixelsOf(set *Set, i int) []float32 {
	pixels := make([]float32, set.Rows*set.Cols)
	set.Image(i, pixels)
	return pixels
}

func within(a, b []float32, tolerance float64) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Abs(float64(x-y)) <= tolerance })
}

// shade varies smoothly, and differently in each channel.
func shade(row, col int) color.RGBA {
	return color.RGBA{uint8(200 - 4*row), uint8(40 + 3*col), uint8(90 + row + col), 255}
}

func TestEveryFormatOpensInJPEGsLayers(t *testing.T) {
	const rows, cols, count = 8, 10, 6
	img, paletted := image.NewRGBA(image.Rect(0, 0, cols, rows)), image.NewPaletted(image.Rect(0, 0, cols, rows), nil)
	want, interleaved, planar := make([]float32, 3*rows*cols), []float32{}, make([]float32, 3*rows*cols)
	for i := range rows * cols {
		c := shade(i/cols, i%cols)
		img.Set(i%cols, i/cols, c)
		paletted.Palette, paletted.Pix[i] = append(paletted.Palette, c), uint8(i)
		y, cb, cr := color.RGBToYCbCr(c.R, c.G, c.B)
		want[i], want[rows*cols+i], want[2*rows*cols+i] = float32(y)/255, 0.5+(float32(cb)-128)/255, 0.5+(float32(cr)-128)/255
		interleaved = append(interleaved, float32(c.R), float32(c.G), float32(c.B))
		planar[i], planar[rows*cols+i], planar[2*rows*cols+i] = float32(c.R), float32(c.G), float32(c.B)
	}
	array := func(values []float32, shape ...int) func(io.Writer) error {
		return func(w io.Writer) error {
			archive := zip.NewWriter(w)
			defer archive.Close()
			return npz.Write(archive, "X", shape, slices.Repeat(values, count))
		}
	}
	text := func(format string, args ...any) func(io.Writer) error {
		return func(w io.Writer) error {
			_, err := fmt.Fprintf(w, format, args...)
			return err
		}
	}
	numbers := strings.Trim(fmt.Sprint(interleaved), "[]") + "\n"
	for name, write := range map[string]func(io.Writer) error{
		"a.png": func(w io.Writer) error { return png.Encode(w, img) },
		"deep.png": func(w io.Writer) error {
			return png.Encode(w, painted(rows, cols, func(r, c int) color.Color { return shade(r, c) }))
		},
		"a.bmp":     func(w io.Writer) error { return bmp.Encode(w, img) },
		"a.tif":     func(w io.Writer) error { return tiff.Encode(w, img, nil) },
		"a.gif":     func(w io.Writer) error { return gif.Encode(w, paletted, nil) },
		"a.jpg":     func(w io.Writer) error { return jpeg.Encode(w, img, &jpeg.Options{Quality: 100}) },
		"a.ppm":     text("P3 %d %d 255\n%s", cols, rows, numbers),
		"last.npz":  array(interleaved, count, rows, cols, 3),
		"first.npz": array(planar, count, 3, rows, cols),
		"flat.npz":  array(interleaved, count, 3*rows*cols),
		"a.txt":     text("%s", strings.Repeat(numbers, count)),
	} {
		src, tolerance := Source{Data: saved(t, t.TempDir(), name, write), Colour: true}, 0.6/255
		switch name {
		case "a.jpg":
			tolerance = 4.0 / 255
		case "flat.npz", "a.txt":
			src.Shape = Size{rows, cols}
		}
		d := mustOpen(t, src)
		if d.Kind != Colour || d.Channels != 3 || d.All.ImageSize() != (Size{rows, cols}) || !within(pixelsOf(d.All, 0), want, tolerance) {
			t.Errorf("%s opened as %q of %v: %v", name, d.Kind, d.All.ImageSize(), pixelsOf(d.All, 0)[:4])
		}
	}
}

func TestGreyAmongColourHasNoColour(t *testing.T) {
	dir := t.TempDir()
	grey := painted(6, 6, func(row, _ int) color.Color { return color.Gray{uint8(40 * row)} })
	savedPNG(t, dir, "grey.png", grey)
	plain, asked := mustOpen(t, Source{Data: dir}), mustOpen(t, Source{Data: dir, Colour: true})
	if asked.Kind == Colour || asked.Fingerprint() != plain.Fingerprint() ||
		!strings.Contains(fmt.Sprint(asked.Warnings), "are grey, so --colour") {
		t.Errorf("grey data opened as %q, with warnings %q", asked.Kind, asked.Warnings)
	}
	lifted, err := OpenAs(t.Context(), Source{Data: dir}, Form{Size: Size{6, 6}, Colour: true}, nil)
	if err != nil {
		t.Fatal(err)
	}
	savedPNG(t, dir, "red.png", painted(12, 12, func(int, int) color.Color { return color.RGBA{255, 0, 0, 255} }))
	mixed := mustOpen(t, Source{Data: dir, Colour: true, Size: Size{6, 6}})
	want := append(pixelsOf(plain.All, 0), slices.Repeat([]float32{0.5}, 72)...)
	if !slices.Equal(pixelsOf(mixed.All, 0), want) || !slices.Equal(pixelsOf(lifted.All, 0), want) || lifted.Kind != Colour {
		t.Errorf("the grey image is %v among colour ones, and %v for a colour model", pixelsOf(mixed.All, 0), pixelsOf(lifted.All, 0))
	}
}

func TestColourIsExportedAsRedGreenAndBlue(t *testing.T) {
	img := painted(5, 7, func(row, col int) color.Color { return shade(row, col) })
	d := mustOpen(t, Source{Data: savedPNG(t, t.TempDir(), "a.png", img), Colour: true})
	var content bytes.Buffer
	if err := d.All.WriteNPZ(&content); err != nil {
		t.Fatal(err)
	}
	archive, _ := zip.NewReader(bytes.NewReader(content.Bytes()), int64(content.Len()))
	arrays, err := npz.ReadArrays(archive, 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	var want []float32
	for i := range 5 * 7 {
		c := shade(i/7, i%7)
		want = append(want, float32(c.R)/255, float32(c.G)/255, float32(c.B)/255)
	}
	if X := arrays[0]; !slices.Equal(X.Shape, []int{1, 5, 7, 3}) || !within(X.Values, want, 1e-6) {
		t.Errorf("X is %v: %v", X.Shape, X.Values[:6])
	}
}

func BenchmarkColourImage(b *testing.B) {
	set, image := &Set{Rows: 96, Cols: 32, rgb: make([]uint8, 96*32), colour: true}, make([]float32, 96*32)
	for b.Loop() {
		set.Image(0, image)
	}
}
