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
	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/tree"
)

// Open reads the data that src names. It never downloads anything.
//
// A catalogue name wins over a file or folder of that name, unless it has yet
// to be fetched; write ./mnist for the folder.
func Open(ctx context.Context, src Source, progress Progress) (*Dataset, error) {
	d, err := openUnwhitened(ctx, src, false, progress)
	if err != nil {
		return nil, err
	}
	if patch := d.Source.Patches; patch != (Size{}) && d.ownTrain == 0 {
		return nil, fmt.Errorf("%s has no room for a training and a test patch of %v side by side: give smaller --patches, or --test",
			d.Name, patch)
	}
	if err := d.checkCopies(); err != nil {
		return nil, err
	}
	if d.Source.Colour && !d.All.colour {
		d.warn("the images are grey, so --colour changes nothing")
	}
	if d.Source.Whiten {
		if err := d.whiten(ctx, progress); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// Form is what a model's images are like, beyond what their [Source] says.
type Form struct {
	Size      Size // of one channel
	Colour    bool
	Stretched bool       // its images had a range of their own, so dim or two-level image files may have one too
	Whitening *Whitening // nil for none
}

// OpenAs is [Open] for new images that a model is to be shown. They are given its form: grey
// ones are put in colour if need be, and they are whitened just as its own were.
func OpenAs(ctx context.Context, src Source, form Form, progress Progress) (*Dataset, error) {
	src.Colour, src.Whiten = form.Colour, form.Whitening != nil
	if src.Patches == (Size{}) {
		src.Size = form.Size
	}
	d, err := openUnwhitened(ctx, src, !form.Stretched, progress)
	if err != nil {
		return nil, err
	}
	if got := d.All.ImageSize(); got != form.Size {
		return nil, fmt.Errorf("%s has patches of %v, and the model takes images of %v", d.Name, got, form.Size)
	}
	if form.Colour && !d.All.colour {
		d.All = d.All.withNeutralColour()
		d.settleKind()
		d.warn("the images are grey, and the model learned from colour ones")
	}
	if form.Whitening != nil {
		d.markWhitened()
		if d.All, err = form.Whitening.apply(ctx, d.All, progress); err != nil {
			return nil, err
		}
		d.Whitening = form.Whitening
	}
	return d, nil
}

// openUnwhitened reads the images. With keepShades, dim or two-level image files are not stretched from black to white.
func openUnwhitened(ctx context.Context, src Source, keepShades bool, progress Progress) (*Dataset, error) {
	if err := cmp.Or(ctx.Err(), src.Validate()); err != nil {
		return nil, err
	}
	src.Data = resolve(cmp.Or(src.Data, "mnist"))
	if src.Test != "" {
		src.Test = resolve(src.Test)
	}
	if src.Validation != "" {
		src.Validation = resolve(src.Validation)
	}
	if ingest.IsLabelFile(src.Labels) {
		src.Labels = resolve(src.Labels)
	}
	name := filepath.Base(src.Data)
	l, listed := lookUp(src.Data)
	if listed {
		name, src = l.Title, l.withProtocol(src)
	}
	if err := cmp.Or(src.Validate(), src.checkApart()); err != nil { // with the protocol's patches
		return nil, err
	}
	var opened tree.Log
	images, err := read(tree.WithLog(ctx, &opened), src, keepShades, progress)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), exported(err))
	}
	src.Transpose = src.Transpose || images.Turned // a run keeps that, and treats new images alike
	if images.Stretched.Width() != 0 {
		src.Range = fmt.Sprintf("%v..%v", images.Stretched.Low, images.Stretched.High)
	}
	if images.FromZero && src.SplitRules != FirstRules {
		src.FirstIndex = cmp.Or(src.FirstIndex, "0")
	}
	d := &Dataset{
		Name: name, Source: src, All: setOf(images), Guesses: images.Guesses, Warnings: images.Warnings,
		ownTrain: images.Train, isValidation: images.IsValidation, splits: new(splitCache),
	}
	for _, doubt := range images.Doubts {
		d.Doubts = append(d.Doubts, AmbiguousError(doubt))
	}
	for _, unused := range images.Unused {
		d.Unused, d.Warnings = append(d.Unused, UnusedSetting(unused)), append(d.Warnings, unused.Reason)
	}
	d.settleKind()
	d.Levels = Levels{images.Seen.Low, images.Seen.High, images.Range.Low, images.Range.High}
	d.All.centre = d.centreOf(images)
	d.Inputs = opened.Names()
	if err := d.keepClasses(); err != nil {
		return nil, err
	}
	if err := d.checkSplit(); err != nil {
		return nil, err
	}
	return d, nil
}

