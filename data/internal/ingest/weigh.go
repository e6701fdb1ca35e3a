package ingest

import (
	"fmt"
	"slices"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/limit"
)

// axes says what each axis of an array is for; -1 where there is none. The rows and columns of flat images share one.
type axes struct{ image, row, col, channel int }

var (
	inRows, inColumns = axes{0, 1, 1, -1}, axes{1, 0, 0, -1}
	oneGrey, oneRGB   = axes{-1, 0, 1, -1}, axes{-1, 0, 1, 2}
	inClasses         = axes{1, 2, 3, -1} // of four axes, the first being the class

	// layouts are the ways in which an array of each rank may hold images. Flat ones in three axes are in batches.
	layouts = map[int][]axes{
		2: {inRows, inColumns},
		3: {{0, 1, 2, -1}, oneRGB, {2, 0, 1, -1}, {1, 2, 2, -1}, inRows, inColumns},
		4: {{0, 1, 2, 3}, {0, 2, 3, 1}, {3, 0, 1, 2}, {3, 1, 2, 0}},
	}
)

func (l axes) flat() bool { return l.row == l.col }

func (l axes) size(a array.Array) Size { return Size{a.Dims[l.row], a.Dims[l.col]} }

// count returns how many images there are.
func (l axes) count(a array.Array) int {
	switch {
	case l.flat():
		return a.Values.Len() / a.Dims[l.row]
	case l.image < 0:
		return 1
	}
	return a.Dims[l.image]
}

// possible reports whether the channels and the limits allow it.
func (l axes) possible(a array.Array) bool {
	channelsFit := l.channel < 0 || a.Dims[l.channel] == 3 || a.Dims[l.channel] == 4 && l.image >= 0
	return channelsFit && (l.flat() || l.size(a).Valid()) && l.count(a) <= limit.Items
}

// unusual counts the ways in which a layout breaks a format's custom.
func (l axes) unusual(a array.Array, f *format.Format) int {
	switch {
	case l.flat() && len(a.Dims) > 2, l == inColumns && f.Holds == format.Text:
		return 2
	case l == inColumns, !l.flat() && len(a.Dims) > 2 && (l.image > 0) != f.MATLAB:
		return 1
	}
	return 0
}

// stack returns images that are not flat.
func (l axes) stack(a array.Array) stack {
	strides := a.Strides()
	s := stack{values: a.Values, starts: []int{0}, size: l.size(a), name: func(int) string { return a.Name }}
	s.offsets = grid(s.size, strides[l.row], strides[l.col])
	if l.image >= 0 {
		s.starts, s.name = steps(a.Dims[l.image], strides[l.image]), imagesOf(a)
	}
	if l.channel >= 0 {
		s.channelStep = strides[l.channel]
	}
	return s
}

// matrix returns flat images; of batches, only one.
func (l axes) matrix(a array.Array) matrix {
	strides := a.Strides()
	return matrix{
		values: a.Values, rows: a.Dims[l.image], width: a.Dims[l.row], rowStep: strides[l.image], colStep: strides[l.row],
		title: a.String(), name: imagesOf(a),
	}
}

func imagesOf(a array.Array) func(i int) string {
	return func(i int) string { return fmt.Sprintf("image %d of %s", i+1, a.Name) }
}

// reading measures the images that a layout gives. Flat ones are folded into the shape that suits them best.
func (l axes) reading(a array.Array, f *format.Format) guess.Reading {
	r := guess.Reading{Unusual: l.unusual(a, f), Flat: l.flat()}
	measure := func(s stack) { r.Rows, r.Cols, r.Roughness = s.size.Rows, s.size.Cols, s.roughness() }
	if !l.flat() {
		measure(l.stack(a))
		return r
	}
	m := l.matrix(a)
	profile := guess.NewProfile(m.rows, m.width, m.at)
	found := profile.Layout(m.width, m.width-1)
	r.Faint = !found.Evident
	// A faint hint of lines counts only if it gives images, since noise has such hints too.
	for _, layout := range []guess.Layout{profile.Faint(), found} {
		if (layout == found || r.Faint) && (Size{layout.Lines, layout.Line}).Valid() {
			if measure(flatLayout{layout, f.MATLAB, f.MATLAB}.fold(m, steps(m.width, 1))); layout == found || !r.Roughness.Noisy() {
				return r
			}
		}
	}
	return guess.Reading{Unusual: r.Unusual, Faint: true}
}

// fewestLines is the least that flat images have each way, to be believed in where the array could be read without them.
const fewestLines = 8

