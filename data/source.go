package data

import (
	"errors"

	"kronoscope/data/internal/ingest"
)

// Source says which data to open and how. Zero fields are worked out from the
// data. Run files store it, and it is comparable with ==. [Table] has a row for
// each field.
type Source struct {
	Data string `json:"data,omitzero"` // a catalogue name or a path; "" is mnist
	Test string `json:"test,omitzero"` // separate test images, read as Data is
	// Validation names separate validation images, likewise.
	Validation string `json:"validation,omitzero"`

	Size      Size `json:"size,omitzero"`       // resize every image to this
	Shape     Size `json:"shape,omitzero"`      // the upright shape of images that are stored flat
	Tiles     Size `json:"tiles,omitzero"`      // cut each image file into images of this size
	Transpose bool `json:"transpose,omitzero"`  // swap the rows and columns of what would be read without it
	AsStored  bool `json:"as_stored,omitzero"`  // do not turn images that seem to lie on their side
	FirstPage bool `json:"first_page,omitzero"` // read only the first page of a TIFF stack

	Colour bool `json:"colour,omitzero"` // keep the images' colour, if they have any
	// Patches is the size of the patches that take the images' place, cut after any resizing.
	Patches Size `json:"patches,omitzero"`
	Whiten  bool `json:"whiten,omitzero"` // see [Whitening]

	// Labels says where the labels are: "first", "last", "none", the name or
	// number (from 1) of a column, the name of a variable, or a file.
	Labels string `json:"labels,omitzero"`
	// Variable names the array of images in a file of several, or the file or configuration in a folder of several.
	Variable string `json:"variable,omitzero"`
	// ClassLevel says which level of folders, files, variables or cells is the class, from 1 for the outermost.
	ClassLevel int `json:"class_level,omitzero"`
	// FirstIndex is "0" or "1": the number of the first pixel in a LIBSVM file.
	FirstIndex string `json:"first_index,omitzero"`
	// Range gives the stored values of black and white, such as "0..16".
	Range string `json:"range,omitzero"`

	// Classes names the only classes to keep, with commas between them.
	Classes string `json:"classes,omitzero"`
	// LabelsPerClass is how many training images of each class keep their label; 0 means all.
	LabelsPerClass int `json:"labels_per_class,omitzero"`

	// At most one of these is set. Where the data has a test part, the first two
	// thin its training part, and the others pool both and draw anew.
	TrainPerClass int     `json:"train_per_class,omitzero"`
	TrainPerGroup int     `json:"train_per_group,omitzero"`
	TestShare     float64 `json:"test_share,omitzero"`
	TestGroups    int     `json:"test_groups,omitzero"` // so many whole groups of each class are for testing
	Fold          string  `json:"fold,omitzero"`        // "2/5" tests on the second of five folds

	// SplitRules is 1 for a run that release 0.1 began, which keeps the split that it had; otherwise 0.
	SplitRules int `json:"split_rules,omitzero"`
}

// FirstRules is the value of [Source.SplitRules] for the runs and sweeps of release 0.1. That release trained
// on a file's own validation part. Its splits ignored duplicate images, and ignored groups unless a setting named them.
// Data that is now read differently is read as it was then, with a warning.
const FirstRules = 1

// Splitting returns only the settings that say how the images are split.
func (s Source) Splitting() Source {
	return Source{SplitRules: s.SplitRules}.With(Splitting, s).With(Labelling, s)
}

// Progress is told how far long work has come, by one goroutine at a time.
// A total of 0 means that it is not known. A nil Progress is allowed.
type Progress func(stage string, done, total int64)

func (p Progress) report(stage string, done, total int64) {
	if p != nil {
		p(stage, done, total)
	}
}

// An UnusedSetting was given, but has no effect on this data. [Open] allows it, since a stored run may have one.
type UnusedSetting struct {
	Setting string // its name in [Table]
	Reason  string
}

// AmbiguousError reports data that can be read in more than one way.
type AmbiguousError struct {
	Reason  string   // what could not be told
	Setting string   // the flag that settles it, which is a row of [Table]
	Choices []string // likely values for it; may be empty
}

func (e *AmbiguousError) Error() string { return (*ingest.AmbiguousError)(e).Error() }

// exported returns an error with the text of err, in which callers can find the importer's ambiguity as an [AmbiguousError].
func exported(err error) error {
	if ambiguous, ok := errors.AsType[*ingest.AmbiguousError](err); ok {
		return wrappedError{err.Error(), (*AmbiguousError)(ambiguous)}
	}
	return err
}

type wrappedError struct {
	text  string
	cause error
}

func (e wrappedError) Error() string { return e.text }

func (e wrappedError) Unwrap() error { return e.cause }
