package dialog

// This file is the dialog with the citations and the credits.

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"kronoscope/assets"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
)

const citations = `Liu, Sun, Hu, Gao and Yin, “Matrix Variate RBM Model with Gaussian Distributions”.

Li, Tian, Kong, Wang, Wang and Yin, “Matrix-Variate Restricted Boltzmann Machine Classification Model”.`

const about = `Watch matrix-variate Restricted Boltzmann Machines learn, and steer them.
Free software under the BSD 3-Clause licence, made with Fyne, gonum and gonum/plot.

## The papers

If you publish results from these models, please cite:

` + citations + "\n\n"

// joined makes one segment of each run of plain text, where Markdown gives one to a line. If a segment
// begins at the very end of a row, Fyne wraps all of it to the room that was left there, a letter to a row.
func joined(segments []widget.RichTextSegment) (all []widget.RichTextSegment) {
	var open *widget.TextSegment
	for _, segment := range segments {
		text, ok := segment.(*widget.TextSegment)
		switch {
		case !ok || text.Style != widget.RichTextStyleInline && text.Style != widget.RichTextStyleCodeInline:
			all, open = append(all, segment), nil
		case open == nil:
			open = &widget.TextSegment{Style: widget.RichTextStyleInline, Text: text.Text}
			all = append(all, open)
		default:
			open.Text += text.Text
		}
	}
	return all
}

func newText() *widget.RichText {
	return widget.NewRichText(joined(widget.NewRichTextFromMarkdown(about + assets.Credits()).Segments)...)
}

// wrapped lays a text out only once there is room to read it. A dialog starts at its least
// size, and wrapping a long text to that takes Fyne seconds.
type wrapped struct{ text *widget.RichText }

func (w wrapped) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, w.text.MinSize().Height)
}

func (w wrapped) Layout(_ []fyne.CanvasObject, room fyne.Size) {
	const readable = 400
	if room.Width >= readable {
		w.text.Wrapping = fyne.TextWrapWord
		w.text.Resize(room)
	}
}

// About opens the dialog.
func About(h host.Host) {
	cite := control.NewButton("Copy the citations", nil, func() { fyne.CurrentApp().Clipboard().SetContent(citations) })
	text := newText()
	content := container.NewBorder(nil, container.NewHBox(cite), nil, nil, container.NewVScroll(container.New(wrapped{text}, text)))
	h.Kit().NewModal(strings.TrimSpace("Kronoscope "+fyne.CurrentApp().Metadata().Version), "Close", content, nil).Show()
}
