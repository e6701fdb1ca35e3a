package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color/palette"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

var encoders = map[string]func(io.Writer, image.Image) error{
	".png": png.Encode, ".bmp": bmp.Encode,
	".jpg": func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
	".tif": func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) },
}

// throughFile writes a picture with the metadata, and reads that back.
func throughFile(t *testing.T, m Metadata, extension string, grey bool) Metadata {
	t.Helper()
	var img image.Image = image.NewNRGBA(image.Rect(0, 0, 5, 3))
	if grey {
		img = image.NewGray(img.Bounds())
	}
	var plain, whole bytes.Buffer
	copier, err := m.Copier(extension, grey)
	if err != nil || encoders[extension](&plain, img) != nil || copier(&whole, &plain) != nil {
		t.Fatalf("cannot write %s: %v", extension, err)
	}
	f, err := Read(&whole)
	if err != nil {
		t.Fatal(extension, err)
	}
	if _, err := f.Decode(); err != nil || !f.Single() {
		t.Fatal(extension, err)
	}
	read, err := f.Metadata()
	if err != nil {
		t.Fatal(extension, err)
	}
	return read
}

func numbers(values ...uint32) (content []byte) {
	for _, v := range values {
		content = binary.BigEndian.AppendUint32(content, v)
	}
	return content
}

var adobeRGB = Metadata{gamma: numbers(45471), chromaticities: numbers(31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000)}

func TestProfileAndPrintedSizeSurviveEachFormat(t *testing.T) {
	profile, _ := adobeRGB.profileFor(false)
	profile = append(profile, bytes.Repeat([]byte("longer than one segment of JPEG "), 5000)...)
	for extension := range encoders {
		m := Metadata{Across: 300, Down: 150}
		if extension != ".bmp" {
			m.profile = profile
		}
		got := throughFile(t, m.Enlarged(2), extension, false)
		if !bytes.Equal(got.profile, m.profile) || math.Abs(got.Across-600) > 0.02 || math.Abs(got.Down-300) > 0.02 {
			t.Errorf("%s has %g×%g to the inch, and a profile of %d bytes", extension, got.Across, got.Down, len(got.profile))
		}
		if got := throughFile(t, Metadata{}, extension, true); got.hasSize() || got.profile != nil {
			t.Errorf("%s makes up %+v", extension, got)
		}
	}
}

func TestGammaAndChromaticitiesBecomeAProfileOutsidePNG(t *testing.T) {
	if got := throughFile(t, adobeRGB, ".png", false); !bytes.Equal(got.gamma, adobeRGB.gamma) || got.profile != nil {
		t.Errorf("PNG has %+v", got)
	}
	got := throughFile(t, adobeRGB, ".jpg", false)
	for i, want := range []float64{0.60974, 0.31111, 0.01947} { // the red of Adobe RGB (1998)
		if red := fixedAt(tagOf(got.profile, "rXYZ"), uint32(8+4*i)); !(math.Abs(red-want) < 2e-4) {
			t.Errorf("red has %g for %g", red, want)
		}
	}
	linear := throughFile(t, Metadata{gamma: numbers(100_000)}, ".tif", true)
	if coloured := throughFile(t, linear, ".png", false); spaceOf(linear.profile) != "GRAY" || spaceOf(coloured.profile) != "RGB" ||
		lightAtHalf(tagOf(coloured.profile, "bTRC")) != 0.5 {
		t.Error("a linear curve is lost on the way from grey to colour")
	}
}

func TestAFormatThatWouldChangeTheColoursIsRefused(t *testing.T) {
	for _, extension := range []string{".bmp", ".gif", ".ppm"} {
		for i, m := range []Metadata{{gamma: numbers(45455)}, adobeRGB, {gamma: numbers(100_000)}} {
			if _, err := m.Copier(extension, false); (err == nil) != (i == 0) {
				t.Errorf("%s, case %d: %v", extension, i, err)
			}
		}
	}
}

func TestFramesAreCounted(t *testing.T) {
	animation := gif.GIF{LoopCount: -1}
	for frames := 1; frames < 4; frames++ {
		animation.Image = append(animation.Image, image.NewPaletted(image.Rect(0, 0, 40, 30), palette.Plan9))
		animation.Delay = append(animation.Delay, frames-1)
		var file bytes.Buffer
		if err := gif.EncodeAll(&file, &animation); err != nil {
			t.Fatal(err)
		}
		if f, err := Read(&file); err != nil || framesOfGIF(f.content) != frames || f.Single() != (frames == 1) || f.MorePages != (frames > 1) {
			t.Errorf("%d frames are miscounted (%v)", frames, err)
		}
	}
}
