package hdf5

import (
	"slices"

	"kronoscope/data/internal/names"
)

// Link is a member of a group.
type Link struct {
	Name    string
	Address Address
	Outside string // in place of Address: the other file in which it lies
}

// Members lists a group in natural order. Links to other names in the file are left out.
func (o *Object) Members() ([]Link, error) {
	read := o.linksInHeader
	if o.has(symbolTableMessage) {
		read = o.linksInTable
	}
	links, err := read()
	slices.SortFunc(links, func(a, b Link) int { return names.Compare(a.Name, b.Name) })
	return links, err
}

func (o *Object) linksInTable() ([]Link, error) {
	f, table := o.file, o.message(symbolTableMessage)
	tree, heapAt := table.address(), table.address()
	header := f.at(heapAt, 8+2*f.lengthBytes+f.addressBytes)
	header.signature("HEAP")
	header.skip(4)
	size, _ := header.length(), header.length()
	heap := f.at(header.address(), size)
	heap.require(header.err == nil)
	if heap.err != nil {
		return nil, heap.err
	}
	var links []Link
	err := f.walkTree(tree, f.lengthBytes, func(_ *cursor, node Address) error {
		const headerBytes, softLink, scratchBytes = 8, 2, 20
		header := f.at(node, headerBytes)
		header.signature("SNOD")
		header.skip(2)
		count := header.number(2)
		c := f.at(node+headerBytes, count*(f.lengthBytes+f.addressBytes+4+scratchBytes))
		c.require(header.err == nil)
		for range count {
			name, at, kind := c.length(), c.address(), c.number(4)
			c.skip(scratchBytes)
			c.require(name < len(heap.rest))
			if c.err == nil && kind != softLink {
				links = append(links, Link{Name: text(heap.rest[name:]), Address: at})
				c.err = f.spend(len(links[len(links)-1].Name))
			}
		}
		return c.err
	})
	return links, err
}

func (o *Object) linksInHeader() ([]Link, error) {
	info := o.message(linkInfoMessage)
	info.skip(1)
	info.skip(8 * (info.number(1) & 1))
	messages := o.messages[linkMessage]
	if heap, index := info.address(), info.address(); info.err == nil && heap != nowhere {
		var err error
		if messages, err = o.file.denseLinks(heap, index); err != nil {
			return nil, err
		}
	}
	var links []Link
	for _, message := range messages {
		const hard, external = 0, 64
		const ordered, typed, encoded = 0x04, 0x08, 0x10
		c := o.file.over(message)
		c.skip(1)
		flags, kind := c.number(1), hard
		if flags&typed != 0 {
			kind = c.number(1)
		}
		if flags&ordered != 0 {
			c.skip(8)
		}
		if flags&encoded != 0 {
			c.skip(1)
		}
		name := text(c.take(c.number(1 << (flags & 3))))
		switch kind {
		case hard:
			links = append(links, Link{Name: name, Address: c.address()})
		case external:
			c.skip(3) // the length of what follows, and its version
			links = append(links, Link{Name: name, Address: nowhere, Outside: text(c.rest)})
		}
		if c.err != nil {
			return nil, c.err
		}
	}
	return links, nil
}

// walkTree visits the leaves of a B-tree of version 1 in order, each with the key before it.
func (f *File) walkTree(root Address, keyBytes int, visit func(key *cursor, leaf Address) error) error {
	seen := map[Address]bool{}
	var walk func(node Address, above int) error
	walk = func(node Address, above int) error {
		headerBytes := 8 + 2*f.addressBytes
		header := f.at(node, headerBytes)
		header.signature("TREE")
		header.skip(1)
		level, count := header.number(1), header.number(2)
		header.require(level < above && !seen[node])
		if header.err != nil {
			return header.err
		}
		seen[node] = true
		c := f.at(node+Address(headerBytes), count*(keyBytes+f.addressBytes))
		for range count {
			key, child := f.over(c.take(keyBytes)), c.address()
			switch {
			case c.err != nil:
			case level > 0:
				c.err = walk(child, level)
			default:
				c.err = visit(key, child)
			}
		}
		return c.err
	}
	return walk(root, 1<<8)
}
