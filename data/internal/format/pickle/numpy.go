package pickle

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nlpodyssey/gopickle/types"
	"golang.org/x/text/encoding/charmap"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/npy"
)

// builder stands in for a Python function. It only notes down what it is given.
type builder func(args []any) any

func (b builder) Call(args ...any) (any, error) { return b(args), nil }

func (b builder) PyNew(args ...any) (any, error) { return b(args), nil }

// findClass admits the few names by which NumPy and bytes are pickled. Arguments
// of the wrong type panic, as they do in the unpickler, and load recovers.
func findClass(module, name string) (any, error) {
	switch strings.Replace(module, "._core", ".core", 1) + "." + name {
	case "numpy.ndarray", "numpy.matrix", "numpy.core.multiarray._reconstruct":
		return builder(func([]any) any { return &ndarray{} }), nil
	case "numpy.dtype":
		return builder(func(args []any) any { return newDtype(args[0].(string)) }), nil
	case "numpy.core.multiarray.scalar":
		return builder(func(args []any) any { return &ndarray{dtype: args[0].(*dtype), content: args[1]} }), nil
	case "numpy.core.numeric._frombuffer":
		return builder(func(args []any) any {
			a := &ndarray{content: args[0], dtype: args[1].(*dtype), dims: shape(args[2]), columnMajor: args[3] == "F"}
			if args[3] == "K" && len(args) > 4 && args[4] != nil {
				a.axisOrder = shape(args[4])
			}
			return a
		}), nil
	case "_codecs.encode":
		return builder(func(args []any) any { return latin1(args[0].(string)) }), nil
	case "builtins.bytes", "__builtin__.bytes", "builtins.list", "__builtin__.list": // the list is a defaultdict's argument
		return builder(func([]any) any { return []byte{} }), nil
	case "collections.defaultdict", "sklearn.utils._bunch.Bunch", "sklearn.utils.Bunch":
		return builder(func([]any) any { return dictionary{types.NewDict()} }), nil
	}
	return nil, refusal(fmt.Sprintf("%.60s.%.60s", module, name))
}

// dictionary stands in for a class that adds nothing to a dictionary but its behaviour.
type dictionary struct{ *types.Dict }

func (dictionary) PySetState(any) error { return nil }

// refusal names a class or function that is not admitted.
type refusal string

func (r refusal) Error() string {
	return fmt.Sprintf("the pickle needs Python's %q, and only NumPy arrays, lists, tuples and dictionaries are read: "+
		"save the arrays with numpy.savez, a sparse matrix as X.toarray()", string(r))
}

// latin1 is bytes as protocols 0 to 2 write them under Python 3: a character for each.
type latin1 string

// bytesOf returns the bytes in any of their forms, or nil.
func bytesOf(value any) []byte {
	switch v := value.(type) {
	case []byte:
		return v
	case string:
		return []byte(v)
	case *types.ByteArray:
		return *v
	case latin1:
		b, _ := charmap.ISO8859_1.NewEncoder().Bytes([]byte(v)) // any other character leaves too few
		return b
	}
	return nil
}

type dtype struct{ array.Type }

// newDtype reads a name such as "f4" or "U10".
func newDtype(name string) *dtype {
	const widest = 1 << 16
	width, _ := strconv.Atoi(name[1:])
	d := &dtype{array.Type{Kind: name[0], Bytes: min(max(width, 0), widest), Order: binary.LittleEndian}}
	if d.Kind == 'b' {
		d.Kind = 'u'
	}
	return d
}

func (d *dtype) PySetState(state any) error {
	if state.(*types.Tuple).Get(1) == ">" {
		d.Order = binary.BigEndian
	}
	return nil
}

type ndarray struct {
	dims        []int
	dtype       *dtype
	columnMajor bool
	content     any   // bytes, or a list where the elements are Python objects
	axisOrder   []int // of a transposed view, whose dims and content are those of the array that it shows
}

func (a *ndarray) PySetState(state any) error {
	fields := *state.(*types.Tuple)
	fields = fields[len(fields)-4:] // after the version
	*a = ndarray{shape(fields[0]), fields[1].(*dtype), fields[2] == true || fields[2] == 1, fields[3], nil}
	return nil
}

func shape(tuple any) []int {
	var dims []int
	for _, length := range *tuple.(*types.Tuple) {
		dims = append(dims, length.(int))
	}
	return dims
}

func (a *ndarray) decode() (array.Array, error) {
	stored, err := npy.Layout{Type: a.dtype.Type, Dims: a.dims, ColumnMajor: a.columnMajor}.Read(bytes.NewReader(bytesOf(a.content)))
	if err != nil || a.axisOrder == nil || stored.Values == nil {
		return stored, err
	}
	for axis := range stored.Dims {
		if len(a.axisOrder) != len(stored.Dims) || !slices.Contains(a.axisOrder, axis) {
			return stored, errDamaged
		}
	}
	view := stored.Permuted(a.axisOrder)
	view.AsStored = &stored
	return view, nil
}
