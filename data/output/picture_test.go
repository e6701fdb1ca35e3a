package output

import (
	"bytes"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"testing/iotest"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

func TestAMarkTellsOurPicturesAndChangesNoPixel(t *testing.T) {
	picture := image.NewGray(image.Rect(0, 0, 300, 300))
	for i := range picture.Pix {
		picture.Pix[i] = uint8(i * i / 7)
	}
	for name, encode := range map[string]func(io.Writer, image.Image) error{
		"png": png.Encode, "bmp": bmp.Encode,
		"jpeg": func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
		"gif":  func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) },
		"tiff": func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) },
	} {
		var plain bytes.Buffer
		path := filepath.Join(t.TempDir(), "picture")
		if encode(&plain, picture) != nil || os.WriteFile(path, plain.Bytes(), 0o600) != nil {
			t.Fatal("cannot write a", name)
		}
		before := KindOf(path)
		if err := ReplacePicture(path, iotest.HalfReader(bytes.NewReader(plain.Bytes()))); err != nil {
			t.Fatal(err)
		}
		marked, _ := os.ReadFile(path)
		got, _, err := image.Decode(bytes.NewReader(marked))
		want, _, _ := image.Decode(&plain)
		if before != Foreign || KindOf(path) != Picture || err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("a %s was %q and is %q; its pixels are the same: %v (%v)",
				name, before, KindOf(path), reflect.DeepEqual(got, want), err)
		}
	}
}
