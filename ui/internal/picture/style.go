package picture

import "image/color"

// A Style holds the choices that change a picture's look and not its content.
// The zero value is the light window's.
type Style struct {
	Dark      bool
	Ground    Ground
	Palette   Palette // for signed values; images are always grey
	PerFilter bool    // scale each filter to its own extreme, not to the bank's
	Gap       float64 // between tiles, in points; 0 suits the tile, and less is none
	Panel     bool    // of the window, where captions and legends give way before the picture does
	Serif     bool
	TextScale float64 // 0 is 1
	// Print sets a figure for a journal: one size of type, dark ink, tight margins,
	// colour bars underneath, and lines that differ by dash.
	Print bool
	// LeastText is the size in points below which type does not shrink to fit; 0 is no limit.
	LeastText float64
}

// A Ground is what lies behind a picture.
type Ground int

// The grounds.
const (
	Themed      Ground = iota // the colour of a panel, light or dark
	White                     // with dark ink, whatever the theme
	Transparent               // with the theme's ink
)

// Ink is the colours of everything but the data's values.
type Ink struct {
	Ground, Text, Muted, Rule, Raised color.NRGBA
	Accent, Good, Bad                 color.NRGBA
	series                            [7]color.NRGBA
}

// The series' hues follow Okabe and Ito's "Color Universal Design".
var (
	lightInk = Ink{
		Ground: rgb(0xffffff), Text: rgb(0x1d2330), Muted: rgb(0x4f5869), Rule: rgb(0xe2e5eb), Raised: rgb(0xf6f7fa),
		Accent: rgb(0x1f6fd0), Good: rgb(0x00805e), Bad: rgb(0xc94a00),
		series: [...]color.NRGBA{rgb(0x1f6fd0), rgb(0xe07000), rgb(0x009e73), rgb(0xc264a0), rgb(0x45aee0), rgb(0xa88a00), rgb(0x555c6b)},
	}
	darkInk = Ink{
		Ground: rgb(0x1b1f29), Text: rgb(0xe6e9f0), Muted: rgb(0xaab2c2), Rule: rgb(0x2f3543), Raised: rgb(0x272d3a),
		Accent: rgb(0x5cabff), Good: rgb(0x3fcfa0), Bad: rgb(0xff9152),
		series: [...]color.NRGBA{rgb(0x5cabff), rgb(0xffa04d), rgb(0x3fcfa0), rgb(0xe590c6), rgb(0xa5e0ff), rgb(0xe8dc5a), rgb(0xb4bbc9)},
	}
)

func (s Style) dark() bool { return s.Dark && s.Ground != White }

// Ink gives the style's colours.
func (s Style) Ink() Ink {
	ink := lightInk
	if s.dark() {
		ink = darkInk
	}
	if s.Print {
		ink = s.printInk(ink)
	}
	if s.Ground == Transparent {
		ink.Ground.A = 0
	}
	return ink
}

// Series is the colour of the i-th line or class. The colours repeat.
func (ink Ink) Series(i int) color.NRGBA { return ink.series[i%len(ink.series)] }

// Fade makes a colour partly transparent.
func Fade(col color.NRGBA, opacity float64) color.NRGBA {
	col.A = uint8(float64(col.A) * opacity)
	return col
}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// gap is the space between tiles that lie pitch apart.
func (c *Canvas) gap(pitch float64) float64 {
	switch {
	case c.Style.Gap < 0 || pitch*c.scale < 4:
		return 0
	case c.Style.Gap > 0:
		return c.snap(min(c.Style.Gap, pitch/2))
	}
	return max(1/c.scale, c.snap(min(pitch/14, 4)))
}
