package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data/internal/ingest"
	"kronoscope/data/internal/limit"
)

// Set is a list of equally sized images, grey unless [Set.InColour]. It is immutable: do not write to
// its fields, nor to the slices that it hands out.
type Set struct {
	Rows, Cols int
	Classes    []string // nil when unlabelled

	// Subsets share these with their parent. Only one of bytes, rgb and floats is set.
	bytes  []uint8
	rgb    []uint8 // planes of red, green and blue, which become Y, Cb and Cr as they are read
	floats []float32
	labels []int // nil when unlabelled
	groups []int // nil where the class is the group

	groupNames []string       // one for each value in groups
	files      []string       // nil for images that came from no file
	places     []ingest.Place // nil unless the images are patches
	hashes     *imageHashes   // nil if they are not worth keeping

	colour   bool // each image is the channels Y, Cb and Cr
	whitened bool // see [Whitening]

	centre float32 // the shade that counts as nothing; see [Set.ForError]

	view []int // positions in the slices above; nil means all of them, in order
}

// NewSet makes a set of the images that lie one after another in pixels, which
// it keeps without a copy. Finite values outside [0, 1] stay as they are.
// Labels are indices into classes, or [NoLabel]; both are nil if no image has a label.
func NewSet(size Size, pixels []float32, labels []int, classes []string) (*Set, error) {
	if !size.valid() {
		return nil, fmt.Errorf("images cannot be %dx%d", size.Rows, size.Cols)
	}
	n := len(pixels) / size.area()
	if n == 0 || len(pixels)%size.area() != 0 {
		return nil, fmt.Errorf("%d pixels do not make one or more whole %v images", len(pixels), size)
	}
	if i := slices.IndexFunc(pixels, notFinite); i >= 0 {
		return nil, fmt.Errorf("image %d has a pixel that is %v", i/size.area(), pixels[i])
	}
	set := &Set{Rows: size.Rows, Cols: size.Cols, floats: pixels, hashes: new(imageHashes)}
	if len(labels) == 0 {
		if len(classes) > 0 {
			return nil, errors.New("there are classes but no labels")
		}
		return set, nil
	}
	if len(labels) != n {
		return nil, fmt.Errorf("there are %d labels for %d images", len(labels), n)
	}
	for i, label := range labels {
		if label < NoLabel || label >= len(classes) {
			return nil, fmt.Errorf("image %d has label %d, but there are %d classes", i, label, len(classes))
		}
	}
	if slices.Max(labels) == NoLabel {
		return nil, errors.New("there are classes, but no image has a label")
	}
	set.labels, set.Classes = slices.Clone(labels), slices.Clone(classes)
	return set, nil
}

func notFinite(v float32) bool { return !(v >= -math.MaxFloat32 && v <= math.MaxFloat32) }

// Len returns the number of images.
func (s *Set) Len() int {
	if s.view != nil || s.Rows == 0 {
		return len(s.view)
	}
	return (len(s.bytes) + len(s.rgb) + len(s.floats)) / (s.Rows * s.Cols)
}

// Label returns the class of image i as an index into Classes, or [NoLabel].
func (s *Set) Label(i int) int {
	if s.labels == nil {
		return NoLabel
	}
	return s.labels[s.position(i)]
}

// File says where image i came from: its path within the data's folder or
// archive, or else its place in a file of many, such as "line 7".
func (s *Set) File(i int) string {
	if s.files == nil {
		return "image " + strconv.Itoa(s.position(i)+1)
	}
	return s.files[s.position(i)]
}

// Bytes returns image i without a copy, 255 being white, or nil if the set is not 8-bit grey.
func (s *Set) Bytes(i int) []uint8 {
	if s.bytes == nil {
		return nil
	}
	area := s.Rows * s.Cols
	start := s.position(i) * area
	return s.bytes[start : start+area : start+area]
}

// byteLevels[b] is b/255: a look-up is quicker than the division, and exact, unlike a product.
var byteLevels = func() (levels [256]float32) {
	for b := range levels {
		levels[b] = float32(b) / 255
	}
	return levels
}()

// Image writes image i to the first Rows*Cols elements of dst.
func (s *Set) Image(i int, dst []float32) {
	area := s.Rows * s.Cols
	switch start := s.position(i) * area; {
	case s.bytes != nil:
		widen(dst[:area], s.bytes[start:])
	case s.rgb != nil:
		widen(dst[:area], s.rgb[start:])
		FromRGB(dst[:area])
	default:
		copy(dst[:area], s.floats[start:])
	}
}

