package picture

import (
	"bytes"
	"encoding/binary"
	"image"

	"github.com/disintegration/imaging"
)

// EXIF orientations from this one up swap rows and columns.
const firstSideways = 5

// jpegExif returns the TIFF structure in a JPEG's APP1 segment, or nil.
func jpegExif(file []byte) []byte {
	const app1, startOfScan = 0xe1, 0xda
	for rest := file[min(2, len(file)):]; len(rest) >= 4 && rest[0] == 0xff && rest[1] != startOfScan; {
		end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if end < 4 || end > len(rest) {
			break
		}
		if exif, found := bytes.CutPrefix(rest[4:end], []byte("Exif\x00\x00")); found && rest[1] == app1 {
			return exif
		}
		rest = rest[end:]
	}
	return nil
}

// readDirectory finds the orientation in the first directory of a TIFF structure, and whether another follows.
func readDirectory(tiff []byte) (orientation int, more bool) {
	const orientationTag, entryBytes = 0x0112, 12
	if len(tiff) < 8 {
		return 0, false
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	start := int64(order.Uint32(tiff[4:]))
	if start+2 > int64(len(tiff)) {
		return 0, false
	}
	rest := tiff[start+2:]
	for range order.Uint16(tiff[start:]) {
		if len(rest) < entryBytes {
			return orientation, false
		}
		if value := int(order.Uint16(rest[8:])); order.Uint16(rest) == orientationTag && value <= len(turns)+1 {
			orientation = value
		}
		rest = rest[entryBytes:]
	}
	return orientation, len(rest) >= 4 && order.Uint32(rest) != 0
}

// turns undoes the EXIF orientations 2 to 8.
var turns = []func(image.Image) *image.NRGBA{
	imaging.FlipH, imaging.Rotate180, imaging.FlipV, imaging.Transpose, imaging.Rotate270, imaging.Transverse, imaging.Rotate90,
}

func upright(img image.Image, orientation int) image.Image {
	if orientation < 2 {
		return img
	}
	return turns[orientation-2](img)
}
