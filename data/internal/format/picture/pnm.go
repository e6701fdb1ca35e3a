package picture

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
)

// pnm reads Netpbm's formats: P1 to P3 are bitmaps, grey and colour as text, P4 to P6 the same in binary.
type pnm struct {
	*bufio.Reader
	kind                 byte
	width, height, white int
}

func readPNMHeader(r io.Reader) (*pnm, error) {
	p := &pnm{Reader: bufio.NewReader(r), white: 1}
	var magic [2]byte
	if _, err := io.ReadFull(p, magic[:]); err != nil {
		return nil, err
	}
	p.kind = magic[1]
	fields := []*int{&p.width, &p.height, &p.white}
	if p.bitmap() {
		fields = fields[:2]
	}
	for _, field := range fields {
		var err error
		*field, err = p.number(9)
		if err != nil {
			return nil, err
		}
	}
	if p.white < 1 || p.white > 0xffff {
		return nil, fmt.Errorf("its maximum value is %d, not from 1 to 65535", p.white)
	}
	return p, nil
}

func (p *pnm) bitmap() bool { return p.kind == '1' || p.kind == '4' }

func (p *pnm) channels() int {
	if p.kind == '3' || p.kind == '6' {
		return 3
	}
	return 1
}

// number reads up to maxDigits digits after any space and comments, and the one byte that ends them.
func (p *pnm) number(maxDigits int) (int, error) {
	value, digits, inComment := 0, 0, false
	for digits < maxDigits {
		c, err := p.ReadByte()
		switch {
		case err != nil && digits == 0:
			return 0, err
		case err != nil:
			return value, nil
		case c == '#' || inComment && c != '\n' && c != '\r':
			inComment = true
		case c >= '0' && c <= '9':
			value, digits = value*10+int(c-'0'), digits+1
		case c > ' ':
			return 0, fmt.Errorf("%q stands where a number should", c)
		case digits > 0:
			return value, nil
		default:
			inComment = false
		}
	}
	return value, nil
}

func pnmConfig(r io.Reader) (image.Config, error) {
	p, err := readPNMHeader(r)
	if err != nil {
		return image.Config{}, err
	}
	config := image.Config{ColorModel: color.RGBAModel, Width: p.width, Height: p.height}
	if 0xff%p.white != 0 {
		config.ColorModel = color.RGBA64Model
	}
	return config, nil
}

func decodePNM(r io.Reader) (image.Image, error) {
	p, err := readPNMHeader(r)
	if err != nil {
		return nil, err
	}
	raster, err := io.ReadAll(p)
	if err != nil {
		return nil, err
	}
	samples, err := p.samples(raster)
	if err != nil {
		return nil, err
	}
	for i, sample := range samples {
		samples[i] = uint16((uint32(sample)*0xffff + uint32(p.white)/2) / uint32(p.white))
	}
	bounds := image.Rect(0, 0, p.width, p.height)
	if p.channels() == 1 {
		img := image.NewGray16(bounds)
		for i, sample := range samples {
			img.SetGray16(i%p.width, i/p.width, color.Gray16{Y: sample})
		}
		return img, nil
	}
	img := image.NewRGBA64(bounds)
	for i := range p.width * p.height {
		img.SetRGBA64(i%p.width, i/p.width, color.RGBA64{R: samples[3*i], G: samples[3*i+1], B: samples[3*i+2], A: 0xffff})
	}
	return img, nil
}

// samples decodes the raster, with 0 for black.
func (p *pnm) samples(raster []byte) ([]uint16, error) {
	count := p.width * p.height * p.channels()
	rowBytes := (p.width + 7) / 8
	need := count
	switch {
	case p.kind == '4':
		need = rowBytes * p.height
	case p.kind > '4' && p.white > 0xff:
		need = 2 * count
	}
	if len(raster) < need {
		return nil, io.ErrUnexpectedEOF
	}
	if p.kind >= '4' && len(raster) == need+1 && raster[0] == '\n' {
		raster = raster[1:] // the header ended in CRLF
	}
	p.Reset(bytes.NewReader(raster))
	samples := make([]uint16, count)
	for i := range samples {
		var value int
		var err error
		switch {
		case p.kind == '1':
			value, err = p.number(1)
		case p.kind < '4':
			value, err = p.number(9)
		case p.kind == '4':
			x, y := i%p.width, i/p.width
			value = int(raster[y*rowBytes+x/8] >> (7 - x%8) & 1)
		case need == count:
			value = int(raster[i])
		default:
			value = int(raster[2*i])<<8 | int(raster[2*i+1])
		}
		if err != nil {
			return nil, err
		}
		if value > p.white {
			return nil, errors.New("a pixel is above the maximum that the header gives")
		}
		if p.bitmap() {
			value = 1 - value
		}
		samples[i] = uint16(value)
	}
	return samples, nil
}