// chooseAxes rules out the layouts that the labels and the known shape forbid, and weighs the rest. A close call is a question.
func (mr *matrixReader) chooseAxes(a array.Array, labels labelList, f *format.Format) (axes, error) {
	ways := filter(layouts[len(a.Dims)], func(l axes) bool { return l.possible(a) && (!f.Sparse || l == inRows) })
	if ways == nil {
		return axes{}, fmt.Errorf("%v is not up to %d images of 1, 3 or 4 channels: reshape it to images x rows x columns", a, limit.Items)
	}
	if ways = filter(ways, func(l axes) bool { return labels.labels == nil || labels.fit(l.count(a)) != nil }); ways == nil {
		return axes{}, labels.mismatch(a.String())
	}
	known := filter(ways, func(l axes) bool {
		width, widths := a.Dims[l.row], mr.knownWidths()
		if len(a.Dims) == 2 {
			return width > 1 && (slices.Contains(widths, width) || slices.Contains(widths, width-1)) // with a label or without
		}
		return l.flat() && slices.Contains(widths[:2], width) || !l.flat() && l.size(a) == mr.shape
	})
	if known != nil {
		ways = known
	} else if mr.shape != (Size{}) && len(a.Dims) > 2 {
		return axes{}, fmt.Errorf("--shape %v does not match %v, whose images are not flat; --size resizes them", mr.shape, a)
	}
	if len(ways) == 1 || known != nil && len(a.Dims) > 2 && ways[0].flat() {
		return ways[0], nil
	}
	var readings []guess.Reading
	ways = filter(ways, func(l axes) bool {
		r := l.reading(a, f)
		believed := !l.flat() || len(a.Dims) == 2 || !r.Faint && min(r.Rows, r.Cols) >= fewestLines
		if believed {
			readings = append(readings, r)
		}
		return believed
	})
	if ways == nil {
		return axes{}, fmt.Errorf("%v holds no images within the limits: reshape it to images x rows x columns", a)
	}
	best, rival, closeCall := guess.Weigh(readings...)
	if rival < 0 || known != nil || readings[best].Rows == 0 {
		return ways[best], nil
	}
	size, other := Size{readings[best].Rows, readings[best].Cols}, Size{readings[rival].Rows, readings[rival].Cols}
	reason := fmt.Sprintf("%v could be %d images of %v, or %d of %v", a, ways[best].count(a), size, ways[rival].count(a), other)
	// A matrix states no shape at all, so there custom settles nothing.
	if (closeCall || len(a.Dims) == 2) && !mr.formerly("the images are "+size.String()+", with no question") {
		return axes{}, &AmbiguousError{reason, "shape", []string{size.String(), other.String()}}
	}
	mr.doubt(fmt.Sprintf("%s; for those, give --shape %v", reason, other), "shape", other.String())
	return ways[best], nil
}

// holdsClasses reports whether an array of four axes is more likely classes × images × rows × columns than images in colour.
func holdsClasses(a array.Array, f *format.Format) bool {
	if len(a.Dims) != 4 || !inClasses.possible(a) || min(a.Dims[2], a.Dims[3]) < fewestLines {
		return false
	}
	var readings []guess.Reading
	for _, l := range append(filter(layouts[4], func(l axes) bool { return l.possible(a) }), inClasses) {
		readings = append(readings, l.reading(a, f))
	}
	readings[len(readings)-1].Unusual += 2
	best, _, _ := guess.Weigh(readings...)
	return best == len(readings)-1
}

// loneImage returns the layout of an array that is one image, grey or with its channels first or last.
func loneImage(a array.Array) (l axes, found bool) {
	switch dims := a.Dims; {
	case len(dims) == 2:
		l = oneGrey
	case len(dims) == 3 && (dims[2] == 3 || dims[2] == 4):
		l = oneRGB
	case len(dims) == 3 && dims[0] == 3:
		l = axes{-1, 1, 2, 0}
	default:
		return l, false
	}
	return l, a.Values != nil && l.size(a).Valid()
}

// holdsSet reports whether a file or cell holds many images and not one. Flat ones lie in one of the given ways.
func holdsSet(a array.Array, shape Size, ways ...axes) bool {
	if _, lone := loneImage(a); !lone || len(a.Dims) > 2 {
		return !lone && (len(a.Dims) > 1 || a.Cells != nil)
	}
	if area := shape.area(); area > 0 {
		return slices.ContainsFunc(ways, func(l axes) bool { return a.Dims[l.row] == area || a.Dims[l.row] == 3*area })
	}
	readings := []guess.Reading{oneGrey.reading(a, &format.Format{})}
	readings[0].Faint = readings[0].Roughness.Noisy()
	for _, l := range ways {
		if r := l.reading(a, &format.Format{}); min(r.Rows, r.Cols) >= fewestLines && (!r.Faint || r.Rows == r.Cols) {
			readings = append(readings, r)
		}
	}
	best, _, _ := guess.Weigh(readings...)
	return best > 0
}

// isOnePicture reports whether an array is plainly one image, and no list of samples that happens to have its rank.
func isOnePicture(a array.Array, f *format.Format) bool {
	const longest = 4 // times its breadth
	way, found := loneImage(a)
	if !found || holdsSet(a, Size{}, inRows, inColumns) {
		return false
	}
	r := way.reading(a, f)
	return !r.Roughness.Noisy() && max(r.Rows, r.Cols) <= longest*min(r.Rows, r.Cols)
}
