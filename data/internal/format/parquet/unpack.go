package parquet

import (
	"bytes"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// unpack decompresses the rest of a page, which must give at most size bytes. The library's own codecs set no such bound.
func (p *pageBody) unpack(codec format.CompressionCodec, size int) {
	if len(p.rest) == 0 {
		return
	}
	var stream io.Reader
	var err error
	switch packed := bytes.NewReader(p.rest); codec {
	case format.Snappy:
		if length, _ := snappy.DecodedLen(p.rest); length <= size {
			p.rest, err = snappy.Decode(nil, p.rest)
		} else {
			err = errDamaged
		}
	case format.Lz4Raw:
		unpacked := make([]byte, size)
		size, err = lz4.UncompressBlock(p.rest, unpacked)
		p.rest = unpacked[:max(size, 0)]
	case format.Gzip:
		stream, err = gzip.NewReader(packed)
	case format.Brotli:
		stream = brotli.NewReader(packed)
	case format.Zstd:
		const largestWindow = 1 << 27 // that the reference decoder accepts
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow)); err == nil {
			defer decoder.Close()
			stream = decoder
		}
	default:
	}
	if stream != nil && err == nil {
		p.rest, err = io.ReadAll(io.LimitReader(stream, int64(size)+1))
		p.sound = p.sound && len(p.rest) <= size
	}
	p.sound = p.sound && err == nil
}
