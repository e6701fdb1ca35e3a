package superres

import (
	"bufio"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"path/filepath"
	"strings"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

// Encoder returns the function that writes an image in the format that a file's
// name calls for. PNG and TIFF keep everything. The others have 8 bits and no
// alpha, and show white through what was transparent.
func Encoder(name string) (func(io.Writer, image.Image) error, error) {
	var encode func(io.Writer, image.Image) error
	switch strings.ToLower(filepath.Ext(name)) {
	case ".png":
		// On photographs the default level takes several times as long, to save a tenth.
		return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode, nil
	case ".tif", ".tiff":
		return func(w io.Writer, img image.Image) error { return tiff.Encode(w, img, nil) }, nil
	case ".jpg", ".jpeg":
		encode = func(w io.Writer, img image.Image) error { return jpeg.Encode(w, img, &jpeg.Options{Quality: 95}) }
	case ".bmp":
		encode = bmp.Encode
	case ".gif":
		encode = func(w io.Writer, img image.Image) error { return gif.Encode(w, img, nil) }
	case ".pgm":
		encode = encodePGM
	case ".ppm", ".pnm":
		encode = encodePPM
	default:
		return nil, fmt.Errorf("cannot write %s: its name must end in .png, .tif, .jpg, .bmp, .gif, .ppm or .pgm", name)
	}
	return func(w io.Writer, img image.Image) error { return encode(w, onWhite(img)) }, nil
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

func encodePGM(w io.Writer, img image.Image) error {
	grey := toGrey(img)
	if _, err := fmt.Fprintf(w, "P5\n%d %d\n255\n", grey.Rect.Dx(), grey.Rect.Dy()); err != nil {
		return err
	}
	_, err := w.Write(grey.Pix)
	return err
}

func encodePPM(w io.Writer, img image.Image) error {
	out, src, r := bufio.NewWriter(w), rgba64(img), img.Bounds()
	fmt.Fprintf(out, "P6\n%d %d\n255\n", r.Dx(), r.Dy())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			c := src.RGBA64At(x, y)
			_, _ = out.Write(append(out.AvailableBuffer(), uint8(c.R>>8), uint8(c.G>>8), uint8(c.B>>8))) // Flush reports it
		}
	}
	return out.Flush()
}
