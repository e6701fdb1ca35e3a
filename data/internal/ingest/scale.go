package ingest

import (
	"cmp"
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
	keepShades bool       // Options.KeepShades

	seen, blackToWhite guess.Span // of the training part's values, where the format leaves their range open
	stretched          guess.Span // black to white, where the images fill little of the range that their format fixes
}

// scale is how a stack's stored values become pixels.
type scale struct {
	guess.Span
	eightBit bool // bytes hold the pixels exactly
}

// stored is what a part's values are like, where the format leaves their range open.
type stored struct {
	stacks []stack
	images []guess.Span
	seen   guess.Span
	whole  bool // they are integers

	suited  guess.Span // from black to white
	clipped bool       // that leaves out a few extreme values
}

func (v *stored) add(s stack, spans []guess.Span, whole bool) {
	if spans != nil {
		v.stacks, v.images, v.whole = append(v.stacks, s), append(v.images, spans...), v.whole && whole
	}
	for _, span := range spans {
		v.seen = v.seen.Join(span)
	}
}

// suit finds the range that suits the values: their two levels; or, if the usual one would squeeze their bulk, theirs or the bulk's.
func (sc *scaler) suit(v *stored, usual guess.Span) {
	v.suited = usual
	if len(v.images) == 0 || sc.given != (guess.Span{}) || v.seen.Width() == 0 {
		return
	}
	better, two := twoLevels(v.stacks...)
	if !two {
		seen, bulk := v.seen, guess.Bulk(someImages(true, v.stacks...), v.seen)
		// Where the range is plainly meant, pale images on a white ground stay so, and only dark ones are brightened.
		if v.stacks[0].white != 0 || max(-usual.Low, usual.High) <= 1 || v.whole && usual.Width() <= 255 {
			seen.Low, bulk.Low = usual.Low, usual.Low
		}
		// One image unlike all the others is a fault, and is asked about.
		switch odd, rest := guess.Outlier(v.images); {
		case bulk.Width() <= 0 || !bulk.Squeezed(usual) || odd >= 0 && !bulk.Squeezed(rest):
			return
		case bulk.Squeezed(seen):
			better = bulk
		default:
			better = seen
		}
	}
	if better != usual && !sc.formerly(fmt.Sprintf("its values are read on %v", usual)) {
		v.suited, v.clipped = better, better.Join(v.seen) != better && !two
	}
}

// twoLevels reports whether the images have just two values, and returns them.
func twoLevels(stacks ...stack) (guess.Span, bool) {
	levels := guess.Empty
	for _, s := range stacks {
		if s.levels != (guess.Span{}) && s.levels == stacks[len(stacks)-1].levels {
			return s.levels, true
		}
		for _, start := range s.starts {
			for channel := range planes(s.channelStep != 0) {
				for _, offset := range s.offsets {
					if v := s.values.At(start + channel*s.channelStep + offset); v != levels.Low && v != levels.High {
						if levels.Width() > 0 || math.IsNaN(v) {
							return levels, false
						}
						levels = levels.Join(guess.Span{Low: v, High: v})
					}
				}
			}
		}
	}
	return levels, levels.Width() > 0
}

