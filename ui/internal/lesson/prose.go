package lesson

import (
	"image"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/teach"
)

// Prose sets a step's text, with its pictures. The glossary's terms are underlined
// where they first come, and a click on any of them looks it up. Fyne's own rich
// text has no subscripts.
type Prose struct {
	widget.BaseWidget
	lookUp     func(term string)
	paragraphs []paragraph

	// As it was last laid out.
	objects []fyne.CanvasObject
	links   []link
	height  float32
	pointed string
}

// A paragraph with a picture is its caption.
type paragraph struct {
	words   [][]piece
	picture image.Image
}

// A piece is a word, or the part of one that is in one style, with any space after it.
type piece struct {
	text string
	look
}

type look struct {
	Style
	term       string
	underlined bool
}

type link struct {
	term     string
	from, to fyne.Position
}

func newProse(lookUp func(term string)) *Prose {
	p := &Prose{lookUp: lookUp}
	p.ExtendBaseWidget(p)
	return p
}

// String is the text without its styles.
func (p *Prose) String() string {
	var text strings.Builder
	for _, paragraph := range p.paragraphs {
		for _, piece := range slices.Concat(paragraph.words...) {
			text.WriteString(piece.text)
		}
		text.WriteString("\n\n")
	}
	return strings.TrimSpace(text.String())
}

// show sets the paragraphs of a step, which have their figures filled in.
func (p *Prose) show(l *Lesson, step *Step, paragraphs []string) {
	p.paragraphs = nil
	met := map[string]bool{}
	for i, text := range paragraphs {
		var pieces []piece
		for _, span := range l.Spans(text) {
			at := 0
			for _, use := range teach.Uses(span.Text) {
				pieces = append(pieces, piece{span.Text[at:use.From], look{Style: span.Style}}, piece{
					span.Text[use.From:use.To], look{span.Style, use.Term, !met[use.Term]},
				})
				at, met[use.Term] = use.To, true
			}
			pieces = append(pieces, piece{span.Text[at:], look{Style: span.Style}})
		}
		p.paragraphs = append(p.paragraphs, paragraph{intoWords(pieces), step.Pictures[i]})
	}
	p.Refresh()
}

// intoWords cuts after each space, which is where a line may end.
func intoWords(pieces []piece) (words [][]piece) {
	var word []piece
	for _, whole := range pieces {
		for part := range strings.SplitAfterSeq(whole.text, " ") {
			if part != "" {
				word = append(word, piece{part, whole.look})
			}
			if strings.HasSuffix(part, " ") {
				words, word = append(words, word), nil
			}
		}
	}
	return append(words, word)
}

// set makes the piece's text in type of that size.
func (p piece) set(size float32) *canvas.Text {
	if p.Subscript || p.Superscript {
		size = float32(int(0.75 * size))
	}
	return &canvas.Text{Text: p.text, TextSize: size, TextStyle: fyne.TextStyle{Bold: p.Bold, Italic: p.Italic}}
}

// intoLines fills lines of a width, and joins the neighbours in each that look alike.
func intoLines(words [][]piece, size, width float32) (lines [][]piece) {
	var line []piece
	var used float32
	for _, word := range words {
		var needed float32
		for _, p := range word {
			needed += p.set(size).MinSize().Width
		}
		if line != nil && used+needed > width {
			lines, line, used = append(lines, line), nil, 0
		}
		used += needed
		for _, p := range word {
			if last := len(line) - 1; last >= 0 && line[last].look == p.look {
				line[last].text += p.text
			} else {
				line = append(line, p)
			}
		}
	}
	return append(lines, line)
}

func (p *Prose) layOut(width float32) {
	pad := theme.InnerPadding()
	p.objects, p.links, p.height = nil, nil, 0
	width = max(width-2*pad, 100)
	for _, paragraph := range p.paragraphs {
		size, colour := theme.Size(theme.SizeNameSubHeadingText), theme.ColorNameForeground
		if paragraph.picture != nil {
			p.addPicture(paragraph.picture, pad, width)
			size, colour = theme.Size(theme.SizeNameCaptionText), control.ColourMuted
		}
		for _, line := range intoLines(paragraph.words, size, width) {
			p.addLine(line, pad, size, colour)
		}
		p.height += float32(int(0.7 * size))
	}
}

func (p *Prose) addPicture(picture image.Image, x, width float32) {
	img, size := canvas.NewImageFromImage(picture), picture.Bounds().Size()
	img.FillMode = canvas.ImageFillContain
	img.Move(fyne.NewPos(x, p.height))
	img.Resize(fyne.NewSize(width, float32(int(width*min(1, float32(size.Y)/float32(size.X))))))
	p.objects, p.height = append(p.objects, img), p.height+img.Size().Height
}

func (p *Prose) addLine(line []piece, x, size float32, colour fyne.ThemeColorName) {
	pitch := float32(int(1.36 * size))
	for _, piece := range line {
		text, y := piece.set(size), p.height
		if piece.Subscript {
			y += 0.5 * size
		} else if piece.Superscript {
			y -= 0.12 * size
		}
		text.Color = theme.Color(colour)
		text.Move(fyne.NewPos(x, y))
		text.Resize(text.MinSize())
		p.objects = append(p.objects, text)
		end := x + text.Size().Width
		if piece.term != "" {
			p.links = append(p.links, link{piece.term, fyne.NewPos(x, p.height), fyne.NewPos(end, p.height+pitch)})
		}
		if piece.underlined {
			rule := canvas.NewRectangle(theme.Color(theme.ColorNamePrimary))
			rule.Move(fyne.NewPos(x, p.height+float32(int(1.2*size))))
			rule.Resize(fyne.NewSize(end-x, 1))
			p.objects = append(p.objects, rule)
		}
		x = end
	}
	p.height += pitch
}

func (p *Prose) termAt(at fyne.Position) string {
	for _, l := range p.links {
		if at.X >= l.from.X && at.X < l.to.X && at.Y >= l.from.Y && at.Y < l.to.Y {
			return l.term
		}
	}
	return ""
}

// Tapped implements [fyne.Tappable].
func (p *Prose) Tapped(e *fyne.PointEvent) {
	if term := p.termAt(e.Position); term != "" {
		p.lookUp(term)
	}
}

// MouseIn implements [desktop.Hoverable].
func (p *Prose) MouseIn(e *desktop.MouseEvent) { p.MouseMoved(e) }

// MouseMoved implements [desktop.Hoverable].
func (p *Prose) MouseMoved(e *desktop.MouseEvent) { p.pointed = p.termAt(e.Position) }

// MouseOut implements [desktop.Hoverable].
func (p *Prose) MouseOut() { p.pointed = "" }

// Cursor implements [desktop.Cursorable].
func (p *Prose) Cursor() desktop.Cursor {
	if p.pointed != "" {
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}

// CreateRenderer implements [fyne.Widget].
func (p *Prose) CreateRenderer() fyne.WidgetRenderer { return proseRenderer{p} }

type proseRenderer struct{ p *Prose }

func (proseRenderer) Destroy()                       {}
func (r proseRenderer) Layout(size fyne.Size)        { r.p.layOut(size.Width) }
func (r proseRenderer) MinSize() fyne.Size           { return fyne.NewSize(0, r.p.height) }
func (r proseRenderer) Objects() []fyne.CanvasObject { return r.p.objects }

func (r proseRenderer) Refresh() {
	r.p.layOut(r.p.Size().Width)
	canvas.Refresh(r.p)
}
