// Package control holds the window's theme and its small widgets. They know
// nothing of models or runs, and belong to Fyne's goroutine.
package control

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"kronoscope/assets"
	"kronoscope/ui/internal/picture"
)

// Theme is the window's look. It takes its colours from the pictures' ink.
type Theme struct {
	Dark      bool
	TextScale float32 // 0 is 1
	// Flat gives the window the colour of its cards, which then need only an outline. Software
	// OpenGL clears a pixel many times as quickly as it fills one.
	Flat bool
}

// CurrentTheme is the application's, or the zero theme if that is not ours.
func CurrentTheme() Theme {
	t, _ := fyne.CurrentApp().Settings().Theme().(Theme)
	return t
}

// Colours beyond Fyne's own.
const (
	ColourCard   fyne.ThemeColorName = "card"   // a panel, the toolbar
	ColourRaised fyne.ThemeColorName = "raised" // what floats above a card
	ColourMuted  fyne.ThemeColorName = "muted"  // secondary text
	ColourAlert  fyne.ThemeColorName = "alert"  // behind bad news
	ColourNotice fyne.ThemeColorName = "notice" // behind other news
)

var (
	regularFont = fyne.NewStaticResource("DejaVuSans.ttf", withHeadroom(assets.Font))
	boldFont    = fyne.NewStaticResource("DejaVuSans-Bold.ttf", withHeadroom(assets.BoldFont))
	italicFont  = fyne.NewStaticResource("DejaVuSans-Oblique.ttf", withHeadroom(assets.ItalicFont))
)

// withHeadroom is DejaVu with taller lines. Its own are so tight that Fyne,
// rounding to pixels, cuts off underscores and the tails of letters.
func withHeadroom(ttf []byte) []byte {
	ttf = bytes.Clone(ttf)
	// An entry in the file's list of tables has a tag, a checksum and an offset.
	header := ttf[binary.BigEndian.Uint32(ttf[bytes.Index(ttf, []byte("hhea"))+8:]):]
	ascent, descent := int16(2016), int16(-680) // of 2,048 to the em
	binary.BigEndian.PutUint16(header[4:], uint16(ascent))
	binary.BigEndian.PutUint16(header[6:], uint16(descent))
	return ttf
}

// Accented draws content in the accent colour where it would use that of text.
func Accented(content fyne.CanvasObject) fyne.CanvasObject {
	return container.NewThemeOverride(content, accented{})
}

// accented follows the application's theme. It cannot ask theme.Current, which would give accented itself.
type accented struct{ Theme }

func (accented) Size(name fyne.ThemeSizeName) float32 {
	return fyne.CurrentApp().Settings().Theme().Size(name)
}

func (accented) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	if name == theme.ColorNameForeground {
		name = theme.ColorNamePrimary
	}
	return fyne.CurrentApp().Settings().Theme().Color(name, variant)
}

// Style is the style of pictures under the current theme.
func Style() picture.Style {
	t := CurrentTheme()
	style := picture.Style{Dark: t.Dark, TextScale: float64(t.TextScale)}
	if t.TextScale > 1 { // on a projector no type shrinks below a caption's
		style.LeastText = float64(t.Size(theme.SizeNameCaptionText))
	}
	return style
}

// Color implements [fyne.Theme].
func (t Theme) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	ink := picture.Style{Dark: t.Dark}.Ink()
	variant, window := theme.VariantLight, color.NRGBA{0xee, 0xf0, 0xf4, 0xff}
	if t.Dark {
		variant, window = theme.VariantDark, color.NRGBA{0x12, 0x15, 0x1c, 0xff}
	}
	switch name {
	case theme.ColorNameBackground:
		if t.Flat {
			return ink.Ground
		}
		return window
	case ColourCard, theme.ColorNameOverlayBackground, theme.ColorNameMenuBackground, theme.ColorNameForegroundOnPrimary:
		return ink.Ground
	case ColourRaised, theme.ColorNameHeaderBackground:
		return ink.Raised
	case theme.ColorNameButton, theme.ColorNameInputBackground:
		return picture.Fade(ink.Muted, 0.16)
	case theme.ColorNameDisabledButton:
		return picture.Fade(ink.Muted, 0.08)
	case theme.ColorNameForeground:
		return keptInMenus(ink.Text)
	case ColourMuted, theme.ColorNamePlaceHolder:
		return ink.Muted
	case theme.ColorNameScrollBar:
		return picture.Fade(ink.Muted, 0.4)
	case theme.ColorNameDisabled:
		return picture.Fade(ink.Muted, 0.75)
	case theme.ColorNameSeparator:
		return ink.Rule
	case theme.ColorNameInputBorder: // which is all that shows of a box that is not ticked
		return picture.Fade(ink.Muted, 0.45)
	case theme.ColorNamePrimary, theme.ColorNameHyperlink:
		return ink.Accent
	case theme.ColorNameFocus, theme.ColorNameSelection:
		return picture.Fade(ink.Accent, 0.25)
	case ColourNotice:
		return picture.Fade(ink.Accent, 0.14)
	case ColourAlert:
		return picture.Fade(ink.Bad, 0.16)
	case theme.ColorNameSuccess:
		return ink.Good
	case theme.ColorNameError, theme.ColorNameWarning:
		return ink.Bad
	}
	return theme.DefaultTheme().Color(name, variant)
}

// keptInMenus gives a colour of text that also suits the shortcuts in menus. Fyne 2.7
// takes 95% of the 16-bit opacity for them and keeps the low byte, which of a wholly
// opaque colour leaves a fifth. This one is opaque to the eye, and leaves seven eighths.
func keptInMenus(c color.NRGBA) color.Color {
	const opacity = 0xffa9
	return color.RGBA64{R: uint16(c.R) * 0x101, G: uint16(c.G) * 0x101, B: uint16(c.B) * 0x101, A: opacity}
}

// Font implements [fyne.Theme].
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	switch {
	case style.Monospace || style.Symbol:
		return theme.DefaultTheme().Font(style)
	case style.Bold:
		return boldFont
	case style.Italic:
		return italicFont
	}
	return regularFont
}

// Icon implements [fyne.Theme].
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }

// Size implements [fyne.Theme].
func (t Theme) Size(name fyne.ThemeSizeName) float32 {
	// At a fraction of a point, Fyne sets text wider than it measures.
	scaled := func(size float32) float32 { return float32(int(size*cmp.Or(t.TextScale, 1) + 0.5)) }
	switch name {
	case theme.SizeNameText:
		return scaled(13)
	case theme.SizeNameCaptionText:
		return scaled(10)
	case theme.SizeNameSubHeadingText:
		return scaled(14)
	case theme.SizeNameInlineIcon:
		return scaled(17)
	case theme.SizeNameInnerPadding:
		return 6
	case theme.SizeNameScrollBar:
		return 8
	}
	return theme.DefaultTheme().Size(name)
}
