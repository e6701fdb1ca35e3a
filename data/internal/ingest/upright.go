package ingest

import (
	"kronoscope/data/internal/builtin"
	"kronoscope/data/internal/guess"
)

func howSideways(stacks ...stack) guess.Sideways {
	const largest = 256 * 256
	size := stacks[0].size
	stacks = filter(stacks, func(s stack) bool { return s.size == size })
	if countImages(stacks) < 5 || size.area() > largest || min(size.Rows, size.Cols) < 8 {
		return guess.Upright
	}
	return guess.HowSideways(someImages(false, stacks...), builtin.Upright)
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
	case sideways < guess.Likely:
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
