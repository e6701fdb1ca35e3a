package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"

	"kronoscope/data/internal/limit"
)

// directory is what we need of a TIFF directory, which describes a page or holds a JPEG's EXIF.
type directory struct {
	at                     uint32
	rows, cols             int
	orientation            int
	thumbnail              bool
	fax, blackIsZero, wide bool // wide samples are signed, floats, or of more than 16 bits
}

var errWideTIFF = errors.New("the TIFF image has samples that are floats, signed or of 32 bits: " +
	"save it with 8 or 16 bits (in ImageJ, Image > Type > 16-bit), or as .npy with numpy.save")

func tiffOrder(tiff []byte) binary.ByteOrder {
	if tiff[0] == 'I' {
		return binary.LittleEndian
	}
	return binary.BigEndian
}

// readDirectories follows the chain of directories in a TIFF structure as far as it is whole.
func readDirectories(tiff []byte) []directory {
	const headerBytes, entryBytes = 8, 12
	if len(tiff) < headerBytes {
		return nil
	}
	order := tiffOrder(tiff)
	var all []directory
	seen, entriesLeft := map[uint32]bool{}, len(tiff)/entryBytes
	for at := order.Uint32(tiff[4:]); at != 0 && !seen[at] && int64(at)+2 <= int64(len(tiff)) && len(all) < limit.Items; {
		seen[at] = true
		d, rest := directory{at: at}, tiff[at+2:]
		for range min(int(order.Uint16(tiff[at:])), len(rest)/entryBytes, entriesLeft) {
			d.note(rest[:entryBytes], order)
			rest, entriesLeft = rest[entryBytes:], entriesLeft-1
		}
		all, at = append(all, d), 0
		if len(rest) >= 4 {
			at = order.Uint32(rest)
		}
	}
	return all
}

func (d *directory) note(entry []byte, order binary.ByteOrder) {
	const (
		subfileTag, widthTag, heightTag, bitsTag                        = 254, 256, 257, 258
		compressionTag, photometricTag, orientationTag, sampleFormatTag = 259, 262, 274, 339
		long, group3, group4, lastOrientation                           = 4, 3, 4, 8
	)
	value, single := int(order.Uint16(entry[8:])), order.Uint32(entry[4:]) == 1
	if order.Uint16(entry[2:]) == long {
		value = int(order.Uint32(entry[8:]))
	}
	switch order.Uint16(entry) {
	case subfileTag:
		d.thumbnail = value&1 != 0
	case widthTag:
		d.cols = value
	case heightTag:
		d.rows = value
	case bitsTag:
		d.wide = d.wide || single && value > 16
	case compressionTag:
		d.fax = value == group3 || value == group4
	case photometricTag:
		d.blackIsZero = value == 1
	case orientationTag:
		if value <= lastOrientation {
			d.orientation = value
		}
	case sampleFormatTag:
		d.wide = d.wide || single && value > 1
	}
}

// pageReader shows a TIFF file as if it began with another page, since x/image decodes only the first.
type pageReader struct {
	*bytes.Reader
	header []byte
}

func newPageReader(tiff []byte, page directory) pageReader {
	header := bytes.Clone(tiff[:8])
	tiffOrder(tiff).PutUint32(header[4:], page.at)
	return pageReader{bytes.NewReader(tiff), header}
}

func (p pageReader) ReadAt(b []byte, at int64) (int, error) {
	n, err := p.Reader.ReadAt(b, at)
	if at >= 0 && at < int64(len(p.header)) {
		copy(b[:n], p.header[at:])
	}
	return n, err
}

// mend inverts a fax-coded page in which zero is black, which x/image reads as if zero were white.
func (d directory) mend(img image.Image) {
	if grey, ok := img.(*image.Gray); ok && d.fax && d.blackIsZero {
		for i, v := range grey.Pix {
			grey.Pix[i] = 0xff - v
		}
	}
}
