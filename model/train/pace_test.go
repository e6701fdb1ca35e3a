package train

import (
	"math"
	"testing"
)

func TestThePaceDwellsWhereTheErrorFalls(t *testing.T) {
	const steps = 5000
	r := &Run{Settings: Settings{Epochs: 1}, Data: Data{Train: steps}, Curve: []Point{{Train: 0.8}, {}}}
	var p pacer
	var falling, all float64
	for r.Seen = 1; r.Seen <= steps; r.Seen++ {
		fallen := min(max(float64(r.Seen-50)/150, 0), 1) // in 3% of the steps
		r.Curve[1].Train = 0.8 - 0.6*fallen
		share := p.share(r, r.Seen-1)
		if all += share; fallen > 0 && fallen < 1 {
			falling += share
		}
	}
	if math.Abs(all-1) > 1e-9 || falling < 0.4 {
		t.Errorf("the fall has %v of the time, and the whole run %v", falling, all)
	}
}
