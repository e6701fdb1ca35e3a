package hdf5

// The kinds of message in an object's header.
const (
	dataspaceMessage    = 0x01
	linkInfoMessage     = 0x02
	datatypeMessage     = 0x03
	fillValueMessage    = 0x05
	linkMessage         = 0x06
	externalMessage     = 0x07
	layoutMessage       = 0x08
	filtersMessage      = 0x0b
	attributeMessage    = 0x0c
	continuationMessage = 0x10
	symbolTableMessage  = 0x11
)

// Object is a group or a dataset.
type Object struct {
	file     *File
	messages map[int][][]byte // by kind
	shared   bool             // a message lies in another object
}

// Object reads the header at an address.
func (f *File) Object(at Address) (*Object, error) {
	if err := f.budget.Take(0, 1); err != nil {
		return nil, err
	}
	o := &Object{file: f, messages: map[int][][]byte{}}
	block, style := f.firstBlock(at)
	for next := 0; ; next++ {
		o.readMessages(block, style)
		if block.err != nil || next == len(o.messages[continuationMessage]) {
			return o, block.err
		}
		c := f.over(o.messages[continuationMessage][next])
		block = f.at(c.address(), c.length())
		if style.signed {
			block.signature("OCHK")
			block.rest = block.rest[:max(0, len(block.rest)-checksumBytes)]
		}
	}
}

// headerStyle is how the two versions of object header differ.
type headerStyle struct {
	signed                bool // further blocks have a signature and a checksum
	kindBytes, spareBytes int  // before a message's size, and after its flags
}

func (f *File) firstBlock(at Address) (*cursor, headerStyle) {
	const prefixBytes = 16
	c := f.at(at, prefixBytes)
	if c.err != nil || c.rest[0] == 1 {
		c.skip(8)
		if c.err != nil {
			return c, headerStyle{}
		}
		return f.at(at+prefixBytes, c.number(4)), headerStyle{kindBytes: 2, spareBytes: 3}
	}
	c.signature("OHDR\x02")
	flags := c.number(1)
	if c.err != nil {
		return c, headerStyle{}
	}
	const ordered, thresholds, times = 0x04, 0x10, 0x20
	style := headerStyle{signed: true, kindBytes: 1}
	at += 6
	if flags&times != 0 {
		at += 16
	}
	if flags&thresholds != 0 {
		at += 4
	}
	if flags&ordered != 0 {
		style.spareBytes = 2
	}
	width := 1 << (flags & 3)
	return f.at(at+Address(width), f.at(at, width).number(width)), style
}

func (o *Object) readMessages(c *cursor, style headerStyle) {
	const sharedFlag, most = 0x02, 1 << 16
	for c.err == nil && len(c.rest) >= style.kindBytes+3+style.spareBytes {
		kind, size, flags := c.number(style.kindBytes), c.number(2), c.number(1)
		c.skip(style.spareBytes)
		o.messages[kind] = append(o.messages[kind], c.take(size))
		o.shared = o.shared || flags&sharedFlag != 0
		c.require(len(o.messages[kind]) < most)
	}
}

func (o *Object) has(kind int) bool { return o.messages[kind] != nil }

// message returns a cursor over the first message of a kind, which is empty if there is none.
func (o *Object) message(kind int) *cursor {
	if !o.has(kind) {
		return o.file.over(nil)
	}
	return o.file.over(o.messages[kind][0])
}

// IsDataset tells a dataset from a group.
func (o *Object) IsDataset() bool { return o.has(layoutMessage) }

// Attribute returns the stored bytes of the first value of an attribute, or nil.
func (o *Object) Attribute(name string) []byte {
	for _, message := range o.messages[attributeMessage] {
		c := o.file.over(message)
		version := c.number(1)
		c.skip(1)
		nameBytes, typeBytes, spaceBytes := c.number(2), c.number(2), c.number(2)
		switch version {
		case 1:
			nameBytes, typeBytes, spaceBytes = padded(nameBytes), padded(typeBytes), padded(spaceBytes)
		case 3:
			c.skip(1)
		}
		if text(c.take(nameBytes)) == name {
			size := o.file.over(c.take(typeBytes))
			size.skip(4)
			c.skip(spaceBytes)
			return c.take(size.number(4))
		}
	}
	return nil
}