// widen fills dst with the first levels of src, as shades.
func widen(dst []float32, src []uint8) {
	for j, b := range src[:len(dst)] {
		dst[j] = byteLevels[b]
	}
}

// Subset returns the images at indices, in that order. It copies no pixels.
func (s *Set) Subset(indices []int) *Set {
	view := make([]int, len(indices))
	for k, i := range indices {
		view[k] = s.position(i)
	}
	return s.withView(view)
}

func (s *Set) withView(positions []int) *Set {
	sub := *s
	sub.view = positions
	return &sub
}

// Unlabelled returns the same images, without their labels.
func (s *Set) Unlabelled() *Set {
	bare := s.span(0, s.Len())
	bare.Classes, bare.labels = nil, nil
	return bare
}

// span returns images from, from+1, ... to-1.
func (s *Set) span(from, to int) *Set {
	indices := make([]int, to-from)
	for k := range indices {
		indices[k] = from + k
	}
	return s.Subset(indices)
}

func (s *Set) position(i int) int {
	if s.view == nil {
		return i
	}
	return s.view[i]
}

func (s *Set) group(i int) int {
	if s.groups == nil {
		return s.Label(i)
	}
	return s.groups[s.position(i)]
}

// groupName is "apple/apple1" for an image in a group, the class for one in none, and "" for one with no label.
func (s *Set) groupName(i int) string {
	if s.groups != nil && (s.labels == nil || s.Label(i) != NoLabel) {
		return s.groupNames[s.group(i)]
	}
	return s.Class(i)
}

func (s *Set) size() Size { return Size{s.Rows, s.Cols} }

// join copies the images of a and then b, which have one size, into one set.
// Classes are matched by name; those that only b has come last.
func join(a, b *Set) *Set {
	n, area := a.Len()+b.Len(), a.size().area()
	all := &Set{Rows: a.Rows, Cols: a.Cols, colour: a.colour, whitened: a.whitened, centre: a.centre, hashes: new(imageHashes)}
	if a.bytes != nil && b.bytes != nil {
		all.bytes = make([]uint8, n*area)
	} else {
		all.floats = make([]float32, n*area)
	}
	classIndex, groupIndex := map[string]int{}, map[string]int{}
	next := 0
	for _, part := range []*Set{a, b} {
		for _, class := range part.Classes {
			if _, known := classIndex[class]; !known {
				classIndex[class] = len(all.Classes)
				all.Classes = append(all.Classes, class)
			}
		}
		for i := range part.Len() {
			if all.bytes != nil {
				copy(all.bytes[next*area:], part.Bytes(i))
			} else {
				part.Image(i, all.floats[next*area:])
			}
			if part.Label(i) != NoLabel {
				all.labels = append(all.labels, classIndex[part.Class(i)])
			} else if part.labels != nil {
				all.labels = append(all.labels, NoLabel)
			}
			if a.groups != nil || b.groups != nil {
				name := part.groupName(i)
				if _, known := groupIndex[name]; !known {
					groupIndex[name] = len(all.groupNames)
					all.groupNames = append(all.groupNames, name)
				}
				all.groups = append(all.groups, groupIndex[name])
			}
			if a.files != nil || b.files != nil {
				all.files = append(all.files, part.File(i))
			}
			next++
		}
	}
	return all
}

// Size is the height and width of a matrix. The zero Size means "not set".
type Size struct{ Rows, Cols int }

// ParseSize reads "28x28" (also with X or ×), or "28" for a square.
func ParseSize(text string) (Size, error) {
	first, second, found := strings.Cut(strings.NewReplacer("X", "x", "×", "x").Replace(text), "x")
	if !found {
		second = first
	}
	rows, rowsErr := strconv.Atoi(strings.TrimSpace(first))
	cols, colsErr := strconv.Atoi(strings.TrimSpace(second))
	size := Size{rows, cols}
	if rowsErr != nil || colsErr != nil || !size.valid() {
		return Size{}, fmt.Errorf("%q is not a size: write rows x columns, such as 28x28, each from 1 to %d", text, limit.Side)
	}
	return size, nil
}

// String returns the size as ParseSize reads it, or "" if it is not set.
func (s Size) String() string {
	if s == (Size{}) {
		return ""
	}
	return ingest.Size(s).String()
}

// MarshalText implements [encoding.TextMarshaler].
func (s Size) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler]. Empty text unsets the size.
func (s *Size) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*s = Size{}
		return nil
	}
	size, err := ParseSize(string(text))
	if err == nil {
		*s = size
	}
	return err
}

func (s Size) valid() bool { return ingest.Size(s).Valid() }

func (s Size) area() int { return s.Rows * s.Cols }
