package ingest

import (
	"fmt"
	"math"
	"slices"

	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/names"
)

// scaler chooses the stored values that stand for black and white.
type scaler struct {
	*report
	given      guess.Span // Options.Range
	firstRules bool

	seen, blackToWhite guess.Span // of the training part's values, where the format leaves their range open
}

// scale is how a stack's stored values become pixels.
type scale struct {
	guess.Span
	eightBit bool // bytes hold the pixels exactly
}

// chooseScales drops from the stacks the images that cannot be used, and returns a scale for each stack.
func (sc *scaler) chooseScales(stacks []stack) ([]scale, error) {
	var free []guess.Span // of each image whose range the format leaves open
	var freeStacks []stack
	parts := [names.Test + 1]guess.Span{guess.Empty, guess.Empty, guess.Empty, guess.Empty} // their spans, by scaledWith
	whole := true
	for k := range stacks {
		spans, integers := sc.dropUnusable(&stacks[k])
		if stacks[k].white != 0 {
			continue
		}
		free, freeStacks, whole = append(free, spans...), append(freeStacks, stacks[k]), whole && integers
		part := sc.scaledWith(stacks[k])
		for _, span := range spans {
			parts[part] = parts[part].Join(span)
		}
	}
	if countImages(stacks) == 0 {
		return nil, sc.nothingUsable()
	}
	train := parts[names.Train]
	seen := train.Join(parts[names.Validation]).Join(parts[names.Test])
	common, given := guess.Range(seen), sc.given
	isGiven := given != guess.Span{}
	ownRange := func(span guess.Span) bool {
		return !isGiven && train != guess.Empty && span != guess.Empty && differ(train, span)
	}
	apart := slices.ContainsFunc(parts[:], ownRange)
	if train != guess.Empty && (apart || !sc.firstRules) {
		common = guess.Range(train)
	}
	switch {
	case isGiven:
		common = given
		if seen.Low < min(given.Low, given.High) || seen.High > max(given.Low, given.High) {
			sc.warn("the values span %v; those outside --range %v are clipped", seen, given)
		}
	case len(free) == 0:
	case apart:
		part, name := names.Test, "test"
		if !ownRange(parts[part]) {
			part, name = names.Validation, "validation"
		}
		sc.warn("the training values are read as %v but the %s values as %v (--range sets one range for both)",
			common, name, guess.Range(parts[part]))
	default:
		if i, rest := guess.Outlier(free); i >= 0 {
			reason := fmt.Sprintf("%s has values in %v, while nearly all others lie in %v", nameAt(freeStacks, i), free[i], rest)
			return nil, &AmbiguousError{reason, "range", []string{guess.Range(rest).String(), guess.Range(seen).String()}}
		}
		sc.guess("values span %v and are read as %v from black to white (--range sets another)", seen, common)
		sc.doubtDarkness(seen, common)
		if seen.Low < common.Low || seen.High > common.High {
			sc.warn("held-out values outside the training images' range, %v, are clipped (--range sets another)", common)
		}
	}
	if train != guess.Empty {
		sc.seen, sc.blackToWhite = train, common
	}
	scales := make([]scale, len(stacks))
	for k, s := range stacks {
		span, integers := common, whole
		if own := parts[sc.scaledWith(s)]; ownRange(own) {
			span = guess.Range(own)
		}
		if s.white != 0 {
			integers = s.values.Bytes() != nil
			if !isGiven {
				span = guess.Span{High: s.white}
			}
		}
		scales[k] = scale{span, integers && span.Low == math.Trunc(span.Low) && math.Mod(255, span.Width()) == 0}
	}
	return scales, nil
}

// scaledWith returns the part whose range a stack shares.
func (sc *scaler) scaledWith(s stack) names.Part {
	if s.trains() || s.part == names.Validation && sc.firstRules {
		return names.Train
	}
	return s.part
}

// differ reports whether two parts were saved on different scales, such as 0..255 and 0..1.
func differ(a, b guess.Span) bool {
	ratio := guess.Range(a).Width() / guess.Range(b).Width()
	return a.Width() > 0 && b.Width() > 0 && (ratio > 8 || ratio < 1.0/8)
}

func nameAt(stacks []stack, i int) string {
	for i >= len(stacks[0].starts) {
		i, stacks = i-len(stacks[0].starts), stacks[1:]
	}
	return stacks[0].name(i)
}

// dropUnusable keeps the images that have finite pixels and, in a labelled stack, a label.
// It returns their spans, and whether all their values are integers.
func (r *report) dropUnusable(s *stack) (spans []guess.Span, whole bool) {
	var kept []int
	whole = true
	for i := range s.starts {
		switch span, integers := s.span(i); {
		case notFinite(float32(span.Low)) || notFinite(float32(span.High)):
			r.drop(s.name(i), "it has a pixel that is NaN or infinite")
		case s.labels != nil && s.labels[i] == "":
			r.drop(s.name(i), "it has no label")
		default:
			kept, spans, whole = append(kept, i), append(spans, span), whole && integers
		}
	}
	*s = s.only(kept)
	return spans, whole
}

func notFinite(v float32) bool { return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) }

// doubtDarkness offers to brighten values that fill little of their usual range, as rows scaled to a length of 1 do.
func (sc *scaler) doubtDarkness(seen, usual guess.Span) {
	const dim = 1.0 / 8
	if usual.Low == 0 && seen.Width() > 0 && seen.High < dim*usual.High {
		const justAbove = 1.005 // so that three digits clip nothing
		brighter := fmt.Sprintf("0..%.3g", justAbove*seen.High)
		sc.warn("the images are nearly black; --range %s would brighten them", brighter)
		sc.doubt("the brightest value may stand for white; if so, give --range "+brighter, "range", brighter)
	}
}
