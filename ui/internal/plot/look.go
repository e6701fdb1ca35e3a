package plot

import (
	"cmp"
	"slices"

	"kronoscope/ui/internal/picture"
)

// A Look is how a figure is set on its page. The window stores the last one used.
// Zero fields take their defaults.
type Look struct {
	Print    bool    `json:"print,omitzero"`
	Width    float64 `json:"width,omitzero"`  // in inches
	Height   float64 `json:"height,omitzero"` // in inches; 0 suits the figure
	DPI      float64 `json:"dpi,omitzero"`
	FontSize float64 `json:"font_size,omitzero"` // in points

	Serif bool `json:"serif,omitzero"`

	Palette     string  `json:"palette,omitzero"` // one of palettes
	Dark        bool    `json:"dark,omitzero"`
	Transparent bool    `json:"transparent,omitzero"`
	Gap         float64 `json:"gap,omitzero"`
	PerFilter   bool    `json:"-"`

	Title   string `json:"-"`                // in place of the figure's own, which print leaves out
	Caption bool   `json:"caption,omitzero"` // keep it in print
}

// palettes names the palettes, in the order of [picture.Palette].
var palettes = []string{"diverging", "grey", "viridis"}

const (
	usualWidth = 7 // inches: two columns of a journal
	usualDPI   = 300
	// AnimationDPI is the usual resolution of an animation, which is for the screen.
	AnimationDPI = 130
	// Sizes of type, in points.
	printText, leastText = 8, 7
	// A page narrower than this, in inches, has smaller type than the window.
	narrow = 5
)

// TextSize is the size of ordinary type, in points.
func (l Look) TextSize() float64 {
	const narrowest = 7.7 // its small type is just over the least
	switch {
	case l.FontSize > 0:
		return l.FontSize
	case l.Print:
		return printText
	}
	return min(picture.OrdinaryText, max(narrowest, picture.OrdinaryText*cmp.Or(l.Width, usualWidth)/narrow))
}

// Style is how the look is drawn.
func (l Look) Style() picture.Style {
	palette := picture.Palette(max(slices.Index(palettes, l.Palette), 0))
	size := l.TextSize()
	style := picture.Style{
		Print: l.Print, Serif: l.Serif, Palette: palette, Dark: l.Dark, PerFilter: l.PerFilter, Gap: l.Gap,
		TextScale: size / picture.OrdinaryText,
	}
	if l.Print || size != picture.OrdinaryText {
		style.LeastText = min(size, max(leastText, 0.6*size))
	}
	if l.Transparent {
		style.Ground = picture.Transparent
	}
	return style
}

// Page is the page for a kind, before print fits it to a picture.
func (l Look) Page(k Kind) picture.Page {
	width := 72 * cmp.Or(l.Width, usualWidth)
	return picture.Page{Width: width, Height: cmp.Or(72*l.Height, width*k.Aspect), DPI: cmp.Or(l.DPI, usualDPI)}
}

// For is the look of a file at path: a GIF has fewer pixels to the inch.
func (l Look) For(path string) Look {
	if Extension(path) == ".gif" {
		l.DPI = cmp.Or(l.DPI, AnimationDPI)
	}
	return l
}

// Fit is the page for one picture of a kind, with its titles applied. In print it is only as high as the picture needs.
func (l Look) Fit(k Kind, t picture.Titled) picture.Page {
	page := l.Page(k)
	if l.Print && l.Height == 0 && page.Check() == nil {
		return picture.FitHeight(t, page, l.Style())
	}
	return page
}

// ApplyTitles gives a picture the title and the caption that the look asks for.
func (l Look) ApplyTitles(t picture.Titled) picture.Titled {
	if l.Print || l.Title != "" {
		t.Title = l.Title
	}
	if l.Print && !l.Caption {
		t.Caption = ""
	}
	return t
}
