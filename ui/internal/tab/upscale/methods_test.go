package upscale

import (
	"image"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"kronoscope/data"
	"kronoscope/model/superres"
)

func TestAccurateStartsARunOnTurnedPatches(t *testing.T) {
	r, d := upscaleRun(t)
	h, u := openTab(t, r, d)
	test.Tap(u.accurate)
	h.Until("turned", func() bool { return h.Session().Run().Data.Kind == data.TurnedSuperResolution })
	if s := h.Session(); s.Run().Settings.Terms < 2 || !s.Upscaling() || !u.accurate.On() {
		t.Errorf("the settings are %+v", s.Run().Settings)
	}
	test.Tap(u.accurate)
	h.Until("upright", func() bool { return h.Session().Run().Data.Kind == data.SuperResolution })
}

func TestSparseCodingIsLearnedShownAndOpenedAgain(t *testing.T) {
	r, d := upscaleRun(t)
	own, kept := filepath.Join(t.TempDir(), "own.png"), filepath.Join(t.TempDir(), "dictionary.npz")
	cutOut(t, own, image.Rect(200, 90, 241, 123))
	h, u := openTab(t, r, d)
	u.sparse.options = superres.DictionaryOptions{Atoms: 8, Epochs: 1}
	u.Open(own)
	idle(t, h)
	left := func() string {
		wipe, _ := u.photograph.wipe()
		return wipe.Left.Label
	}
	compared := func() bool { return strings.HasPrefix(left(), "Sparse coding") && u.psnr.drawnLevels.SparseCoding > 0 }

	test.Tap(u.sparse.toggle)
	h.Jobs().Task().Cancel()
	h.Until("cancelled", func() bool { return !u.sparse.toggle.On() })
	test.Tap(u.sparse.toggle)
	h.Until("learned", compared)
	if at := fyne.CurrentApp().Driver().AbsolutePositionForObject(u.photograph.saveButton); at.IsZero() {
		t.Error("the save menu has no place on the canvas to open at")
	}
	if err := u.sparse.shown().Save(kept); err != nil {
		t.Fatal(err)
	}
	test.Tap(u.sparse.toggle)
	h.Until("hidden", func() bool { return left() == "Bicubic" && u.psnr.drawnLevels.SparseCoding == 0 })

	u.Open(kept)
	h.Until("opened", compared)
	if !u.sparse.toggle.On() || h.Failure != "" {
		t.Errorf("the failure is %q", h.Failure)
	}
}
