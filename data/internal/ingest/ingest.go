// Package ingest goes from files to plain arrays, and does all the guessing on the way.
//
// [Read] works in three steps. Package format parses each file into pictures,
// arrays or a table. The images and labels in those are then found, and described
// as stacks, with no pixel copied:
//
//	folders and archives   folder, datafiles, collection, layout, labeltable, listing, pictures
//	named arrays           variables, roles, batches, sparse, labels, labelfile, axes, cells
//	an image in each row   matrix, columns, onehot, extracolumns, flat
//
// Where names and sizes leave a choice, weigh asks the pixels.
// Last, assemble and scale turn the stacks of any format into one set of [Images].
package ingest

import (
	"context"

	"kronoscope/data/internal/guess"
)

// Options overrule the guesses. They mean what the fields of data.Source do, and zero ones are worked out.
type Options struct {
	Test, Validation *Origin // separate images for those parts

	Size      Size
	Shape     Size
	Transpose bool
	Labels    string
	Variable  string
	Range     guess.Span // from black to white
	Colour    bool
	Tiles     Size
	Patches   Patching

	// FirstRules reads as stored runs of format 1 were read: held-out images have a say in the
	// working size and the range, and Test takes the place of a lone validation part.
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

	Seen, Range guess.Span // the stored values, and black to white; zero where the format fixes those

	Guesses, Warnings []string
	Doubts            []AmbiguousError // other readings that are plausible
	Unused            []Unused
}

func (im *Images) len() int { return (len(im.Bytes) + len(im.Floats)) / im.valuesEach() }

// Read returns the images of an origin. It calls progress from one goroutine at a time.
func Read(ctx context.Context, origin Origin, options Options, progress func(stage string, done, total int64)) (*Images, error) {
	r := &reader{ctx: ctx, options: options, progress: progress}
	stacks, err := r.readParts(origin)
	if err != nil {
		return nil, err
	}
	r.findUnused(options, origin, stacks)
	images, err := r.assemble(stacks)
	if err != nil {
		return nil, inFile(origin.Name, err)
	}
	images.Guesses, images.Warnings, images.Doubts = r.guesses, r.warnings, r.doubts
	images.Seen, images.Range = r.seen, r.blackToWhite
	images.Unused = r.unused
	return images, nil
}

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
		advice += " " + choice
	}
	return e.Reason + ": settle it with " + advice
}
