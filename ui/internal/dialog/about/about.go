// Package about is the dialog with the citations and the credits.
package about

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
	text := widget.NewRichText(joined(widget.NewRichTextFromMarkdown(about + assets.Credits()).Segments)...)
	text.Wrapping = fyne.TextWrapWord
	return text
}

// Show opens the dialog.
func Show(h host.Host) {
	cite := control.NewButton("Copy the citations", nil, func() { fyne.CurrentApp().Clipboard().SetContent(citations) })
	content := container.NewBorder(nil, container.NewHBox(cite), nil, nil, container.NewVScroll(newText()))
	h.Kit().NewModal(strings.TrimSpace("Kronoscope "+fyne.CurrentApp().Metadata().Version), "Close", content, nil).Show()
}
