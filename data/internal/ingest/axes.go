package ingest

import (
	"fmt"
	"slices"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/limit"
)

// arrayReader finds the images in one array, by working out what each of its axes is for.
type arrayReader struct {
	*report
	matrices *matrixReader
	pictures *pictureReader
	labeller *labeller
	shape    Size
	colour   bool
}

// axes says what each axis of an array is for; -1 where there is none.
type axes struct{ image, row, col, channel int }

// readImages returns the images in an array of any rank.
func (ar *arrayReader) readImages(a array.Array, labels labelList, in input) ([]stack, error) {
	if labels.labels != nil {
		ar.guess("the labels come from %s", labels.from)
	}
	if a.Cells != nil {
		return ar.readCells(a, labels, in)
	}
	if a.Files != nil {
		return ar.pictures.readEncoded(a, labels)
	}
	squeezed := a.Squeezed()
	dims := squeezed.Dims
	if len(dims) < 3 && !isLoneImage(a, ar.shape) {
		squeezed.Dims = append([]int{1, 1}, dims...)[len(dims):]
		return ar.matrices.readMatrix(matrixOf(squeezed), labels, in)
	}
	if stacks, found, err := ar.readSlicePerClass(squeezed, labels, in); found {
		return stacks, err
	}
	layout, err := ar.chooseAxes(squeezed, labels, in.format.MATLAB)
	if err != nil {
		return nil, err
	}
	s := ar.stackOf(squeezed, layout)
	s.labels = labels.fit(len(s.starts))
	// EMNIST's IDX files hold its images transposed.
	if strings.HasPrefix(in.file.Name(), "emnist-") && strings.Contains(in.file.Name(), "idx3") {
		ar.guess("EMNIST stores its images on their side, so they are turned upright (--transpose turns them back)")
		s = s.transposed()
	}
	return []stack{s}, nil
}

// isLoneImage reports whether an array that squeezes to a matrix is one image, and not a list of flat ones.
func isLoneImage(a array.Array, shape Size) bool {
	squeezed := a.Squeezed()
	dims := squeezed.Dims
	if len(dims) != 2 {
		return false
	}
	stackOfOne := len(a.Dims) > 2 && a.Dims[0] == 1 && a.Dims[1] > 1
	return stackOfOne && !holdsRows(squeezed, shape) || Size{dims[0], dims[1]} == shape && !slices.Contains(dims, shape.area())
}

func (l axes) size(a array.Array) Size { return Size{a.Dims[l.row], a.Dims[l.col]} }

func (l axes) stack(a array.Array) stack {
	strides := a.Strides()
	s := stack{values: a.Values, starts: []int{0}, size: l.size(a)}
	s.offsets = grid(s.size, strides[l.row], strides[l.col])
	s.name = func(i int) string { return fmt.Sprintf("image %d of %s", i+1, a.Name) }
	if l.image >= 0 {
		s.starts = steps(a.Dims[l.image], strides[l.image])
	}
	if l.channel >= 0 {
		s.channelStep = strides[l.channel]
	}
	return s
}

func (ar *arrayReader) stackOf(a array.Array, layout axes) stack {
	s := layout.stack(a)
	if layout.channel >= 0 {
		fate := ", and turned grey (--colour keeps them)"
		if ar.colour {
			fate = ""
		}
		ar.guess("the colour channels are read as red, green and blue%s", fate)
	}
	return s
}

