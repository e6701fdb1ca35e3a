package superres

import (
	"context"
	"errors"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"kronoscope/data"
)

func saved(t *testing.T, extension string, img image.Image) image.Image {
	path := filepath.Join(t.TempDir(), "image"+extension)
	if err := Save(t.Context(), path, img, data.Metadata{}); err != nil {
		t.Fatal(err)
	}
	return must(data.ReadImage(path))
}

func TestEveryFormatReadsBack(t *testing.T) {
	least := map[string]float64{".jpg": 35, ".jpeg": 35, ".gif": 20, ".pgm": 50}
	for _, extension := range Extensions() {
		for _, img := range []image.Image{face(33, 21), toGrey(face(33, 21))} {
			want, lossy := least[extension]
			if !lossy || isGrey(img) && want != 35 {
				want = perfectPSNR
			}
			if got := must(Compare(saved(t, extension, img), img, 0)); got.PSNR < want {
				t.Errorf("%T as %s has %.1f dB", img, extension, got.PSNR)
			}
		}
	}
}

func TestAlphaAndDepthAreKeptOrLaidOnWhite(t *testing.T) {
	img := image.NewNRGBA64(image.Rect(0, 0, 2, 1))
	img.Set(0, 0, color.NRGBA64{1234, 45678, 9, 30001})
	for _, extension := range []string{".png", ".TIF"} {
		if got := saved(t, extension, img); !reflect.DeepEqual(got, img) {
			t.Errorf("%s gives %v", extension, got.At(0, 0))
		}
	}
	if got := color.GrayModel.Convert(saved(t, ".bmp", img).At(1, 0)); got != (color.Gray{Y: 255}) {
		t.Errorf("transparent became %v", got)
	}
}

func TestAFailedSaveLeavesWhatWasThere(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, ctx := range map[string]context.Context{"old.png": cancelled, "old.webp": t.Context()} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte("old"), 0o644); err != nil {
			t.Fatal(err)
		}
		if err := Save(ctx, path, face(9, 9), data.Metadata{}); err == nil || errors.Is(err, context.Canceled) != (ctx == cancelled) {
			t.Errorf("%s: got %v", name, err)
		}
		if files := must(os.ReadDir(filepath.Dir(path))); len(files) != 1 || string(must(os.ReadFile(path))) != "old" {
			t.Errorf("%s: the folder now holds %v", name, files)
		}
	}
}
