package dialog

import (
	"testing"

	"kronoscope/data"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/host/hosttest"
)

func TestTrainTakesWhatWasTypedWithoutEnter(t *testing.T) {
	frames, d := t.TempDir(), runtest.Bars(t, true)
	runtest.Frames(t, frames, 3, 10, 1)
	h := hosttest.New(t, runtest.Untrained(t, d), d, "")
	im := showImport(h, data.Source{Data: frames})
	typeAndTrain := func(text string) {
		field := im.form.fields["train-per-class"]
		h.Kit().Window.Canvas().Focus(field)
		field.SetText(text)
		im.Confirm.Enable()
		im.Confirm.Tapped(nil) // in the real window, a click on a button leaves the focus where it is
	}
	read(h, im)
	typeAndTrain("many")
	if !im.Shown() || !im.Confirm.Disabled() {
		t.Fatal("a bad number closed the dialog")
	}
	typeAndTrain("4")
	h.Until("trained on the import", func() bool { return h.Session().Serial() == 2 })
	if got := h.Session().Run().Data.Train; got != 12 {
		t.Errorf("it trains on %d images", got)
	}
}
