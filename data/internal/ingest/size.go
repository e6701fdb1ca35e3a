package ingest

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/names"
)

// Size is the height and width of an image. The zero Size means "not set".
type Size struct{ Rows, Cols int }

func (s Size) String() string { return fmt.Sprintf("%dx%d", s.Rows, s.Cols) }

// Valid tells whether an image can have the size.
func (s Size) Valid() bool { return min(s.Rows, s.Cols) >= 1 && max(s.Rows, s.Cols) <= limit.Side }

func (s Size) area() int { return s.Rows * s.Cols }

func (s Size) transposed() Size { return Size{s.Cols, s.Rows} }

// sizeCounts says how many images there are of each size.
type sizeCounts struct{ all, training map[Size]int }

func newSizeCounts() sizeCounts { return sizeCounts{map[Size]int{}, map[Size]int{}} }

func (r *reader) countSize(counts sizeCounts, size Size, part names.Part, images int) {
	counts.all[size] += images
	if part <= names.Train || r.options.FirstRules {
		counts.training[size] += images
	}
}

func (r *reader) sizesOf(stacks []stack) sizeCounts {
	counts := newSizeCounts()
	for _, s := range stacks {
		r.countSize(counts, s.size, s.part, len(s.starts))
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
func (r *reader) chooseSize(counts sizeCounts) error {
	sizes, usual, total := sortedSizes(counts.all), commonest(counts.all), 0
	for _, count := range counts.all {
		total += count
	}
	if len(counts.training) > 0 {
		usual = commonest(counts.training)
	}
	shown := func(size Size) Size {
		if r.options.Transpose {
			return size.transposed()
		}
		return size
	}
	if r.size == (Size{}) {
		r.size = cmp.Or(shown(r.options.Size), workingSize(usual))
		if r.size != usual && r.options.Size == (Size{}) {
			r.guess("the %v images are shrunk to a working size of %v (--size sets another)", shown(usual), shown(r.size))
		}
	}
	if len(sizes) > 1 {
		r.guess("the images have %d sizes, from %v to %v; all are stretched to %v (--size sets another)",
			len(sizes), shown(sizes[0]), shown(sizes[len(sizes)-1]), shown(r.size))
	}
	if total > limit.Items {
		return fmt.Errorf("it has %d images; the limit is %d", total, limit.Items)
	}
	if total > limit.Values/planes(r.options.Colour)/r.size.area() {
		return fmt.Errorf("%d images of %v are above the limit of %d pixels: give a smaller --size", total, shown(r.size), limit.Values)
	}
	return r.checkMemory(total, 1)
}

// checkMemory refuses so many images of the working size, at so many bytes a pixel, if they would not fit.
func (r *reader) checkMemory(images, bytes int) error {
	if err := limit.Fits(int64(images) * int64(planes(r.options.Colour)*r.size.area()) * int64(bytes)); err != nil {
		return fmt.Errorf("%d images of %v %w: give a smaller --size", images, r.size, err)
	}
	return nil
}

// workingSize shrinks a large image to about 64×64 pixels or fewer, keeping its proportions.
func workingSize(size Size) Size {
	const largestArea = 64 * 64
	if size.area() <= largestArea {
		return size
	}
	factor := math.Sqrt(float64(size.area()) / largestArea)
	if whole := int(math.Ceil(factor)); size.Rows%whole == 0 && size.Cols%whole == 0 && float64(whole) < 1.3*factor {
		factor = float64(whole)
	}
	shrink := func(side int) int { return min(max(1, int(math.Round(float64(side)/factor))), largestArea) }
	return Size{shrink(size.Rows), shrink(size.Cols)}
}
