package teach

import (
	"slices"
	"testing"

	"kronoscope/model/runtest"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/session"
)

func TestFillingInDrawsCompletionsThatBeatTheMeanImage(t *testing.T) {
	d, s, state := runtest.Bars(t, true), session.New(1, ""), new(TryIt)
	if err := s.Adopt(runtest.Trained(t, d, "preset=features", "hidden=3x3", "epochs=60"), d, ""); err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	state.Fit(s.Run().Shape(), s.Subject().Parts.HeldOut())
	state.CutHalf()
	if c, current := state.Completions(s); c != nil || !current {
		t.Fatal("there are completions before any were asked for")
	}
	state.Restore()
	var c *Completions
	until(t, s, func() (current bool) {
		state.Advance(s.Run().Model)
		c, current = state.Completions(s)
		return current
	})
	size := len(state.x)
	first, second := c.images[:size], c.images[size:2*size]
	if !(c.Error < c.MeanImageError) || slices.Equal(first, second) || !slices.Equal(first[:size/2], state.picked[:size/2]) {
		t.Errorf("their error is %v, and the mean image's %v; two are %v and %v", c.Error, c.MeanImageError, first, second)
	}
	state.Stroke(picture.Point{}, picture.Point{}, false)
	if c, _ := state.Completions(s); c != nil {
		t.Error("they outlast their image")
	}
}
