package export

import (
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"kronoscope/ui/internal/host/hosttest"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/plot/runplot"
	"kronoscope/ui/internal/runtest"
)

func TestExportFollowsTheDialogAndNotTheWindow(t *testing.T) {
	d := runtest.Bars(t, true)
	h := hosttest.New(t, runtest.Trained(t, d), d, "")
	e := New(h).ask("filters", runplot.Filters, h.Session().Subject(), runplot.Options{}, false)
	saved := func(name string) *os.File {
		path := filepath.Join(t.TempDir(), name)
		e.save(path)
		h.Until("saved "+name, func() bool { return !h.Jobs().Busy() })
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err, h.Failure)
		}
		t.Cleanup(func() { file.Close() })
		return file
	}

	e.page.Width = 1
	e.redraw()
	if !e.Confirm.Disabled() {
		t.Error("a page one point wide can be saved")
	}
	e.page, e.exporter.style.Ground = picture.Page{Width: 3 * 72, Height: 2 * 72, DPI: 100}, picture.Transparent
	still, err := png.Decode(saved("f.png"))
	if err != nil {
		t.Fatal(err)
	}
	if _, _, _, alpha := still.At(0, 0).RGBA(); still.Bounds().Dx() != 300 || still.Bounds().Dy() != 200 || alpha != 0 {
		t.Errorf("the PNG is %v, with alpha %d in its corner", still.Bounds(), alpha)
	}

	e.format.SetSelected("GIF")
	animation, err := gif.DecodeAll(saved("f.gif"))
	if err != nil {
		t.Fatal(err)
	}
	if n := len(animation.Image); n < 5 || animation.Config.Width != 3*runplot.AnimationDPI || slices.Equal(animation.Image[0].Pix, animation.Image[n-1].Pix) {
		t.Errorf("the GIF has %d frames %d wide, which may not move", n, animation.Config.Width)
	}
}
