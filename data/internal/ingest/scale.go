package ingest

import (
	"fmt"
	"math"
	"slices"

	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/names"
)

// scale is how a stack's stored values become pixels.
type scale struct {
	guess.Span
	eightBit bool // bytes hold the pixels exactly
}

// chooseScales drops from the stacks the images that cannot be used, and returns a scale for each stack.
func (r *reader) chooseScales(stacks []stack) ([]scale, error) {
	var free []guess.Span // of each image whose range the format leaves open
	var freeStacks []stack
	parts := [names.Test + 1]guess.Span{guess.Empty, guess.Empty, guess.Empty, guess.Empty} // their spans, by scaledWith
	whole := true
	for k := range stacks {
		spans, integers := r.dropUnusable(&stacks[k])
		if stacks[k].white != 0 {
			continue
		}
		free, freeStacks, whole = append(free, spans...), append(freeStacks, stacks[k]), whole && integers
		part := r.scaledWith(stacks[k])
		for _, span := range spans {
			parts[part] = parts[part].Join(span)
		}
	}
	if countImages(stacks) == 0 {
		return nil, r.nothingUsable()
	}
	train := parts[names.Train]
	seen := train.Join(parts[names.Validation]).Join(parts[names.Test])
	common, given := guess.Range(seen), r.options.Range
	isGiven := given != guess.Span{}
	ownRange := func(span guess.Span) bool {
		return !isGiven && train != guess.Empty && span != guess.Empty && differ(train, span)
	}
	apart := slices.ContainsFunc(parts[:], ownRange)
	if train != guess.Empty && (apart || !r.options.FirstRules) {
		common = guess.Range(train)
	}
	switch {
	case isGiven:
		common = given
		if seen.Low < min(given.Low, given.High) || seen.High > max(given.Low, given.High) {
			r.warn("the values span %v; those outside --range %v are clipped", seen, given)
		}
	case len(free) == 0:
	case apart:
		part, name := names.Test, "test"
		if !ownRange(parts[part]) {
			part, name = names.Validation, "validation"
		}
		r.warn("the training values are read as %v but the %s values as %v (--range sets one range for both)",
			common, name, guess.Range(parts[part]))
	default:
		if i, rest := guess.Outlier(free); i >= 0 {
			reason := fmt.Sprintf("%s has values in %v, while nearly all others lie in %v", nameAt(freeStacks, i), free[i], rest)
			return nil, &AmbiguousError{reason, "range", []string{guess.Range(rest).String(), guess.Range(seen).String()}}
		}
		r.guess("values span %v and are read as %v from black to white (--range sets another)", seen, common)
		r.doubtDarkness(seen, common)
		if seen.Low < common.Low || seen.High > common.High {
			r.warn("held-out values outside the training images' range, %v, are clipped (--range sets another)", common)
		}
	}
	if train != guess.Empty {
		r.seen, r.blackToWhite = train, common
	}
	scales := make([]scale, len(stacks))
	for k, s := range stacks {
		span, integers := common, whole
		if own := parts[r.scaledWith(s)]; ownRange(own) {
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
func (r *reader) scaledWith(s stack) names.Part {
	if s.trains() || s.part == names.Validation && r.options.FirstRules {
		return names.Train
	}
	return s.part
}

// differ tells parts that were saved on different scales, such as 0..255 and 0..1.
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
func (r *reader) dropUnusable(s *stack) (spans []guess.Span, whole bool) {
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

// render scales, resizes and transposes every image into a new set.
func (r *reader) render(stacks []stack, scales []scale) (*Images, error) {
	size := r.size
	if r.options.Transpose {
		size = size.transposed()
	}
	set := &Images{Size: size, Colour: r.options.Colour}
	unchanged := !r.options.Transpose &&
		!slices.ContainsFunc(scales, func(s scale) bool { return s != scale{guess.Span{High: 255}, true} }) &&
		!slices.ContainsFunc(stacks, func(s stack) bool { return s.size != size || (s.channelStep != 0) != set.Colour })
	if unchanged {
		set.Bytes = bytesInPlace(stacks, set.valuesEach())
	}
	if set.Bytes == nil {
		if err := r.fill(set, stacks, scales); err != nil {
			return nil, err
		}
	}
	set.dropAbsentColour()
	if set.Bytes != nil {
		warnOfSameness(r, set.Bytes, set.valuesEach())
	} else {
		warnOfSameness(r, set.Floats, set.valuesEach())
	}
	return set, nil
}

// fill gives the set pixels of its own.
func (r *reader) fill(set *Images, stacks []stack, scales []scale) error {
	size, total := set.Size, countImages(stacks)
	if slices.ContainsFunc(scales, func(s scale) bool { return !s.eightBit }) {
		if err := r.checkMemory(total, 4); err != nil {
			return err
		}
		set.Floats = make([]float32, 0, total*set.valuesEach())
	} else {
		set.Bytes = make([]uint8, 0, total*set.valuesEach())
	}
	done := 0
	for k, s := range stacks {
		if r.options.Transpose {
			s = s.transposed()
		}
		plane := picture.Plane{Rows: s.size.Rows, Cols: s.size.Cols, Pixels: make([]float32, s.size.area())}
		black, width := float32(scales[k].Low), float32(scales[k].Width())
		asStored := set.Bytes != nil && black == 0 && width == 255 && s.size == size && (s.channelStep == 0 || set.Colour)
		for i := range s.starts {
			if done%256 == 0 {
				if err := r.ctx.Err(); err != nil {
					return err
				}
				r.progress("Preparing images", int64(done), int64(total))
			}
			done++
			for channel := range planes(set.Colour) {
				switch bytes := s.values.Bytes(); {
				case asStored && bytes != nil:
					bytes = bytes[s.starts[i]+channel*s.channelStep:]
					for _, offset := range s.offsets {
						set.Bytes = append(set.Bytes, bytes[offset])
					}
					continue
				case set.Colour:
					s.channel(i, channel, plane.Pixels)
				default:
					s.image(i, plane.Pixels)
				}
				for j, v := range plane.Pixels {
					plane.Pixels[j] = clip((v - black) / width)
				}
				set.add(plane.Resize(size.Rows, size.Cols).Pixels)
			}
		}
	}
	return nil
}

func notFinite(v float32) bool { return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) }

func clip(v float32) float32 {
	switch {
	case v > 1:
		return 1
	case v > 0:
		return v
	}
	return 0
}

func toByte(v float32) uint8 { return uint8(float32(v*255) + 0.5) }

// add appends an image to a set that is being built.
func (im *Images) add(image []float32) {
	if im.Bytes == nil {
		im.Floats = append(im.Floats, image...)
		return
	}
	start := len(im.Bytes)
	im.Bytes = im.Bytes[:start+len(image)]
	for j, v := range image {
		im.Bytes[start+j] = toByte(v)
	}
}

// warnOfSameness says when the images hold nothing to learn.
func warnOfSameness[T uint8 | float32](r *reader, pixels []T, area int) {
	count := len(pixels) / area
	identical, constant := count > 1, true
	for i := 0; i < count && (identical || constant); i++ {
		image := pixels[i*area : (i+1)*area]
		identical = identical && slices.Equal(image, pixels[:area])
		constant = constant && slices.Min(image) == slices.Max(image)
	}
	switch {
	case constant:
		r.warn("every image is constant, one flat grey, so there is no pattern to learn")
	case identical:
		r.warn("all %d images are identical, so there is nothing to learn", count)
	}
}
