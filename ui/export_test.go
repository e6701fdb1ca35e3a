package ui

import (
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/plot/runplot"
	"kronoscope/ui/internal/runtest"
)

func TestExportFollowsTheDialogAndNotTheWindow(t *testing.T) {
	d := runtest.Bars(t, true)
	w := openWith(t, Options{Run: runtest.Trained(t, d), Data: d}, "")
	e := w.askExport("filters", runplot.Filters, w.session.Subject(), runplot.Options{}, false)
	saved := func(name string) *os.File {
		path := filepath.Join(t.TempDir(), name)
		e.save(path)
		until(t, w, "saved "+name, func() bool { return !w.session.Jobs.Busy() })
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err, w.notices.failure.Label.Text)
		}
		t.Cleanup(func() { file.Close() })
		return file
	}

	e.page.Width = 1
	if e.redraw(); !e.confirm.Disabled() {
		t.Error("a page one point wide can be saved")
	}
	e.page, w.exportStyle.Ground = picture.Page{Width: 3 * 72, Height: 2 * 72, DPI: 100}, picture.Transparent
	still, err := png.Decode(saved("f.png"))
	if err != nil {
		t.Fatal(err)
	}
	if _, _, _, alpha := still.At(0, 0).RGBA(); still.Bounds().Dx() != 300 || still.Bounds().Dy() != 200 || alpha != 0 {
		t.Errorf("the PNG is %v, with alpha %d in its corner", still.Bounds(), alpha)
	}

	e.format.SetSelected("GIF")
	film, err := gif.DecodeAll(saved("f.gif"))
	if err != nil {
		t.Fatal(err)
	}
	if n := len(film.Image); n < 5 || film.Config.Width != 3*runplot.AnimationDPI || slices.Equal(film.Image[0].Pix, film.Image[n-1].Pix) {
		t.Errorf("the GIF has %d frames %d wide, which may not move", n, film.Config.Width)
	}
}
