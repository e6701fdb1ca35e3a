package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"

	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/ingest"
	"kronoscope/data/internal/tree"
)

// Open reads the data that src names. It never downloads anything.
//
// A catalogue name wins over a file or folder of that name, unless it has yet
// to be fetched; write ./mnist for the folder.
func Open(ctx context.Context, src Source, progress Progress) (*Dataset, error) {
	if err := cmp.Or(ctx.Err(), src.Validate()); err != nil {
		return nil, err
	}
	src.Data = resolve(cmp.Or(src.Data, "mnist"))
	if src.Test != "" {
		src.Test = resolve(src.Test)
	}
	if ingest.IsLabelFile(src.Labels) {
		src.Labels = resolve(src.Labels)
	}
	name := filepath.Base(src.Data)
	l, listed := lookUp(src.Data)
	if listed {
		name, src = l.Title, l.withProtocol(src)
	}
	var opened tree.Log
	images, err := read(tree.WithLog(ctx, &opened), src, progress)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), exported(err))
	}
	d := &Dataset{Name: name, Source: src, All: setOf(images), Guesses: images.Guesses, Warnings: images.Warnings, ownTrain: images.Train}
	for _, doubt := range images.Doubts {
		d.Doubts = append(d.Doubts, AmbiguousError(doubt))
	}
	d.settleKind()
	d.Inputs = opened.Names()
	if err := d.checkSplit(); err != nil {
		return nil, err
	}
	return d, nil
}

func read(ctx context.Context, src Source, progress Progress) (*ingest.Images, error) {
	if l, _ := lookUp(src.Data); l.Embedded && src.With(Splitting, Source{}) == (Source{Data: l.Name}) {
		progress.report("Unpacking "+l.Title, 0, 0)
		return l.unpack()
	}
	options := ingest.Options{
		Size: ingest.Size(src.Size), Shape: ingest.Size(src.Shape), Transpose: src.Transpose,
		Labels: src.Labels, Variable: src.Variable, Colour: src.Colour, Tiles: ingest.Size(src.Tiles),
	}
	options.Range, _ = parseRange(src.Range) // valid, or else empty
	origin, err := locate(src.Data)
	if err != nil {
		return nil, err
	}
	if src.Test != "" {
		test, err := locate(src.Test)
		if err != nil {
			return nil, err
		}
		options.Test = &test
	}
	return ingest.Read(ctx, origin, options, progress.report)
}

// locate finds the images of a catalogue name or a path.
func locate(name string) (ingest.Origin, error) {
	if l, listed := lookUp(name); listed {
		return l.origin()
	}
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return ingest.Origin{}, fmt.Errorf("%s: %w, and the catalogue has only %s", name, fs.ErrNotExist, catalogueNames())
	}
	return ingest.Origin{Name: name, Path: name}, nil
}

// resolve returns a catalogue name or an absolute path.
func resolve(name string) string {
	_, err := os.Stat(name)
	if l, listed := lookUp(name); listed && (l.Embedded || l.cached() || err != nil) {
		return l.Name
	}
	if absolute, err := filepath.Abs(name); err == nil {
		return absolute
	}
	return name
}

func (l listing) withProtocol(src Source) Source {
	src.Size = cmp.Or(src.Size, l.protocol.Size)
	if src.Test == "" && src == src.With(Splitting, Source{}) {
		return src.With(Splitting, l.protocol)
	}
	return src
}

// ReadImage decodes one PNG, JPEG, BMP, TIFF, GIF, WebP or PGM/PPM file in its
// own colours, upright by its EXIF orientation, and within the limits on size.
func ReadImage(path string) (image.Image, error) {
	content, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	var img image.Image
	file, err := picture.Read(content)
	if err == nil {
		img, err = file.Decode()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return img, nil
}
