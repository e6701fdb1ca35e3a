package ui

import (
	"testing"

	"fyne.io/fyne/v2"

	"kronoscope/model/runtest"
)

func TestNoMenuShortcutNeedsAUSKeyboard(t *testing.T) {
	w, taken := openWindow(t, runtest.Bars(t, true), ""), map[fyne.KeyName]string{}
	for _, menu := range w.mainMenu().Items {
		for _, item := range menu.Items {
			s, ok := item.Shortcut.(fyne.KeyboardShortcut)
			if !ok {
				continue
			}
			digit := s.Key() >= "0" && s.Key() <= "9" // Fyne takes these by their place
			if goesByCharacter(s.Key()) && !digit || taken[s.Key()] != "" {
				t.Errorf("%s is on %s, which is punctuation or is taken (%s)", item.Label, s.Key(), taken[s.Key()])
			}
			taken[s.Key()] = item.Label
		}
	}
}

// A French keyboard types a full stop with Shift and the semicolon's key.
func TestPunctuationGoesByTheCharacterTyped(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	for _, key := range []fyne.KeyName{fyne.KeySemicolon, fyne.KeyPeriod} {
		w.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: key})
		w.Canvas().OnTypedRune()('.')
	}
	if step := w.session.Latest()().Step; step != 2 {
		t.Errorf("two full stops took %d steps", step)
	}
}

func TestAFieldGivesUpTheKeyboardWithItsTab(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	w.tabs.show("sweep")
	w.Canvas().Focus(w.sidebar.knobs["lr"].Field)
	w.tabs.showPlace("train")
	if w.Canvas().Focused() != nil {
		t.Error("the field still has it")
	}
}
