package superres

import (
	"context"
	"errors"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

var smallMixtureOptions = Options{Families: 4, Members: 2, Patches: 300_000, Seed: 1}

var smallMixture = sync.OnceValue(func() *Mixture { return must(LearnMixture(context.Background(), "", smallMixtureOptions, nil)) })

// fewCauses has the moments of patches and details that come from so many causes, and slight noise.
func fewCauses(patch, causes int) moments {
	const n = 400
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(rows, cols int) *mat.Dense {
		m := mat.NewDense(rows, cols, nil)
		m.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, m)
		return m
	}
	var v mat.Dense
	v.Mul(random(patch+detailArea, causes), random(causes, n))
	v.Scale(10, &v)
	v.Add(&v, random(patch+detailArea, n))
	m := newMoments(patch + detailArea)
	m.SymOuterK(1, &v)
	m.count = n
	return m
}

// precisionOf is that of (x, r), read off the energy with the hidden units integrated out.
func precisionOf(e expert) *mat.Dense {
	P := mat.NewDense(e.W.Cols, e.W.Cols, nil)
	sigma := func(i int) float64 { return float64(e.sigma[min(i/(e.W.Cols-detailArea), 1)]) }
	P.Apply(func(i, j int, v float64) float64 {
		if i == j {
			v = 1
		}
		for k := range e.W.Rows {
			v -= float64(e.W.Row(k)[i]) * float64(e.W.Row(k)[j])
		}
		return v / (sigma(i) * sigma(j))
	}, P)
	return P
}

func TestNoNudgeRaisesAnExpertsLikelihood(t *testing.T) {
	m := fewCauses(9, 3)
	logLikelihood := func(e expert) float64 {
		var product mat.Dense
		P := precisionOf(e)
		product.Mul(P, m)
		logDet, sign := mat.LogDet(P)
		if sign <= 0 {
			return math.Inf(-1)
		}
		return (logDet - mat.Trace(&product)/m.count) / 2
	}
	e := must(m.fit(3))
	best := logLikelihood(e)
	for _, by := range []float32{-1e-3, 1e-3} {
		for i := range e.W.Data {
			nudged := expert{kernel.Dense(e.W.Rows, e.W.Cols, slices.Clone(e.W.Data)), e.sigma}
			nudged.W.Data[i] += by
			if got := logLikelihood(nudged); got > best+1e-5 {
				t.Errorf("weight %d moved by %g gains %g", i, by, got-best)
			}
		}
		if got := logLikelihood(expert{e.W, [2]float32{e.sigma[0] * (1 + 10*by), e.sigma[1] * (1 + 10*by)}}); got >= best {
			t.Errorf("another σ gains %g", got-best)
		}
	}
}

func TestAnExpertsMapIsTheRegressionOfItsOwnCovariance(t *testing.T) {
	const patch = 9
	e := must(fewCauses(patch, 5).fit(5))
	var covariance, want mat.Dense
	must(0, covariance.Inverse(precisionOf(e)))
	must(0, want.Solve(covariance.Slice(0, patch, 0, patch), covariance.Slice(0, patch, patch, patch+detailArea)))
	if gap := farthest(must(e.conditionalMean()).Data, narrowed(&want).Data); gap > 1e-4 {
		t.Errorf("the maps differ by %g", gap)
	}
}

func TestAMixtureBeatsOneMapAndIsNearItsLimit(t *testing.T) {
	psnr := func(u Upscaler) float64 { return must(u.Measure(t.Context(), face(192, 192), 2)).PSNR }
	o := smallMixtureOptions
	o.leastSquares = true
	got, one, limit := psnr(smallMixture().Upscaler()), psnr(turnedFit()), psnr(must(LearnMixture(t.Context(), "", o, nil)).Upscaler())
	if got < one+0.1 || math.Abs(got-limit) > 0.05 {
		t.Errorf("it has %.2f dB, one map of turned patches %.2f, and least-squares experts %.2f", got, one, limit)
	}
}

