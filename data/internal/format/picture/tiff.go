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
	at                    uint32
	rows, cols            int
	orientation           int
	thumbnail             bool
	fax, wide             bool // wide samples are signed, floats, or of more than 16 bits
	planar                bool // each channel is stored by itself
	channels, photometric int
}

var errWideTIFF = errors.New("the TIFF image has samples that are floats, signed or of 32 bits: " +
	"save it with 8 or 16 bits (in ImageJ, Image > Type > 16-bit), or as .npy with numpy.save")

func rareTIFF(trait string) error {
	return errors.New("the TIFF image " + trait + "; convert it in a terminal with: magick in.tif -colorspace sRGB out.png")
}

// checkTIFF names the kinds of TIFF that x/image does not decode, or decodes wrongly.
func checkTIFF(content []byte, directories []directory) error {
	const bigTIFF = 43
	colours := map[int]string{5: "CMYK", 6: "YCbCr", 8: "Lab"}
	switch {
	case tiffOrder(content).Uint16(content[2:]) == bigTIFF:
		return rareTIFF("is a BigTIFF")
	case directories == nil:
		return nil
	case directories[0].wide:
		return errWideTIFF
	case colours[directories[0].photometric] != "":
		return rareTIFF("is in " + colours[directories[0].photometric] + " colours")
	case directories[0].planar && directories[0].channels > 1:
		return rareTIFF("is planar, with each channel stored by itself")
	}
	return nil
}

func tiffOrder(tiff []byte) binary.ByteOrder {
	if tiff[0] == 'I' {
		return binary.LittleEndian
	}
	return binary.BigEndian
}

// readDirectories follows the chain of directories in a TIFF structure as far as it goes, and reports whether that is its end.
func readDirectories(tiff []byte) (all []directory, whole bool) {
	const headerBytes, entryBytes = 8, 12
	if len(tiff) < headerBytes {
		return nil, false
	}
	order := tiffOrder(tiff)
	seen, entriesLeft := map[uint32]bool{}, len(tiff)/entryBytes
	for at := order.Uint32(tiff[4:]); at != 0 && !seen[at] && len(all) < limit.Items; {
		if int64(at)+2 > int64(len(tiff)) {
			return all, false
		}
		seen[at] = true
		d, rest := directory{at: at}, tiff[at+2:]
		for range min(int(order.Uint16(tiff[at:])), len(rest)/entryBytes, entriesLeft) {
			d.note(rest[:entryBytes], order)
			rest, entriesLeft = rest[entryBytes:], entriesLeft-1
		}
		all = append(all, d)
		if len(rest) < 4 || int64(len(tiff)-len(rest)) < int64(at)+2+entryBytes*int64(order.Uint16(tiff[at:])) {
			return all, false
		}
		at = order.Uint32(rest)
	}
	return all, true
}

func (d *directory) note(entry []byte, order binary.ByteOrder) {
	const (
		subfileTag, widthTag, heightTag, bitsTag                        = 254, 256, 257, 258
		compressionTag, photometricTag, orientationTag, sampleFormatTag = 259, 262, 274, 339
		channelsTag, planarTag                                          = 277, 284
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
		d.photometric = value
	case channelsTag:
		d.channels = value
	case planarTag:
		d.planar = value == 2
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
	const blackIsZero = 1
	if grey, ok := img.(*image.Gray); ok && d.fax && d.photometric == blackIsZero {
		for i, v := range grey.Pix {
			grey.Pix[i] = 0xff - v
		}
	}
}
