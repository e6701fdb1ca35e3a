package metric

import (
	"errors"
	"fmt"

	"kronoscope/data"
	"kronoscope/model"
)

// checkSet says why a set does not hold images of this size, if so. The role
// names the set in the message.
func checkSet(role string, set *data.Set, size data.Size) error {
	if set == nil || set.Len() == 0 {
		return fmt.Errorf("there are no %s", role)
	}
	if got := sizeOf(set); got != size {
		return fmt.Errorf("the %s are %v, and must be %v", role, got, size)
	}
	return nil
}

// checkPair says why two sets cannot be compared, if so.
func checkPair(train, test *data.Set) error {
	if train == nil || train.Len() == 0 {
		return errors.New("there are no training images")
	}
	return checkSet("test images", test, sizeOf(train))
}

// checkInput says why the model cannot be measured on a set, if so.
func checkInput(m *model.Model, role string, set *data.Set) error {
	if m == nil || m.Shape().Kind == "" {
		return errors.New("there is no model to measure")
	}
	shape := m.Shape()
	return checkSet(role, set, data.Size{Rows: max(shape.Channels, 1) * shape.Image.Rows, Cols: shape.Image.Cols})
}

func sizeOf(set *data.Set) data.Size { return data.Size{Rows: set.Rows, Cols: set.Cols} }
