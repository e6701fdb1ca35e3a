package ingest

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/names"
)

// patcher cuts images into patches, if its options ask for any.
type patcher struct {
	*report
	opener  *opener
	sizer   *sizer
	options Patching

	testGiven bool // the test images are separate ones, so no test patches are set aside
	imagesCut int  // so far
}

const (
	mostPatches     = 60_000  // in all, unless there are more images than that
	mostPatchValues = 1 << 25 // so large patches are fewer
	// From this many images on, whole ones are kept for testing, and not a strip of each.
	manyImages = 20
)

// Patching says how to cut images into patches.
type Patching struct {
	Size      Size    // of a patch; zero for none
	TestShare float64 // of the images, or of each, where the data has no test part
}

// Place is where a patch was cut: the number of its image, and its top left pixel there.
type Place struct{ Image, Row, Col int }

// uncut is an image that patches are to be cut from.
type uncut struct {
	name, label string
	part        names.Part
	white       float64 // as in a stack
	number      int     // as in a Place

	planes func() ([]picture.Plane, error) // of stored values; one, or in colour three
}

// patch is one that has been cut.
type patch struct {
	from     *uncut
	turn     int    // among those of its image and part
	rank     uint32 // within the turn
	row, col int
	part     names.Part
	values   []float32
}

func (pt *patcher) patching() bool { return pt.options.Size != Size{} }

// patchPictures cuts image files as they are decoded, so that memory follows the patches and not the photographs.
func (pt *patcher) patchPictures(files []imageFile) ([]stack, error) {
	images := make([]uncut, len(files))
	for i, file := range files {
		images[i] = uncut{name: file.Path, label: file.place.Class, part: file.place.Part, white: 0xff}
		images[i].planes = func() ([]picture.Plane, error) {
			var planes []picture.Plane
			size := cmp.Or(pt.sizer.stored(pt.sizer.asked), file.size)
			err := pt.opener.decode(file, size, pt.sizer.colour, func(shrunk picture.Shrunk) { planes = shrunk.Planes })
			for _, plane := range planes {
				for j := range plane.Pixels {
					plane.Pixels[j] *= 0xff
				}
			}
			return planes, err
		}
	}
	return pt.cutPatches(images)
}

// patchStacks cuts the images of arrays and tables.
func (pt *patcher) patchStacks(stacks []stack) ([]stack, error) {
	if !pt.patching() || slices.ContainsFunc(stacks, func(s stack) bool { return s.places != nil }) {
		return stacks, nil
	}
	var images []uncut
	for _, s := range stacks {
		pt.dropUnusable(&s)
		for i := range s.starts {
			image := uncut{name: s.name(i), part: s.part, white: s.white}
			image.planes = func() ([]picture.Plane, error) { return s.planes(i, pt.sizer.colour), nil }
			if s.labels != nil {
				image.label = s.labels[i]
			}
			images = append(images, image)
		}
	}
	return pt.cutPatches(images)
}

// cutPatches takes equally many patches from each image. No test patch shares a pixel with a training patch.
func (pt *patcher) cutPatches(images []uncut) ([]stack, error) {
	if len(images) == 0 {
		return nil, nil
	}
	pt.sizer.size = pt.sizer.stored(pt.options.Size)
	each := max(1, min(mostPatches, mostPatchValues/(planes(pt.sizer.colour)*pt.sizer.size.area()))/len(images))
	strips := pt.chooseTestImages(images)
	for i := range images {
		images[i].number = pt.imagesCut + i
	}
	pt.imagesCut += len(images)
	cut := make([][]patch, len(images))
	_, err := pt.opener.each("Cutting patches", len(images), func(i int) (name string, err error) {
		cut[i], err = pt.cutImage(&images[i], each, strips)
		return images[i].name, err
	})
	return pt.stacksOfPatches(inTurns(cut)), err
}

// inTurns interleaves the patches: the first of each image, then the second of each, and so on. Later rounds
// are scrambled, or else a subset of every n-th patch could all come from one image.
func inTurns(cut [][]patch) []patch {
	for i, ofImage := range cut {
		for k := range ofImage {
			mixed := uint32(ofImage[k].turn) * uint32(2*i+1) * 0x9e3779b1
			ofImage[k].rank = (mixed ^ mixed>>15) * 0x85ebca6b
		}
	}
	patches := slices.Concat(cut...)
	slices.SortStableFunc(patches, func(a, b patch) int { return cmp.Or(a.turn-b.turn, cmp.Compare(a.rank, b.rank)) })
	return patches
}

