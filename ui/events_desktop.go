//go:build cgo && !ci

package ui

import "github.com/go-gl/glfw/v3.3/glfw"

// guardEvents puts the window between GLFW and Fyne, so that a panic in any widget's answer
// to the user is caught. Fyne has no hook for that, and its loop cannot be entered again
// once a panic has left it. The window must be showing.
func (w *window) guardEvents() {
	desktop, ok := w.Window.(interface{ RunWithContext(func()) })
	if !ok { // Fyne's test driver
		return
	}
	var native *glfw.Window
	desktop.RunWithContext(func() { native = glfw.GetCurrentContext() })
	guard := w.session.Jobs.Guard

	// Setting a callback gives the one before, which is Fyne's.
	click := native.SetMouseButtonCallback(nil)
	native.SetMouseButtonCallback(func(in *glfw.Window, button glfw.MouseButton, action glfw.Action, held glfw.ModifierKey) {
		w.handle(func() { click(in, button, action, held) })
	})
	press := native.SetKeyCallback(nil)
	native.SetKeyCallback(func(in *glfw.Window, key glfw.Key, scancode int, action glfw.Action, held glfw.ModifierKey) {
		w.handle(func() { press(in, key, scancode, action, held) })
	})
	character := native.SetCharCallback(nil)
	// a character comes right after its key's event
	native.SetCharCallback(func(in *glfw.Window, r rune) { guard(func() { character(in, r) }) })
	drop := native.SetDropCallback(nil)
	native.SetDropCallback(func(in *glfw.Window, paths []string) { w.handle(func() { drop(in, paths) }) })
	move := native.SetCursorPosCallback(nil)
	native.SetCursorPosCallback(func(in *glfw.Window, x, y float64) { guard(func() { move(in, x, y) }) })
	scroll := native.SetScrollCallback(nil)
	native.SetScrollCallback(func(in *glfw.Window, x, y float64) { guard(func() { scroll(in, x, y) }) })
	focus := native.SetFocusCallback(nil)
	native.SetFocusCallback(func(in *glfw.Window, focused bool) { guard(func() { focus(in, focused) }) })
	resize := native.SetSizeCallback(nil)
	native.SetSizeCallback(func(in *glfw.Window, width, height int) { guard(func() { resize(in, width, height) }) })
}
