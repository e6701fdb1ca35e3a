package upscale

import (
	"image"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"kronoscope/model/superres"
)

func TestAccurateShowsAMixtureAndItsExperts(t *testing.T) {
	r, d := upscaleRun(t)
	own, kept := filepath.Join(t.TempDir(), "own.png"), filepath.Join(t.TempDir(), "mixture.npz")
	cutOut(t, own, image.Rect(200, 90, 241, 123))
	h, u := openTab(t, r, d)
	u.accurate.options = superres.Options{Families: 2, Members: 1, Patches: 1}
	u.Open(own)
	idle(t, h)
	shows := func(right, beside, figure string) func() bool {
		return func() bool {
			wipe, _ := u.photograph.wipe()
			return wipe.Right.Label == right && wipe.Beside.Label == beside && u.patches.Figure.Name == figure
		}
	}
	test.Tap(u.accurate.toggle)
	h.Until("learned", shows("Mixture", "Original", "experts"))
	h.Until("measured", func() bool { return u.psnr.drawnLevels.Mixture > u.psnr.known().Bicubic })
	u.photograph.byExpert = true
	h.Until("coloured", shows("Mixture", "Coloured by expert", "experts"))
	if err := u.accurate.shown().Save(kept); err != nil {
		t.Fatal(err)
	}
	test.Tap(u.accurate.toggle)
	h.Until("hidden", shows("MVGRBM", "Original", "patches"))
	u.Open(kept)
	h.Until("opened", shows("Mixture", "Coloured by expert", "experts"))
	if h.Failure != "" {
		t.Error(h.Failure)
	}
}

func TestSparseCodingIsLearnedShownAndOpenedAgain(t *testing.T) {
	r, d := upscaleRun(t)
	own, kept := filepath.Join(t.TempDir(), "own.png"), filepath.Join(t.TempDir(), "dictionary.npz")
	cutOut(t, own, image.Rect(200, 90, 241, 123))
	h, u := openTab(t, r, d)
	u.sparse.options = superres.Options{Atoms: 8, Epochs: 1}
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
