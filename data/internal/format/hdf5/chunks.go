package hdf5

import (
	"bytes"
	"fmt"
	"io"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/limit"
)

// chunk is a box of a dataset's elements, as stored.
type chunk struct {
	corner  []int
	at      Address
	bytes   int
	skipped uint64 // a bit for each filter that was not applied
}

// chunkReader gives a chunked dataset in row-major order. It unpacks one slab at a
// time: the chunks that begin at the same place on the first axis.
type chunkReader struct {
	file        *File
	dims, shape []int // of the dataset and of a chunk, with the bytes of an element as the last axis
	filters     []int
	fill        []byte
	slabs       map[int][]chunk
	next        int // where the next slab begins
	ready       bytes.Reader
}

// readChunks lists the chunks, given the rest of the layout message, and sees that they could hold what dims promise.
func (o *Object) readChunks(layout *cursor, dims []int, width int) (io.Reader, error) {
	f := o.file
	r := &chunkReader{file: f, dims: append(dims[:len(dims):len(dims)], width), fill: o.fillValue(), slabs: map[int][]chunk{}}
	tree := layout.address()
	for range r.dims {
		r.shape = append(r.shape, layout.number(4))
	}
	chunkBytes, err := limit.Count(r.shape)
	layout.require(err == nil && chunkBytes > 0 && r.shape[len(dims)] == width)
	if layout.err != nil {
		return nil, layout.err
	}
	r.filters, err = o.filters()
	if err != nil {
		return nil, err
	}
	if tree == nowhere {
		return nil, errUnwritten
	}
	written := 0
	err = f.walkTree(tree, 8+8*len(r.dims), func(key *cursor, at Address) error {
		const tightest = 1100 // deflate packs no more than 1032 bytes into one
		c := chunk{at: at, bytes: key.number(4), skipped: key.bits(4)}
		key.require(f.holds(at, c.bytes) && c.bytes >= chunkBytes/tightest)
		for axis := range r.dims {
			c.corner = append(c.corner, key.number(8))
			key.require(c.corner[axis]%r.shape[axis] == 0)
		}
		if key.err != nil {
			return key.err
		}
		r.slabs[c.corner[0]] = append(r.slabs[c.corner[0]], c)
		written += chunkBytes
		return f.spend(chunkBytes)
	})
	if err != nil {
		return nil, err
	}
	if count, _ := limit.Count(dims); count*width > 2*written {
		return nil, errUnwritten
	}
	return r, nil
}

func (r *chunkReader) Read(p []byte) (int, error) {
	if r.ready.Len() == 0 && r.next < r.dims[0] {
		slab, err := r.readSlab()
		if err != nil {
			return 0, err
		}
		r.ready.Reset(slab)
		r.next += r.shape[0]
	}
	return r.ready.Read(p)
}

func (r *chunkReader) readSlab() ([]byte, error) {
	to, from := array.Array{Dims: r.dims}.Strides(), array.Array{Dims: r.shape}.Strides()
	last := len(r.dims) - 2
	var slab []byte
	blank := func() []byte {
		size := min(r.shape[0], r.dims[0]-r.next) * to[0]
		if len(r.fill) == to[last] {
			return bytes.Repeat(r.fill, size/len(r.fill))
		}
		return make([]byte, size)
	}
	for _, c := range r.slabs[r.next] {
		content, err := r.unpack(c, r.shape[0]*from[0])
		if err != nil {
			return nil, fmt.Errorf("%w: a chunk cannot be unpacked: %s", errDamaged, err.Error())
		}
		if slab == nil {
			slab = blank()
		}
		var place func(axis, target, source int)
		place = func(axis, target, source int) {
			count := min(r.shape[axis], r.dims[axis]-c.corner[axis])
			if axis > 0 {
				target += c.corner[axis] * to[axis]
			}
			if axis == last && count > 0 {
				copy(slab[target:], content[source:source+count*from[axis]])
				return
			}
			for i := range count {
				place(axis+1, target+i*to[axis], source+i*from[axis])
			}
		}
		place(0, 0, 0)
	}
	if slab == nil {
		slab = blank()
	}
	return slab, nil
}
