package picture

import (
	"encoding/binary"
	"image/color"
	"math"
)

// A Palette turns values into colours.
type Palette int

// The palettes. All are safe for colour-blind readers.
const (
	Diverging Palette = iota // blue below zero, orange above, and zero near the ground's colour
	Grey
	Viridis
	Blues // from the ground's colour up, for counts
)

// A ramp has an odd length, so that zero has a colour of its own.
type ramp [255]color.NRGBA

var (
	divergingLight = newRamp(0x0d3a7a, 0x2f76c0, 0x93c0e4, 0xf4f3f1, 0xf6b585, 0xd9601f, 0x7f2408)
	divergingDark  = newRamp(0xc4e6ff, 0x4ea3f0, 0x28588f, 0x11141b, 0x8a4520, 0xee8a3c, 0xffe0b8)
	grey           = newRamp(0x000000, 0xffffff)
	blackening     = newRamp(0xf7f7f7, 0x000000)
	bluesLight     = newRamp(0xf4f6fa, 0xa9cbee, 0x4a90d9, 0x14509f)
	bluesDark      = newRamp(0x222835, 0x25507f, 0x3c86d4, 0x8cc6ff)
	// Nine samples of van der Walt and Smith's viridis (CC0).
	viridis = newRamp(0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725)
)

func newRamp(stops ...uint32) *ramp {
	var r ramp
	for i := range r {
		at := float64(i*(len(stops)-1)) / float64(len(r)-1)
		stop := min(int(at), len(stops)-2)
		from, to := rgb(stops[stop]), rgb(stops[stop+1])
		mix := func(a, b uint8) uint8 {
			return uint8(math.Round(float64(a) + (float64(b)-float64(a))*(at-float64(stop))))
		}
		r[i] = color.NRGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 0xff}
	}
	return &r
}

// A Scale maps the values from Lo to Hi on to a palette, and clamps the rest.
type Scale struct {
	Lo, Hi  float32
	Palette Palette
}

// Pixels is the scale of an image with values in [0, 1].
var Pixels = Scale{0, 1, Grey}

// Chances is the scale of binary hidden units, wherever they show.
var Chances = Scale{0, 1, Viridis}

// Signed is a scale from -extreme to extreme in the style's palette.
func (c *Canvas) Signed(extreme float32) Scale {
	if !(extreme > 0) {
		extreme = 1
	}
	return Scale{-extreme, extreme, c.Style.Palette}
}

// Extreme is the largest finite magnitude among the values.
func Extreme(values []float32) float32 {
	var most float32
	for _, v := range values {
		if a := math.Float32frombits(math.Float32bits(v) &^ (1 << 31)); a > most && a <= math.MaxFloat32 {
			most = a
		}
	}
	return most
}

// Bulk is the end of a scale for many weights, of which a few may dwarf the rest: three times
// their root mean square, or their extreme if that is less.
func Bulk(values []float32) float32 {
	extreme := Extreme(values)
	if bulk := float32(3 * Norm(values) / math.Sqrt(float64(len(values)))); bulk < extreme {
		return bulk
	}
	return extreme
}

func (c *Canvas) ramp(p Palette) *ramp {
	switch dark := c.Style.dark(); {
	case p == Blues && c.Style.colourless() && !dark:
		return blackening
	case p == Grey || c.Style.colourless():
		return grey
	case p == Viridis:
		return viridis
	case p == Blues && dark:
		return bluesDark
	case p == Blues:
		return bluesLight
	case dark:
		return divergingDark
	}
	return divergingLight
}

// paint writes the colour of each value, as four bytes.
func (r *ramp) paint(pixels []uint8, values []float32, s Scale) {
	gain := 1 / (s.Hi - s.Lo)
	for i, v := range values {
		col := &r[r.index((v-s.Lo)*gain)]
		binary.LittleEndian.PutUint32(pixels[4*i:], uint32(col.R)|uint32(col.G)<<8|uint32(col.B)<<16|uint32(col.A)<<24)
	}
}

// at is the colour at t in [0, 1]. NaN counts as 0.
func (r *ramp) at(t float32) color.NRGBA { return r[r.index(t)] }

func (r *ramp) index(t float32) int {
	switch {
	case t >= 1:
		return len(r) - 1
	case t > 0:
		return int(t*float32(len(r)-1) + 0.5)
	}
	return 0
}

// Colour is the colour of v on a scale.
func (c *Canvas) Colour(s Scale, v float32) color.NRGBA {
	return c.ramp(s.Palette).at((v - s.Lo) / (s.Hi - s.Lo))
}

// legible is a colour for text on the given ground.
func legible(on color.NRGBA) color.NRGBA {
	if 299*int(on.R)+587*int(on.G)+114*int(on.B) > 140_000 {
		return lightInk.Text
	}
	return rgb(0xffffff)
}
