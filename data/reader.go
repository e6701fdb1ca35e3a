package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"kronoscope/data/internal/limit"
)

// reader is the state of one call of Open.
type reader struct {
	ctx      context.Context
	src      Source
	progress Progress

	// What the first images settle holds for those that follow, so that a test part is read as its training part was.
	size       Size // the working size, before any transposition
	flat       flatLayout
	labelsEnd  string   // "first" or "last": where tables have their labels
	classOrder []string // where the data lists its classes

	archiveDepth int

	mu                sync.Mutex // image files are decoded concurrently
	guesses, warnings []string
	dropped           int
}

func (r *reader) guess(format string, args ...any) { r.note(&r.guesses, format, args...) }

func (r *reader) warn(format string, args ...any) { r.note(&r.warnings, format, args...) }

func (r *reader) note(list *[]string, format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if text := fmt.Sprintf(format, args...); !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

// maxNamed is how many unusable images are named one by one; the rest are counted.
const maxNamed = 200

// drop reports an image, row or file that is left out.
func (r *reader) drop(name, reason string) {
	if r.dropped++; r.dropped <= maxNamed {
		r.warn("%s is left out: %s", name, reason)
	}
}

// nothingUsable is the error for data of which every image was dropped.
func (r *reader) nothingUsable() error {
	if len(r.warnings) == 0 {
		return errors.New("it holds no images")
	}
	return fmt.Errorf("it holds no usable image: %s", some(r.warnings, 3, "; "))
}

// some lists the first few items and counts the others.
func some(items []string, few int, separator string) string {
	if len(items) <= few {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:few], separator), separator, len(items)-few)
}

// settleSize fixes the working size, given how many images there are of each size.
func (r *reader) settleSize(counts map[Size]int) error {
	var sizes []Size
	total := 0
	for size, count := range counts {
		sizes, total = append(sizes, size), total+count
	}
	slices.SortFunc(sizes, func(a, b Size) int { return cmp.Or(a.area()-b.area(), a.Rows-b.Rows) })
	// From the middle outwards, so that the median wins where no size is commoner than another.
	usual := slices.MaxFunc(slices.Concat(sizes[len(sizes)/2:], sizes), func(a, b Size) int { return counts[a] - counts[b] })
	shown := func(size Size) Size {
		if r.src.Transpose {
			return size.transposed()
		}
		return size
	}
	if r.size == (Size{}) {
		r.size = cmp.Or(shown(r.src.Size), workingSize(usual))
		if r.size != usual && r.src.Size == (Size{}) {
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
	if total > limit.Values/r.size.area() {
		return fmt.Errorf("%d images of %v are above the limit of %d pixels: give a smaller --size", total, shown(r.size), limit.Values)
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
