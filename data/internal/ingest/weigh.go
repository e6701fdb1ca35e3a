package ingest

import (
	"fmt"
	"math"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/embedded"
	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/guess"
)

// This file holds what the pixels themselves say of a reading.

// sample returns some of a stack's images, in grey and as stored.
func (s stack) sample() []picture.Plane {
	const most, budget = 100, 1 << 21
	images := make([]picture.Plane, min(len(s.starts), most, max(5, budget/s.size.area())))
	for k := range images {
		images[k] = picture.Plane{Rows: s.size.Rows, Cols: s.size.Cols, Pixels: make([]float32, s.size.area())}
		s.image(k*len(s.starts)/len(images), images[k].Pixels)
	}
	return images
}

func (s stack) roughness() guess.Roughness { return guess.RoughnessOf(s.sample()) }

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
func (r *reader) holdsRows(a array.Array) bool {
	if area := r.options.Shape.area(); area > 0 {
		return a.Dims[1] == area || a.Dims[1] == 3*area
	}
	size, roughness := matrixOf(a).weigh(false)
	if roughness == guess.Unreadable || min(size.Rows, size.Cols) < 8 {
		return false
	}
	whole := axes{-1, 0, 1, -1}
	return !whole.size(a).Valid() || roughness < whole.stack(a).roughness()
}

// doubt notes a reading that is plausible too, for the import dialog to show. The reason should name the flag.
func (r *reader) doubt(reason, setting, choice string) {
	r.guess("%s", reason)
	for _, known := range r.doubts {
		if known.Setting == setting {
			return
		}
	}
	r.doubts = append(r.doubts, AmbiguousError{reason, setting, []string{choice}})
}

// doubtDarkness offers to brighten values that fill little of their usual range, as rows scaled to a length of 1 do.
func (r *reader) doubtDarkness(seen, usual guess.Span) {
	const dim = 1.0 / 8
	if usual.Low == 0 && seen.Width() > 0 && seen.High < dim*usual.High {
		const justAbove = 1.005 // so that three digits clip nothing
		brighter := fmt.Sprintf("0..%.3g", justAbove*seen.High)
		r.warn("the images are nearly black; --range %s would brighten them", brighter)
		r.doubt("the brightest value may stand for white; if so, give --range "+brighter, "range", brighter)
	}
}

// warnUnlessImages says when flat rows are more likely features, whose number happens to factor.
func (r *reader) warnUnlessImages(s stack, flat flatLayout, profile *guess.Profile) {
	const enoughToTell, plenty = 10, 100
	roughness := s.roughness()
	// Any number has factors, so an oblong needs better evidence than a square.
	rough := roughness.Noisy() || flat.Lines != flat.Line && !roughness.Smooth() && min(flat.Lines, flat.Line) < 8
	// A curve, such as a spectrum, is smooth too, but only grows more unlike itself with distance.
	curve := flat.Colour == guess.Grey && profile.Difference(flat.Line) > max(1.3*profile.Difference(flat.Line/2), 4*profile.Difference(1))
	if r.options.Shape != (Size{}) || profile.Difference(1) == 0 || flat.Evident && !rough && !curve {
		return
	}
	note := r.guess
	if len(s.starts) >= plenty || len(s.starts) >= enoughToTell && (curve || !roughness.Smooth()) {
		note = r.warn
	}
	note("the values show no rows of pixels, so these may be features and not images; %v is a guess (--shape sets another)", s.size)
}

// orientation says whether images seem to lie on their side, and whether that is sure because they are handwritten digits.
func (s stack) orientation() (sideways, sure bool) {
	const largest = 256 * 256
	if len(s.starts) < 5 || s.size.area() > largest || min(s.size.Rows, s.size.Cols) < 8 {
		return false, false
	}
	images := s.sample()
	if guess.OnPaper(images) {
		upright, transposed := guess.Similarity(images, embedded.Digits())
		const likeDigits, margin = 0.7, 0.12
		if max(upright, transposed) > likeDigits && math.Abs(upright-transposed) > margin {
			return transposed > upright, true
		}
	}
	return guess.SeemSideways(images), false
}

func (r *reader) doubtOrientation() {
	if !r.options.Transpose {
		r.doubt("the images may be lying on their side; if so, give --transpose", "transpose", "true")
	}
}

// needsTranspose reports whether flat images should be transposed. It overrules
// only MATLAB's custom, which many MAT files break, and only for handwritten
// digits, which it can recognise. Any other suspicion becomes a doubt.
func (r *reader) needsTranspose(s stack, matlab bool) bool {
	switch sideways, sure := s.orientation(); {
	case sideways && sure && matlab && (s.size.Rows == s.size.Cols || r.options.Shape == Size{}):
		r.guess("in MATLAB's order these digits would lie on their side, so they are read row by row")
		return true
	case sideways:
		r.doubtOrientation()
	}
	return false
}
