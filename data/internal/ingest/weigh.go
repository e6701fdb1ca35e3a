package ingest

import (
	"math"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/builtin"
	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/guess"
)

// Where names and sizes allow several readings of a file, the functions here compare them by their pixels.

// someImages returns up to a hundred of a stack's images, in grey and as stored.
func (s stack) someImages() []picture.Plane {
	const most, budget = 100, 1 << 21
	images := make([]picture.Plane, min(len(s.starts), most, max(5, budget/s.size.area())))
	for k := range images {
		images[k] = picture.Plane{Rows: s.size.Rows, Cols: s.size.Cols, Pixels: make([]float32, s.size.area())}
		s.image(k*len(s.starts)/len(images), images[k].Pixels)
	}
	return images
}

func (s stack) roughness() guess.Roughness { return guess.RoughnessOf(s.someImages()) }

// weigh folds the rows of a matrix as their values suggest, and says how rough the images come out.
func (m matrix) weigh(matlab bool) (Size, guess.Roughness) {
	layout, _ := m.layout()
	if !layout.Evident || !(Size{layout.Lines, layout.Line}).Valid() {
		return Size{}, guess.Unreadable
	}
	s := flatLayout{layout, matlab, matlab}.fold(m, steps(m.width, 1))
	return s.size, s.roughness()
}

// holdsRows tells a matrix with a flat image in each row from one that is itself an image.
func holdsRows(a array.Array, shape Size) bool {
	if area := shape.area(); area > 0 {
		return a.Dims[1] == area || a.Dims[1] == 3*area
	}
	size, roughness := matrixOf(a).weigh(false)
	if roughness == guess.Unreadable || min(size.Rows, size.Cols) < 8 {
		return false
	}
	whole := axes{-1, 0, 1, -1}
	return !whole.size(a).Valid() || roughness < whole.stack(a).roughness()
}

// warnUnlessImages says when flat rows are more likely features, whose number happens to factor.
func (mr *matrixReader) warnUnlessImages(s stack, flat flatLayout, profile *guess.Profile) {
	const enoughToTell, plenty = 10, 100
	roughness := s.roughness()
	// Any number has factors, so an oblong needs better evidence than a square.
	rough := roughness.Noisy() || flat.Lines != flat.Line && !roughness.Smooth() && min(flat.Lines, flat.Line) < 8
	// A curve, such as a spectrum, is smooth too, but only grows more unlike itself with distance.
	curve := flat.Colour == guess.Grey && profile.Difference(flat.Line) > max(1.3*profile.Difference(flat.Line/2), 4*profile.Difference(1))
	if mr.shape != (Size{}) || profile.Difference(1) == 0 || flat.Evident && !rough && !curve {
		return
	}
	note := mr.guess
	if len(s.starts) >= plenty || len(s.starts) >= enoughToTell && (curve || !roughness.Smooth()) {
		note = mr.warn
	}
	note("the values show no rows of pixels, so these may be features and not images; %v is a guess (--shape sets another)", s.size)
}

// orientation says whether images seem to lie on their side, and whether that is sure because they are handwritten digits.
func (s stack) orientation() (sideways, sure bool) {
	const largest = 256 * 256
	if len(s.starts) < 5 || s.size.area() > largest || min(s.size.Rows, s.size.Cols) < 8 {
		return false, false
	}
	images := s.someImages()
	if guess.OnPaper(images) {
		upright, transposed := guess.Similarity(images, builtin.Digits())
		const likeDigits, margin = 0.7, 0.12
		if max(upright, transposed) > likeDigits && math.Abs(upright-transposed) > margin {
			return transposed > upright, true
		}
	}
	return guess.SeemSideways(images), false
}

func (mr *matrixReader) doubtOrientation() {
	if !mr.transpose {
		mr.doubt("the images may be lying on their side; if so, give --transpose", "transpose", "true")
	}
}

// needsTranspose reports whether flat images should be transposed. That is only so in MAT files,
// many of which break MATLAB's column-major custom, and only for handwritten digits, which can be
// recognised. Other images that seem to lie on their side are left alone, with a doubt.
func (mr *matrixReader) needsTranspose(s stack, matlab bool) bool {
	switch sideways, sure := s.orientation(); {
	case sideways && sure && matlab && (s.size.Rows == s.size.Cols || mr.shape == Size{}):
		mr.guess("in MATLAB's order these digits would lie on their side, so they are read row by row")
		return true
	case sideways:
		mr.doubtOrientation()
	}
	return false
}
