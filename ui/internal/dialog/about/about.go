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

// Show opens the dialog.
func Show(h host.Host) {
	text := widget.NewRichTextFromMarkdown(about + assets.Credits())
	text.Wrapping = fyne.TextWrapWord
	cite := control.NewButton("Copy the citations", nil, func() { fyne.CurrentApp().Clipboard().SetContent(citations) })
	content := container.NewBorder(nil, container.NewHBox(cite), nil, nil, container.NewVScroll(text))
	h.Kit().NewModal(strings.TrimSpace("Kronoscope "+fyne.CurrentApp().Metadata().Version), "Close", content, nil).Show()
}
