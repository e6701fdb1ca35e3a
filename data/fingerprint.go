package data

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
)

// Fingerprint identifies the pixels, the labels and the data's own split. It
// tells whether data has changed by accident; it is no defence against forgery.
func (d *Dataset) Fingerprint() string {
	if known, ok := d.fingerprint.Load().(string); ok {
		return known
	}
	fingerprint := d.All.checksum(d.ownTrain).String()
	d.fingerprint.CompareAndSwap(nil, fingerprint)
	return fingerprint
}

// checksum is two CRCs with coprime polynomials. They make 64 bits, and processors compute both at memory speed.
type checksum struct {
	ieee, castagnoli uint32
	length           int64 // in bytes
}

func (c checksum) String() string { return fmt.Sprintf("%08x%08x", c.ieee, c.castagnoli) }

func (c checksum) add(b []byte) checksum {
	return checksum{
		crc32.Update(c.ieee, crc32.IEEETable, b), crc32.Update(c.castagnoli, crc32.MakeTable(crc32.Castagnoli), b), c.length + int64(len(b)),
	}
}

// checksum is that of a whole set whose own test part begins at ownTrain.
func (s *Set) checksum(ownTrain int) checksum { return s.addImages(s.heading(ownTrain)) }

func (s *Set) heading(ownTrain int) checksum {
	return checksum{}.add(fmt.Appendf(nil, "%d %v %d\n", s.Len(), s.size(), ownTrain))
}

func (s *Set) addImages(sum checksum) checksum {
	image := make([]float32, s.size().area())
	var record []byte
	for i := range s.Len() {
		record = binary.LittleEndian.AppendUint32(record[:0], uint32(s.Label(i)))
		record = append(record, s.Bytes(i)...)
		if s.bytes == nil {
			s.Image(i, image)
			for _, v := range image {
				record = binary.LittleEndian.AppendUint32(record, math.Float32bits(v))
			}
		}
		sum = sum.add(record)
	}
	return sum
}

// ownTrainOf finds where the set's own test part must begin for it to have a fingerprint. One pass over
// the pixels serves for every place, since crc(heading, images) = crc(heading)·x^(bits in images) + crc(images).
func (s *Set) ownTrainOf(fingerprint string) (ownTrain int, found bool) {
	images := s.addImages(checksum{})
	ieee, castagnoli := polynomial(crc32.IEEE), polynomial(crc32.Castagnoli)
	ieeeShift, castagnoliShift := ieee.powerOfX(8*images.length), castagnoli.powerOfX(8*images.length)
	for ownTrain := range s.Len() {
		sum := s.heading(ownTrain)
		sum.ieee = ieee.times(sum.ieee, ieeeShift) ^ images.ieee
		sum.castagnoli = castagnoli.times(sum.castagnoli, castagnoliShift) ^ images.castagnoli
		if sum.String() == fingerprint {
			return ownTrain, true
		}
	}
	return 0, false
}

// polynomial is the modulus of a CRC. As in hash/crc32, the highest bit stands for x⁰.
type polynomial uint32

func (p polynomial) times(a, b uint32) (product uint32) {
	for ; a != 0; a <<= 1 {
		product ^= b * (a >> 31)
		b = b>>1 ^ uint32(p)*(b&1)
	}
	return product
}

func (p polynomial) powerOfX(exponent int64) uint32 {
	power, square := uint32(1<<31), uint32(1<<30)
	for ; exponent > 0; exponent >>= 1 {
		if exponent&1 == 1 {
			power = p.times(power, square)
		}
		square = p.times(square, square)
	}
	return power
}
