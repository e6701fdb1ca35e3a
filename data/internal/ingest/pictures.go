package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

// imageFile is an image file with its place in the data set.
type imageFile struct {
	tree.File
	size         Size // of an image in it
	count        int  // of its images: pages times tiles
	deep         bool
	part         names.Part
	label, group string
}

// each calls do(0) to do(count-1) on several goroutines, until the reader is cancelled.
func (r *reader) each(stage string, count int, do func(i int)) error {
	var workers errgroup.Group
	var mu sync.Mutex
	next := 0
	take := func() int {
		mu.Lock()
		defer mu.Unlock()
		if next%(1+count/200) == 0 && next < count {
			r.progress(stage, int64(next), int64(count))
		}
		next++
		return next - 1
	}
	const mostWorkers = 32 // each may hold a whole photograph
	for range min(runtime.GOMAXPROCS(0), mostWorkers) {
		workers.Go(func() error {
			for i := take(); i < count && r.ctx.Err() == nil; i = take() {
				do(i)
			}
			return r.ctx.Err()
		})
	}
	return workers.Wait()
}

func countPictures(files []imageFile) int {
	count := 0
	for _, file := range files {
		count += file.count
	}
	return count
}

// cutIntoTiles makes each tile of Options.Tiles an image.
func (r *reader) cutIntoTiles(files []imageFile) ([]imageFile, error) {
	tile := r.options.Tiles
	if tile == (Size{}) {
		if len(files) == 1 && files[0].count == 1 {
			r.guess("if the picture is a sheet of many images, --tiles cuts it up")
		}
		return files, nil
	}
	for i, file := range files {
		if file.size.Rows%tile.Rows != 0 || file.size.Cols%tile.Cols != 0 {
			return nil, fmt.Errorf("--tiles %v does not divide %s, which is %v: give the rows and columns of one tile, in pixels", tile, file.Path, file.size)
		}
		files[i].size, files[i].count = tile, file.count*(file.size.area()/tile.area())
	}
	return files, nil
}

// decode calls keep with each image of a file, at the given size: page by page, and tiles row by row.
func (r *reader) decode(file imageFile, size Size, keep func(picture.Shrunk)) error {
	content, err := file.Open(r.ctx, nil)
	if err != nil {
		return err
	}
	defer content.Close()
	header, err := picture.Read(content)
	if err != nil {
		return err
	}
	tile := file.size
	if header.Pages()*(header.Rows/tile.Rows)*(header.Cols/tile.Cols) != file.count {
		return errors.New("it changed while it was being read")
	}
	for page := range header.Pages() {
		img, err := header.DecodePage(page)
		if err := cmp.Or(err, r.ctx.Err()); err != nil {
			return err
		}
		regions := []image.Rectangle{img.Bounds()}
		if file.count > header.Pages() {
			regions = tilesOf(Size{header.Rows, header.Cols}, tile)
		}
		for _, region := range regions {
			keep(picture.Shrink(img, region, size.Rows, size.Cols, r.options.Colour))
		}
	}
	return nil
}

func tilesOf(sheet, tile Size) []image.Rectangle {
	var tiles []image.Rectangle
	for top := 0; top+tile.Rows <= sheet.Rows; top += tile.Rows {
		for left := 0; left+tile.Cols <= sheet.Cols; left += tile.Cols {
			tiles = append(tiles, image.Rect(left, top, left+tile.Cols, top+tile.Rows))
		}
	}
	return tiles
}

// blankStack returns a stack with room for the images of the files, and a function that stores a value from 0 to 1 in it.
func (r *reader) blankStack(files []imageFile) (all stack, store func(at int, v float32)) {
	area, count := r.size.area(), countPictures(files)
	length := planes(r.options.Colour) * area
	all = stack{starts: steps(count, length), offsets: steps(area, 1), size: r.size}
	if r.options.Colour {
		all.channelStep = area
	}
	var titles []string
	for _, file := range files {
		for k := range file.count {
			title := file.Path
			if file.count > 1 {
				title = fmt.Sprintf("image %d of %s", k+1, file.Path)
			}
			titles, all.labels, all.groups = append(titles, title), append(all.labels, file.label), append(all.groups, file.group)
		}
	}
	all.name = func(i int) string { return titles[i] }
	if slices.ContainsFunc(files, func(file imageFile) bool { return file.deep }) {
		pixels := make([]float32, count*length)
		all.values, all.white = array.OfFloats(pixels), 0xffff
		return all, func(at int, v float32) { pixels[at] = v * 0xffff }
	}
	pixels := make([]uint8, count*length)
	all.values, all.white = array.OfBytes(pixels), 0xff
	return all, func(at int, v float32) { pixels[at] = toByte(v) }
}

