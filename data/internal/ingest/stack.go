package ingest

import (
	"math"
	"slices"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/names"
)

// stack is images of one size as a file stores them. Every stage that finds images
// returns stacks, and one piece of code scales, resizes and labels them.
// Pixel j of image i is values[starts[i]+offsets[j]], which covers any order of axes.
type stack struct {
	values      *array.Values
	starts      []int
	offsets     []int
	channelStep int // from red to green to blue; 0 for grey
	size        Size

	white  float64    // the stored value of white where the format fixes it, or else 0
	levels guess.Span // the only two values that image files had before they were resized; otherwise zero
	places []Place    // where the images were cut from larger ones; otherwise nil
	part   names.Part
	labels []string // nil when unlabelled; "" where one is missing
	groups []string // nil where the class is the group
	name   func(i int) string
}

// grid returns the offsets of an image whose rows and columns lie the given steps apart.
func grid(size Size, rowStep, colStep int) []int {
	offsets := make([]int, 0, size.area())
	for row := range size.Rows {
		for col := range size.Cols {
			offsets = append(offsets, row*rowStep+col*colStep)
		}
	}
	return offsets
}

func (s stack) transposed() stack {
	s.offsets, s.size = pick(s.offsets, grid(s.size.transposed(), 1, s.size.Cols)), s.size.transposed()
	return s
}

// only returns the stack of the images at indices.
func (s stack) only(indices []int) stack {
	name := s.name
	s.starts, s.labels, s.groups = pick(s.starts, indices), pick(s.labels, indices), pick(s.groups, indices)
	s.places = pick(s.places, indices)
	s.name = func(i int) string { return name(indices[i]) }
	return s
}

// image writes the stored values of image i to dst, colours turned grey.
func (s stack) image(i int, dst []float32) {
	start := s.starts[i]
	if bytes := s.values.Bytes(); bytes != nil && s.channelStep == 0 {
		for j, offset := range s.offsets {
			dst[j] = float32(bytes[start+offset])
		}
		return
	}
	for j, offset := range s.offsets {
		at := start + offset
		dst[j] = float32(s.values.At(at))
		if s.channelStep != 0 {
			dst[j] = picture.Luma(dst[j], float32(s.values.At(at+s.channelStep)), float32(s.values.At(at+2*s.channelStep)))
		}
	}
}

// channel writes the stored red (0), green (1) or blue (2) of image i to dst. Those of a grey image are alike.
func (s stack) channel(i, channel int, dst []float32) {
	s.starts, s.channelStep = []int{s.starts[i] + channel*s.channelStep}, 0
	s.image(0, dst)
}

// span returns the least and greatest stored value of image i, which are NaN if
// any is, and whether all are integers.
func (s stack) span(i int) (span guess.Span, whole bool) {
	span, whole = guess.Empty, true
	for channel := range planes(s.channelStep != 0) {
		start := s.starts[i] + channel*s.channelStep
		if bytes := s.values.Bytes(); bytes != nil {
			var low, high uint8 = 255, 0
			for _, offset := range s.offsets {
				low, high = min(low, bytes[start+offset]), max(high, bytes[start+offset])
			}
			span = span.Join(guess.Span{Low: float64(low), High: float64(high)})
			continue
		}
		for _, offset := range s.offsets {
			v := s.values.At(start + offset)
			if !(v >= span.Low && v <= span.High) {
				span = span.Join(guess.Span{Low: v, High: v})
			}
			whole = whole && v == math.Trunc(v)
		}
	}
	return span, whole
}

func countImages(stacks []stack) int {
	count := 0
	for _, s := range stacks {
		count += len(s.starts)
	}
	return count
}

// divide makes a stack for each part of the images at indices.
func (s stack) divide(indices []int, partOf func(i int) names.Part) (stacks []stack) {
	for s.part = names.Whole; s.part <= names.Test; s.part++ {
		if members := filter(indices, func(i int) bool { return partOf(i) == s.part }); members != nil {
			stacks = append(stacks, s.only(members))
		}
	}
	return stacks
}

// planes returns the stored values of image i.
func (s stack) planes(i int, colour bool) []picture.Plane {
	all := make([]picture.Plane, planes(colour))
	for channel := range all {
		all[channel] = picture.Plane{Rows: s.size.Rows, Cols: s.size.Cols, Pixels: make([]float32, s.size.area())}
		if colour {
			s.channel(i, channel, all[channel].Pixels)
		} else {
			s.image(i, all[channel].Pixels)
		}
	}
	return all
}

// asClass gives all the images of some stacks one class and one group.
func asClass(stacks []stack, class, group string) []stack {
	for i, s := range stacks {
		stacks[i].labels, stacks[i].groups = slices.Repeat([]string{class}, len(s.starts)), slices.Repeat([]string{group}, len(s.starts))
	}
	return stacks
}

// someImages returns up to a hundred of the stacks' images as stored: in grey, or channel by channel.
func someImages(colour bool, stacks ...stack) []picture.Plane {
	const most, budget = 100, 1 << 21
	count, passed := countImages(stacks), 0
	var images []picture.Plane
	taken := min(count, most, max(5, budget/stacks[0].size.area()))
	for k := range taken {
		i := k * count / taken
		for i >= passed+len(stacks[0].starts) {
			passed, stacks = passed+len(stacks[0].starts), stacks[1:]
		}
		images = append(images, stacks[0].planes(i-passed, colour && stacks[0].channelStep != 0)...)
	}
	return images
}

func (s stack) roughness() guess.Roughness { return guess.RoughnessOf(someImages(false, s)) }
