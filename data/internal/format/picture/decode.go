// Package picture decodes image files, turns them grey and resizes them.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"regexp"
	"slices"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"

	"kronoscope/data/internal/limit"
)

type format struct {
	name   string
	magic  *regexp.Regexp // matches the first bytes, with those above 127 shown as "?"
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
	exif   func(file []byte) []byte // nil where the format has none
}

var formats = []format{
	{"PNG", regexp.MustCompile(`^\?PNG\r\n`), png.DecodeConfig, png.Decode, pngExif},
	{"JPEG", regexp.MustCompile(`^\?\?\?`), jpeg.DecodeConfig, jpeg.Decode, jpegExif},
	{"GIF", regexp.MustCompile(`^GIF8[79]a`), gif.DecodeConfig, gif.Decode, nil},
	{"BMP", regexp.MustCompile(`(?s)^BM.{12}[\x0c-\x7c]\x00\x00\x00`), bmp.DecodeConfig, bmp.Decode, nil},
	{"TIFF", regexp.MustCompile(`^(II[*+]\x00|MM\x00[*+])`), tiff.DecodeConfig, tiff.Decode, func(file []byte) []byte { return file }},
	{"WebP", regexp.MustCompile(`(?s)^RIFF.{4}WEBP`), webp.DecodeConfig, decodeWebP, webpExif},
	{"PNM", regexp.MustCompile(`^P[1-6]\s*(#|\s\d)`), pnmConfig, decodePNM, nil},
}

func formatOf(head []byte) (format, bool) {
	ascii := bytes.Clone(head[:min(len(head), 32)])
	for i, c := range ascii {
		if c > 127 {
			ascii[i] = '?'
		}
	}
	i := slices.IndexFunc(formats, func(f format) bool { return f.magic.Match(ascii) })
	if i < 0 || formats[i].name == "JPEG" && !bytes.HasPrefix(head, []byte("\xff\xd8\xff")) {
		return format{}, false
	}
	return formats[i], true
}

// Is recognises an image file by its first bytes.
func Is(head []byte) bool {
	_, known := formatOf(head)
	return known
}

// File is an image file whose header has been checked.
type File struct {
	Rows, Cols int  // once upright
	Deep       bool // more than 8 bits a sample
	MorePages  bool // it has frames, or pages of another size, which are not decoded
	CutShort   bool // its list of pages goes on past its end

	content     []byte
	format      format
	orientation int
	pages       []directory // of a TIFF file
}

// Pages returns how many images the file gives: one, or each page of a TIFF stack.
func (f *File) Pages() int { return max(1, len(f.pages)) }

// Read takes in an image file and checks its header against the limits.
func Read(r io.Reader) (*File, error) {
	content, err := io.ReadAll(io.LimitReader(r, limit.PictureBytes+1))
	if err != nil {
		return nil, err
	}
	if len(content) > limit.PictureBytes {
		return nil, fmt.Errorf("the image file is larger than the limit of %d MiB", limit.PictureBytes>>20)
	}
	format, known := formatOf(content)
	if !known {
		return nil, errors.New("it is not a PNG, JPEG, BMP, TIFF, GIF, WebP or PGM/PPM image")
	}
	var directories []directory
	whole := true
	if format.exif != nil {
		directories, whole = readDirectories(format.exif(content))
	}
	if format.name == "TIFF" {
		if err := checkTIFF(content, directories); err != nil {
			return nil, err
		}
	}
	if format.name == "WebP" && isAnimatedWebP(content) {
		return nil, errors.New("the WebP image is an animation; convert it in a terminal with: magick in.webp -coalesce frame-%d.png")
	}
	config, err := format.config(bytes.NewReader(content))
	if err != nil {
		return nil, format.explain(err)
	}
	switch rows, cols := config.Height, config.Width; {
	case rows < 1 || cols < 1:
		return nil, errors.New("the image has no pixels")
	case rows > limit.PicturePixels/cols:
		return nil, fmt.Errorf("the image is %dx%d, above the limit of %d pixels", rows, cols, limit.PicturePixels)
	case tooTight(rows*cols, len(content)):
		return nil, fmt.Errorf("the header claims %dx%d pixels, but the file has only %d bytes", rows, cols, len(content))
	}
	f := &File{Rows: config.Height, Cols: config.Width, content: content, format: format}
	f.Deep = config.ColorModel == color.Gray16Model || config.ColorModel == color.RGBA64Model || config.ColorModel == color.NRGBA64Model
	f.MorePages = f.animated()
	if directories != nil {
		f.orientation = directories[0].orientation
	}
	if format.name == "TIFF" { // in a JPEG, the second directory is only a thumbnail
		f.keepPages(directories)
		f.CutShort = !whole
	}
	if tooTight(f.Pages()*f.Rows*f.Cols, len(content)) {
		return nil, fmt.Errorf("the header claims %d pages of %dx%d pixels, but the file has only %d bytes",
			f.Pages(), f.Rows, f.Cols, len(content))
	}
	if f.orientation >= firstSideways {
		f.Rows, f.Cols = f.Cols, f.Rows
	}
	return f, nil
}

// TurnedSinceFirstRelease reports whether the image is turned by an orientation that release 0.1 did not read.
func (f *File) TurnedSinceFirstRelease() bool {
	return f.orientation > 1 && (f.format.name == "PNG" || f.format.name == "WebP")
}

// IgnoreOrientation makes the file give its image as it is stored.
func (f *File) IgnoreOrientation() {
	if f.orientation >= firstSideways {
		f.Rows, f.Cols = f.Cols, f.Rows
	}
	f.orientation = 0
}

// KeepFirstPage makes a TIFF stack give one image.
func (f *File) KeepFirstPage() {
	f.MorePages, f.pages = f.MorePages || len(f.pages) > 1, f.pages[:min(len(f.pages), 1)]
}

// tooTight reports whether a header claims more pixels than a real picture of so many bytes could have.
func tooTight(pixels, fileBytes int) bool {
	const smallPicture, pixelsPerByte = 1 << 22, 10_000
	return pixels > smallPicture && pixels/pixelsPerByte > fileBytes
}

func (f *File) keepPages(directories []directory) {
	for i, d := range directories {
		switch {
		case i == 0 || !d.thumbnail && d.rows == f.Rows && d.cols == f.Cols:
			f.pages = append(f.pages, d)
		case !d.thumbnail:
			f.MorePages = true
		}
	}
}

// Decode returns the first image, upright.
func (f *File) Decode() (image.Image, error) { return f.DecodePage(0) }

// DecodePage returns one of the images, upright.
func (f *File) DecodePage(page int) (image.Image, error) {
	var content io.Reader = bytes.NewReader(f.content)
	var about directory
	if f.pages != nil {
		about = f.pages[page]
		content = newPageReader(f.content, about)
	}
	img, err := f.format.decode(content)
	if err != nil {
		return nil, f.format.explain(err)
	}
	if img.Bounds().Empty() {
		return nil, errors.New("the image has no pixels")
	}
	about.mend(img)
	if f.orientation > 1 {
		return turned{direct(img), f.orientation, f.Deep}, nil
	}
	return img, nil
}

func (f format) explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the %s image is cut short", f.name)
	}
	if kind, rare := errors.AsType[tiff.UnsupportedError](err); rare {
		return rareTIFF("has a feature that is not read (" + string(kind) + ")")
	}
	return fmt.Errorf("the %s image cannot be decoded: %w", f.name, err)
}
