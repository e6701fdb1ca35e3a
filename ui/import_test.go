package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"kronoscope/data"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/runtest"
)

func read(t *testing.T, im *importer) {
	t.Helper()
	until(t, im.w, "read the data", func() bool { return im.task == nil })
}

func TestImportIsPreviewedCorrectedAndRemembered(t *testing.T) {
	folder, frames := t.TempDir(), t.TempDir()
	runtest.Frames(t, frames, 3, 10, 1)
	w := openWindow(t, runtest.Bars(t, true), folder)
	im := w.askImport(data.Source{Data: frames})
	if read(t, im); !strings.HasPrefix(im.summary.String(), "30 images") || w.session.Serial() != 1 {
		t.Fatalf("the preview says %q, and run %d is in hand", im.summary, w.session.Serial())
	}

	if im.form.enter("train-per-class", "2.5"); !im.confirm.Disabled() {
		t.Error("half an image was accepted")
	}
	im.form.enter("test-share", "0.5")
	im.form.enter("train-per-class", "4") // in its place
	im.form.enter("size", "6x9")
	read(t, im)
	w.typedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	until(t, w, "trained on the import", func() bool { return w.session.Serial() == 2 })
	if got := w.session.Run().Data; got.Train != 12 || got.Image.String() != "6x9" || w.sheet != nil {
		t.Fatalf("it trains on %+v", got)
	}
	if err := w.finish(); err != nil {
		t.Fatal(err)
	}

	later := openWindow(t, runtest.Bars(t, true), folder)
	later.recentItem().ChildMenu.Items[0].Action()
	until(t, later, "reopened it", func() bool { return later.session.Serial() == 2 })
	if got := later.session.Run().Data; got.Train != 12 || got.Image.String() != "6x9" {
		t.Errorf("the recent file opened as %+v", got)
	}
}

func TestImportOffersWhatSettlesAnAmbiguity(t *testing.T) {
	var table strings.Builder
	for i := range 20 * 24 { // 24 values of noise a row: no shape is better than another
		fmt.Fprint(&table, i*i*7919%251, map[bool]string{false: ",", true: "\n"}[i%24 == 23])
	}
	path := filepath.Join(t.TempDir(), "flat.csv")
	if err := os.WriteFile(path, []byte(table.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	w := openWindow(t, runtest.Bars(t, true), "")
	im := w.askImport(data.Source{Data: path, Labels: "none"})
	if read(t, im); !im.confirm.Disabled() || len(im.choices.Objects) == 0 {
		t.Fatalf("the preview says %q, and offers nothing", im.summary)
	}
	choice := im.choices.Objects[0].(*control.Button)
	test.Tap(choice)
	if read(t, im); im.found == nil || im.source.Shape.String() != choice.Text {
		t.Fatalf("after choosing %s the preview says %q", choice.Text, im.summary)
	}
	if w.typedKey(&fyne.KeyEvent{Name: fyne.KeyEscape}); w.sheet != nil || w.session.Serial() != 1 {
		t.Error("Escape did not leave things as they were")
	}
}

func TestDownloadReportsFailureAndTrainsOnSuccess(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	entry := data.Entry{Name: "fashion-sample", Title: "A sample"} // which opens with no download
	w.fetch = func(context.Context, string, data.Progress) error { return errors.New("put a copy in the cache") }
	w.download(entry)
	until(t, w, "reported it", func() bool { return strings.Contains(w.notices.failure.Label.Text, "copy in the cache") })

	w.fetch = func(context.Context, string, data.Progress) error { return nil }
	w.download(entry)
	until(t, w, "trained on it", func() bool { return w.session.Run().Data.Source.Data == entry.Name })
}
