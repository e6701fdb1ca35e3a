package toy

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kronoscope/model"
	"kronoscope/model/train"
)

// mixture is the oracle: the machine's density as a sum of Gaussians, one for each state of the hidden layer. It needs no grid.
func mixture(m *model.Model, points []float32) (logs []float64) {
	W, B, C := widen(values(m, "W")), widen(values(m, "B")), widen(values(m, "C"))
	scale, sigma := float64(values(m, "scale")[0]), float64(values(m, "Sigma")[0])
	var centres [][]float64
	var weights []float64
	for state := range 1 << len(C) {
		centre, weight := slices.Clone(B), 0.0
		for unit, c := range C {
			if state>>unit&1 == 1 {
				floats.Add(centre, W[2*unit:][:2])
				weight += c
			}
		}
		centres, weights = append(centres, centre), append(weights, weight+floats.Dot(centre, centre)/(2*sigma*sigma))
	}
	floats.AddConst(-floats.LogSumExp(weights), weights)
	for point := range slices.Chunk(widen(points), 2) {
		terms := slices.Clone(weights)
		for i, centre := range centres {
			z := math.Hypot(point[0]/scale-centre[0], point[1]/scale-centre[1]) / sigma
			terms[i] -= z*z/2 + math.Log(2*math.Pi*sigma*sigma*scale*scale)
		}
		logs = append(logs, floats.LogSumExp(terms))
	}
	return logs
}

func TestThePlanesDensityIsAMixtureOfGaussians(t *testing.T) {
	places := Square(1.2, 9).Points()
	for i, shape := range Shapes {
		run := must(must(NewPlaneRun(shape.Points(), 1+3*i, 1)).Train(200 * i))
		got, want := must(DensityOf(run.Model()))(places), mixture(run.Model(), places)
		near(t, shape.Name+": the largest difference in nats", floats.Distance(got, want, math.Inf(1)), 0, 2e-3)
	}
}

func TestAUnitIsOnWhereItsLineSays(t *testing.T) {
	m := must(must(NewPlaneRun(Shapes[1].Points(), 5, 1)).Train(50)).Model()
	chances := m.Hidden([]float32{0.3, -0.1})
	for unit, line := range Lines(m) {
		near(t, "a unit's chance", 1/(1+math.Exp(-line.At(0.3, -0.1))), float64(chances[unit]), 1e-3)
	}
}

// drawn is a letter Z with a dot beside it, as a user might draw.
func drawn() Points {
	return Points{}.Stroke(-0.9, 0.7, 0.3, 0.7).Stroke(0.3, 0.7, -0.9, -0.6).Stroke(-0.9, -0.6, 0.3, -0.6).Stroke(0.8, 0, 0.8, 0)
}

func gain(run *Run, p Points) float64 {
	return must(DensityOf(run.Model())).Likelihood(p.HeldOut) - OneGaussian(p).Likelihood(p.HeldOut)
}

func astray(run *Run, p Points) float64 {
	grid := Square(1.5, 100)
	return grid.Astray(must(DensityOf(run.Model()))(grid.Points()), grid.Near(p))
}

func trained(run *Run) *Run { return must(run.Train(run.Round())) }

func TestOneRoundFitsEveryShapeFarBetterThanOneGaussian(t *testing.T) {
	clouds := map[string]Points{"drawn": drawn()}
	for _, shape := range Shapes[:4] {
		clouds[shape.Name] = shape.Points()
	}
	for name, points := range clouds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if run := trained(must(NewPlaneRun(points, PlaneHidden, 7))); gain(run, points) < 0.6 || astray(run, points) > 0.03 {
				t.Errorf("it gains %.2f nats, and %.3f of it is astray", gain(run, points), astray(run, points))
			}
		})
	}
}

