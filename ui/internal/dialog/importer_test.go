package dialog

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"kronoscope/data"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/host/hosttest"
	"kronoscope/ui/internal/picture"
)

func read(h *hosttest.Host, im *importer) {
	h.Until("read the data", func() bool { return im.task == nil })
}

func TestImportIsPreviewedAndCorrected(t *testing.T) {
	frames := t.TempDir()
	runtest.Frames(t, frames, 3, 10, 1)
	d := runtest.Bars(t, true)
	h := hosttest.New(t, runtest.Untrained(t, d), d, "")
	im := showImport(h, data.Source{Data: frames})
	read(h, im)
	if !strings.HasPrefix(im.summary.String(), "30 images") || h.Session().Serial() != 1 {
		t.Fatalf("the preview says %q, and run %d is in hand", im.summary, h.Session().Serial())
	}

	im.form.enter("train-per-class", "2.5")
	if !im.Confirm.Disabled() {
		t.Error("half an image was accepted")
	}
	im.form.enter("test-share", "0.5")
	im.form.enter("train-per-class", "4") // in its place
	im.form.enter("size", "6x9")
	read(h, im)
	h.Kit().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	h.Until("trained on the import", func() bool { return h.Session().Serial() == 2 })
	if got := h.Session().Run().Data; got.Train != 12 || got.Image.String() != "6x9" || h.Kit().Modal != nil {
		t.Fatalf("it trains on %+v", got)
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
	d := runtest.Bars(t, true)
	h := hosttest.New(t, runtest.Untrained(t, d), d, "")
	im := showImport(h, data.Source{Data: path, Labels: "none"})
	read(h, im)
	if !im.Confirm.Disabled() || len(im.readings.cards) == 0 {
		t.Fatalf("the preview says %q, and offers nothing", im.summary)
	}
	card := im.readings.cards[1]
	h.Until("drew the second reading", func() bool {
		titled, ok := card.thumbnails.Picture().(picture.Titled)
		return ok && strings.HasPrefix(titled.Caption, "20 images of "+strings.Replace(card.value, "x", "×", 1))
	})
	choice := card.button
	test.Tap(card.thumbnails)
	read(h, im)
	if im.found == nil || im.source.Shape.String() != choice.Text {
		t.Fatalf("after choosing %s the preview says %q", choice.Text, im.summary)
	}
	h.Kit().TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	if h.Kit().Modal != nil || h.Session().Serial() != 1 {
		t.Error("Escape did not leave things as they were")
	}
}

func TestImportOffersToTurnImagesThatSeemSideways(t *testing.T) {
	var table strings.Builder
	for i := range 10 * 256 { // a sky at the left
		fmt.Fprint(&table, 250-12*(i%16)-i*i%7, map[bool]string{false: ",", true: "\n"}[i%256 == 255])
	}
	path := filepath.Join(t.TempDir(), "skies.csv")
	if err := os.WriteFile(path, []byte(table.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	d := runtest.Bars(t, true)
	h := hosttest.New(t, runtest.Untrained(t, d), d, "")
	im := showImport(h, data.Source{Data: path})
	read(h, im)
	if im.Confirm.Disabled() || len(im.readings.cards) != 1 {
		t.Fatalf("the preview says %q, with %d other readings", im.summary, len(im.readings.cards))
	}
	test.Tap(im.readings.cards[0].button)
	read(h, im)
	if !im.found.Source.Transpose || !im.form.checks["transpose"].Checked || im.readings.cards != nil {
		t.Errorf("after the click it reads %+v", im.found.Source)
	}
}
