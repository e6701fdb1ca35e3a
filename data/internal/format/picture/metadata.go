package picture

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
)

// Metadata says how a picture is to be shown and printed. The zero value is sRGB, with no printed size.
type Metadata struct {
	Across, Down float64 // pixels to the inch; 0 if the file does not say

	profile []byte // ICC
	// PNG's other ways to give a colour space, as the contents of their chunks.
	gamma, chromaticities, intent, codePoints []byte
}

// Enlarged returns the metadata that prints so many times the pixels at the same size.
func (m Metadata) Enlarged(times int) Metadata {
	m.Across, m.Down = m.Across*float64(times), m.Down*float64(times)
	return m
}

const (
	inchesPerMetre      = 1 / 0.0254
	centimetresPerInch  = 2.54
	mostProfileBytes    = 8 << 20
	jpegProfileName     = "ICC_PROFILE\x00"
	jpegApp0, jpegApp2  = 0xe0, 0xe2
	bmpDensityAt        = 38
	acrossTag, downTag  = 282, 283
	unitTag, profileTag = 296, 34675
)

// Metadata reads the colour space and the printed size of the picture, once upright.
func (f *File) Metadata() (m Metadata, err error) {
	if f.format.exif != nil {
		m.readTIFF(f.format.exif(f.content))
	}
	switch f.format.name {
	case "PNG":
		err = m.readPNG(f.content)
	case "JPEG":
		m.readJPEG(f.content)
	case "BMP":
		m.readBMP(f.content)
	case "WebP":
		m.readWebP(f.content)
	}
	if f.orientation >= firstSideways {
		m.Across, m.Down = m.Down, m.Across
	}
	if err == nil && len(m.profile) > mostProfileBytes {
		err = fmt.Errorf("its colour profile is larger than the limit of %d MiB", mostProfileBytes>>20)
	}
	if !isProfile(m.profile) { // viewers pass over it too
		m.profile = nil
	}
	return m, err
}

// span returns n bytes from an offset, or nil if they are not all there.
func span(content []byte, at, n uint32) []byte {
	if uint64(at)+uint64(n) > uint64(len(content)) {
		return nil
	}
	return content[at:][:n]
}

// chunksOfPNG gives each chunk's name and content. A chunk is its length, its name, its content and a checksum.
func chunksOfPNG(file []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for rest := file[min(8, len(file)):]; len(rest) >= 12; {
			content := span(rest[:len(rest)-4], 8, binary.BigEndian.Uint32(rest))
			if content == nil || !yield(string(rest[4:8]), content) {
				return
			}
			rest = rest[12+len(content):]
		}
	}
}

func (m *Metadata) readPNG(file []byte) error {
	for name, content := range chunksOfPNG(file) {
		switch n := len(content); {
		case name == "gAMA" && n == 4 && binary.BigEndian.Uint32(content) > 0:
			m.gamma = bytes.Clone(content)
		case name == "cHRM" && n == 32:
			m.chromaticities = bytes.Clone(content)
		case name == "sRGB" && n == 1:
			m.intent = bytes.Clone(content)
		case name == "cICP" && n == 4:
			m.codePoints = bytes.Clone(content)
		case name == "pHYs" && n == 9 && content[8] == 1:
			m.setPerMetre(binary.BigEndian, content)
		case name == "iCCP":
			_, packed, _ := bytes.Cut(content, []byte{0, 0}) // after the name and the method
			r, err := zlib.NewReader(bytes.NewReader(packed))
			if err == nil {
				m.profile, err = io.ReadAll(io.LimitReader(r, mostProfileBytes+1))
			}
			if err != nil {
				return errors.New("its colour profile is damaged")
			}
		}
	}
	return nil
}

func (m *Metadata) setPerMetre(order binary.ByteOrder, pair []byte) {
	m.Across, m.Down = float64(order.Uint32(pair))/inchesPerMetre, float64(order.Uint32(pair[4:]))/inchesPerMetre
}

func (m *Metadata) readJPEG(file []byte) {
	pieces := map[byte][]byte{} // of the profile, by their numbers
	for marker, content := range segmentsOfJPEG(file) {
		if piece, ok := bytes.CutPrefix(content, []byte(jpegProfileName)); ok && marker == jpegApp2 && len(piece) > 2 {
			pieces[piece[0]] = piece[2:]
		}
		if jfif, ok := bytes.CutPrefix(content, []byte("JFIF\x00")); ok && marker == jpegApp0 && len(jfif) >= 7 && jfif[2] != 0 {
			m.Across, m.Down = float64(binary.BigEndian.Uint16(jfif[3:])), float64(binary.BigEndian.Uint16(jfif[5:]))
			if jfif[2] == 2 {
				m.Across, m.Down = m.Across*centimetresPerInch, m.Down*centimetresPerInch
			}
		}
	}
	for _, number := range slices.Sorted(maps.Keys(pieces)) {
		m.profile = append(m.profile, pieces[number]...)
	}
}

