package data

import (
	"errors"
	"fmt"
	"sync/atomic"
)

// Kind says what a data set's images are. Run files store it.
type Kind string

// The kinds of data.
const (
	Images          Kind = "images"           // grey ones
	Colour          Kind = "colour"           // three channels: Y, Cb and Cr; see [ToRGB]
	SuperResolution Kind = "super-resolution" // patches of photographs with their features, a channel each
	// TurnedSuperResolution is such patches, each turned to one orientation.
	TurnedSuperResolution Kind = "super-resolution-turned"
)

// Upscales reports whether a model of such data is one of super-resolution.
func (k Kind) Upscales() bool { return k == SuperResolution || k == TurnedSuperResolution }

// Dataset is a set of images with its origin and its rule for splitting.
type Dataset struct {
	Name     string // for people: "MNIST", "ORL_32x32.mat"
	Source   Source // with absolute paths, so that it opens again from anywhere
	All      *Set   // every image in file order, the training part first where there are two
	Kind     Kind   // "" means Images
	Channels int    // each image is this many equal matrices stacked vertically; 0 means 1
	Levels   Levels

	// Whitening is what was done to All, or nil unless Source.Whiten. It is that of a default
	// run; each split has its own in its [Parts].
	Whitening *Whitening

	Guesses  []string         // what was worked out
	Warnings []string         // what could not be used, or calls for care
	Doubts   []AmbiguousError // other readings that are plausible too; Guesses has the reason of each
	Unused   []UnusedSetting  // settings of the Source that did nothing; Warnings has the reason of each
	Inputs   []string         // every file on disk that was read for it

	ownTrain       int    // how many images come before the data's own test part; 0 if it has none
	isValidation   []bool // for each image; nil if the data has no validation part
	partlyLabelled bool   // some images have a label, and some none
	unwhitened     *Set   // All before whitening, where each split fits its own; otherwise nil

	fingerprint atomic.Value // a string, once it has been worked out
	splits      *splitCache  // shared with its copies; may be nil
}

// NewDataset makes a data set of images in memory. If test is nil, Split draws one.
func NewDataset(name string, train, test *Set) (*Dataset, error) {
	if train == nil || train.Len() == 0 {
		return nil, errors.New("there are no training images")
	}
	d := &Dataset{Name: name, All: train, splits: new(splitCache)}
	if test != nil {
		if err := d.addTest(test); err != nil {
			return nil, err
		}
	}
	d.settleKind()
	if err := d.checkSplit(); err != nil {
		return nil, err
	}
	return d, nil
}

// addTest makes All the training part and appends test to it.
func (d *Dataset) addTest(test *Set) error {
	train := d.All
	switch {
	case test.Len() == 0:
		return errors.New("there are no test images")
	case train.colour != test.colour:
		return errors.New("of the training and the test images, only one part is in colour")
	case train.size() != test.size():
		return fmt.Errorf("the training images are %v but the test images %v", train.size(), test.size())
	case train.Classes != nil && test.Classes == nil:
		return errors.New("the training images have labels but the test images have none")
	case test.Labelled() != test:
		return errors.New("some test images have no label")
	case train.Classes == nil && test.Classes != nil:
		return errors.New("the test images have labels but the training images have none")
	}
	d.All, d.ownTrain = join(train, test), train.Len()
	return nil
}

func (d *Dataset) warn(format string, args ...any) {
	d.Warnings = append(d.Warnings, fmt.Sprintf(format, args...))
}

// Levels says how the stored values of arrays became shades. It is zero for picture
// files, whose format says that.
type Levels struct {
	Least    float64 `json:"least"` // of the values
	Greatest float64 `json:"greatest"`
	Black    float64 `json:"black"` // as guessed, or as Source.Range gave them
	White    float64 `json:"white"`
}
