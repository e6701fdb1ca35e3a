package parquet

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"kronoscope/data/internal/limit"
)

var errDamaged = errors.New("the Parquet file is cut short or damaged")

// checkSizes holds the footer and every page's header against the file's size
// and the limits, since the library takes as much memory as they ask for.
func checkSizes(content *io.SectionReader) error {
	var tail [8]byte
	if _, err := content.ReadAt(tail[:], content.Size()-int64(len(tail))); err != nil || !Is(tail[4:]) {
		return errDamaged
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	var footer format.FileMetaData
	if _, err := decode(content, content.Size()-int64(len(tail))-length, length, &footer); err != nil {
		return err
	}
	if footer.NumRows > limit.Items {
		return fmt.Errorf("it has %d rows; the limit is %d", footer.NumRows, limit.Items)
	}
	pages := pageCheck{content: content}
	for _, group := range footer.RowGroups {
		for _, column := range group.Columns {
			if err := pages.check(&column.MetaData); err != nil {
				return err
			}
		}
	}
	return nil
}

// pageCheck adds up what the pages ask for.
type pageCheck struct {
	content  *io.SectionReader
	budget   limit.Budget
	unpacked int64
}

func (p *pageCheck) check(column *format.ColumnMetaData) error {
	return eachPage(p.content, column, func(page *format.PageHeader, _, headerBytes int64) error {
		p.unpacked += int64(max(int(page.UncompressedPageSize), valuesIn(page))) + headerBytes
		return cmp.Or(p.budget.Take(valuesIn(page), 0), limit.Unpacked(p.unpacked, p.content.Size()))
	})
}

func valuesIn(page *format.PageHeader) int {
	return int(max(page.DataPageHeader.V.NumValues, page.DataPageHeaderV2.V.NumValues, page.DictionaryPageHeader.V.NumValues))
}

// eachPage visits the pages of a column chunk, each with the place of its content.
func eachPage(content *io.SectionReader, column *format.ColumnMetaData,
	visit func(page *format.PageHeader, at, headerBytes int64) error,
) error {
	const longestHeader = 1 << 16 // it may quote the page's least and greatest value
	at := cmp.Or(column.DictionaryPageOffset, column.DataPageOffset)
	end := at + column.TotalCompressedSize
	if end < at { // the library would read on to the end of the file, through pages that were not checked
		return errDamaged
	}
	for at < end {
		var page format.PageHeader
		length, err := decode(content, at, min(end-at, longestHeader), &page)
		if err != nil {
			return err
		}
		counts := []int32{page.DataPageHeader.V.NumValues, page.DataPageHeaderV2.V.NumValues, page.DictionaryPageHeader.V.NumValues}
		at += length + int64(page.CompressedPageSize)
		if at > min(end, content.Size()) || min(page.CompressedPageSize, page.UncompressedPageSize, counts[0], counts[1], counts[2]) < 0 {
			return errDamaged
		}
		if err := visit(&page, at-int64(page.CompressedPageSize), length); err != nil {
			return err
		}
	}
	return nil
}

// decode reads a structure from at most length bytes, and returns how many it took.
func decode[T format.FileMetaData | format.PageHeader](content *io.SectionReader, at, length int64, into *T) (int64, error) {
	if at < 0 || length > content.Size()-at {
		return 0, errDamaged
	}
	raw := make([]byte, length)
	if _, err := content.ReadAt(raw, at); err != nil {
		return 0, errDamaged
	}
	in := new(thrift.CompactProtocol).NewReaderFromBytes(raw)
	if err := thrift.NewDecoder(bounded{in, len(raw)}).Decode(into); err != nil {
		return 0, errDamaged
	}
	return int64(in.BytesRead()), nil
}

// thriftReader can be embedded, which thrift.Reader cannot: it has a method of its own name.
type thriftReader = thrift.Reader

// bounded refuses a list with more items than there are bytes left.
type bounded struct {
	thriftReader
	size int
}

func (b bounded) ReadList() (thrift.List, error) {
	list, err := b.thriftReader.ReadList()
	if int(list.Size) > min(b.size-b.BytesRead(), limit.Items) {
		return thrift.List{}, errDamaged
	}
	return list, err
}
