package toy

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kronoscope/model"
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

func TestOneRoundFitsEveryShapeFarBetterThanOneGaussian(t *testing.T) {
	clouds := map[string]Points{"drawn": drawn()}
	for _, shape := range Shapes {
		clouds[shape.Name] = shape.Points()
	}
	for name, points := range clouds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run := must(NewPlaneRun(points, PlaneHidden, 7))
			run = must(run.Train(run.Round()))
			grid := Square(1.5, 100)
			astray := grid.Astray(must(DensityOf(run.Model()))(grid.Points()), grid.Near(points))
			if gain(run, points) < 0.6 || astray > 0.03 {
				t.Errorf("it gains %.2f nats, and %.3f of it is astray", gain(run, points), astray)
			}
		})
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
	if left := p.Without(0, 0, 10); p.Len() != MostPoints || left.Len() != 0 || !slices.Equal(first.Train, was) {
		t.Errorf("there are %d points, and %d after erasing all", p.Len(), left.Len())
	}
}
