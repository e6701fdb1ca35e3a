package generate

import (
	"fmt"

	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// leastShown is how many images the sheet must find room for.
const leastShown = 30

func (s *state) drawSheet(marked int) picture.Titled {
	least := leastShown
	if s.draws.Neighbours != nil {
		least = leastShown * 2 / 3
	}
	return s.draws.Sheet(least, marked+1)
}

// drawChain shows both layers of one chain, and which of them was drawn last.
func (s *state) drawChain(chain int) picture.Titled {
	part := func(all []float32) []float32 {
		size := len(all) / chainCount
		return all[chain*size:][:size]
	}
	image, hidden := s.shape.Image, s.shape.Hidden
	X := picture.LabelledMatrix{
		Heading: "image X", Note: words.Size(image), Scale: picture.Pixels,
		Values: picture.Matrix{Rows: image.Rows, Cols: image.Cols, Data: part(s.images)},
	}
	Y := picture.LabelledMatrix{
		Heading: "hidden Y", Note: words.Size(hidden), Frame: [2]int{image.Rows, image.Cols},
		Values: picture.Matrix{Rows: hidden.Rows, Cols: hidden.Cols, Data: part(s.hidden)},
	}
	if s.shape.HiddenUnits().Bounded() {
		Y.Scale = picture.Chances
	}
	t := picture.Titled{Title: fmt.Sprintf("Chain %d", chain+1)}
	switch {
	case s.drewHidden:
		Y.Note, t.Caption = "▲ just drawn", "Y was drawn given X. Next, X given Y."
	case s.fresh:
		t.Caption = "The start. Next, Y is drawn given X."
	default:
		X.Note, t.Caption = "▲ just drawn", "X was drawn given Y. Next, Y given X."
	}
	t.Picture = picture.Grid{Pictures: []picture.Picture{X, Y}}
	return t
}