func read(ctx context.Context, src Source, keepShades bool, progress Progress) (*ingest.Images, error) {
	l, _ := lookUp(src.Data)
	asStored := src.Splitting()
	asStored.Data, asStored.Classes = l.Name, src.Classes
	if l.load != nil && src == asStored {
		progress.report("Unpacking "+l.Title, 0, 0)
		return l.unpack()
	}
	options := ingest.Options{
		Size: ingest.Size(src.Size), Shape: ingest.Size(src.Shape), Transpose: src.Transpose,
		Labels: src.Labels, Variable: src.Variable, Colour: src.Colour, Tiles: ingest.Size(src.Tiles),
		AsStored: src.AsStored || l.Name != "", ClassLevel: src.ClassLevel, FirstIndex: src.FirstIndex,
		FirstRules: src.SplitRules == FirstRules, FirstPage: src.FirstPage, KeepShades: keepShades,
	}
	options.Patches = ingest.Patching{Size: ingest.Size(src.Patches), TestShare: cmp.Or(src.TestShare, defaultTestShare)}
	options.Range, _ = parseRange(src.Range) // valid, or else empty
	origin, err := locate(src.Data)
	if err != nil {
		return nil, err
	}
	if options.Test, err = locateIfGiven(src.Test); err != nil {
		return nil, err
	}
	if options.Validation, err = locateIfGiven(src.Validation); err != nil {
		return nil, err
	}
	return ingest.Read(ctx, origin, options, progress.report)
}

func locateIfGiven(name string) (*ingest.Origin, error) {
	if name == "" {
		return nil, nil
	}
	origin, err := locate(name)
	return &origin, err
}

// SameImages reports whether two values of [Source.Data] name one catalogue set, file or folder.
func SameImages(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	a, b = resolve(a), resolve(b)
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return a == b || filepath.IsAbs(a) && filepath.IsAbs(b) && firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// checkApart refuses one set of images in two roles.
func (s Source) checkApart() error {
	switch {
	case s.SplitRules == FirstRules:
	case SameImages(s.Test, s.Data):
		return errors.New("--test names the training data, so every figure would flatter the model: " +
			"leave it out, and test images are set aside")
	case SameImages(s.Validation, s.Data):
		return errors.New("--validation names the training data: leave it out, and validation images are set aside")
	case SameImages(s.Validation, s.Test):
		return errors.New("--validation names the test images, which must choose nothing: " +
			"leave it out, and validation images are set aside")
	}
	return nil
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
	if src.Patches == (Size{}) && l.protocol.Patches != (Size{}) {
		src.Patches, src.Whiten = l.protocol.Patches, l.protocol.Whiten
	}
	if src.Test == "" && src.Patches == (Size{}) && src == src.With(Splitting, Source{}) {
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

// Memory returns how many bytes the program may count on: nine tenths of the least that the
// machine, its control group and ulimit allow, or GOMEMLIMIT if that is less.
func Memory() int64 { return limit.Memory() }

// CheckMemory refuses work that needs more bytes than [Memory]. The caller puts a subject before
// its error: "would need about 9.5 GB of memory, and there is 5.4 GB".
func CheckMemory(need int64) error { return limit.Fits(need) }
