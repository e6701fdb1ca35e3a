package knob

import (
	"fmt"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
)

// addSizeSliders gives the hidden size a slider for K and one for L. They act
// only when let go, because passing through a small size would lose rows.
func (k *Knob) addSizeSliders(help string) {
	K, L := k.newSlider(), k.newSlider()
	link := control.NewToggle("link", true, func(bool) {})
	k.Sliders = []*control.Slider{K, L}
	var matrixOnly []fyne.CanvasObject // a dense model's units have no rows and columns, so one slider does
	dense := func() bool { return k.host.Session().Run().Shape().Has("W") }
	k.display = func(s train.Settings) {
		hidden := dense()
		for _, o := range matrixOnly {
			control.SetVisibleIn(k.Content, o, !hidden)
		}
		if !K.Held() && !L.Held() {
			K.Display(float64(s.Hidden.Rows))
			L.Display(float64(s.Hidden.Cols))
		}
	}
	rows := control.Column(0)
	for _, slider := range k.Sliders {
		size := func(side float64) data.Size {
			return Resized(k.host.Session().Run().Settings.Hidden, int(side), slider == K, link.On() || dense())
		}
		slider.OnMoved = func(side float64) {
			to := size(side)
			K.Display(float64(to.Rows))
			L.Display(float64(to.Cols))
			k.Field.Display(fmt.Sprintf("%d×%d", to.Rows, to.Cols))
		}
		slider.OnSettled = func(side float64) { k.Set(size(side).String()) }
		name := control.NewText("L")
		if slider == K {
			name.Set("K")
		}
		name.Colour, name.Ems = control.ColourMuted, 0.8
		rows.Add(container.NewBorder(nil, nil, name, nil, control.Pad(4, 0, k.host.Kit().Help.Slider(slider, help))))
		matrixOnly = append(matrixOnly, name)
	}
	linked := container.NewCenter(k.host.Kit().Help.On(link, "Move K and L together, keeping their proportion."))
	matrixOnly = append(matrixOnly, rows.Objects[1], linked)
	k.Content.Add(container.NewBorder(nil, nil, nil, linked, rows))
}

// Resized is a size with a new number of rows, or else of columns. If they are
// linked, the other side follows in proportion.
func Resized(from data.Size, side int, rows, linked bool) data.Size {
	moved, other := &from.Cols, &from.Rows
	if rows {
		moved, other = other, moved
	}
	if linked {
		inProportion := math.Round(float64(*other) * float64(side) / float64(*moved))
		*other = max(1, min(int(inProportion), int(train.Hidden.Slider.Max)))
	}
	*moved = side
	return from
}
