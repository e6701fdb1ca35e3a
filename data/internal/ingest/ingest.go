// Package ingest goes from files to plain arrays, and does all the guessing on the way.
//
// [Read] works in stages. Each is a type that holds only its own options and state, and calls only those listed below it.
// The first ones find the images, and describe them as stacks with no pixel copied:
//
//	partReader      the training, validation and test parts, from one origin or several
//	walker          which files of a folder or archive hold the images
//	picker          which of a file's named arrays hold them
//	arrayReader     which axes of an array are images, rows, columns and channels
//	matrixReader    how the rows of a matrix or table fold into images, and which columns are no pixels
//	pictureReader   decodes image files
//	labeller        labels that are kept apart from their images
//	patcher         cuts images into patches
//	sizer           the working size
//	opener          opens files and archives, through packages tree and format
//
// What the names of folders, files and variables mean is left to package names, the weighing of numbers to package guess,
// and the spelling of labels to package labelling.
//
// Then the scaler chooses black and white, and the renderer turns the stacks of any format into one set of [Images].
// All of them tell one report what they guessed and what they left out.
package ingest

import (
	"context"
	"os"
	"slices"

	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

// Options overrule the guesses. They mean what the fields of data.Source do, and zero ones are worked out.
type Options struct {
	Test, Validation *Origin // separate images for those parts

	Size       Size
	Shape      Size
	Transpose  bool
	AsStored   bool
	ClassLevel int
	FirstIndex string
	Labels     string
	Variable   string
	Range      guess.Span // from black to white
	Colour     bool
	Tiles      Size
	FirstPage  bool
	Patches    Patching

	KeepShades bool // image files are never stretched from black to white

	// FirstRules reads as stored runs of format 1 were read: held-out images also decide the
	// working size and the range, and Test takes the place of a lone validation part. See also report.formerly.
	FirstRules bool
}

// Images are equally sized images, row-major and one after another.
type Images struct {
	Size   Size
	Colour bool      // each image is a red, a green and a blue plane, one after another
	Bytes  []uint8   // 255 is white
	Floats []float32 // 1 is white; in place of Bytes, where those would lose something

	Classes []string // nil when unlabelled
	Labels  []int    // indices into Classes
	Groups  []int    // nil where the class is the group
	Train   int      // so many come before the data's own test part; 0 if it has none

	IsValidation []bool  // for each image; nil if the data has no validation part
	Places       []Place // for each patch; nil for whole images

	GroupNames []string // "apple/apple1" for each value in Groups
	Files      []string // where each image came from: a path within the folder, or its place in a file

	// What was guessed, and has to hold for other images of the same kind too.
	Turned    bool       // they lay on their side, and are read as with Options.Transpose
	Stretched guess.Span // image files are read as with this Options.Range; or zero
	FromZero  bool       // they are read as with an Options.FirstIndex of 0

	Seen, Range guess.Span // the stored values, and black to white; zero where the format fixes those

	Guesses, Warnings []string
	Doubts            []AmbiguousError // other readings that are plausible
	Unused            []Unused
}

func (im *Images) len() int { return (len(im.Bytes) + len(im.Floats)) / im.valuesEach() }

// AmbiguousError reports data that can be read in more than one way.
type AmbiguousError struct {
	Reason  string   // what could not be told
	Setting string   // the name of the data setting that decides it
	Choices []string // likely values for that; may be empty
}

func (e *AmbiguousError) Error() string {
	advice := "--" + e.Setting
	for i, choice := range e.Choices {
		if i > 0 {
			advice += " or --" + e.Setting
		}
		if choice != "true" { // a switch takes no value
			advice += " " + choice
		}
	}
	return e.Reason + ": settle it with " + advice
}

// Origin is where images come from: a file or folder, or else memory.
type Origin struct {
	Name string // for messages

	Path    string
	Classes []string // names for the labels 0, 1, ... at Path; nil keeps those of the files
	Advice  string   // added to an error in reading Path

	Images *Images     // labelled, of 8 bits, and with a test part; in place of Path
	Files  []tree.File // a folder that is part of the program; in place of Path
}

// IsLabelFile reports whether a value of Options.Labels names a file.
func IsLabelFile(labels string) bool {
	info, err := os.Stat(labels)
	return err == nil && info.Mode().IsRegular() && !slices.Contains([]string{"first", "last", "none"}, labels)
}

// Read returns the images of an origin. It calls progress from one goroutine at a time.
func Read(ctx context.Context, origin Origin, options Options, progress func(stage string, done, total int64)) (*Images, error) {
	r := &report{firstRules: options.FirstRules, alike: map[string]int{}}
	files := &opener{report: r, ctx: ctx, progress: progress, firstPage: options.FirstPage}
	sizes := &sizer{report: r, asked: options.Size, transpose: options.Transpose, colour: options.Colour}
	w := newWalker(options, r, files, sizes)
	parts := partReader{report: r, walker: w, sizer: sizes, options: options}
	stacks, err := parts.readParts(origin)
	if err != nil {
		return nil, err
	}
	w.picker.findUnused(options, origin, stacks)
	turned, err := lieOnTheirSide(stacks, options, w.matrices.flat.Width() > 0, r)
	if err != nil {
		return nil, inFile(origin.Name, err)
	}
	sizes.transpose = sizes.transpose || turned
	scales := &scaler{report: r, given: options.Range, keepShades: options.KeepShades}
	images, err := assemble(parts.orderParts(stacks), scales, renderer{r, files, sizes}, w.labeller.classOrder)
	if err != nil {
		return nil, inFile(origin.Name, err)
	}
	images.Turned, images.FromZero = turned, w.matrices.firstIndex == "0"
	if options.Labels == "none" {
		r.retract(names.ClassesFrom)
	}
	r.addTo(images)
	return images, nil
}
