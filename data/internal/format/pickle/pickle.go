// Package pickle reads Python pickles of NumPy arrays, lists, tuples and
// dictionaries. Nothing in a pickle is run: any other class is refused by name.
package pickle

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/nlpodyssey/gopickle/pickle"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/limit"
)

// ErrJoblib is the error for a file of joblib's, which may begin as a pickle does.
var ErrJoblib = errors.New(`it was written by joblib; convert it in Python with: ` +
	`pickle.dump(joblib.load(path), open("converted.pkl", "wb"))`)

var (
	errTooDeep = fmt.Errorf("its lists nest deeper than the limit of %d", limit.Depth)

	// Protocols 0 and 1 have no magic bytes, but begin with a container or a class.
	oldStart = regexp.MustCompile(`^\(*(\([ld]p\d+\n|[\]}]q[\x00\x01]|c[a-z_][\w.]*\n\w+\n(p\d+\n|q[\x00\x01]))`)
)

// Is recognises a pickle by its first bytes.
func Is(head []byte) bool {
	return len(head) > 2 && head[0] == 0x80 && head[1] >= 2 && head[1] <= 5 || oldStart.Match(head)
}

// Read returns the arrays in a pickle. Those in dictionaries are named by
// their keys, and others arr_0, arr_1, ... in order, as numpy.savez names them.
func Read(r io.Reader) ([]array.Array, error) { return ReadNamed(r, "") }

// ReadNamed is [Read] for a pickle that has a name, with which those of its arrays begin.
func ReadNamed(r io.Reader, name string) ([]array.Array, error) {
	in := bufio.NewReader(r)
	var c collector
	for { // some people dump one array after another
		checked := copier{in: in}
		err := checked.copyAll()
		if err != nil && bytes.Contains(checked.out.Bytes(), []byte("joblib.numpy_pickle")) {
			return nil, ErrJoblib // which writes an array's bytes between the opcodes
		}
		if err != nil {
			return nil, err
		}
		c.stored += int64(checked.out.Len())
		value, err := load(checked.out.Bytes())
		if err == nil {
			err = c.collect(value, name, 0)
		}
		if err != nil {
			return nil, err
		}
		next, err := in.Peek(64)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if !Is(next) {
			return c.arrays, nil
		}
	}
}

func load(checked []byte) (value any, err error) {
	defer func() {
		if recover() != nil {
			value, err = nil, errDamaged
		}
	}()
	unpickler := pickle.NewUnpickler(bytes.NewReader(checked))
	unpickler.FindClass = findClass
	value, err = unpickler.Load()
	if _, refused := errors.AsType[refusal](err); err != nil && !refused {
		return nil, errDamaged
	}
	return value, err
}