// readPictures decodes image files straight to the working size, so that memory follows that and not theirs.
// A list of labels, if there is one, takes the place of the files' own.
func (r *reader) readPictures(files []imageFile, list labelList) ([]stack, error) {
	if r.patching() {
		if list.labels == nil && countPictures(files) == len(files) {
			return r.patchPictures(files)
		}
		r.size = cmp.Or(r.stored(r.options.Size), files[0].size) // they are read whole, and cut as arrays are
	}
	counts, firsts := newSizeCounts(), []int{0}
	for i, file := range files {
		r.countSize(counts, file.size, file.part, file.count)
		firsts = append(firsts, firsts[i]+file.count)
	}
	if err := r.chooseSize(counts); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(files, func(file imageFile) bool { return file.deep }) {
		images := 0
		for _, count := range counts.all {
			images += count
		}
		if err := r.checkMemory(images, 8); err != nil { // floats as read, and as scaled
			return nil, err
		}
	}
	all, store := r.blankStack(files)
	whole := []stack{all}
	if err := r.labelInOrder(whole, list); err != nil {
		return nil, err
	}
	failures, brightest := make([]error, len(files)), make([]float32, len(files))
	err := r.each("Reading images", len(files), func(i int) {
		at := all.starts[firsts[i]]
		failures[i] = r.decode(files[i], r.size, func(shrunk picture.Shrunk) {
			if shrunk.Transparent {
				r.guess("transparent parts are laid on white, or on black where the drawing itself is white")
			}
			brightest[i] = max(brightest[i], shrunk.Brightest)
			for _, plane := range shrunk.Planes {
				for _, v := range plane.Pixels {
					store(at, v)
					at++
				}
			}
		})
	})
	if err != nil {
		return nil, err
	}
	if peak := float64(slices.Max(brightest)); peak > 0 && peak <= 1.0/15 && r.options.Range == (guess.Span{}) {
		r.warn("the images are nearly black; --range 0..%.0f would brighten them", peak*all.white)
	}
	members := map[names.Part][]int{}
	for i, file := range files {
		if failures[i] != nil {
			r.drop(file.Path, failures[i].Error())
			continue
		}
		for k := range file.count {
			members[file.part] = append(members[file.part], firsts[i]+k)
		}
	}
	return whole[0].divide(members), nil
}

// readEncoded reads an array of image files.
func (r *reader) readEncoded(a array.Array, labels labelList) ([]stack, error) {
	classes := labels.fit(len(a.Files))
	if labels.labels != nil && classes == nil {
		return nil, labels.mismatch(a.String())
	}
	var files []imageFile
	for i, content := range a.Files {
		file := tree.InMemory(fmt.Sprintf("image %d of %s", i+1, a.Name), content)
		switch seen := r.preview(file); {
		case seen.err != nil:
			r.drop(file.Path, seen.err.Error())
		case seen.image.count == 0:
			r.drop(file.Path, "it is not an image file")
		default:
			if classes != nil {
				seen.image.label = classes[i]
			}
			files = append(files, seen.image)
		}
	}
	if files == nil {
		return nil, r.nothingUsable()
	}
	files, err := r.cutIntoTiles(files)
	if err != nil {
		return nil, err
	}
	return r.readPictures(files, labelList{})
}

// divide makes a stack of each part's images. A part in which no image has a label is unlabelled.
func (s stack) divide(members map[names.Part][]int) []stack {
	var stacks []stack
	for _, part := range []names.Part{names.Whole, names.Train, names.Validation, names.Test} {
		if len(members[part]) == 0 {
			continue
		}
		piece := s.only(members[part])
		piece.part = part
		if !slices.ContainsFunc(piece.labels, func(label string) bool { return label != "" }) {
			piece.labels, piece.groups = nil, nil
		}
		stacks = append(stacks, piece)
	}
	return stacks
}