// segmentsOfJPEG gives the marker and content of each segment before the pixels.
func segmentsOfJPEG(file []byte) iter.Seq2[byte, []byte] {
	const startOfScan = 0xda
	return func(yield func(byte, []byte) bool) {
		for rest := file[min(2, len(file)):]; len(rest) >= 4 && rest[0] == 0xff && rest[1] != startOfScan; {
			end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
			if end < 4 || end > len(rest) || !yield(rest[1], rest[4:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// readTIFF reads the first directory of a TIFF file, or of EXIF.
func (m *Metadata) readTIFF(tiff []byte) {
	if len(tiff) < 8 {
		return
	}
	order, perInch := tiffOrder(tiff), 1.0
	ratio := func(entry []byte) float64 {
		if pair := span(tiff, order.Uint32(entry[8:]), 8); pair != nil && order.Uint32(pair[4:]) > 0 {
			return float64(order.Uint32(pair)) / float64(order.Uint32(pair[4:]))
		}
		return 0
	}
	for entry := range slices.Chunk(entriesAt(tiff, order, order.Uint32(tiff[4:])), 12) {
		switch order.Uint16(entry) {
		case acrossTag:
			m.Across = ratio(entry)
		case downTag:
			m.Down = ratio(entry)
		case unitTag:
			perInch = map[uint16]float64{2: 1, 3: centimetresPerInch}[order.Uint16(entry[8:])]
		case profileTag:
			m.profile = bytes.Clone(span(tiff, order.Uint32(entry[8:]), order.Uint32(entry[4:])))
		}
	}
	m.Across, m.Down = m.Across*perInch, m.Down*perInch
}

// entriesAt returns the entries of a TIFF directory, of 12 bytes each.
func entriesAt(tiff []byte, order binary.ByteOrder, at uint32) []byte {
	if count := span(tiff, at, 2); count != nil {
		return span(tiff, at+2, 12*uint32(order.Uint16(count)))
	}
	return nil
}

func (m *Metadata) readBMP(file []byte) {
	const headerAt, fifthVersion, spaceAt, profileAt = 14, 124, 56, 112
	order, header := binary.LittleEndian, file[headerAt:]
	if pair := span(file, bmpDensityAt, 8); pair != nil {
		m.setPerMetre(order, pair)
	}
	if len(header) >= fifthVersion && order.Uint32(header) == fifthVersion && string(header[spaceAt:][:4]) == "DEBM" {
		m.profile = bytes.Clone(span(header, order.Uint32(header[profileAt:]), order.Uint32(header[profileAt+4:])))
	}
}

// readWebP looks in the one place that the format allows: straight after the extended header.
func (m *Metadata) readWebP(file []byte) {
	const profileAt = 30
	if header := span(file, profileAt, 8); bytes.HasPrefix(header, []byte("ICCP")) {
		m.profile = bytes.Clone(span(file, profileAt+8, binary.LittleEndian.Uint32(header[4:])))
	}
}

// Single reports whether the file holds one picture, and no further page or frame.
func (f *File) Single() bool { return f.Pages() == 1 && !f.MorePages }

func (f *File) animated() bool {
	switch f.format.name {
	case "GIF":
		return framesOfGIF(f.content) > 1
	case "PNG":
		for name, content := range chunksOfPNG(f.content) {
			if name == "acTL" && len(content) >= 4 {
				return binary.BigEndian.Uint32(content) > 1
			}
		}
	}
	return false
}

// framesOfGIF counts frames without decoding them.
func framesOfGIF(file []byte) (frames int) {
	const extension, frame = 0x21, 0x2c
	palette := func(flags byte) int { return int(flags>>7) * 3 << (1 + flags&7) }
	for at := 13 + palette(file[10]); at+10 < len(file); at++ {
		switch file[at] {
		case extension:
			at += 2
		case frame:
			frames, at = frames+1, at+11+palette(file[at+9])
		default:
			return frames
		}
		for at < len(file) && file[at] > 0 {
			at += 1 + int(file[at])
		}
	}
	return frames
}
