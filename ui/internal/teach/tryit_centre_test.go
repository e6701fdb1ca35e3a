package teach

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/image/draw"

	"kronoscope/data"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/picture"
)

// misplaced shrinks the 20×20 middle of a digit to as little as half, and puts it anywhere on the pad.
func misplaced(digit []byte, rng *rand.Rand) []float32 {
	side := 10 + rng.IntN(11)
	pad := image.NewGray(image.Rect(0, 0, 28, 28))
	to := image.Rect(0, 0, side, side).Add(image.Pt(rng.IntN(29-side), rng.IntN(29-side)))
	draw.CatmullRom.Scale(pad, to, &image.Gray{Pix: digit, Stride: 28, Rect: pad.Rect}, image.Rect(4, 4, 24, 24), draw.Src, nil)
	shades := make([]float32, len(pad.Pix))
	for i, level := range pad.Pix {
		shades[i] = float32(level) / 255
	}
	return shades
}

func TestAClassifierReadsNineInTenMisplacedDigits(t *testing.T) {
	const digits = 500
	d, err := data.Open(t.Context(), data.Source{Data: "mnist", TrainPerClass: 1000}, nil)
	if err != nil {
		t.Fatal(err)
	}
	r := runtest.Trained(t, d, "model=classmvrbm", "hidden=20x20", "shift=1", "batch=20", "epochs=10")
	var state TryIt
	test := r.Settings.Split(d).Test
	state.Fit(r.Shape(), test)
	shareRight := func() (share float64) {
		rng := rand.New(rand.NewPCG(1, 2))
		for i := range digits {
			state.Clear()
			state.x = misplaced(test.Bytes(i), rng)
			if chances := state.Through(r.Model, d.All.Classes).probabilities(); chances[test.Label(i)] == slices.Max(chances) {
				share += 1.0 / digits
			}
		}
		return share
	}
	centred := shareRight()
	state.ToggleCentring()
	asDrawn := shareRight()
	t.Logf("%.3f right when centred, and %.3f as drawn", centred, asDrawn)
	if centred < 0.9 || asDrawn > 0.5 {
		t.Fail()
	}

	state.ToggleCentring()
	state.Pick(3)
	state.Stroke(picture.Point{X: 1, Y: 1}, picture.Point{X: 3, Y: 1}, false)
	if !slices.Equal(state.centred().x, state.x) {
		t.Error("ink on a test image moved it")
	}
}

func TestImagesWithNoBlackGroundAreNotCentred(t *testing.T) {
	rng, images := rand.New(rand.NewPCG(1, 2)), make([]float32, 10*16*16)
	for i := range images {
		images[i] = rng.Float32()
	}
	if usual := usualPlacement(images, data.Size{Rows: 16, Cols: 16}); usual != nil {
		t.Errorf("their usual place is %+v", usual)
	}
}
