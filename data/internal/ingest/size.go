package ingest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/names"
)

// sizer chooses the working size, to which all images are brought, and checks that they fit in memory at that size.
type sizer struct {
	*report
	asked             Size // Options.Size
	transpose, colour bool

	size Size // the working size, before any transposition; the first images fix it
}

// Size is the height and width of an image. The zero Size means "not set".
type Size struct{ Rows, Cols int }

func (s Size) String() string { return fmt.Sprintf("%dx%d", s.Rows, s.Cols) }

// Valid reports whether an image can have the size.
func (s Size) Valid() bool { return min(s.Rows, s.Cols) >= 1 && max(s.Rows, s.Cols) <= limit.Side }

func (s Size) area() int { return s.Rows * s.Cols }

// longerThan reports whether one side is more than ratio times the other.
func (s Size) longerThan(ratio int) bool { return max(s.Rows, s.Cols) > ratio*min(s.Rows, s.Cols) }

func (s Size) transposed() Size { return Size{s.Cols, s.Rows} }

// sizeCounts says how many images there are of each size.
type sizeCounts struct{ all, training map[Size]int }

func newSizeCounts() sizeCounts { return sizeCounts{map[Size]int{}, map[Size]int{}} }

func (sz *sizer) countSize(counts sizeCounts, size Size, part names.Part, images int) {
	counts.all[size] += images
	if part <= names.Train || sz.firstRules {
		counts.training[size] += images
	}
}

func (sz *sizer) sizesOf(stacks []stack) sizeCounts {
	counts := newSizeCounts()
	for _, s := range stacks {
		sz.countSize(counts, s.size, s.part, len(s.starts))
	}
	return counts
}

func sortedSizes(counts map[Size]int) []Size {
	return slices.SortedFunc(maps.Keys(counts), func(a, b Size) int { return cmp.Or(a.area()-b.area(), a.Rows-b.Rows) })
}

// commonest looks from the middle outwards, so that the median wins where no size is commoner than another.
func commonest(counts map[Size]int) Size {
	sizes := sortedSizes(counts)
	return slices.MaxFunc(slices.Concat(sizes[len(sizes)/2:], sizes), func(a, b Size) int { return counts[a] - counts[b] })
}

// chooseSize fixes the working size, by the training images if there are any.
func (sz *sizer) chooseSize(counts sizeCounts) error {
	sizes, usual, total := sortedSizes(counts.all), commonest(counts.all), 0
	for _, count := range counts.all {
		total += count
	}
	if len(counts.training) > 0 {
		usual = commonest(counts.training)
	}
	if sz.size == (Size{}) {
		rows, cols := picture.WorkingSize(usual.Rows, usual.Cols)
		sz.size = cmp.Or(sz.stored(sz.asked), Size{rows, cols})
		if sz.size != usual && sz.asked == (Size{}) {
			sz.guess("the %v images are shrunk to a working size of %v (--size sets another)", sz.stored(usual), sz.stored(sz.size))
		}
	}
	if len(sizes) > 1 {
		sz.guess("the images have %d sizes, from %v to %v; all are stretched to %v (--size sets another)",
			len(sizes), sz.stored(sizes[0]), sz.stored(sizes[len(sizes)-1]), sz.stored(sz.size))
	}
	if total > limit.Items {
		return fmt.Errorf("it has %d images; the limit is %d", total, limit.Items)
	}
	if total > limit.Values/planes(sz.colour)/sz.size.area() {
		return fmt.Errorf("%d images of %v are above the limit of %d pixels: give a smaller --size",
			total, sz.stored(sz.size), limit.Values)
	}
	return sz.checkMemory(total, 1)
}

// checkMemory refuses so many images of the working size, at so many bytes a pixel, if they would not fit.
func (sz *sizer) checkMemory(images, bytes int) error {
	if err := limit.Fits(int64(images) * int64(planes(sz.colour)*sz.size.area()) * int64(bytes)); err != nil {
		return fmt.Errorf("%d images of %v %w: give a smaller --size", images, sz.size, err)
	}
	return nil
}

// stored turns a size as the user sees it into the size in the file, or back: they differ with Options.Transpose.
func (sz *sizer) stored(size Size) Size {
	if sz.transpose {
		return size.transposed()
	}
	return size
}

// emptyStack lays out count images of the working size one after another, with no values yet. Each takes length of them.
func (sz *sizer) emptyStack(count int) (s stack, length int) {
	area := sz.size.area()
	length = planes(sz.colour) * area
	s = stack{starts: steps(count, length), offsets: steps(area, 1), size: sz.size}
	if sz.colour {
		s.channelStep = area
	}
	return s, length
}
