package ingest

import (
	"slices"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/guess"
)

// renderer copies the pixels of stacks into one set, scaled and at the working size.
type renderer struct {
	*report
	opener *opener
	sizer  *sizer
}

// render scales, resizes and transposes every image into a new set.
func (rd *renderer) render(stacks []stack, scales []scale) (*Images, error) {
	if err := rd.sizer.chooseSize(rd.sizer.sizesOf(stacks)); err != nil {
		return nil, err
	}
	size := rd.sizer.stored(rd.sizer.size)
	set := &Images{Size: size, Colour: rd.sizer.colour}
	unchanged := !rd.sizer.transpose &&
		!slices.ContainsFunc(scales, func(s scale) bool { return s != scale{guess.Span{High: 255}, true} }) &&
		!slices.ContainsFunc(stacks, func(s stack) bool { return s.size != size || (s.channelStep != 0) != set.Colour })
	if unchanged {
		set.Bytes = bytesInPlace(stacks, set.valuesEach())
	}
	if set.Bytes == nil {
		if err := rd.fill(set, stacks, scales); err != nil {
			return nil, err
		}
	}
	set.dropAbsentColour()
	if set.Bytes != nil {
		warnOfSameness(rd.report, set.Bytes, set.valuesEach())
	} else {
		warnOfSameness(rd.report, set.Floats, set.valuesEach())
	}
	return set, nil
}

// fill gives the set pixels of its own.
func (rd *renderer) fill(set *Images, stacks []stack, scales []scale) error {
	size, total := set.Size, countImages(stacks)
	if slices.ContainsFunc(scales, func(s scale) bool { return !s.eightBit }) {
		if err := rd.sizer.checkMemory(total, 4); err != nil {
			return err
		}
		set.Floats = make([]float32, 0, total*set.valuesEach())
	} else {
		set.Bytes = make([]uint8, 0, total*set.valuesEach())
	}
	done := 0
	for k, s := range stacks {
		if rd.sizer.transpose {
			s = s.transposed()
		}
		plane := picture.Plane{Rows: s.size.Rows, Cols: s.size.Cols, Pixels: make([]float32, s.size.area())}
		black, width := float32(scales[k].Low), float32(scales[k].Width())
		asStored := set.Bytes != nil && black == 0 && width == 255 && s.size == size && (s.channelStep == 0 || set.Colour)
		for i := range s.starts {
			if done%256 == 0 {
				if err := rd.opener.ctx.Err(); err != nil {
					return err
				}
				rd.opener.progress("Preparing images", int64(done), int64(total))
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
func warnOfSameness[T uint8 | float32](r *report, pixels []T, area int) {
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

// planes is how many an image has, in colour or not.
func planes(colour bool) int {
	if colour {
		return 3
	}
	return 1
}

// valuesEach is the length of one image.
func (im *Images) valuesEach() int { return planes(im.Colour) * im.Size.area() }

// dropAbsentColour makes grey images of colour ones in which no pixel has any colour.
func (im *Images) dropAbsentColour() {
	area := im.Size.area()
	if !im.Colour || picture.HasColour(im.Bytes, area) || picture.HasColour(im.Floats, area) {
		return
	}
	im.Colour, im.Bytes, im.Floats = false, picture.FirstPlanes(im.Bytes, area), picture.FirstPlanes(im.Floats, area)
}

// bytesInPlace avoids a second copy of a large set. If the stacks' images all lie whole in one array of
// bytes, length each, it puts them in order within that array and returns it. Otherwise it returns nil.
func bytesInPlace(stacks []stack, length int) []uint8 {
	pixels := stacks[0].values.Bytes()
	if len(pixels) == 0 {
		return nil
	}
	var wanted []int // the slot of each image, in order
	taken := make([]bool, len(pixels)/length)
	for _, s := range stacks {
		area, own := len(s.offsets), s.values.Bytes()
		inOrder := s.channelStep == 0 && area == length || s.channelStep == area && planes(true)*area == length
		if len(own) != len(pixels) || &own[0] != &pixels[0] || !inOrder || !slices.Equal(s.offsets, steps(area, 1)) {
			return nil
		}
		for _, start := range s.starts {
			if start%length != 0 || taken[start/length] {
				return nil
			}
			wanted, taken[start/length] = append(wanted, start/length), true
		}
	}
	if len(wanted) < len(taken)/2 {
		return nil // most of the array is unwanted, and copying the images out lets it be freed
	}
	return array.Reorder(pixels, length, wanted)
}
