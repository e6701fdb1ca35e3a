package data

import (
	"errors"
	"fmt"
)

// Source says which data to open and how. Zero fields are worked out from the
// data. Run files store it, and it is comparable with ==.
type Source struct {
	Data string `json:"data,omitzero"` // a catalogue name or a path; "" is mnist
	Test string `json:"test,omitzero"` // separate test images, read as Data is

	Size      Size `json:"size,omitzero"`      // resize every image to this
	Shape     Size `json:"shape,omitzero"`     // the upright shape of images that are stored flat
	Transpose bool `json:"transpose,omitzero"` // swap the rows and columns of what would be read without it

	// Labels says where the labels are: "first", "last", "none", the name or
	// number (from 1) of a column, the name of a variable, or a file.
	Labels string `json:"labels,omitzero"`
	// Variable names the array of images in a MAT or npz file.
	Variable string `json:"variable,omitzero"`
	// Range gives the stored values of black and white, such as "0..16".
	Range string `json:"range,omitzero"`

	// At most one of these three is set. Where the data has a test part, the
	// first two thin its training part, and TestShare pools both and draws anew.
	TrainPerClass int     `json:"train_per_class,omitzero"`
	TrainPerGroup int     `json:"train_per_group,omitzero"`
	TestShare     float64 `json:"test_share,omitzero"`
}

// maxResized is the longest side that images are resized to.
const maxResized = 4096

// Validate refuses settings that are wrong whatever the data.
func (s Source) Validate() error {
	switch {
	case s.Size != Size{} && (!s.Size.valid() || max(s.Size.Rows, s.Size.Cols) > maxResized):
		return fmt.Errorf("--size %v: each side must be from 1 to %d", s.Size, maxResized)
	case s.Shape != Size{} && !s.Shape.valid():
		return fmt.Errorf("--shape %v: each side must be from 1 to %d", s.Shape, maxSide)
	case s.TrainPerClass < 0:
		return fmt.Errorf("--train-per-class %d: must be at least 1", s.TrainPerClass)
	case s.TrainPerGroup < 0:
		return fmt.Errorf("--train-per-group %d: must be at least 1", s.TrainPerGroup)
	case !(s.TestShare >= 0 && s.TestShare < 1):
		return fmt.Errorf("--test-share %v: must be above 0 and below 1", s.TestShare)
	case s.TrainPerClass > 0 && s.TrainPerGroup > 0, s.TestShare > 0 && s.TrainPerClass+s.TrainPerGroup > 0:
		return errors.New("give only one of --train-per-class, --train-per-group and --test-share")
	case s.TestShare > 0 && s.Test != "":
		return errors.New("give only one of --test and --test-share")
	case s.Range != "":
		_, err := parseRange(s.Range)
		return err
	}
	return nil
}

// Progress is told how far long work has come, by one goroutine at a time.
// A total of 0 means that it is not known. A nil Progress is allowed.
type Progress func(stage string, done, total int64)

func (p Progress) report(stage string, done, total int64) {
	if p != nil {
		p(stage, done, total)
	}
}

// AmbiguousError reports data that can be read in more than one way.
type AmbiguousError struct {
	Reason  string   // what could not be told
	Setting string   // the flag that settles it, which is a field of Source: "shape", "labels", "variable" or "range"
	Choices []string // likely values for it; may be empty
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
