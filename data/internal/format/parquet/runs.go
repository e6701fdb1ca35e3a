package parquet

import (
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// checkRuns holds the counts within a column chunk's pages against those of their headers. The library makes room for
// a run of any length, so that five wrong bytes could take gigabytes. The layouts are those of Parquet's "Encodings".
func checkRuns(content *io.SectionReader, column *format.ColumnMetaData, leaf *parquet.Column) error {
	codec := leaf.Compression().CompressionCodec() // the library takes the first chunk's for all
	if codec == format.LZO || codec == format.Lz4 {
		return fmt.Errorf(`it is compressed with %v, which is not read; convert the file in Python with: `+
			`pyarrow.parquet.write_table(pyarrow.parquet.read_table(path), "converted.parquet")`, codec)
	}
	return eachPage(content, column, func(page *format.PageHeader, at, _ int64) error {
		body := make([]byte, page.CompressedPageSize)
		if _, err := io.ReadFull(io.NewSectionReader(content, at, int64(len(body))), body); err != nil {
			return errDamaged
		}
		p := pageBody{body, valuesIn(page), true}
		size, encoding := int(page.UncompressedPageSize), format.Plain
		switch v2 := page.DataPageHeaderV2.V; page.Type {
		case format.DataPage:
			p.unpack(codec, size)
			for _, level := range []int{leaf.MaxRepetitionLevel(), leaf.MaxDefinitionLevel()} {
				if level > 0 {
					p.runs(p.withLength(), bits.Len(uint(level)))
				}
			}
			encoding = page.DataPageHeader.V.Encoding
		case format.DataPageV2: // its levels are not compressed
			p.runs(p.take(int(v2.RepetitionLevelsByteLength)), bits.Len(uint(leaf.MaxRepetitionLevel())))
			p.runs(p.take(int(v2.DefinitionLevelsByteLength)), bits.Len(uint(leaf.MaxDefinitionLevel())))
			if !v2.IsCompressed.Valid || v2.IsCompressed.V {
				p.unpack(codec, size)
			}
			encoding = v2.Encoding
			p.sound = p.sound && v2.NumNulls >= 0
		default:
			p.unpack(codec, size)
		}
		p.values(encoding)
		// Only booleans come in bare runs, and a dictionary is plain. The library would decode either as it is told.
		dictionary := page.DictionaryPageHeader.V.Encoding
		plain := dictionary == format.Plain || dictionary == format.PlainDictionary //nolint:staticcheck // old files have the second
		if !p.sound || !plain || encoding == format.RLE && leaf.Type().Kind() != parquet.Boolean {
			return errDamaged
		}
		return nil
	})
}

// pageBody is what is left to check of a page.
type pageBody struct {
	rest  []byte
	count int // of its values
	sound bool
}

func (p *pageBody) take(length int) []byte {
	if length < 0 || length > len(p.rest) {
		p.sound = false
		return nil
	}
	taken := p.rest[:length]
	p.rest = p.rest[length:]
	return taken
}

// withLength takes bytes that follow their own length.
func (p *pageBody) withLength() []byte {
	if length := p.take(4); length != nil {
		return p.take(int(binary.LittleEndian.Uint32(length)))
	}
	return nil
}

func (p *pageBody) number() uint64 {
	number, length := binary.Uvarint(p.rest)
	p.sound = p.sound && length > 0
	p.take(length)
	return number
}

func (p *pageBody) values(encoding format.Encoding) {
	if len(p.rest) == 0 {
		return
	}
	switch encoding {
	case format.PlainDictionary, format.RLEDictionary: //nolint:staticcheck // old files have the first
		p.runs(p.rest[1:], int(p.rest[0]))
	case format.RLE:
		p.runs(p.withLength(), 1)
	case format.DeltaByteArray: // the lengths of the shared prefixes, and then of the rest
		p.deltas()
		p.deltas()
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray:
		p.deltas()
	default:
	}
}

// runs checks values of so many bits, which come in runs of one value and in packed groups of eight.
func (p *pageBody) runs(encoded []byte, width int) {
	const padding = 1 << 12 // some writers fill up their last block of groups
	r, left := pageBody{rest: encoded, sound: true}, uint64(p.count+padding)
	for len(r.rest) > 0 && r.sound && width <= 32 {
		header := r.number()
		count, length := header>>1, (width+7)/8
		if header&1 != 0 {
			count, length = 8*min(count, left+1), int(min(count, left))*width
		}
		if count == 0 {
			continue
		}
		r.take(min(length, len(r.rest)))
		r.sound, left = r.sound && count <= left, left-count
	}
	p.sound = p.sound && r.sound
}

// deltas checks integers that are stored as differences, in blocks that are each cut into miniblocks.
func (p *pageBody) deltas() {
	const largestBlock = 1 << 16
	block, miniblocks, total, _ := p.number(), p.number(), p.number(), p.number()
	p.sound = p.sound && total <= uint64(p.count) && miniblocks > 0 && miniblocks <= block && block <= largestBlock
	for left := int(total) - 1; p.sound && left > 0; {
		p.number()
		for _, width := range p.take(int(miniblocks)) {
			if each := int(block / miniblocks); left > 0 {
				p.take(min(each*int(width)/8, len(p.rest)))
				left -= each
			}
		}
	}
}
