package picture

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"
)

// A Copier copies a picture as Go's encoder wrote it, and adds metadata on the way.
type Copier func(w io.Writer, encoded io.Reader) error

// Copier returns what puts the metadata into a file with a lower-case ending, whose pixels
// are grey or not. It refuses a format in which the colours would change.
func (m Metadata) Copier(extension string, grey bool) (Copier, error) {
	profile, err := m.profileFor(grey)
	if err != nil {
		return nil, err
	}
	const sRGBCodePoints = "\x01\x0d\x00\x01"
	if extension != ".png" && m.profile == nil && m.codePoints != nil && string(m.codePoints) != sRGBCodePoints {
		return nil, fmt.Errorf("its colours would change, since %s cannot hold its colour space: write .png", extension)
	}
	switch extension {
	case ".png":
		const afterHeader = 33
		return editStart(afterHeader, func(start []byte) []byte { return append(start, m.pngChunks(profile)...) }), nil
	case ".jpg", ".jpeg":
		return editStart(2, func(start []byte) []byte { return append(start, m.jpegSegments(profile)...) }), nil
	case ".tif", ".tiff":
		return func(w io.Writer, encoded io.Reader) error { return m.copyTIFF(w, encoded, profile) }, nil
	}
	if profile != nil && !looksLikeSRGB(profile) {
		return nil, fmt.Errorf("its colours would change, since %s cannot hold its colour profile or gamma: write .png, .tif or .jpg", extension)
	}
	if extension == ".bmp" {
		return editStart(bmpDensityAt+8, func(start []byte) []byte { return m.appendPerMetre(binary.LittleEndian, start[:bmpDensityAt]) }), nil
	}
	return editStart(0, bytes.Clone), nil
}

// editStart is the copier that changes a file's first n bytes.
func editStart(n int, edit func(start []byte) []byte) Copier {
	return func(w io.Writer, encoded io.Reader) error {
		start := make([]byte, n)
		if _, err := io.ReadFull(encoded, start); err != nil {
			return err
		}
		_, err := io.Copy(w, io.MultiReader(bytes.NewReader(edit(start)), encoded))
		return err
	}
}

func (m Metadata) hasSize() bool { return m.Across > 0 && m.Down > 0 }

func whole(v float64) uint32 { return uint32(min(math.Round(v), math.MaxInt32)) }

func (m Metadata) appendPerMetre(order binary.AppendByteOrder, to []byte) []byte {
	return order.AppendUint32(order.AppendUint32(to, whole(m.Across*inchesPerMetre)), whole(m.Down*inchesPerMetre))
}

func (m Metadata) pngChunks(profile []byte) (chunks []byte) {
	add := func(name string, content []byte) {
		if content != nil {
			chunks = append(chunks, PNGChunk(name, string(content))...)
		}
	}
	add("gAMA", m.gamma)
	add("cHRM", m.chromaticities)
	add("cICP", m.codePoints)
	if m.profile == nil {
		add("sRGB", m.intent)
	} else {
		packed := bytes.NewBufferString("ICC profile\x00\x00")
		w := zlib.NewWriter(packed)
		_, _ = w.Write(profile) // a buffer takes everything
		_ = w.Close()
		add("iCCP", packed.Bytes())
	}
	if m.hasSize() {
		add("pHYs", append(m.appendPerMetre(binary.BigEndian, nil), 1))
	}
	return chunks
}

// PNGChunk gives a chunk its length and checksum.
func PNGChunk(name, content string) string {
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(content))), name+content...)
	return string(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:])))
}

func (m Metadata) jpegSegments(profile []byte) (segments []byte) {
	add := func(marker byte, content []byte) {
		segments = append(binary.BigEndian.AppendUint16(append(segments, 0xff, marker), uint16(2+len(content))), content...)
	}
	if m.hasSize() {
		jfif := []byte("JFIF\x00\x01\x01\x01")
		for _, density := range []float64{m.Across, m.Down} {
			jfif = binary.BigEndian.AppendUint16(jfif, uint16(min(max(whole(density), 1), math.MaxUint16)))
		}
		add(jpegApp0, append(jfif, 0, 0))
	}
	pieces := slices.Collect(slices.Chunk(profile, math.MaxUint16-len(jpegProfileName)-4))
	for i, piece := range pieces {
		add(jpegApp2, slices.Concat([]byte(jpegProfileName), []byte{byte(i + 1), byte(len(pieces))}, piece))
	}
	return segments
}

// copyTIFF relies on the encoder's layout: a header, the pixels, one directory, and the values too long for that.
func (m Metadata) copyTIFF(w io.Writer, encoded io.Reader, profile []byte) error {
	order, header := binary.LittleEndian, make([]byte, 8)
	if _, err := io.ReadFull(encoded, header); err != nil {
		return err
	}
	at := order.Uint32(header[4:])
	_, failure := io.CopyN(w, io.MultiReader(bytes.NewReader(header), encoded), int64(at))
	tail, err := io.ReadAll(encoded)
	if err := cmp.Or(failure, err); err != nil {
		return err
	}
	entries := entriesAt(tail, order, 0)
	if entries == nil {
		return errors.New("the TIFF encoder wrote no directory")
	}
	for entry := range slices.Chunk(entries, 12) {
		const short, rational = 3, 5
		tag, kind, value := order.Uint16(entry), order.Uint16(entry[2:]), order.Uint32(entry[8:])
		if density := map[uint16]float64{acrossTag: m.Across, downTag: m.Down}[tag]; density > 0 {
			order.PutUint32(tail[value-at:], whole(100*density))
			order.PutUint32(tail[value-at+4:], 100)
		}
		if tag == unitTag && !m.hasSize() {
			order.PutUint16(entry[8:], 1) // no unit, in place of the encoder's 72 to the inch
		}
		if outside := kind == rational || kind == short && order.Uint32(entry[4:]) > 2; outside && profile != nil {
			order.PutUint32(entry[8:], value+12) // the profile's entry moves what follows it
		}
	}
	if profile != nil {
		const undefined = 7
		entry := order.AppendUint16(order.AppendUint16(nil, profileTag), undefined)
		entry = order.AppendUint32(order.AppendUint32(entry, uint32(len(profile))), at+uint32(len(tail))+12)
		order.PutUint16(tail, order.Uint16(tail)+1)
		tail = append(slices.Insert(tail, 2+len(entries), entry...), profile...)
	}
	_, err = w.Write(tail)
	return err
}
