package lesson

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg" // for a step's pictures
	_ "image/png"
	"path/filepath"
	"regexp"
	"strings"

	"kronoscope/assets"
)

// A Span is a stretch of a paragraph in one style.
type Span struct {
	Text string
	Style
}

// A Style says how a span is set.
type Style struct{ Bold, Italic, Subscript, Superscript bool }

// marks matches an escaped character, or a pair of marks with the words between them.
var marks = regexp.MustCompile(`\\([*_^\\!])|\*\*(\S(?:.*?\S)??)\*\*|\*([^\s*](?:[^*]*[^\s*\\])?)\*|_\{([^{}]+)\}|\^\{([^{}]+)\}`)

// Spans cuts one of the lesson's paragraphs up by its marks. Format 1 has none.
func (l *Lesson) Spans(paragraph string) []Span {
	if l.Format < 2 {
		return []Span{{Text: paragraph}}
	}
	return spans(paragraph, Style{})
}

func spans(text string, outer Style) (all []Span) {
	for text != "" {
		at := marks.FindStringSubmatchIndex(text)
		if at == nil {
			return append(all, Span{text, outer})
		}
		if at[0] > 0 {
			all = append(all, Span{text[:at[0]], outer})
		}
		inner := outer
		for group, flag := range []*bool{new(false), &inner.Bold, &inner.Italic, &inner.Subscript, &inner.Superscript} {
			if from, to := at[2*group+2], at[2*group+3]; from >= 0 {
				*flag = true
				all = append(all, spans(text[from:to], inner)...)
			}
		}
		text = text[at[1]:]
	}
	return all
}

var pictureLine = regexp.MustCompile(`^!\[(.*)\]\((.+)\)$`)

// picture adds a paragraph that is a picture over its caption.
func (p *parser) picture(caption, name string) error {
	img, err := p.openPicture(strings.TrimSpace(name))
	if err != nil {
		return err
	}
	if p.step.Pictures == nil {
		p.step.Pictures = map[int]image.Image{}
	}
	p.step.Pictures[len(p.step.Paragraphs)] = img
	p.step.Paragraphs = append(p.step.Paragraphs, tidy(caption))
	return nil
}

// openPicture reads one that is built in, so that a copy of a lesson keeps it, or else a file from the lesson's folder.
func (p *parser) openPicture(name string) (image.Image, error) {
	const mostFileBytes, mostSide, mostPixels = 16 << 20, 4096, 64 << 20
	raw, err := assets.Lessons.ReadFile("lessons/" + name + ".png")
	if err != nil {
		if !filepath.IsAbs(name) {
			name = filepath.Join(p.folder, name)
		}
		raw, err = readHead(name, mostFileBytes+1)
	}
	if err != nil {
		return nil, err
	}
	config, _, err := image.DecodeConfig(bytes.NewReader(raw))
	p.pixels += config.Width * config.Height
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s is not a PNG or JPEG picture", name)
	case len(raw) > mostFileBytes || max(config.Width, config.Height) > mostSide || p.pixels > mostPixels:
		return nil, fmt.Errorf("%s is too large: a picture may have %d MB and %d pixels a side, "+
			"and a lesson's pictures %d megapixels in all",
			name, mostFileBytes>>20, mostSide, mostPixels>>20)
	}
	img, _, err := image.Decode(bytes.NewReader(raw))
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", name, err)
	}
	return img, nil
}