// chooseAxes rules out what the labels, the channels and Options.Shape forbid, and then asks the values.
func (ar *arrayReader) chooseAxes(a array.Array, labels labelList, matlab bool) (axes, error) {
	dims := a.Dims
	var layouts []axes
	switch len(dims) {
	case 2:
		layouts = []axes{{-1, 0, 1, -1}}
	case 3:
		layouts = []axes{{0, 1, 2, -1}, {2, 0, 1, -1}}
		if dims[2] == 3 && min(dims[0], dims[1]) > 4 && !matlab && labels.labels == nil {
			layouts = []axes{{-1, 0, 1, 2}}
		}
	case 4:
		layouts = []axes{{0, 1, 2, 3}, {0, 2, 3, 1}, {3, 1, 2, 0}, {3, 0, 1, 2}}
	}
	if matlab {
		slices.Reverse(layouts)
	}
	layouts = filter(layouts, func(l axes) bool {
		channelsFit := l.channel < 0 || dims[l.channel] == 3 || dims[l.channel] == 4
		return channelsFit && l.size(a).Valid() && (l.image < 0 || dims[l.image] <= limit.Items)
	})
	if layouts == nil {
		return axes{}, fmt.Errorf("%v is not images of 1, 3 or 4 channels within the limits: reshape it to images x rows x columns", a)
	}
	if labels.labels != nil {
		layouts = filter(layouts, func(l axes) bool {
			return l.image < 0 && len(labels.labels) == 1 || l.image >= 0 && labels.fit(dims[l.image]) != nil
		})
		if layouts == nil {
			return axes{}, labels.mismatch(a.String())
		}
	}
	if ar.shape != (Size{}) {
		layouts = filter(layouts, func(l axes) bool { return l.size(a) == ar.shape })
		if layouts == nil {
			return axes{}, fmt.Errorf("--shape %v does not match %v, whose images are not flat; --size resizes them", ar.shape, a)
		}
	}
	layouts = prefer(layouts, func(l axes) bool { return l.channel < 0 || min(dims[l.row], dims[l.col]) > 4 })
	best := layouts[0]
	for _, other := range layouts[1:] {
		if other.image == best.image {
			continue
		}
		// Images differ from one to the next more than their lines do, and are more often square than not.
		contrast := guess.StepAlong(a, other.image) / guess.StepAlong(a, best.image)
		bestSquare, otherSquare := dims[best.row] == dims[best.col], dims[other.row] == dims[other.col]
		switch {
		case otherSquare && !bestSquare && (!(contrast < 0.5) || best.size(a).longerThan(2)):
			best = other
		case bestSquare && !otherSquare:
		case contrast > 2 || contrast > 1.2 && dims[other.image] > dims[best.image]:
			best = other
		}
	}
	best, err := ar.weighAxes(a, best, layouts)
	if len(layouts) > 1 {
		ar.guess("axis %d of %v counts the images, which are %v (--shape sets another)", best.image+1, a, best.size(a))
	}
	return best, err
}

func whichShape(a array.Array, first, second Size) error {
	reason := fmt.Sprintf("%v could be images of %v or of %v", a, first, second)
	return &AmbiguousError{reason, "shape", []string{first.String(), second.String()}}
}

// weighAxes holds the likeliest layout against the others, of which the first is the format's custom. A close call is
// a question, unless custom or a square shape is on its side.
func (ar *arrayReader) weighAxes(a array.Array, best axes, layouts []axes) (axes, error) {
	dims := a.Dims
	for _, other := range layouts {
		size := other.size(a)
		if size == best.size(a) || size.longerThan(4) {
			continue
		}
		usual, rival := guess.Reading{Roughness: best.stack(a).roughness()}, guess.Reading{Roughness: other.stack(a).roughness()}
		asUsual := min(size.Rows, size.Cols) >= 8 && (size.Rows == size.Cols || dims[best.row] != dims[best.col])
		switch _, closeCall := guess.Weigh(usual, rival); {
		case !closeCall || usual.Roughness.Beats(rival.Roughness):
		case other == layouts[0] && asUsual && dims[best.row] != dims[best.col] && !ar.formerly("the images are "+best.size(a).String()):
			if best.size(a).longerThan(2) { // as the frames of a video are, seen from the side
				return other, nil
			}
			return best, whichShape(a, size, best.size(a))
		case asUsual && rival.Roughness.Beats(usual.Roughness) && !ar.formerly("the images are "+best.size(a).String()):
			return best, whichShape(a, best.size(a), size)
		default:
			ar.doubt(fmt.Sprintf("the images could also be %v; if so, give --shape %[1]v", size), "shape", size.String())
		}
	}
	return best, nil
}

// holdsFlatImages reports whether a matrix is plainly a list of flat, square images and not itself a picture.
func holdsFlatImages(m matrix) bool {
	layout, smooth := m.layout()
	return layout.Evident && smooth && layout.Line >= 8 && layout.Line == layout.Lines && guess.Side(m.width) > 0
}

// readSlicePerClass reads pixels × images × classes, as in Sam Roweis's usps_all.mat.
func (ar *arrayReader) readSlicePerClass(a array.Array, labels labelList, in input) (all []stack, found bool, err error) {
	if len(a.Dims) != 3 || !in.format.MATLAB || labels.labels != nil || a.Dims[0] == a.Dims[1] || a.Dims[1] == a.Dims[2] {
		return nil, false, nil
	}
	m := matrix{values: a.Values, rows: a.Dims[1] * a.Dims[2], width: a.Dims[0], rowStep: a.Dims[0], colStep: 1, title: a.String()}
	m.name = func(i int) string { return fmt.Sprintf("%s(:,%d,%d)", a.Name, i%a.Dims[1]+1, i/a.Dims[1]+1) }
	if m.rows > limit.Items || m.width != ar.shape.area() && (ar.shape != Size{} || !holdsFlatImages(m)) {
		return nil, false, nil
	}
	ar.guess("%v is read as pixels x images x classes", a)
	for _, class := range labelling.Numbers(a.Dims[2], 1) {
		labels.labels = append(labels.labels, slices.Repeat([]string{class}, a.Dims[1])...)
	}
	all, err = ar.matrices.unflatten(m, labels.labels, in)
	return all, true, err
}
