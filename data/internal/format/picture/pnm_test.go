package picture

import (
	"bytes"
	"image"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kronoscope/data/internal/array/arraytest"
)

var netpbm = map[string][]float32{
	"P1 2 2 01\n1 0":                      {1, 0, 0, 1},
	"P2\n# a comment\n2 1 # more\n4\n1 4": {0.25, 1},
	"P3 1 1 255 255 0 0":                  {0.299},
	"P4 2 2\n\x40\x80":                    {1, 0, 0, 1},
	"P5 2 1 255\n\n3":                     {10.0 / 255, 0.2},
	"P5\r\n2 1\r\n255\r\n\x003":           {0, 0.2},
	"P5 1 1 1000\n\x01\xf4":               {0.5},
	"P6 1 1 255\n\x00\xff\x00":            {0.587},
}

func TestNetpbm(t *testing.T) {
	for file, want := range netpbm {
		f, err := Read(strings.NewReader(file))
		if err != nil {
			t.Fatalf("%q: %v", file, err)
		}
		img, err := f.Decode()
		if err != nil {
			t.Fatalf("%q: %v", file, err)
		}
		if got, _ := flatten(img, false); !slices.EqualFunc(got[0].Pixels, want,
			func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
			t.Errorf("%q gave %v, want %v", file, got[0].Pixels, want)
		}
	}
}

// FuzzDecode starts from the formats that we parse ourselves: Netpbm and EXIF.
func FuzzDecode(f *testing.F) {
	for file := range netpbm {
		f.Add([]byte(file))
	}
	f.Add([]byte("\xff\xd8\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08" +
		"\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"))
	paths, _ := filepath.Glob("../../ingest/testdata/*/*.tif")
	for _, path := range append(paths, "../../ingest/testdata/cases/exif.png", "../../ingest/testdata/cases/exif.webp") {
		f.Add(arraytest.Load(f, path))
	}
	for extension, encode := range encoders {
		var plain, whole bytes.Buffer
		copier, err := adobeRGB.Copier(extension, false)
		if err == nil && encode(&plain, image.NewNRGBA(image.Rect(0, 0, 5, 3))) == nil && copier(&whole, &plain) == nil {
			f.Add(whole.Bytes())
		}
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		readDirectories(jpegExif(content))
		file, err := Read(bytes.NewReader(content))
		if err != nil || file.Rows*file.Cols > 1<<16 {
			return
		}
		file.Single()
		if m, err := file.Metadata(); err == nil {
			_, _ = m.Copier(".bmp", len(content)%2 == 0) // which parses the profile
		}
		if img, err := file.DecodePage(file.Pages() - 1); err == nil {
			if pixels := Shrink(img, img.Bounds(), 3, 2, false).Planes[0].Pixels; !(slices.Min(pixels) >= 0 && slices.Max(pixels) <= 1) {
				t.Fatalf("pixels %v", pixels)
			}
		}
	})
}