func TestAMixtureTreatsTurnsAndNegativesAlikeAndLeavesNoSeams(t *testing.T) {
	u := smallMixture().Upscaler()
	u.NoBackProjection = true
	low := noise(tileSide+9, 12)
	detail := must(u.detail(t.Context(), low, nil))
	if whole := u.estimate(low.crop(low.bounds().Inset(-reach))); farthest(whole.pix, detail.pix) > 1e-3 {
		t.Errorf("tiles change the detail by %g", farthest(whole.pix, detail.pix))
	}
	negative := func(p plane) plane {
		out := plane{p.h, p.w, transpose(kernel.Dense(p.h, p.w, p.pix)).Data}
		kernel.Scale(out.pix, -1, out.pix)
		return out
	}
	// Mirroring makes the patches at the edges symmetric, and a tie between turns is broken by their order.
	got := negative(must(u.detail(t.Context(), negative(noise(40, 40)), nil)))
	want, inner := must(u.detail(t.Context(), noise(40, 40), nil)), image.Rect(16, 16, 64, 64)
	if gap := kernel.Distance(got.crop(inner).pix, want.crop(inner).pix); gap > 1e-3*kernel.Dot(want.pix, want.pix) {
		t.Errorf("a transposed negative differs by %g", gap)
	}
	if flat := must(u.detail(t.Context(), lumaOf(filled(9, 7, color.Gray{Y: 90})), nil)); kernel.MaxAbs(flat.pix) > 1e-3 {
		t.Errorf("a flat image gains %v", flat.pix)
	}
}

func TestAMixtureDoesNotDependOnThreadsAndComesBackFromItsFile(t *testing.T) {
	o, path := smallMixtureOptions, filepath.Join(t.TempDir(), "m.npz")
	o.Threads = 1
	must(0, must(LearnMixture(t.Context(), "", o, nil)).Save(path))
	method, _ := MethodOf(path)
	if got := must(method.Open(path)).(*Mixture); !reflect.DeepEqual(got.rounds, smallMixture().rounds) {
		t.Error("the experts or the gate differ")
	}
}

func TestTheFirstFormatOfMixtureStillUpscales(t *testing.T) {
	m := must(OpenMixture("testdata/mixture-1.npz"))
	got := must(m.Upscaler().Measure(t.Context(), face(96, 96), 2)).PSNR
	if math.Abs(got-33.289) > 0.01 || m.Experts() != 6 || m.Data() != "embedded photographs" {
		t.Errorf("%d experts from %s give %.3f dB", m.Experts(), m.Data(), got)
	}
}

func TestFaultyMixturesAreRefusedByName(t *testing.T) {
	for want, damage := range map[string]func(m *Mixture){
		"newer Kronoscope":    func(m *Mixture) { m.Format++ },
		"no array families_2": func(m *Mixture) { m.rounds = m.rounds[:1] },
		"not a finite number": func(m *Mixture) { m.rounds[0].members.Data[0] = float32(math.Inf(1)) },
		"sigma is not above":  func(m *Mixture) { m.rounds[1].experts[2].sigma[0] = 0 },
		"no mean":             func(m *Mixture) { m.rounds[0].experts[0].W.Row(0)[50] = 2 },
		"do not divide":       func(m *Mixture) { m.rounds[0].families = newMatrix(5, views[0].area()) },
	} {
		m, path := must(OpenMixture("testdata/mixture-1.npz")), filepath.Join(t.TempDir(), "m.npz")
		damage(m)
		must(0, m.Save(path))
		if _, err := OpenMixture(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAMixtureLearnsFromTheSmallestPhotographUnlessItIsFlat(t *testing.T) {
	for want, img := range map[error]image.Image{nil: face(leastSide, leastSide), errFlat: filled(20, 20, color.White)} {
		path := filepath.Join(t.TempDir(), "small.png")
		must(0, Save(t.Context(), path, img, data.Metadata{}))
		if _, err := LearnMixture(t.Context(), path, smallMixtureOptions, nil); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
