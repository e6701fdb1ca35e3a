package model

import (
	"math"
	"testing"

	"kronoscope/data"
)

// The model has two modes that no chain crosses between. The data is black, and the chains begin white.
func TestRestartsSpareHalfOfTheChainsAndMirrorSome(t *testing.T) {
	const chains, pixels, mirrored = 384, 4, 1.0 / 32
	shape := Shape{Kind: RBM, Image: data.Size{Rows: 2, Cols: 2}, Hidden: data.Size{Rows: 2, Cols: 2}}
	black, err := data.NewSet(shape.Image, make([]float32, chains*pixels), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		share        float64
		steps        int
		want, within float64
	}{{0.2, 1, 0.8, 0.06}, {0.2, 50, 0.5 + mirrored, 1e-3}, {0.8, 1, 0.2 + mirrored, 0.06}, {1, 1, mirrored, 1e-3}} {
		h := Hyper{Batch: chains, CD: 1, Noise: 1, Persistent: true, Restart: c.share}
		l := trainedAs(t, shape, black, h, 1, 1)
		fill(l.m.visible[0].weights()[0].values, 20)
		fill(l.m.visible[0].bias.values, -40)
		fill(l.m.hidden.bias.values, -40)
		fill(l.m.chains, 1)
		for step := range c.steps {
			stepOnce(l, uint64(step+1), firstImages(chains), h)
		}
		if white := float64(means(l.m.chains, 1)[0]); math.Abs(white-c.want) > c.within {
			t.Errorf("after %d steps at %v, %.2f of the chains are white, want %v", c.steps, c.share, white, c.want)
		}
	}
}
