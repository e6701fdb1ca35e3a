package control

import (
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"

	"kronoscope/data"
)

func enter(k *Kit, text string) {
	entry := k.Window.Canvas().Focused().(*DialogEntry)
	entry.SetText(text)
	entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
}

func TestSavingKeepsAwayFromTheData(t *testing.T) {
	k, saved, images := openKit(t), t.TempDir(), t.TempDir()
	image, other := filepath.Join(images, "image.png"), filepath.Join(saved, "other.png")
	if os.WriteFile(image, []byte("image"), 0o600) != nil || os.WriteFile(other, []byte("other"), 0o600) != nil {
		t.Fatal("cannot write the files")
	}
	k.Files.Folder = saved
	k.Files.AskOpen(func(string) {})
	enter(k, image)
	for typed, want := range map[string]string{"new": filepath.Join(saved, "new.png"), "other": other, image: ""} {
		var got string
		k.Files.AskSave("Save", "figure", []string{".png"}, func(path string) { got = path }, data.Source{Data: images})
		enter(k, typed)
		for _, shown := range k.Dialogs.open {
			if question, ok := shown.(*dialog.ConfirmDialog); ok {
				question.Confirm()
			}
		}
		k.Dialogs.Cancel()
		if got != want {
			t.Errorf("%q saves to %q, want %q", typed, got, want)
		}
	}
}
