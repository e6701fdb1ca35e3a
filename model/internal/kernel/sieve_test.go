package kernel

import (
	"math"
	"slices"
	"testing"
)

func TestSieveYieldsThePointsWithinEachLimit(t *testing.T) {
	var sieve Sieve
	var points Points
	var strip Strip
	var near, far int
	trials(t, 200, func(t *trial, seed int) {
		axes, count := 1+t.IntN(4*StageAxes), 1+min(seed%23+seed%50/49*SieveRows, SieveRows)
		reach := float64(Reach(axes))
		draw := []func() float32{t.normal, func() float32 { return float32(t.IntN(2)*2-1) * 1e30 }}[seed%7/6] // at the corners
		z, whole := t.matrix(count, axes, draw), make([][]float64, count)
		points.Resize(count, axes)
		for i := range whole {
			points.Set(i, z.Row(i), 1024)
			for _, v := range z.Row(i) {
				whole[i] = append(whole[i], min(max(math.RoundToEven(1024*float64(v)), -reach), reach))
			}
		}
		squared := func(a, b int) (sum float64) {
			for k := range axes {
				apart := whole[a][k] - whole[b][k]
				sum += apart * apart
			}
			return sum
		}
		members, limits := make([]int, 1+t.IntN(SieveWidth())), make([]float64, SieveWidth())
		for j := range members {
			members[j] = t.IntN(count)
		}
		strip.Set(&points, members)
		for j, member := range members {
			exact := squared(member, t.IntN(count))
			limits[j] = []float64{exact, exact + 1, exact / 3, exact / 3, 0, math.Inf(1)}[t.IntN(5+seed%10/9)]
			strip.Limit(j, limits[j])
		}
		var got, want [][2]int
		for point := 1; point < count; point++ {
			for j, member := range members {
				if squared(point, member) < limits[j] {
					want = append(want, [2]int{point, j})
				}
			}
		}
		for point, j := range sieve.Sift(&points, 1, count, &strip) {
			got = append(got, [2]int{point, j})
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%d axes: got %v, want %v", axes, got, want)
		}
		near, far = near+len(want), far+(count-1)*len(members)-len(want)
	})
	if near < 200 || far < 200 {
		t.Errorf("only %d pairs were near and %d far", near, far)
	}
}

// Points that differ only along the screen's axes are the ones that its rounding could lose.
func TestTheScreenLosesNoPointAtTheEdgeOfALimit(t *testing.T) {
	var sieve Sieve
	var points Points
	var strip Strip
	trials(t, 300, func(t *trial, seed int) {
		const count = 200
		reach, centre := float64(Reach(screenAxes)), make([]float64, screenAxes)
		for axis := range centre {
			centre[axis] = reach * (2*t.Float64() - 1) * float64(seed%3) / 2
		}
		spread, whole := reach*math.Pow(0.002, t.Float64()), make([][]float32, count)
		points.Resize(count, screenAxes)
		for i := range whole {
			for _, c := range centre {
				whole[i] = append(whole[i], float32(min(max(math.Round(c+spread*t.NormFloat64()), -reach), reach)))
			}
			points.Set(i, whole[i], 1)
		}
		members, from := t.Perm(count)[:SieveWidth()], t.IntN(count-SieveWidth())
		strip.Set(&points, members)
		j, target := t.IntN(len(members)), from+t.IntN(count-from)
		var squared float64
		for axis, v := range whole[target] {
			apart := float64(v - whole[members[j]][axis])
			squared += apart * apart
		}
		strip.Limit(j, squared+1)
		for point, member := range sieve.Sift(&points, from, target+1, &strip) {
			if point == target && member == j {
				return
			}
		}
		t.Fatalf("lost a point at a squared distance of %g", squared)
	})
}
