package dialog

import (
	"encoding/json"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"kronoscope/model/runtest"
	"kronoscope/ui/internal/host/hosttest"
	"kronoscope/ui/internal/plot"
)

func open(h *hosttest.Host, prefs *ExportPreferences, kind plot.Kind, o plot.Options) *figureDialog {
	x := NewExporter(h, prefs)
	return x.ask(x.figureOf(kind.Name, kind, h.Session().Subject(), o))
}

func saved(t *testing.T, h *hosttest.Host, e *figureDialog, name string) *os.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	e.save(path)
	h.Until("saved "+name, func() bool { return h.Said == "Saved "+path || h.Failure != "" })
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err, h.Failure)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func TestExportFollowsTheDialogAndNotTheWindow(t *testing.T) {
	d := runtest.Bars(t, true)
	h := hosttest.New(t, runtest.Trained(t, d), d, "")
	e := open(h, new(ExportPreferences), plot.Filters, plot.Options{})

	e.figure.Options.Look.Width = 0.1
	e.redraw()
	if !e.Confirm.Disabled() {
		t.Error("a page a tenth of an inch wide can be saved")
	}
	e.figure.Options.Look = plot.Look{Width: 3, Height: 2, DPI: 100, Transparent: true}
	still, err := png.Decode(saved(t, h, e, "f.png"))
	if err != nil {
		t.Fatal(err)
	}
	if _, _, _, alpha := still.At(0, 0).RGBA(); still.Bounds().Dx() != 300 || still.Bounds().Dy() != 200 || alpha != 0 {
		t.Errorf("the PNG is %v, with alpha %d in its corner", still.Bounds(), alpha)
	}

	e.figure.Options.Look.DPI = 0
	e.format.SetSelected("GIF")
	animation, err := gif.DecodeAll(saved(t, h, e, "f.gif"))
	if err != nil {
		t.Fatal(err)
	}
	n := len(animation.Image)
	if n < 5 || animation.Config.Width != 3*plot.AnimationDPI || slices.Equal(animation.Image[0].Pix, animation.Image[n-1].Pix) {
		t.Errorf("the GIF has %d frames %d wide, which may not move", n, animation.Config.Width)
	}
}

func TestTheDialogRemembersItsSettingsAndFitsASmallWindow(t *testing.T) {
	d := runtest.Bars(t, true)
	h := hosttest.New(t, runtest.Trained(t, d), d, "")
	h.Kit().Window.Resize(fyne.NewSize(1024, 600))
	var prefs, reread ExportPreferences
	e := open(h, &prefs, plot.Filters, plot.Options{})
	want := plot.Look{Print: true, Width: 3.4, FontSize: 9, Palette: "grey", Caption: true}
	e.figure.Options.Look = want
	e.figure.Options.Look.Title = "of this figure alone"
	e.format.SetSelected("PDF")
	e.figure.Options.Look.Width = -1 // and what cannot be saved is not remembered
	e.redraw()
	if size := e.Dialog.MinSize(); size.Width > 1024 || size.Height > 600 {
		t.Errorf("the dialog needs %v", size)
	}
	e.Close()

	text, err := json.Marshal(prefs)
	if err != nil || json.Unmarshal(text, &reread) != nil {
		t.Fatal(err, string(text))
	}
	if next := open(h, &reread, plot.Curves, plot.Options{}); next.figure.Options.Look != want || next.format.Selected != "PDF" {
		t.Errorf("the next dialog has %+v and %s", next.figure.Options.Look, next.format.Selected)
	}
}

func TestTheFolderLastSavedToIsOfferedAtTheNextStart(t *testing.T) {
	d, prefs, folder := runtest.Bars(t, true), new(ExportPreferences), t.TempDir()
	first, next := hosttest.New(t, runtest.Untrained(t, d), d, ""), hosttest.New(t, runtest.Untrained(t, d), d, "")
	NewExporter(first, prefs)
	first.Kit().Files.OnSave(folder)
	if NewExporter(next, prefs); next.Kit().Files.Folder != folder {
		t.Errorf("the dialog offers %s, want %s", next.Kit().Files.Folder, folder)
	}
}
