// Package tabtest shows one tab with no window around it.
package tabtest

import (
	"testing"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/host/hosttest"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/tab"
)

// A Host implements [tab.Host].
type Host struct {
	*hosttest.Host

	exporter *dialog.Exporter
}

// New is [hosttest.New] for a tab.
func New(t testing.TB, r *train.Run, d *data.Dataset, folder string) *Host {
	t.Helper()
	h := hosttest.New(t, r, d, folder)
	return &Host{Host: h, exporter: dialog.NewExporter(h, new(dialog.ExportPreferences))}
}

// Show lays the tab out, and updates it in every frame from now on.
func (h *Host) Show(t *tab.Tab) {
	window := h.Kit().Window
	size := window.Canvas().Size()
	window.SetContent(t.Content)
	window.Resize(size)
	h.OnFrame = t.Update
	h.Advance(0)
}

// Exporter implements [tab.Host].
func (h *Host) Exporter() *dialog.Exporter { return h.exporter }

// EmptyPanels counts a tab's panels that have words in place of a picture.
func EmptyPanels(t *tab.Tab) int {
	n := 0
	for _, p := range t.Panels.All() {
		if _, ok := p.Picture().(picture.Titled).Picture.(picture.Message); ok {
			n++
		}
	}
	return n
}
