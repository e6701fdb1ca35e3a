package ingest

import (
	"kronoscope/data/internal/array"
	"kronoscope/data/internal/builtin"
	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/guess"
)

// Where names and sizes allow several readings of a file, the functions here compare them by their pixels.

// someImages returns up to a hundred of the stacks' images, in grey and as stored.
func someImages(stacks ...stack) []picture.Plane {
	const most, budget = 100, 1 << 21
	count, passed := countImages(stacks), 0
	images := make([]picture.Plane, min(count, most, max(5, budget/stacks[0].size.area())))
	for k := range images {
		i := k * count / len(images)
		for i >= passed+len(stacks[0].starts) {
			passed, stacks = passed+len(stacks[0].starts), stacks[1:]
		}
		images[k] = stacks[0].planes(i-passed, false)[0]
	}
	return images
}

func (s stack) roughness() guess.Roughness { return guess.RoughnessOf(someImages(s)) }

// weigh folds the rows of a matrix as their values suggest, and says how rough the images come out.
func (m matrix) weigh(matlab bool) (Size, guess.Roughness) {
	layout, _ := m.layout()
	if !layout.Evident {
		return Size{}, guess.Unreadable
	}
	return m.folded(layout, matlab)
}

func (m matrix) folded(layout guess.Layout, matlab bool) (Size, guess.Roughness) {
	if !(Size{layout.Lines, layout.Line}).Valid() {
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
	features := flat.Colour == guess.Grey && profile.Curve(flat.Line) || profile.Unrelated()
	if mr.shape != (Size{}) || flat.Lines == 1 || profile.Difference(1) == 0 || flat.Evident && !rough && !features {
		return
	}
	note := mr.guess
	if len(s.starts) >= plenty || len(s.starts) >= enoughToTell && (features || !roughness.Smooth()) {
		note = mr.warn
	}
	note("the values show no rows of pixels, so these may be features and not images; %v is a guess (--shape sets another)", s.size)
}

func howSideways(stacks ...stack) guess.Sideways {
	const largest = 256 * 256
	size := stacks[0].size
	stacks = filter(stacks, func(s stack) bool { return s.size == size })
	if countImages(stacks) < 5 || size.area() > largest || min(size.Rows, size.Cols) < 8 {
		return guess.Upright
	}
	return guess.HowSideways(someImages(stacks...), builtin.Digits)
}

// lieOnTheirSide reports whether all the images are to be transposed. The order of flat images is only a custom, so
// there a belief is enough. Where the file states the axes, or other files would be turned too, it is a question.
func lieOnTheirSide(stacks []stack, o Options, flat bool, r *report) (bool, error) {
	training := filter(stacks, func(s stack) bool { return s.trains() && s.white == 0 && s.places == nil })
	if training == nil || o.Transpose || o.AsStored || o.Shape.Rows != o.Shape.Cols {
		return false, nil
	}
	switch sideways := howSideways(training...); {
	case sideways == guess.Upright:
	case sideways < guess.LikePhotos:
		r.doubt("the images may be lying on their side; if so, give --transpose", "transpose", "true")
	case r.formerly("images that seem to lie on their side are left so"):
	case (flat || sideways == guess.LikeDigits) && o.Test == nil && o.Validation == nil:
		r.doubt("the images seem to lie on their side, so they are turned upright (--as-stored leaves them)", "as-stored", "true")
		return true, nil
	default:
		const reason = "the images seem to lie on their side (if they do not, give --as-stored)"
		return false, &AmbiguousError{reason, "transpose", []string{"true"}}
	}
	return false, nil
}

// digitsByRows recognises flat digits that break MATLAB's custom, as many do. That is a matter of how they are
// stored, so Options.Transpose does not take its place.
func (mr *matrixReader) digitsByRows(s stack) bool {
	if s.size.Rows != s.size.Cols && mr.shape != (Size{}) {
		return false
	}
	sideways := howSideways(s)
	return sideways == guess.LikeDigits || sideways == guess.LikeOnes && mr.formerly("wide shapes are turned, being taken for the digit 1")
}
