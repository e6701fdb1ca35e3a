package superres

import (
	"image"
	"math"

	"kronoscope/model/internal/kernel"
)

// A turn is one of the eight ways to lay a square on itself. One linear map cannot
// treat edges of different slants differently, but it can serve them all if each
// patch is first turned so that its edge lies the same way.
type turn uint8

const (
	mirrored   turn = 1 << iota // left to right
	flipped                     // top to bottom
	transposed                  // after those

	turns = 8
)

// slopeWeights is a Gaussian of 1.6 pixels about a patch's centre, for all but its
// outermost pixels.
var slopeWeights = [side - 2]float64{2, 6, 14, 20, 20, 14, 6, 2}

// turnAt chooses the turn for the patch whose corner is (x, y). Once turned, its
// slopes lie within 45° of the x axis, with gx·gy ≥ 0 on the whole, and most of
// their energy is to the right of the centre.
//
// The conversions keep compilers from fusing operations, so that all processors
// turn a training patch the same way.
func turnAt(bicubic plane, x, y int) turn {
	var xx, yy, xy float64 // the structure tensor
	var right, low float64 // the energy's moments about the centre
	for i, down := range slopeWeights {
		row := func(dy int) *[side]float32 { return (*[side]float32)(bicubic.pix[(y+1+i+dy)*bicubic.w+x:]) }
		above, here, below := row(-1), row(0), row(1)
		var rowXX, rowYY, rowXY, rowRight float64
		for j, across := range slopeWeights {
			gx, gy := float64(here[j+2]-here[j]), float64(below[j+1]-above[j+1])
			wx, wy := float64(across*gx), float64(across*gy)
			ex, ey := float64(wx*gx), float64(wy*gy)
			rowXX, rowYY, rowXY = rowXX+ex, rowYY+ey, rowXY+float64(wx*gy)
			rowRight += float64((ex + ey) * fromCentre[j])
		}
		xx, yy, xy = xx+float64(down*rowXX), yy+float64(down*rowYY), xy+float64(down*rowXY)
		right, low = right+float64(down*rowRight), low+float64(down*fromCentre[i]*(rowXX+rowYY))
	}
	var t turn
	if xy < 0 {
		t, right = mirrored, -right
	}
	if yy > xx {
		t, right = t|transposed, low
	}
	if right < 0 {
		t ^= mirrored | flipped // a half turn, which leaves the tensor as it is
	}
	return t
}

var fromCentre = [side - 2]float64{-3.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 3.5}

// squares lists, for each turn, where each pixel of a turned square lies in a
// plane, counted from the square's corner.
type squares [turns][]int

func newSquares(n int, in plane) *squares {
	var s squares
	for t := range turn(turns) {
		s[t] = make([]int, n*n)
		for i := range s[t] {
			y, x := i/n, i%n
			if t&transposed != 0 {
				x, y = y, x
			}
			if t&mirrored != 0 {
				x = n - 1 - x
			}
			if t&flipped != 0 {
				y = n - 1 - y
			}
			s[t][i] = y*in.w + x
		}
	}
	return &s
}

// take fills dst with the turned square of p whose corner is (x, y).
func (s *squares) take(dst []float32, t turn, p plane, x, y int) {
	from := p.pix[y*p.w+x:]
	for i, at := range s[t] {
		dst[i] = from[at]
	}
}

// addBack turns weighted values back, and adds them to the square of p whose corner is (x, y).
func (s *squares) addBack(p plane, t turn, x, y int, values, weights []float32) {
	to := p.pix[y*p.w+x:]
	for i, at := range s[t] {
		to[at] += weights[i] * values[i]
	}
}

// surroundings are the squares of a patch with the pixels that its derivatives read.
var surroundings = newSquares(leastSide, plane{w: leastSide})

// cutTurned takes the five layers of the turned patch.
func cutTurned(patch []float32, truth, bicubic plane, x, y int) {
	t := turnAt(bicubic, x, y)
	turned := func(p plane) plane {
		around, out := p.crop(image.Rect(x, y, x+side, y+side).Inset(-featureReach)), newPlane(leastSide, leastSide)
		surroundings.take(out.pix, t, around, 0, 0)
		return out
	}
	cutUpright(patch, turned(truth), turned(bicubic), featureReach, featureReach)
}

// centreWindow favours a patch's centre, which its turn was chosen for.
var centreWindow = newWindow(func(i int) float64 {
	const sigma = 1.2
	return math.Exp(-math.Pow((float64(i)-(side-1)/2.0)/sigma, 2) / 2)
})

// blendTurned chooses a turn for the patch at every second pixel of a tile's
// enlargement. For a row of them at a time, infer gives the turned residuals, each
// at the start of a row of its result.
func blendTurned(bicubic plane, infer func(y int, chosen []turn) kernel.Matrix) plane {
	sum, chosen := newPlane(bicubic.w, bicubic.h), make([]turn, patchesAlong(bicubic.w/2))
	patches := newSquares(side, sum)
	for n := range patchesAlong(bicubic.h / 2) {
		y := firstCorner + 2*n
		for k := range chosen {
			chosen[k] = turnAt(bicubic, firstCorner+2*k, y)
		}
		residuals := infer(y, chosen)
		for k, t := range chosen {
			patches.addBack(sum, t, firstCorner+2*k, y, residuals.Row(k), centreWindow[:])
		}
	}
	return sum.crop(sum.bounds().Inset(2 * reach))
}

// turning is the estimator for an inference that was learned from turned patches.
func (infer inference) turning(tile plane) plane {
	bicubic, patches := tile.enlarge(), newMatrix(patchesAlong(tile.w), patchValues)
	around, turned := newSquares(leastSide, bicubic), newPlane(leastSide, leastSide)
	return blendTurned(bicubic, func(y int, chosen []turn) kernel.Matrix {
		clear(patches.Data)
		for k, t := range chosen {
			around.take(turned.pix, t, bicubic, firstCorner+2*k-featureReach, y-featureReach)
			putFeatures(patches.Row(k), turned, featureReach, featureReach)
		}
		infer(patches.Data)
		return patches
	})
}

// turningLinear returns an estimator equal to turning for a linear inference, with
// far less work. A patch's 400 features come from 11×11 low-resolution pixels,
// so one matrix takes those straight to the residual.
func turningLinear(linear inference) estimator {
	const span = firstCorner + side/2
	answers, operator := newMatrix(span*span, patchValues), newMatrix(span*span, area)
	for i := range answers.Rows {
		impulse := newPlane(span, span)
		impulse.pix[i] = 1
		putFeatures(answers.Row(i), impulse.enlarge(), firstCorner, firstCorner)
	}
	linear(answers.Data)
	for i := range answers.Rows {
		copy(operator.Row(i), answers.Row(i))
	}

	return func(tile plane) plane {
		across, around := patchesAlong(tile.w), newSquares(span, tile)
		pixels, residuals := newMatrix(across, span*span), newMatrix(across, area)
		return blendTurned(tile.enlarge(), func(y int, chosen []turn) kernel.Matrix {
			for k, t := range chosen {
				around.take(pixels.Row(k), t, tile, k, (y-firstCorner)/2)
			}
			kernel.Mul(residuals, pixels, operator)
			return residuals
		})
	}
}
