package dialog

// This file is the dialog that explains the window's terms.

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/teach"
)

// Glossary opens the dialog at the terms of a text, or at all of them if it has none.
func Glossary(h host.Host, about string) {
	text := widget.NewRichText()
	scroll := container.NewVScroll(text)
	list := func(entries []teach.Entry) {
		text.Segments = nil
		for _, e := range entries {
			text.Segments = append(text.Segments,
				&widget.TextSegment{Text: e.Term + ". ", Style: widget.RichTextStyleStrong},
				&widget.TextSegment{Text: e.Meaning, Style: widget.RichTextStyleInline},
				&widget.TextSegment{Style: widget.RichTextStyleParagraph},
				&widget.TextSegment{Text: " ", Style: widget.RichTextStyleParagraph})
		}
		if entries == nil {
			text.Segments = []widget.RichTextSegment{&widget.TextSegment{Text: "No entry has those words."}}
		}
		text.Refresh()
		scroll.ScrollToTop()
	}
	search := h.Kit().NewModalEntry("Look up a word")
	search.OnChanged = func(query string) { list(teach.SearchGlossary(query)) }
	all := widget.NewButton("All terms", func() {
		search.SetText("")
		list(teach.Glossary())
	})
	modal := h.Kit().NewModal("Glossary", "Close",
		container.NewBorder(container.NewBorder(nil, nil, nil, all, search), nil, nil, nil, scroll), nil)
	modal.Show()
	h.Kit().Window.Canvas().Focus(search)
	text.Wrapping = fyne.TextWrapWord
	if entries := teach.TermsIn(about); entries != nil {
		list(entries)
	} else {
		list(teach.Glossary())
	}
}
