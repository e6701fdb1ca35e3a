package hdf5

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/limit"
)

// Read returns a dataset, with no name. If it holds references, it returns their targets too.
func (o *Object) Read() (a array.Array, targets []Address, err error) {
	a.Dims, err = readDataspace(o.message(dataspaceMessage))
	if err == nil {
		targets, err = o.readElements(&a)
	}
	if feature, ok := errors.AsType[unsupported](err); ok {
		return array.Array{Dims: a.Dims, Other: feature.Error()}, nil, nil
	}
	return a, targets, err
}

func (o *Object) readElements(a *array.Array) (targets []Address, err error) {
	f := o.file
	if o.shared {
		return nil, unsupported("a named or shared type")
	}
	t, err := readDatatype(o.message(datatypeMessage))
	if err != nil {
		return nil, err
	}
	count, err := limit.Count(a.Dims)
	if err != nil {
		return nil, err
	}
	stored, err := o.elements(a.Dims, count, t.bytes)
	if err != nil {
		return nil, err
	}
	if t.number.Valid() {
		if err := f.budget.Take(count, 0); err != nil {
			return nil, err
		}
		a.Values, err = array.Read(stored, t.number, count)
		return nil, err
	}
	if err := f.budget.Take(0, count); err != nil {
		return nil, err
	}
	raw, err := io.ReadAll(stored)
	if err != nil {
		return nil, err
	}
	c := f.over(raw)
	for i := 0; i < count && c.err == nil; i++ {
		element := f.over(c.take(t.bytes))
		switch t.class {
		case referenceClass:
			targets = append(targets, element.address())
		case stringClass:
			a.Text = append(a.Text, strings.TrimRight(text(element.rest), " "))
		default:
			var s string
			s, c.err = f.heapString(element)
			a.Text = append(a.Text, s)
		}
	}
	if a.Text == nil {
		a.Other = "references or no strings"
	}
	return targets, c.err
}

// elements returns the bytes of a dataset's count elements, in row-major order.
func (o *Object) elements(dims []int, count, width int) (io.Reader, error) {
	const compact, contiguous, chunked = 0, 1, 2
	f, c := o.file, o.message(layoutMessage)
	size := count * width
	version, class, rank := c.number(1), 0, 0
	if version < 3 {
		rank, class = c.number(1), c.number(1)
		c.skip(5)
	} else {
		class = c.number(1)
	}
	switch {
	case count == 0:
		return bytes.NewReader(nil), c.err
	case o.has(externalMessage):
		return nil, unsupported("values kept in another file")
	case class == compact:
		if version < 3 {
			c.skip(4*rank + 2)
		}
		c.skip(2)
		return bytes.NewReader(c.take(size)), c.err
	case class == contiguous:
		at := c.address()
		if at == nowhere {
			return nil, errUnwritten
		}
		if !f.holds(at, size) {
			return nil, fmt.Errorf("%w: a header promises %d values, more than the file holds", errDamaged, count)
		}
		return io.NewSectionReader(f.content, int64(at), int64(size)), errors.Join(c.err, f.spend(size))
	case class == chunked && version > 3:
		return nil, errNewIndex
	case class == chunked:
		if version == 3 {
			rank = c.number(1)
		}
		c.require(rank == len(dims)+1 && len(dims) > 0)
		return o.readChunks(c, dims, width)
	}
	return nil, unsupported("a virtual dataset")
}

const (
	errUnwritten = unsupported("values that were mostly never written")
	errNewIndex  = unsupported("chunks indexed as libver='latest' does (h5repack -f NONE -l CONTI in.h5 out.h5 converts them)")
)

// fillValue returns what the elements that were never written hold, or nil for zero.
func (o *Object) fillValue() []byte {
	const definedFlag = 0x20
	c := o.message(fillValueMessage)
	var defined bool
	if c.number(1) < 3 {
		c.skip(2)
		defined = c.number(1) != 0
	} else {
		defined = c.number(1)&definedFlag != 0
	}
	if !defined {
		return nil
	}
	return c.take(c.number(4))
}