// chooseScales drops from the stacks the images that cannot be used, and returns a scale for each stack.
func (sc *scaler) chooseScales(stacks []stack) ([]scale, error) {
	var parts [names.Test + 1]stored // by scaledWith; Whole is all of them
	for i := range parts {
		parts[i] = stored{seen: guess.Empty, whole: true}
	}
	all, train, pictures := &parts[names.Whole], &parts[names.Train], &stored{seen: guess.Empty}
	for k := range stacks {
		spans, integers := sc.dropUnusable(&stacks[k])
		if s := stacks[k]; s.white == 0 {
			all.add(s, spans, integers)
			parts[sc.scaledWith(s)].add(s, spans, integers)
		} else if s.trains() {
			pictures.add(s, spans, integers)
		}
	}
	if countImages(stacks) == 0 {
		return nil, sc.nothingUsable()
	}
	for part := names.Train; part <= names.Test; part++ {
		sc.suit(&parts[part], guess.Range(parts[part].seen))
	}
	usual := guess.Span{High: stacks[0].white}
	if !sc.keepShades && !slices.ContainsFunc(stacks, func(s stack) bool { return s.white != usual.High }) {
		if sc.suit(pictures, usual); pictures.suited != usual {
			sc.stretched = pictures.suited
			sc.doubt(fmt.Sprintf("the images' shades lie in %v, which is read as black to white (--range sets another)", sc.stretched),
				"range", usual.String())
		}
	}
	isGiven := sc.given != guess.Span{}
	// Parts may have been saved on different scales, such as 0..255 and 0..1.
	ownRange := func(v stored) bool {
		return !isGiven && min(train.seen.Width(), v.seen.Width()) > 0 && v.suited.Differs(train.suited) &&
			guess.Range(v.seen).Differs(guess.Range(train.seen))
	}
	apart := slices.IndexFunc(parts[names.Validation:], ownRange)
	common := train.suited
	if train.images == nil || apart < 0 && sc.firstRules {
		common = guess.Range(all.seen)
	}
	switch seen := all.seen; {
	case isGiven:
		common = sc.given
		if seen.Low < min(common.Low, common.High) || seen.High > max(common.Low, common.High) {
			sc.warn("the values span %v; those outside --range %v are clipped", seen, common)
		}
	case all.images == nil:
	case apart >= 0:
		sc.warn("the training values are read as %v but the %s values as %v (--range sets one range for both)",
			common, []string{"validation", "test"}[apart], parts[names.Validation:][apart].suited)
	case train.clipped:
		sc.doubt(fmt.Sprintf("values span %v, but nearly all lie in %v, which is read as black to white; the others are clipped "+
			"(--range sets another)", seen, common), "range", seen.String())
	default:
		if i, rest := guess.Outlier(all.images); i >= 0 {
			reason := fmt.Sprintf("%s has values in %v, while nearly all others lie in %v", nameAt(all.stacks, i), all.images[i], rest)
			return nil, &AmbiguousError{reason, "range", []string{guess.Range(rest).String(), guess.Range(seen).String()}}
		}
		sc.guess("values span %v and are read as %v from black to white (--range sets another)", seen, common)
		if seen.Low < common.Low || seen.High > common.High {
			sc.warn("held-out values outside the training images' range, %v, are clipped (--range sets another)", common)
		}
	}
	if train.images != nil {
		sc.seen, sc.blackToWhite = train.seen, common
	}
	scales := make([]scale, len(stacks))
	for k, s := range stacks {
		span, integers := common, all.whole
		if own := parts[sc.scaledWith(s)]; ownRange(own) {
			span = own.suited
		}
		if s.white != 0 {
			span, integers = cmp.Or(sc.given, sc.stretched, guess.Span{High: s.white}), s.values.Bytes() != nil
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

func nameAt(stacks []stack, i int) string {
	for i >= len(stacks[0].starts) {
		i, stacks = i-len(stacks[0].starts), stacks[1:]
	}
	return stacks[0].name(i)
}

// dropUnusable keeps the images that have finite pixels and, in a labelled stack, a label, unless they can do without.
// It returns their spans, and whether all their values are integers.
func (r *report) dropUnusable(s *stack) (spans []guess.Span, whole bool) {
	var kept []int
	whole = true
	for i := range s.starts {
		switch span, integers := s.span(i); {
		case notFinite(float32(span.Low)) || notFinite(float32(span.High)):
			r.drop(s.name(i), "it has a pixel that is NaN or infinite")
		case s.labels != nil && s.labels[i] == "" && (!r.keepsUnlabelled || !s.trains()):
			r.drop(s.name(i), "it has no label")
		default:
			kept, spans, whole = append(kept, i), append(spans, span), whole && integers
		}
	}
	*s = s.only(kept)
	return spans, whole
}

func notFinite(v float32) bool { return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) }
