package plot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"kronoscope/data"
	"kronoscope/ui/internal/picture"
)

// A Look is how a figure is set on its page. The command line and the export dialog
// both make one, and the window stores it. Zero fields take their defaults.
type Look struct {
	Print    bool    `json:"print,omitzero"`
	Width    float64 `json:"width,omitzero"`  // in inches
	Height   float64 `json:"height,omitzero"` // in inches; 0 suits the figure
	DPI      float64 `json:"dpi,omitzero"`
	FontSize float64 `json:"font_size,omitzero"` // in points

	Palette     string  `json:"palette,omitzero"` // one of [Palettes]
	Dark        bool    `json:"dark,omitzero"`
	Transparent bool    `json:"transparent,omitzero"`
	Gap         float64 `json:"gap,omitzero"`
	PerFilter   bool    `json:"-"`

	Title   string `json:"-"`                // in place of the figure's own, which print leaves out
	Caption bool   `json:"caption,omitzero"` // keep it in print
}

// Palettes names the palettes, in the order of [picture.Palette].
var Palettes = []string{"diverging", "grey", "viridis"}

// UsualWidth is two columns of a journal, in inches.
const UsualWidth = 7

const (
	usualDPI = 300
	// Sizes of type, in points.
	printText, leastText = 8, 7
	minFont, maxFont     = 4, 72
	// A page narrower than this, in inches, has smaller type than the window.
	narrow = 5
)

// Check says what is wrong with the look, whatever the figure.
func (l Look) Check() error {
	_, err := l.palette()
	if l.FontSize != 0 && !(l.FontSize >= minFont && l.FontSize <= maxFont) {
		return fmt.Errorf("the font size must be from %d to %d points, not %g", minFont, maxFont, l.FontSize)
	}
	return err
}

func (l Look) palette() (picture.Palette, error) {
	switch l.Palette {
	case "", "diverging":
		return picture.Diverging, nil
	case "grey", "gray":
		return picture.Grey, nil
	case "viridis":
		return picture.Viridis, nil
	}
	return 0, fmt.Errorf("palette must be diverging, grey or viridis, not %q", l.Palette)
}

// TextSize is the size of ordinary type, in points.
func (l Look) TextSize() float64 {
	const narrowest = 7.7 // its small type is just over the least
	switch {
	case l.FontSize > 0:
		return l.FontSize
	case l.Print:
		return printText
	}
	return min(picture.OrdinaryText, max(narrowest, picture.OrdinaryText*cmp.Or(l.Width, UsualWidth)/narrow))
}

// Style is how a look that passes [Look.Check] is drawn.
func (l Look) Style() picture.Style {
	palette, _ := l.palette()
	size := l.TextSize()
	style := picture.Style{Print: l.Print, Palette: palette, Dark: l.Dark, PerFilter: l.PerFilter, Gap: l.Gap, TextScale: size / picture.OrdinaryText}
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
	width := 72 * cmp.Or(l.Width, UsualWidth)
	return picture.Page{Width: width, Height: cmp.Or(72*l.Height, width*k.Aspect), DPI: cmp.Or(l.DPI, usualDPI)}
}

// Animated is the look of a GIF.
func (l Look) Animated() Look {
	l.DPI = cmp.Or(l.DPI, AnimationDPI)
	return l
}

// Fit is the page for one picture of a kind, once it is dressed.
func (l Look) Fit(k Kind, t picture.Titled) picture.Page {
	page := l.Page(k)
	if l.Print && l.Height == 0 && page.Check() == nil {
		return picture.FitHeight(t, page, l.Style())
	}
	return page
}

// CheckPage says why a kind cannot be drawn in this look, still or animated, if so.
func (l Look) CheckPage(k Kind, animated bool) error {
	if animated {
		return cmp.Or(l.Check(), l.Animated().Page(k).CheckAnimation())
	}
	return cmp.Or(l.Check(), l.Page(k).Check())
}

// Dress gives a picture the title and the caption that the look asks for.
func (l Look) Dress(t picture.Titled) picture.Titled {
	if l.Print || l.Title != "" {
		t.Title = l.Title
	}
	if l.Print && !l.Caption {
		t.Caption = ""
	}
	return t
}

func (l Look) dressed(k Kind) Kind {
	draw := k.Draw
	k.Draw = func(s Input, o Options) picture.Titled { return l.Dress(draw(s, o)) }
	return k
}

// Save is [Kind.Save] in this look.
func (l Look) Save(k Kind, path string, s Input, o Options) error {
	k = l.dressed(k)
	return k.Save(path, s, o, l.Fit(k, k.Draw(s, o)), l.Style())
}

// SaveGIF writes a kind's own film or, if it has none, trains the run again on its data and films that.
func (l Look) SaveGIF(ctx context.Context, k Kind, path string, s Input, o Options, d *data.Dataset, threads int, progress data.Progress) error {
	page := l.Animated().Page(k)
	if k.Film != nil {
		return k.SaveFilm(ctx, path, s, page, l.Style(), progress)
	}
	if why, empty := k.Draw(s, o).Picture.(picture.Message); empty {
		return errors.New("there is no figure to save. " + string(why))
	}
	frames, err := RecordFrames(ctx, s.Run, d, threads, progress)
	if err != nil {
		return err
	}
	return l.dressed(k).SaveAnimation(path, frames, s, o.held(s), page, l.Style())
}

// FontWarning says which characters of a picture a file with that ending cannot show, if any.
func FontWarning(boxes *picture.Boxes, extension string) string {
	lacking := []rune(boxes.Unprintable())
	if len(lacking) == 0 || extension == ".svg" || extension == ".csv" {
		return ""
	}
	return fmt.Sprintf("the font lacks some characters, such as %s, which only an SVG keeps", string(lacking[:min(len(lacking), 3)]))
}

// CaptionText is a picture's title and caption as sentences, for a document to set.
func CaptionText(t picture.Titled) string {
	var sentences []string
	for line := range strings.Lines(t.Title + "\n" + t.Caption) {
		line = strings.TrimSpace(line)
		if line != "" {
			sentences = append(sentences, strings.TrimSuffix(line, ".")+".")
		}
	}
	return strings.Join(sentences, " ")
}
