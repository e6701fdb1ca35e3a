package picture

import (
	"bytes"
	"image"
	"image/color"
	"testing"
)

func TestASplitViewShowsEachVersionThroughOneViewport(t *testing.T) {
	// Each version has its own blue, and red and green give a pixel's place.
	version := func(blue uint8, r image.Rectangle) Piece {
		img := image.NewRGBA(r)
		for i := range r.Dx() * r.Dy() {
			x, y := r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx()
			img.SetRGBA(x, y, color.RGBA{uint8(x), uint8(y), blue, 255})
		}
		return Piece{img, r}
	}
	all, viewport := image.Rect(0, 0, 200, 200), Viewport{Point{100, 80}, 4}
	var pane Rect
	w := SplitView{
		Left: Version{Pieces: []Piece{version(1, all)}}, Beside: Version{Pieces: []Piece{version(4, all)}},
		Right: Version{Pieces: []Piece{version(2, image.Rect(0, 0, 200, 90)), version(3, all)}},
		Size:  all.Size(), Viewport: viewport, Divider: 0.5, Placed: func(r Rect) { pane = r },
	}
	img := new(Screen).Draw(w, 600, 200, 1)
	w.Span, w.Viewport.Zoom = pane.W/4, 9
	if again := new(Screen).Draw(w, 600, 200, 1); !bytes.Equal(again.Pix, img.Pix) {
		t.Error("the span of that viewport shows something else")
	}
	middle := pane.Centre()
	for _, c := range []struct {
		x, y float64
		want color.RGBA
	}{
		{middle.X - 42, middle.Y + 2, color.RGBA{89, 80, 1, 255}},
		{middle.X + 42, middle.Y + 2, color.RGBA{110, 80, 2, 255}},
		{middle.X + 42, middle.Y + 62, color.RGBA{110, 95, 3, 255}},
		{600 - middle.X + 42, middle.Y + 2, color.RGBA{110, 80, 4, 255}},
	} {
		if got := img.RGBAAt(int(c.x), int(c.y)); got != c.want {
			t.Errorf("(%v, %v) is %v, want %v", c.x, c.y, got, c.want)
		}
	}
}

func TestAViewportStaysOnThePhotograph(t *testing.T) {
	size, pane := image.Pt(100, 50), Rect{10, 10, 400, 400}
	for viewport, want := range map[Viewport]Viewport{
		{Point{-9, 900}, 20}:  {Point{10, 40}, 20},
		{Point{3, 3}, 0.01}:   {Point{50, 25}, 4},
		{Point{50, 25}, 5000}: {Point{50, 25}, mostZoom},
	} {
		if got := viewport.Within(size, pane); got != want {
			t.Errorf("%v became %v, want %v", viewport, got, want)
		}
	}
}
