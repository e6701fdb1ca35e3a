package dialog

import (
	"io"
	"testing"

	"kronoscope/ui/internal/host/hosttest"
	"kronoscope/ui/internal/plot"
)

// OnShow is the figure that a panel would export.
func OnShow(h *hosttest.Host, kind plot.Kind, o plot.Options) Figure {
	return NewExporter(h, new(ExportPreferences)).figureOf(kind.Name, kind, h.Session().Subject(), o)
}

// SavedAndCopied lets the test of the command line, which imports this package, drive the
// dialog. It gives the SVG that is saved, and the arguments of the command that is copied.
func SavedAndCopied(t *testing.T, h *hosttest.Host, look plot.Look, f Figure) (svg []byte, args []string) {
	t.Helper()
	e := NewExporter(h, &ExportPreferences{Format: ".svg"}).ask(f)
	e.figure.Options.Look = look
	svg, err := io.ReadAll(saved(t, h, e, "f.svg"))
	if err != nil {
		t.Fatal(err)
	}
	e.copyCommand()
	h.Until("stored the run", func() bool { return e.figure.Runs[0].Path != "" })
	e.Close()
	return svg, e.arguments()
}
