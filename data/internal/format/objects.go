package format

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/npy"
	"kronoscope/data/internal/format/pickle"
)

// isSavedObject recognises what numpy.save makes of a dictionary, which may hold a whole data set.
func isSavedObject(head []byte) bool {
	layout, err := npy.ReadLayout(bytes.NewReader(head))
	return err == nil && layout.Type.Kind == 'O' && len(layout.Dims) == 0
}

func readNPY(r io.Reader) ([]array.Array, error) { return ReadNPY(r, "") }

// ReadNPY returns the array of an npy file, under a name. One of Python objects is a pickle, and may give several, named within that.
func ReadNPY(r io.Reader, name string) ([]array.Array, error) {
	layout, err := npy.ReadLayout(r)
	if err != nil {
		return nil, err
	}
	if layout.Type.Kind != 'O' {
		a, err := layout.Read(r)
		a.Name = name
		return []array.Array{a}, err
	}
	arrays, err := pickle.ReadNamed(r, name)
	if err != nil || arrays == nil { // an archive's other arrays may be all that is needed
		return []array.Array{{Name: name, Dims: layout.Dims, Other: fmt.Sprint("pickled objects: ", cmp.Or(err, errors.New("none is an array")))}}, nil
	}
	return arrays, nil
}
