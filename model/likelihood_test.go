package model

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"kronoscope/data"
)

// logDensity is log p(x) for pixels, with any label summed out.
func (o oracle) logDensity(pixels []float64) float64 {
	logP := -o.marginalFreeEnergy(o.standardised(pixels)) - o.partition()
	if o.has("Sigma") {
		for _, s := range o.scale {
			logP -= math.Log(s)
		}
	}
	return logP
}

// blackAndWhite returns random images that observing leaves as they are.
func blackAndWhite(t *testing.T, s Shape, n int) *data.Set {
	rng, pixels := newRand(20, uint64(n)), make([]float32, n*s.pixels())
	for i := range pixels {
		pixels[i] = float32(rng.IntN(2))
	}
	set, err := data.NewSet(data.Size{Rows: s.channels() * s.Image.Rows, Cols: s.Image.Cols}, pixels, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func eachGenerativeShape(t *testing.T, check func(t *testing.T, m *Model)) {
	for name, shape := range tinyShapes() {
		if shape.Generates() {
			t.Run(name, func(t *testing.T) {
				m := randomModel(shape, newRand(21, 22))
				if shape.Has("Sigma") {
					offCentre(m)
				}
				if shape.Has("Sigma") && !shape.Linear() {
					m.visible[0].rescale(0.4) // or its modes lie too far apart for short chains
					m.refresh()
				}
				eachNoise(t, m, func(t *testing.T) { check(t, m) })
			})
		}
	}
}

func TestExactLikelihoodMatchesTheEnergy(t *testing.T) {
	check := func(t *testing.T, m *Model) {
		o, test := oracleOf(m), blackAndWhite(t, m.shape, 3)
		var want float64
		for image := range slices.Chunk(widen(sampleOf(test, 3)), m.shape.pixels()) {
			want += o.logDensity(image) / 3
		}
		l, err := m.Likelihood(t.Context(), test, test, LikelihoodOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if l.Method != "exact" || l.Error != 0 || l.Warning != "" || math.Abs(*l.Nats-want) > 1e-4 {
			t.Errorf("got %v from %+v, want %v", *l.Nats, l, want)
		}
	}
	eachGenerativeShape(t, check)
	// With more hidden units than pixels, the images are what is listed.
	for _, kind := range []Kind{MVRBM, ClassRBM} {
		shape := Shape{Kind: kind, Image: data.Size{Rows: 2, Cols: 2}, Hidden: data.Size{Rows: 2, Cols: 3}, Classes: 2, Joint: true}
		check(t, randomModel(shape, newRand(23, 24)))
	}
}

func TestAnnealingAgreesWithTheExactSumOnTinyModels(t *testing.T) {
	eachGenerativeShape(t, func(t *testing.T, m *Model) {
		set := blackAndWhite(t, m.shape, 5)
		z, err := m.annealPartition(t.Context(), MeanImage(set), set, LikelihoodOptions{Chains: 200, Temperatures: 100})
		if err != nil {
			t.Fatal(err)
		}
		image := sampleOf(set, 1)
		got, want := -m.FreeEnergy(image)[0]-z.logZ, oracleOf(m).logDensity(widen(image))
		if math.Abs(got-want) > 4*z.err || z.err > 0.08 {
			t.Errorf("got %.4f ± %.4f, want %.4f", got, z.err, want)
		}
		if reverse := got - z.gap(); math.Abs(reverse-want) > 0.2 {
			t.Errorf("got %.4f in reverse, want %.4f", reverse, want)
		}
	})
}

// Trained models have strong weights and several modes, as random ones do not.
func TestAnnealingAgreesWithTheExactSumOnTrainedModels(t *testing.T) {
	set := blobs(t, 240)
	for _, kind := range Kinds() {
		shape := Shape{Kind: kind, Image: data.Size{Rows: 9, Cols: 11}, Hidden: data.Size{Rows: 3, Cols: 4}, Classes: 3, Joint: true}
		h := Hyper{
			Rate: 0.05, Momentum: 0.5, Batch: 60, CD: 2, Noise: 0.5, Persistent: !shape.Linear(), Binarise: true, Generative: 0.1,
			GainCap: 0.95,
		}
		m := trainedAs(t, shape, set, h, 800, 1).m
		exact, err := m.Likelihood(t.Context(), set, set, LikelihoodOptions{})
		if err != nil {
			t.Fatal(err)
		}
		// The reverse estimate is the likelihood of where annealing leads. With Gaussian pixels and binary units the chains
		// freeze early, in shares that may suit the data better than the model's own do, so only its own draws tell of its Z.
		starts, o := set, LikelihoodOptions{Chains: 64, Temperatures: 1000}
		if kind == IGBRBM || kind == MVIGRBM {
			starts, o.Temperatures = ownDraws(t, m, 16, 1), 30_000
		}
		z, err := m.annealPartition(t.Context(), MeanImage(set), starts, o)
		F, _, err2 := m.meanFreeEnergy(t.Context(), set, 1)
		if err := errors.Join(err, err2); err != nil {
			t.Fatal(err)
		}
		if got := -F - z.logZ; math.Abs(got-*exact.Nats) > 0.5 || *exact.Nats < exact.Baseline+1 {
			t.Errorf("%s: AIS gives %.2f ± %.2f, the exact figure is %.2f, and the baseline %.2f", kind, got, z.err, *exact.Nats, exact.Baseline)
		}
		if got := -F - *z.reverse; math.Abs(got-*exact.Nats) > 0.7 {
			t.Errorf("%s: the reverse estimate is %.2f, and the exact figure %.2f", kind, got, *exact.Nats)
		}
		if !shape.Linear() {
			checkBracket(t, m, set)
		}
	}
}

// ownDraws draws images exactly, by listing the hidden states.
func ownDraws(t *testing.T, m *Model, n int, seed uint64) *data.Set {
	odds := make([]float64, 1<<m.hidden.size)
	newBatch(m, len(odds)).overHiddenStates(0, odds)
	logZ := floats.LogSumExp(odds)
	for state := range odds {
		odds[state] = math.Exp(odds[state] - logZ)
	}
	states, hidden := distuv.NewCategorical(odds, newRand(29, seed)), make([]float32, n*m.hidden.size)
	for y := range slices.Chunk(hidden, m.hidden.size) {
		setBits(y, int(states.Rand()))
	}
	draws, err := data.NewSet(m.shape.Image, m.Gibbs(m.Visible(hidden), seed), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return draws
}

// checkBracket gives both estimates too few temperatures. On the model's own draws, each then errs to its own side on average.
func checkBracket(t *testing.T, m *Model, train *data.Set) {
	const trials, chains = 12, 16
	odds := make([]float64, 1<<m.hidden.size)
	newBatch(m, len(odds)).overHiddenStates(0, odds)
	exact := floats.LogSumExp(odds)
	var forward, reverse float64
	for seed := range uint64(trials) {
		draws := ownDraws(t, m, chains/chainsPerImage, seed)
		z, err := m.annealPartition(t.Context(), MeanImage(train), draws, LikelihoodOptions{Chains: chains, Temperatures: 4, Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		forward, reverse = forward+z.logZ/trials, reverse+*z.reverse/trials
	}
	if !(forward < exact && exact < reverse) {
		t.Errorf("%s: %.2f and %.2f do not bracket a log Z of %.2f", m.shape.Kind, forward, reverse, exact)
	}
}

func TestTheEffortGrowsUntilTheEstimatesAgree(t *testing.T) {
	set := blobs(t, 240)
	m := trained(t, MVRBM, set, usual, 300, 1).m
	for _, o := range []LikelihoodOptions{{}, {Chains: 20}, {Temperatures: 1500}} {
		var done, most int64
		o.Progress = func(d, total int64) { done, most = d, total }
		l, err := m.Likelihood(t.Context(), set, set, o)
		if err != nil {
			t.Fatal(err)
		}
		if l.Warning != "" || math.Abs(*l.Nats-*l.Reverse) > 2 || l.Error > 0.2 || done > most/10 ||
			l.Chains != cmp.Or(o.Chains, l.Chains) || l.Temperatures != cmp.Or(o.Temperatures, l.Temperatures) {
			t.Errorf("%+v gives %+v, in %d of %d steps", o, l, done, most)
		}
	}
	for _, steps := range []float64{2e4, 1e5, 3e6, 1e8} {
		var planned, last int64
		for _, e := range (LikelihoodOptions{}).rounds(steps) {
			if e.steps() <= last {
				t.Errorf("with %v steps, a round of %d follows one of %d", steps, e.steps(), last)
			}
			planned, last = planned+e.steps(), e.steps()
		}
		if share := float64(planned) / steps; share > 1 || share < 0.8 {
			t.Errorf("%d of %v steps are planned", planned, steps)
		}
	}
}

func TestTheErrorOverTheImagesIsThatOfTheirMean(t *testing.T) {
	eachGenerativeShape(t, func(t *testing.T, m *Model) {
		o, test := oracleOf(m), blackAndWhite(t, m.shape, 2)
		images := widen(sampleOf(test, 2))
		want := math.Abs(o.logDensity(images[:len(images)/2])-o.logDensity(images[len(images)/2:])) / 2
		l, err := m.Likelihood(t.Context(), test, test, LikelihoodOptions{})
		if err != nil || math.Abs(l.DataError-want) > 1e-3 {
			t.Errorf("got %+v, %v; want %v", l, err, want)
		}
	})
}

func TestTheBetterMeasuredFigureSupersedesTheHigherOne(t *testing.T) {
	worstFirst := []*Likelihood{
		nil,
		{Nats: new(-1.0), Reverse: new(-9.0), Chains: 16, Temperatures: 100, Warning: "apart"},
		{Nats: new(-2.0), Chains: 256, Temperatures: 10_000},
		{Nats: new(-3.0), Reverse: new(-4.0), Chains: 32, Temperatures: 1000},
		{Nats: new(-4.0), Reverse: new(-4.0), Chains: 64, Temperatures: 1000},
		{Nats: new(-5.0)},
	}
	for i, l := range worstFirst[1:] {
		for j, other := range worstFirst {
			if l.Supersedes(other) != (i+1 >= j) {
				t.Errorf("figure %d is wrongly ranked against figure %d", i+1, j)
			}
		}
	}
}

func TestTheBaselineIsThatOfIndependentPixels(t *testing.T) {
	train, test := blobs(t, 90), blobs(t, 100).Subset(firstImages(100)[90:])
	fitted, seen := toDense(sampleOf(train, 90), 99), toDense(sampleOf(test, 10), 99)
	for _, kind := range Kinds() {
		m, err := New(Shape{Kind: kind, Image: data.Size{Rows: 9, Cols: 11}, Hidden: data.Size{Rows: 1, Cols: 2}, Classes: 3, Joint: true},
			train, Start{Noise: 0.3})
		if err != nil {
			t.Fatal(err)
		}
		var want float64
		for p := range 99 {
			var sum, squares float64
			for i := range 90 {
				sum, squares = sum+fitted.At(i, p), squares+square(fitted.At(i, p))
			}
			white := (sum + 1) / 92
			normal := distuv.Normal{Mu: sum / 90, Sigma: max(math.Sqrt(squares/90-square(sum/90)), 0.3*float64(m.visible[0].scale))}
			for i := range 10 {
				if x := seen.At(i, p); m.shape.Has("Sigma") {
					want += normal.LogProb(x) / 10
				} else {
					want += (x*math.Log(white) + (1-x)*math.Log(1-white)) / 10
				}
			}
		}
		l, err := m.Likelihood(t.Context(), train, test, LikelihoodOptions{})
		if err != nil || math.Abs(l.Baseline-want) > 1e-2 {
			t.Errorf("%s: got %+v, %v; want %v", kind, l, err, want)
		}
	}
}

func TestAnEstimateThatRestsOnOneChainSaysSo(t *testing.T) {
	even, lopsided := meanWeight(make([]float64, 100)), meanWeight(append(make([]float64, 99), 12))
	if even.logZ > 1e-9 || even.err > 1e-6 || math.Abs(even.effective-100) > 1e-6 {
		t.Errorf("equal weights give %+v", even)
	}
	if want := math.Log((99 + math.Exp(12)) / 100); math.Abs(lopsided.logZ-want) > 1e-9 || lopsided.err < 5 || lopsided.effective > 1.01 {
		t.Errorf("one heavy weight gives %+v", lopsided)
	}
	set := blobs(t, 240)
	l, err := trained(t, MVRBM, set, usual, 300, 1).m.Likelihood(t.Context(), set, set, LikelihoodOptions{Chains: 40, Temperatures: 3})
	if err != nil || l.Method != "ais" || !strings.Contains(l.Warning, "cannot be trusted") {
		t.Errorf("three temperatures give %+v, %v", l, err)
	}
}

func TestAModelWithNoDensitySaysSo(t *testing.T) {
	for _, name := range []string{"mvgrbm", "mvgrbm with terms"} {
		m := randomModel(tinyShapes()[name], newRand(25, 26))
		eachNoise(t, m, func(t *testing.T) {
			set := blackAndWhite(t, m.shape, 2)
			for _, gain := range []float64{0.99, 1.01} {
				m.visible[0].rescale(gain / m.LoopGain())
				m.refresh()
				l, err := m.Likelihood(t.Context(), set, set, LikelihoodOptions{})
				_, sampled := m.Sample(t.Context(), SampleOptions{Count: 1})
				none := gain > 1
				if err != nil || (l.Nats == nil) != none || strings.Contains(l.Warning, "no density") != none ||
					errors.Is(sampled, ErrNoDensity) != none {
					t.Errorf("%s at a gain of %v: %+v, %v, %v", name, gain, l, err, sampled)
				}
			}
		})
	}
}

func TestTheCapBoundsTheLoopGain(t *testing.T) {
	for name, shape := range tinyShapes() {
		if !shape.Linear() {
			continue
		}
		m := randomModel(shape, newRand(27, 28))
		eachNoise(t, m, func(t *testing.T) {
			before := slices.Clone(m.theta)
			m.capLoopGain(100)
			if !slices.Equal(m.theta, before) {
				t.Errorf("%s: a cap that is not reached moved the weights", name)
			}
			for _, v := range m.visible {
				v.rescale(100)
			}
			m.capLoopGain(0.9)
			m.refresh()
			tight := name == "mvgrbm" && m.hidden.uniform
			if gain := m.LoopGain(); gain > 0.9001 || tight && gain < 0.8999 || gain < 0.2 {
				t.Errorf("%s: capped at 0.9, the gain is %v", name, gain)
			}
		})
	}
}

func TestRaceLikelihoodAndSamplesDoNotDependOnThreads(t *testing.T) {
	set := blobs(t, 120)
	m := trained(t, RBM, set, usual, 20, 1).m
	var nats []float64
	var samples [][]float32
	for _, threads := range []int{1, 3} {
		var told int64
		l, err := m.Likelihood(t.Context(), set, set, LikelihoodOptions{
			Chains: 70, Temperatures: 60, Threads: threads,
			Progress: func(done, _ int64) { told = done },
		})
		drawn, err2 := m.Sample(t.Context(), SampleOptions{Count: 70, Steps: 20, Threads: threads})
		if err := errors.Join(err, err2); err != nil || told != 2*70*60 {
			t.Fatal(told, err)
		}
		nats, samples = append(nats, *l.Nats+*l.Reverse), append(samples, drawn)
	}
	if nats[0] != nats[1] || !slices.Equal(samples[0], samples[1]) {
		t.Errorf("the results differ: %v", nats)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := m.Likelihood(ctx, set, set, LikelihoodOptions{
		Temperatures: 1e7,
		Progress:     func(_, _ int64) { cancel() },
	}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled, it gave %v", err)
	}
}

// pixelMoments returns the mean of each pixel, and of each product of two, with the
// energy divided by the temperature. A label of −1 is summed out.
func (o oracle) pixelMoments(label int, temperature float64) (mean, products []float64) {
	pixels, units := o.sizes()
	mean, products = make([]float64, pixels), make([]float64, pixels*pixels)
	var all []point
	var logs []float64
	for t := range o.labels() {
		if label >= 0 && t != label {
			continue
		}
		given := func(y []float64) (float64, []point) {
			return o.overVisible(func(x []float64) float64 { return o.energy(x, y, t) / temperature })
		}
		logZ, hidden := marginalise(units, o.has("Gamma"), func(y []float64) float64 { logZ, _ := given(y); return -logZ })
		for _, y := range hidden {
			_, visible := given(y.at)
			for _, x := range visible {
				all, logs = append(all, x), append(logs, logZ+math.Log(y.weight*x.weight))
			}
		}
	}
	total := floats.LogSumExp(logs)
	for n, x := range all {
		image := floats.AddTo(make([]float64, pixels), o.origin, floats.MulTo(make([]float64, pixels), x.at, o.scale))
		floats.AddScaled(mean, math.Exp(logs[n]-total), image)
		for p, v := range image {
			floats.AddScaled(products[p*pixels:][:pixels], v*math.Exp(logs[n]-total), image)
		}
	}
	return mean, products
}

func TestChainsSettleOnTheDistribution(t *testing.T) {
	const n = 4000
	eachGenerativeShape(t, func(t *testing.T, m *Model) {
		for _, c := range []struct {
			label       int
			temperature float64
		}{{-1, 1}, {len(oracleOf(m).labels()) - 1, 1.6}} {
			chains, err := m.NewChains(n, nil, 1)
			if err == nil && c.label >= 0 && m.labels != nil {
				err = chains.Hold(slices.Repeat([]int{c.label}, n))
			}
			if err != nil {
				t.Fatal(err)
			}
			chains.Temperature = c.temperature
			chains.Anneal(10)
			for range 15 {
				chains.Step()
			}
			size, images := m.shape.pixels(), chains.Images()
			products := make([]float32, size*size)
			for image := range slices.Chunk(images, size) {
				for i := range products {
					products[i] += image[i/size] * image[i%size] / n
				}
			}
			mean, want := oracleOf(m).pixelMoments(c.label, c.temperature)
			checkClose(t, "means", means(images, size), mean, 0.05*math.Sqrt(slices.Max(want)))
			checkClose(t, "products", products, want, 0.07*slices.Max(want))
		}
	})
}

func TestSamplesHaveTheDistributionsMean(t *testing.T) {
	const n = 4000
	eachGenerativeShape(t, func(t *testing.T, m *Model) {
		o := SampleOptions{Count: n, Steps: 20}
		label := len(oracleOf(m).labels()) - 1
		if m.labels != nil {
			o.Classes = slices.Repeat([]int{label}, n)
		}
		images, err := m.Sample(t.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		size := m.shape.pixels()
		mean, products := oracleOf(m).pixelMoments(label, 1)
		checkClose(t, "means", means(images, size), mean, 0.04*math.Sqrt(slices.Max(products)))
		if !m.shape.Linear() {
			return
		}
		// Samples are means given Y, so they vary less than images do by σ².
		exact, variance := oracleOf(m), make([]float64, size)
		for p := range variance {
			variance[p] = products[p*size+p] - square(mean[p]) - square(exact.sigma[p]*exact.scale[p])
		}
		checkClose(t, "variances", variances(images, size), variance, 0.08*slices.Max(variance))
	})
}

func TestChainsFollowARunAndTakeHalfSteps(t *testing.T) {
	set := blobs(t, 120)
	l := trained(t, MVRBM, set, usual, 50, 1)
	chains, err := l.Snapshot(nil).NewChains(4, MeanImage(set), 1)
	start := sampleOf(set, 4)
	if err := errors.Join(err, chains.Restart(start)); err != nil {
		t.Fatal(err)
	}
	if chains.HalfStep() || !slices.Equal(chains.Images(), start) || slices.Max(chains.Hidden()) != 1 {
		t.Error("the first half-step should draw the hidden layer, and leave the images")
	}
	if err := errors.Join(resizeHidden(l, data.Size{Rows: 3, Cols: 3}, 50), chains.Follow(l.Snapshot(nil))); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(chains.Images(), start) || chains.HalfStep() || len(chains.Hidden()) != 4*9 {
		t.Error("after a resize the chains should keep their images, and draw the new hidden layer")
	}
	if hidden := chains.Hidden(); !chains.HalfStep() || !slices.Equal(chains.Means(), l.m.Visible(hidden)) {
		t.Error("the second half-step should draw the images from the hidden layer")
	}
	if chains.Hold([]int{0, 0, 0, 0}) == nil || chains.Follow(trained(t, ClassRBM, set, usual, 0, 1).m) == nil ||
		chains.Restart(start[1:]) == nil {
		t.Error("misuse went unnoticed")
	}
}

// Chains round the weights of a dense model that has enough of them, which must leave no trace in the estimate.
func TestRoundedChainsFindTheExactLikelihood(t *testing.T) {
	shape := Shape{Kind: RBM, Image: data.Size{Rows: 19, Cols: 23}, Hidden: data.Size{Rows: 3, Cols: 4}}
	m, set := randomModel(shape, newRand(31, 32)), blackAndWhite(t, shape, 8)
	m.visible[0].rescale(0.3)
	m.refresh()
	chains := m.copyTo(nil)
	chains.expectDraws(bothDraws, nil)
	if images := sampleOf(set, 8); slices.Equal(chains.FreeEnergy(images), m.FreeEnergy(images)) {
		t.Fatal("the chains' weights are not rounded")
	}
	exact, err := m.sumStates(t.Context(), LikelihoodOptions{})
	z, err2 := m.annealPartition(t.Context(), MeanImage(set), set, LikelihoodOptions{Chains: 128, Temperatures: 1000, ForwardOnly: true})
	if err := errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	if math.Abs(z.logZ-exact.logZ) > 4*z.err || z.err > 0.08 {
		t.Errorf("log Z is %.3f ± %.3f by annealing, and %.3f exactly", z.logZ, z.err, exact.logZ)
	}
}
