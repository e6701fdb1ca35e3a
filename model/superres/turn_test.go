package superres

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
	"kronoscope/model/train"
)

// images returns a plane in each of its eight orientations.
func images(p plane) (all []plane) {
	remap := func(w, h int, from func(x, y int) float32) plane {
		out := newPlane(w, h)
		for i := range out.pix {
			out.pix[i] = from(i%w, i/w)
		}
		return out
	}
	for range 4 {
		all = append(all, p, remap(p.w, p.h, func(x, y int) float32 { return p.row(y)[p.w-1-x] }))
		p = remap(p.h, p.w, func(x, y int) float32 { return p.row(x)[p.w-1-y] }) // a quarter turn
	}
	return all
}

// anyLinear is an inference with no symmetry of its own.
func anyLinear() inference {
	operator, rng := mat.NewDense(features, area, nil), rand.New(rand.NewPCG(1, 2))
	operator.Apply(func(int, int, float64) float64 { return rng.NormFloat64() / features }, operator)
	return multiplyBy(operator)
}

func TestAPatchIsTheSameHoweverThePhotographLies(t *testing.T) {
	whole, s := noise(40, leastSide), sampling{values: patchValues, cut: cutTurned}
	for x := range 20 {
		var patches [][]float32
		for _, truth := range images(whole.crop(image.Rect(x, 0, x+leastSide, leastSide))) {
			patches = append(patches, s.drawFrom(truth, 1, rand.New(rand.NewPCG(0, 0))))
		}
		if distinct := len(slices.CompactFunc(patches, slices.Equal)); distinct != 1 {
			t.Errorf("the patch at %d has %d forms", x, distinct)
		}
	}
}

func TestTurnedEdgesLieOneWay(t *testing.T) {
	edge := newPlane(leastSide, leastSide)
	for i := range edge.pix {
		if x, y := i%leastSide, i/leastSide; 3*x+y > 30 { // steep, and right of the centre
			edge.pix[i] = 200
		}
	}
	want := make([]float32, patchValues)
	putFeatures(want, edge, featureReach, featureReach)
	for i, lying := range images(edge) {
		got := make([]float32, patchValues)
		cutTurned(got, lying, lying, featureReach, featureReach)
		if !slices.Equal(got, want) {
			t.Errorf("orientation %d is not turned back", i)
		}
	}
}

func TestTurningATileTurnsItsResidual(t *testing.T) {
	estimate, tile := turningLinear(anyLinear()), noise(25, 19)
	want := images(estimate(tile))
	for i, lying := range images(tile) {
		if d := farthest(estimate(lying).pix, want[i].pix); d > 1e-3 {
			t.Errorf("orientation %d is out by %v levels", i, d)
		}
	}
}

func TestTheShortCutEqualsTurningPatches(t *testing.T) {
	linear, tile := anyLinear(), noise(41, 30)
	if d := farthest(turningLinear(linear)(tile).pix, linear.turning(tile).pix); d > 1e-3 {
		t.Errorf("they differ by %v levels", d)
	}
}

func TestTurningSharpensAnUnseenPhotograph(t *testing.T) {
	psnr := func(u Upscaler) float64 { return must(u.Measure(t.Context(), face(128, 128), 2)).PSNR }
	upright := psnr(must(LeastSquares(embeddedPatches())))
	if fit := psnr(turnedFit()); fit < upright+0.3 {
		t.Errorf("least squares has %.2f dB turned, and %.2f upright", fit, upright)
	}
	if got := psnr(trainAccurate(embeddedTurned(), train.Choice{Name: "epochs", Value: "1"})); got < upright+0.1 {
		t.Errorf("one epoch gives %.2f dB, and the best upright map %.2f", got, upright)
	}
}

// A run holds only the fingerprint of its patches, so they must never change.
func TestTurnedPatchesStayTheSame(t *testing.T) {
	if d := embeddedTurned(); d.Fingerprint() != "0fe5faa35651194f" || d.Kind != data.TurnedSuperResolution {
		t.Errorf("got %s, of kind %s", d.Fingerprint(), d.Kind)
	}
}
