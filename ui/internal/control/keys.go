package control

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// passOn gives the window a key that the focused control has no use for. Fyne would drop it.
func passOn(from fyne.CanvasObject, e *fyne.KeyEvent) {
	if c := fyne.CurrentApp().Driver().CanvasForObject(from); c != nil && c.OnTypedKey() != nil {
		c.OnTypedKey()(e)
	}
}

// passOnRune does the same for a character.
func passOnRune(from fyne.CanvasObject, r rune) {
	if c := fyne.CurrentApp().Driver().CanvasForObject(from); c != nil && c.OnTypedRune() != nil {
		c.OnTypedRune()(r)
	}
}

// TypedRune implements [fyne.Focusable].
func (b *Button) TypedRune(r rune) { passOnRune(b, r) }

// TypedRune implements [fyne.Focusable].
func (s *Slider) TypedRune(r rune) { passOnRune(s, r) }

// A Button answers to space and Enter, and leaves other keys to the window.
type Button struct{ widget.Button }

// NewButton makes a button. Its icon may be nil.
func NewButton(label string, icon fyne.Resource, tapped func()) *Button {
	b := &Button{widget.Button{Text: label, Icon: icon, OnTapped: tapped}}
	b.ExtendBaseWidget(b)
	return b
}

// TypedKey implements [fyne.Focusable].
func (b *Button) TypedKey(e *fyne.KeyEvent) {
	if e.Name == fyne.KeySpace || e.Name == fyne.KeyReturn {
		b.Tapped(nil)
	} else {
		passOn(b, e)
	}
}

// MenuItem makes a menu item. With Ctrl, or ⌘ on a Mac, the key is its shortcut, unless it is "".
func MenuItem(label string, key fyne.KeyName, action func()) *fyne.MenuItem {
	entry := fyne.NewMenuItem(label, action)
	if key != "" {
		entry.Shortcut = &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
	}
	return entry
}

// ShowMenu opens a menu under an object of the window.
func ShowMenu(menu *fyne.Menu, under fyne.CanvasObject) {
	if !painted(under) {
		return
	}
	over := fyne.CurrentApp().Driver().CanvasForObject(under)
	widget.ShowPopUpMenuAtRelativePosition(menu, over, fyne.NewPos(0, under.Size().Height), under)
}

// painted reports whether Fyne knows a control's canvas, without which it panics on opening a list. A click can
// reach a new control before its first frame.
func painted(o fyne.CanvasObject) bool { return fyne.CurrentApp().Driver().CanvasForObject(o) != nil }
