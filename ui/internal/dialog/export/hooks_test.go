package export

import (
	"io"
	"testing"

	"kronoscope/ui/internal/host/hosttest"
	"kronoscope/ui/internal/plot/runplot"
)

// SavedAndCopied lets the test of the command line, which imports this package, drive the
// dialog. It gives the SVG that is saved, and the arguments of the command that is copied.
func SavedAndCopied(t *testing.T, h *hosttest.Host, look runplot.Look, kind runplot.Kind, o runplot.Options) (svg []byte, args []string) {
	t.Helper()
	e := open(h, &Preferences{Format: ".svg"}, kind, o)
	e.look = look
	svg, err := io.ReadAll(saved(t, h, e, "f.svg"))
	if err != nil {
		t.Fatal(err)
	}
	e.copyCommand()
	h.Until("stored the run", func() bool { return e.figure.Runs[0].Path != "" })
	e.Close()
	return svg, e.arguments()
}
