package hdf5

import "math/bits"

// A group of more than eight members, in the layout of HDF5 1.8 and later, keeps its link messages
// in a fractal heap. A B-tree of version 2 lists them.

// denseLinks returns the link messages of such a group.
func (f *File) denseLinks(heapAt, indexAt Address) ([][]byte, error) {
	heap, err := f.fractalHeap(heapAt)
	if err != nil {
		return nil, err
	}
	var messages [][]byte
	err = f.walkIndex(indexAt, func(record *cursor) error {
		const hashBytes = 4
		record.skip(hashBytes)
		message := heap.object(record)
		messages = append(messages, message.rest)
		return message.err
	})
	return messages, err
}

// fractalHeap is a table of blocks, width to a row. Those of the first two rows have startSize, and
// each further row doubles that. A block larger than largestDirect is such a table itself.
type fractalHeap struct {
	file                            *File
	width, startSize, largestDirect int
	offsetBytes                     int
	root                            Address
	rootIsTable                     bool
}

func (f *File) fractalHeap(at Address) (fractalHeap, error) {
	c := f.at(at, 22+12*f.lengthBytes+3*f.addressBytes)
	c.signature("FRHP\x00")
	c.skip(2)
	if c.number(2) != 0 {
		return fractalHeap{}, unsupported("it has an HDF5 group whose names are compressed")
	}
	c.skip(5 + 10*f.lengthBytes + 2*f.addressBytes) // counts, and what only a writer needs
	h := fractalHeap{file: f, width: c.number(2), startSize: c.length(), largestDirect: c.length(), offsetBytes: (c.number(2) + 7) / 8}
	c.skip(2)
	h.root, h.rootIsTable = c.address(), c.number(2) > 0
	c.require(h.width > 0 && h.startSize > 0 && h.startSize <= h.largestDirect && h.offsetBytes <= 8)
	return h, c.err
}

// object returns what an identifier stands for. That gives its offset in the heap, and its length.
func (h fractalHeap) object(id *cursor) *cursor {
	const managed = 0 // the other kinds are of under 7 bytes or over 4 KiB, as no link is
	id.require(id.number(1) == managed)
	offset := id.number(h.offsetBytes)
	length := id.number(min(len(id.rest), 8))
	block := h.root
	for isTable := h.rootIsTable; isTable && id.err == nil; {
		row, size := 0, h.startSize
		for ; offset/size >= h.width; row++ {
			offset -= size * h.width
			size = h.startSize << row
		}
		entry := 5 + h.offsetBytes + (1+row*h.width+offset/size)*h.file.addressBytes
		c := h.file.at(block+Address(entry), h.file.addressBytes)
		block, offset, isTable = c.address(), offset%size, size > h.largestDirect
		id.err = c.err
	}
	id.require(block != nowhere)
	if id.err != nil {
		return id
	}
	return h.file.at(block+Address(offset), length)
}

// walkIndex visits the records of a B-tree of version 2.
func (f *File) walkIndex(at Address, visit func(record *cursor) error) error {
	const prefixBytes, deepest = 6, 8
	header := f.at(at, 18+f.addressBytes)
	header.signature("BTHD\x00")
	header.skip(1)
	nodeBytes, recordBytes, depth := header.number(4), header.number(2), header.number(2)
	header.skip(2)
	root, rootCount := header.address(), header.number(2)
	room := nodeBytes - prefixBytes - checksumBytes
	header.require(recordBytes > 0 && room >= recordBytes && depth <= deepest)
	if header.err != nil || rootCount == 0 {
		return header.err
	}

	// A pointer to a node has the count of its records and, unless it is a leaf, of all below it.
	// Each count has just the bytes that its greatest value needs.
	bytesFor := func(most int) int { return (bits.Len(uint(most)) + 7) / 8 }
	most := room / recordBytes
	countBytes, totalBytes := bytesFor(most), []int{0}
	for level := range depth {
		pointer := f.addressBytes + countBytes + totalBytes[level]
		records := (room - pointer) / (recordBytes + pointer)
		most = (records+1)*most + records
		totalBytes = append(totalBytes, bytesFor(most))
	}

	var walk func(node Address, count, level int) error
	walk = func(node Address, count, level int) error {
		size, signature := prefixBytes+count*recordBytes, "BTLF\x00"
		if level > 0 {
			size, signature = size+(count+1)*(f.addressBytes+countBytes+totalBytes[level-1]), "BTIN\x00"
		}
		c := f.at(node, size)
		c.signature(signature)
		c.skip(1)
		for i := 0; i < count && c.err == nil; i++ {
			c.err = visit(f.over(c.take(recordBytes)))
		}
		for i := 0; level > 0 && i <= count && c.err == nil; i++ {
			child, childCount := c.address(), c.number(countBytes)
			c.skip(totalBytes[level-1])
			c.err = walk(child, childCount, level-1)
		}
		return c.err
	}
	return walk(root, rootCount, depth)
}