// chooseTestImages sets some images aside for testing, if the data has no test part.
// If they are too few for that, it reports that a strip of each must be set aside instead.
func (pt *patcher) chooseTestImages(images []uncut) (strips bool) {
	share := pt.options.TestShare
	switch {
	case pt.testGiven, slices.ContainsFunc(images, func(image uncut) bool { return image.part != images[0].part }):
		return false
	case len(images) < manyImages:
		pt.guess("the test patches come from a strip at the right or foot of each image, which no training patch touches")
		return true
	}
	pt.guess("the test patches come from %.3g%% of the images, which give no training patch", 100*share)
	held := min(max(int(math.Round(share*float64(len(images)))), 1), len(images)-1)
	for i := range images {
		images[i].part = names.Train
		if (i+1)*held/len(images) > i*held/len(images) {
			images[i].part = names.Test
		}
	}
	return false
}

// region is the part of an image from which some patches come.
type region struct {
	top, left int
	size      Size
	part      names.Part
	patches   int
}

func (pt *patcher) cutImage(image *uncut, count int, strip bool) ([]patch, error) {
	planes, err := image.planes()
	if err != nil {
		return nil, err
	}
	if size := pt.sizer.stored(pt.sizer.asked); size != (Size{}) && size != (Size{planes[0].Rows, planes[0].Cols}) {
		picture.ResizeStored(planes, size.Rows, size.Cols)
	}
	size := Size{planes[0].Rows, planes[0].Cols}
	if size.Rows < pt.sizer.size.Rows || size.Cols < pt.sizer.size.Cols {
		return nil, fmt.Errorf("it is %v, smaller than a patch of %v", pt.sizer.stored(size), pt.sizer.stored(pt.sizer.size))
	}
	regions := []region{{size: size, part: image.part, patches: count}}
	if strip {
		regions = pt.withStrip(size, count)
	}
	var patches []patch
	for _, from := range regions {
		across := from.size.Cols - pt.sizer.size.Cols + 1
		for turn, place := range picture.Scatter(from.patches, across*(from.size.Rows-pt.sizer.size.Rows+1)) {
			p := patch{from: image, turn: turn, row: from.top + place/across, col: from.left + place%across, part: from.part}
			p.values = picture.Crop(planes, p.row, p.col, pt.sizer.size.Rows, pt.sizer.size.Cols)
			patches = append(patches, p)
		}
	}
	return patches, nil
}

// withStrip divides an image into a training region and a test strip. With no room for both, all is for training.
func (pt *patcher) withStrip(size Size, count int) []region {
	share := pt.options.TestShare
	tested := min(max(int(math.Round(share*float64(count))), 1), count)
	train := region{size: size, part: names.Train, patches: max(count-tested, 1)}
	test := region{size: size, part: names.Test, patches: tested}
	strip := func(side, patch int) int { return min(max(int(math.Round(share*float64(side))), patch), side-patch) }
	switch {
	case size.Cols >= 2*pt.sizer.size.Cols:
		test.size.Cols = strip(size.Cols, pt.sizer.size.Cols)
		train.size.Cols -= test.size.Cols
		test.left = train.size.Cols
	case size.Rows >= 2*pt.sizer.size.Rows:
		test.size.Rows = strip(size.Rows, pt.sizer.size.Rows)
		train.size.Rows -= test.size.Rows
		test.top = train.size.Rows
	default:
		return []region{train}
	}
	return []region{train, test}
}

func (pt *patcher) stacksOfPatches(patches []patch) []stack {
	if len(patches) == 0 {
		return nil
	}
	all, length := pt.sizer.emptyStack(len(patches))
	all.white = patches[0].from.white
	values, origins := make([]float32, 0, len(patches)*length), make([]string, len(patches))
	for i, p := range patches {
		corner := pt.sizer.stored(Size{p.row + 1, p.col + 1})
		all.places = append(all.places, Place{p.from.number, corner.Rows - 1, corner.Cols - 1})
		origins[i] = fmt.Sprintf("%s, row %d, column %d", p.from.name, corner.Rows, corner.Cols)
		values, all.labels = append(values, p.values...), append(all.labels, p.from.label)
	}
	all.values, all.name = array.OfFloats(values), func(i int) string { return origins[i] }
	return all.divide(steps(len(patches), 1), func(i int) names.Part { return patches[i].part })
}