func TestDistantDotsGetTheirSharesOfTheProbability(t *testing.T) {
	var points Points
	dots := [][2]float64{{-0.9, 0.8}, {-0.7, -0.9}, {0.9, -0.6}, {0.9, -0.6}}
	for _, at := range dots {
		points = points.Stroke(at[0], at[1], at[0], at[1])
	}
	density := must(DensityOf(trained(must(NewPlaneRun(points, PlaneHidden, 3))).Model()))
	for i, want := range []float64{0.25, 0.25, 0.5} {
		around := Grid{dots[i][0] - 0.4, dots[i][1] + 0.4, 0.02, 40, 40}
		near(t, "a dot's share", math.Exp(floats.LogSumExp(density(around.Points())))*0.02*0.02, want, 0.08)
	}
}

func TestLeapsAloneSettleOnTheDensity(t *testing.T) {
	const chains = 2000
	points := Shapes[1].Points()
	run := must(must(NewPlaneRun(points, 8, 1)).Train(600))
	grid := Square(1.5, 100)
	places, logs := grid.Points(), must(DensityOf(run.Model()))(grid.Points())
	ends := run.Leap(make([]float32, 2*chains), 300, NewRand(1, 0))
	for name, of := range map[string]func(at []float32) float32{
		"x": func(at []float32) float32 { return at[0] }, "y²": func(at []float32) float32 { return at[1] * at[1] },
	} {
		var got, want float64
		for at := range slices.Chunk(ends, 2) {
			got += float64(of(at)) / chains
		}
		for i, log := range logs {
			want += float64(of(places[2*i:])) * math.Exp(log) * grid.Cell * grid.Cell
		}
		near(t, "the mean of "+name, got, want, 0.04)
	}
}

func TestCDLeavesAFalseValleyThatPersistentChainsFill(t *testing.T) {
	points := Shapes[4].Points()
	run := trained(must(must(NewPlaneRun(points, PlaneHidden, 5)).WithLeaps(false).With(train.Persistent.To("false"))))
	filled := trained(must(run.Again().With(train.Persistent.To("true"))))
	if astray(run, points) < 0.05 || astray(filled, points) > 0.01 {
		t.Errorf("%.3f is astray after CD, and then %.3f", astray(run, points), astray(filled, points))
	}
}

func TestOneGaussianHasTheLikelihoodThatItsCovarianceGives(t *testing.T) {
	p := Shapes[1].Points()
	var x, y []float64
	for point := range slices.Chunk(widen(p.Train), 2) {
		x, y = append(x, point[0]), append(y, point[1])
	}
	determinant := stat.Variance(x, nil)*stat.Variance(y, nil) - math.Pow(stat.Covariance(x, y, nil), 2)
	near(t, "its likelihood", OneGaussian(p).Likelihood(p.Train), -1-math.Log(2*math.Pi*math.Sqrt(determinant)), 0.005)

	one := Points{Train: []float32{0.2, 0.4}}
	near(t, "that of one point", OneGaussian(one).Likelihood(one.Train), -math.Log(2*math.Pi*Sigma*Sigma), 1e-6)
	grid := Square(1, 200)
	near(t, "a Gaussian's share beyond 3σ", grid.Astray(OneGaussian(one)(grid.Points()), grid.Near(one)), math.Exp(-4.5), 0.001)
}

func TestWeightsThatReachTooFarHaveNoDensity(t *testing.T) {
	run := must(NewPlaneRun(drawn(), 2, 1))
	run = must(run.withArrays(model.Array{Name: "W", Values: []float32{9000, 9000, -9000, 9000}}))
	if _, err := DensityOf(run.Model()); !errors.Is(err, ErrFarFlung) {
		t.Errorf("the error is %v", err)
	}
}

func TestDrawingKeepsToItsLimitAndLeavesEarlierPointsAlone(t *testing.T) {
	first := drawn()
	was, p := slices.Clone(first.Train), first
	for range 20 {
		p = p.Stroke(-1, 0, 1, 0)
	}
	if left := p.Without(func(_, _ float64) bool { return true }); p.Len() != MostPoints || left.Len() != 0 || !slices.Equal(first.Train, was) {
		t.Errorf("there are %d points, and %d after erasing all", p.Len(), left.Len())
	}
}
