package runtest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

// Frames writes a folder of noisy 16×12 frames for each of some actions. Each
// action is a bright spot that sways about a place of its own.
func Frames(t testing.TB, dir string, actions, each int, seed uint64) {
	t.Helper()
	rng := rand.New(rand.NewPCG(seed, 0))
	for action := range actions {
		for frame := range each {
			x, y := float64(2+action%4*4)+math.Sin(float64(frame)), float64(3+action/4*5)
			writePGM(t, filepath.Join(dir, fmt.Sprint("action", action+1), fmt.Sprintf("%03d.pgm", frame)), 16, 12, func(col, row float64) float64 {
				return 0.3*rng.Float64() + 0.7*math.Exp(-((col-x)*(col-x)+(row-y)*(row-y))/4)
			})
		}
	}
}

// Photographs writes a 64×64 image of sharp-edged waves under each name.
func Photographs(t testing.TB, dir string, names ...string) {
	t.Helper()
	for i, name := range names {
		rng := rand.New(rand.NewPCG(uint64(i), uint64(len(names))))
		a, b := 0.1+0.3*rng.Float64(), 0.1+0.3*rng.Float64()
		writePGM(t, filepath.Join(dir, name+".pgm"), 64, 64, func(x, y float64) float64 {
			return 0.45 + 0.02*rng.Float64() + 0.4*math.Tanh(4*math.Sin(a*x+2*math.Sin(b*y))*math.Cos(b*y+a*x/3))
		})
	}
}

func writePGM(t testing.TB, path string, width, height int, shade func(x, y float64) float64) {
	t.Helper()
	content := fmt.Appendf(nil, "P5 %d %d 255\n", width, height)
	for p := range width * height {
		content = append(content, byte(255*shade(float64(p%width), float64(p/width))))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
}
