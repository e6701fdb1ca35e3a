package superres

import (
	"math"
	"slices"
	"testing"
)

func keys(x float64) float64 {
	x = math.Abs(x)
	switch {
	case x <= 1:
		return 1.5*x*x*x - 2.5*x*x + 1
	case x < 2:
		return -0.5*x*x*x + 2.5*x*x - 4*x + 2
	}
	return 0
}

// resized resamples by the definition: a kernel on pixel centres, widened to shrink.
func resized(p plane, scale float64) plane {
	reflect := func(i, n int) int {
		for i < 0 || i >= n {
			i = -1 - i
			if i < 0 {
				i += 2 * n
			}
		}
		return i
	}
	out, width := newPlane(int(float64(p.w)*scale), int(float64(p.h)*scale)), min(scale, 1)
	for at := range out.pix {
		x, y := (float64(at%out.w)+0.5)/scale-0.5, (float64(at/out.w)+0.5)/scale-0.5
		var sum float64
		for i := int(y) - 5; i <= int(y)+5; i++ {
			for j := int(x) - 5; j <= int(x)+5; j++ {
				weight := width * width * keys(width*(y-float64(i))) * keys(width*(x-float64(j)))
				sum += weight * float64(p.row(reflect(i, p.h))[reflect(j, p.w)])
			}
		}
		out.pix[at] = float32(sum)
	}
	return out
}

func TestResizingFollowsItsDefinitionExactly(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {2, 2}, {1, 6}, {3, 2}, {18, 12}, {33, 7}} {
		p := noise(size[0], size[1])
		if !slices.Equal(p.enlarge().pix, resized(p, 2).pix) {
			t.Errorf("enlarging %v differs", size)
		}
		p = p.even()
		if len(p.pix) > 0 && !slices.Equal(p.shrink().pix, resized(p, 0.5).pix) {
			t.Errorf("shrinking %v differs", size)
		}
	}
}

func TestBackProjectionIsThePlainLoop(t *testing.T) {
	for _, size := range [][2]int{{1, 2}, {21, 16}} {
		low, detail := noise(size[0], size[1]), noise(2*size[0], 2*size[1])
		bicubic, want := resized(low, 2), resized(low, 2)
		for i := range want.pix {
			want.pix[i] += detail.pix[i]
		}
		for range projections {
			missed := resized(want, 0.5)
			for i := range missed.pix {
				missed.pix[i] = low.pix[i] - missed.pix[i]
			}
			for i, v := range resized(missed, 2).pix {
				want.pix[i] += v
			}
		}
		if err := backProject(t.Context(), detail, low, nil); err != nil {
			t.Fatal(err)
		}
		for i := range detail.pix {
			detail.pix[i] += bicubic.pix[i]
		}
		if d := farthest(detail.pix, want.pix); d > 0.01 {
			t.Errorf("%v: out by %v levels", size, d)
		}
	}
}
