package superres

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"kronoscope/data"
	"kronoscope/data/output"
)

// Extensions lists the endings of the files that [Save] writes. PNG and TIFF
// keep everything. The others have 8 bits, and show white through transparency.
func Extensions() []string {
	return []string{".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp", ".gif", ".ppm", ".pgm"}
}

// Writes reports whether path ends in one of the [Extensions].
func Writes(path string) bool { return slices.Contains(Extensions(), extensionOf(path)) }

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// CheckColours says why [Save] would refuse an enlargement of img, if the format that path ends in would change its colours.
func CheckColours(path string, img image.Image, metadata data.Metadata) error {
	_, err := metadata.Copier(extensionOf(path), isGrey(img))
	return err
}

// Save writes an image and its metadata in the format that path ends in. It replaces
// the file in one step, so that a failure leaves what was there.
func Save(ctx context.Context, path string, img image.Image, metadata data.Metadata) error {
	addMetadata, err := metadata.Copier(extensionOf(path), isGrey(img))
	if err != nil {
		return fmt.Errorf("cannot write the photograph as %s: %w", path, err)
	}
	encoded := piped(ctx, func(w *bufio.Writer) error { return encode(w, extensionOf(path), img) })
	defer encoded.Close()
	r := piped(ctx, func(w *bufio.Writer) error { return addMetadata(w, encoded) })
	defer r.Close()
	if err := output.ReplacePicture(path, r); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

// piped reads what write writes, until ctx is cancelled.
func piped(ctx context.Context, write func(*bufio.Writer) error) io.ReadCloser {
	r, w := io.Pipe()
	go func() {
		defer context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })()
		out := bufio.NewWriterSize(w, 1<<16)
		w.CloseWithError(cmp.Or(write(out), out.Flush(), ctx.Err()))
	}()
	return r
}

// encode may leave a failure to write for w's Flush to report.
func encode(w *bufio.Writer, extension string, img image.Image) error {
	switch extension {
	case ".png":
		// On photographs the default level is much slower, and saves little.
		return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, img)
	case ".tif", ".tiff":
		return tiff.Encode(w, img, nil)
	case ".jpg", ".jpeg":
		return jpeg.Encode(w, onWhite(img), &jpeg.Options{Quality: 95})
	case ".bmp":
		return bmp.Encode(w, onWhite(img))
	case ".gif":
		return gif.Encode(w, paletted(onWhite(img)), nil)
	case ".ppm":
		return encodePPM(w, onWhite(img))
	case ".pgm":
		return encodePGM(w, toGrey(onWhite(img)))
	}
	return fmt.Errorf("its name must end in one of %s", strings.Join(Extensions(), ", "))
}

func onWhite(img image.Image) image.Image {
	if isGrey(img) {
		return toGrey(img)
	}
	flat := image.NewRGBA(img.Bounds())
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, img, flat.Rect.Min, draw.Over)
	return flat
}

func toGrey(img image.Image) *image.Gray {
	grey := image.NewGray(img.Bounds())
	draw.Draw(grey, grey.Rect, img, grey.Rect.Min, draw.Src)
	return grey
}

// paletted spares a grey image the dithering that GIF gives to colour.
func paletted(img image.Image) image.Image {
	grey, ok := img.(*image.Gray)
	if !ok {
		return img
	}
	ramp := make(color.Palette, 256)
	for i := range ramp {
		ramp[i] = color.Gray{Y: uint8(i)}
	}
	return &image.Paletted{Pix: grey.Pix, Stride: grey.Stride, Rect: grey.Rect, Palette: ramp}
}

func encodePGM(w *bufio.Writer, grey *image.Gray) error {
	fmt.Fprintf(w, "P5\n%d\t%d\n255\n", grey.Rect.Dx(), grey.Rect.Dy())
	_, err := w.Write(grey.Pix)
	return err
}

func encodePPM(w *bufio.Writer, img image.Image) error {
	src, r := rgba64(img), img.Bounds()
	fmt.Fprintf(w, "P6\n%d\t%d\n255\n", r.Dx(), r.Dy())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			c := src.RGBA64At(x, y)
			if _, err := w.Write(append(w.AvailableBuffer(), uint8(c.R>>8), uint8(c.G>>8), uint8(c.B>>8))); err != nil {
				return err
			}
		}
	}
	return nil
}
