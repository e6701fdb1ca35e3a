package surrogate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func cube(dimensions int) Space {
	return slices.Repeat(Space{{Places: floats.Span(make([]float64, 201), 0, 1)}}, dimensions)
}

func square(x float64) float64 { return x * x }

// The test functions give the regret: how far a point is above the known minimum.
func branin(p Point) float64 {
	x, y := 15*p[0]-5, 15*p[1]
	return square(y-5.1*x*x/(4*math.Pi*math.Pi)+5*x/math.Pi-6) + 10*(1-1/(8*math.Pi))*math.Cos(x) + 10 - 0.397887
}

func hartmann(p Point) float64 {
	a := [4][6]float64{{10, 3, 17, 3.5, 1.7, 8}, {0.05, 10, 17, 0.1, 8, 14}, {3, 3.5, 1.7, 10, 17, 8}, {17, 8, 0.05, 10, 0.1, 14}}
	centres := [4][6]float64{
		{1312, 1696, 5569, 124, 8283, 5886},
		{2329, 4135, 8307, 3736, 1004, 9991},
		{2348, 1451, 3522, 2883, 3047, 6650},
		{4047, 8828, 8732, 5743, 1091, 381},
	}
	regret := 3.32237
	for i, depth := range []float64{1, 1.2, 3, 3.2} {
		var sum float64
		for j, x := range p {
			sum += a[i][j] * square(x-centres[i][j]/1e4)
		}
		regret -= depth * math.Exp(-sum)
	}
	return regret
}

// medianRegrets are those after 50 trials, of the search and of random points.
func medianRegrets(s Space, f func(Point) float64, seeds int) (search, chance float64) {
	var searched, drawn []float64
	for seed := range uint64(seeds) {
		var observed []Observation
		least, random := math.Inf(1), rand.New(rand.NewPCG(seed, 0))
		for n := range 50 {
			x := s.Propose(seed, n, observed, nil)
			observed, least = append(observed, Observation{x, -f(x)}), min(least, f(s.draw(random)))
		}
		searched, drawn = append(searched, -slices.Max(values(observed))), append(drawn, least)
	}
	median := func(all []float64) float64 {
		slices.Sort(all)
		return (all[seeds/2] + all[(seeds-1)/2]) / 2
	}
	return median(searched), median(drawn)
}

func TestTheSearchFarOutdoesChance(t *testing.T) {
	if search, chance := medianRegrets(cube(2), branin, 1); search > chance/10 {
		t.Errorf("on Branin's function the regret is %v, and %v by chance", search, chance)
	}
	if search, chance := medianRegrets(cube(6), hartmann, 3); search > chance/4 {
		t.Errorf("on Hartmann's function the regret is %v, and %v by chance", search, chance)
	}
}

func BenchmarkRegret(b *testing.B) {
	for b.Loop() {
		search, chance := medianRegrets(cube(2), branin, 20)
		b.ReportMetric(search, "branin")
		b.ReportMetric(chance, "branin-random")
		search, chance = medianRegrets(cube(6), hartmann, 20)
		b.ReportMetric(search, "hartmann")
		b.ReportMetric(chance, "hartmann-random")
	}
}

func TestSharesAreThoseOfIshigamisFunction(t *testing.T) {
	s, random := cube(3), rand.New(rand.NewPCG(1, 2))
	var observed []Observation
	for range 200 {
		p := s.draw(random)
		x, y, z := math.Pi*(2*p[0]-1), math.Pi*(2*p[1]-1), math.Pi*(2*p[2]-1)
		observed = append(observed, Observation{p, math.Sin(x)*(1+0.1*z*z*z*z) + 7*math.Sin(y)*math.Sin(y)})
	}
	got, want := s.Shares(observed), []float64{0.3139, 0.4424, 0}
	t.Logf("%.4f", got)
	if floats.Distance(got, want, math.Inf(1)) > 0.03 {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := s.Shares([]Observation{{Point{0, 0, 0}, 2}, {Point{1, 1, 1}, 2}}); got != nil {
		t.Errorf("a constant has the shares %v", got)
	}
}

func TestNoPointIsProposedTwice(t *testing.T) {
	s := Space{{Places: []float64{0.1, 0.3, 0.5, 0.7, 0.9}}, {Places: []float64{0.17, 0.5, 0.83}, Unordered: true}}
	var observed []Observation
	pending, seen := []Point{{0.1, 0.5}}, map[[2]float64]bool{{0.1, 0.5}: true}
	for n := range 14 {
		x := s.Propose(1, n, observed, pending)
		observed, seen[[2]float64(x)] = append(observed, Observation{x, x[0]}), true
	}
	if len(seen) != 15 {
		t.Errorf("only %d of 15 points were tried", len(seen))
	}
}
