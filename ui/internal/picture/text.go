package picture

import (
	"image/color"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"kronoscope/assets"
)

// A Font says how text is set.
type Font struct {
	Size    float64
	Colour  color.NRGBA
	Bold    bool
	Serif   bool // as the canvas's style has it
	Upwards bool // turned a quarter, to be read from the foot of the page
}

// Plain is the font of ordinary text.
func (c *Canvas) Plain() Font { return Font{Serif: c.Style.Serif, Size: c.Em(1), Colour: c.Ink.Text} }

// Small is the font of ticks and captions.
func (c *Canvas) Small() Font {
	return Font{Serif: c.Style.Serif, Size: c.TextSize(0.92), Colour: c.Ink.Muted}
}

// An Align is the share of a text's width that lies before its anchor.
type Align float64

// The alignments.
const (
	Left   Align = 0
	Centre Align = 0.5
	Right  Align = 1
)

// capHeight is the height of DejaVu's capitals and digits, in ems.
const capHeight = 0.73

// Text writes one line, whose capitals are centred on the anchor from top to bottom.
func (c *Canvas) Text(at Point, align Align, f Font, s string) {
	if s == "" {
		return
	}
	s = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
	f.Serif = c.Style.Serif
	back, down := f.Width(s)*float64(align), f.Size*capHeight/2
	if f.Upwards {
		c.out.text(Point{at.X + down, at.Y + back}, s, f)
	} else {
		c.out.text(Point{at.X - back, at.Y + down}, s, f)
	}
}

// Width is the length of a line of text.
func (f Font) Width(s string) float64 {
	face := f.face()
	var ems float64
	for _, r := range s {
		ems += face.metric(r).advance
	}
	return ems * f.Size
}

func (f Font) widest(lines []string) float64 {
	var w float64
	for _, s := range lines {
		w = max(w, f.Width(s))
	}
	return w
}

// Shorten cuts s to a width, and marks the cut with an ellipsis.
func (f Font) Shorten(s string, width float64) string {
	if f.Width(s) <= width+1e-6 {
		return s
	}
	width -= f.Width("…")
	for i, r := range s {
		width -= f.Width(string(r))
		if width < 0 {
			if i == 0 {
				return ""
			}
			return s[:i] + "…"
		}
	}
	return s
}

// shortenName is [Font.Shorten] for a name. On a small page it keeps the end too, where long names often differ.
func (c *Canvas) shortenName(f Font, s string, width float64) string {
	if c.Style.LeastText == 0 || f.Width(s) <= width+1e-6 || width < 3*f.Size {
		return f.Shorten(s, width)
	}
	runes := []rune(s)
	tail := len(runes)
	for f.Width(string(runes[tail-1:])) <= 0.4*width {
		tail--
	}
	end := strings.TrimSpace(string(runes[tail:]))
	return strings.TrimSuffix(f.Shorten(s, width-f.Width(end)), "…") + "…" + end
}

// Wrap breaks s into lines no longer than width, at spaces and line ends.
func (f Font) Wrap(s string, width float64) []string {
	var lines []string
	for paragraph := range strings.Lines(s) {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			switch {
			case line == "":
				line = word
			case f.Width(line+" "+word) <= width:
				line += " " + word
			default:
				lines, line = append(lines, f.Shorten(line, width)), word
			}
		}
		lines = append(lines, f.Shorten(line, width))
	}
	return lines
}

// A typeface is a parsed font. Text is set without kerning, so that every
// surface agrees on its width.
type typeface struct {
	file     []byte
	outlines *sfnt.Font
	mu       sync.Mutex
	metrics  map[rune]glyphMetric
}

type glyphMetric struct {
	advance float64 // in ems
	missing bool
}

// typefaces are by whether they have serifs, and whether they are bold.
var typefaces = map[[2]bool]func() *typeface{
	{false, false}: lazyTypeface(assets.Font), {false, true}: lazyTypeface(assets.BoldFont),
	{true, false}: lazyTypeface(assets.SerifFont), {true, true}: lazyTypeface(assets.BoldSerifFont),
}

func lazyTypeface(ttf []byte) func() *typeface {
	return sync.OnceValue(func() *typeface {
		outlines, err := sfnt.Parse(ttf)
		if err != nil {
			panic("picture: the embedded font is damaged: " + err.Error())
		}
		return &typeface{file: ttf, outlines: outlines, metrics: map[rune]glyphMetric{}}
	})
}

func (f Font) face() *typeface { return typefaces[[2]bool{f.Serif, f.Bold}]() }

func (t *typeface) metric(r rune) glyphMetric {
	t.mu.Lock()
	defer t.mu.Unlock()
	m, ok := t.metrics[r]
	if !ok {
		// On an error these give the glyph of a missing character, and no width.
		index, _ := t.outlines.GlyphIndex(nil, r)
		em := fixed.Int26_6(t.outlines.UnitsPerEm())
		advance, _ := t.outlines.GlyphAdvance(nil, index, em, font.HintingNone)
		m = glyphMetric{float64(advance) / float64(em), index == 0}
		t.metrics[r] = m
	}
	return m
}
