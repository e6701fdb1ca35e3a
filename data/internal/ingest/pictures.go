package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

// pictureReader decodes image files into stacks.
type pictureReader struct {
	*report
	opener  *opener
	sizer   *sizer
	patcher *patcher
	tiles   Size
}

// imageFile is an image file with its place in the data set.
type imageFile struct {
	tree.File
	size                      Size // of an image in it
	count                     int  // of its images: pages times tiles
	deep, morePages, cutShort bool
	place                     names.Place
}

func countPictures(files []imageFile) int {
	count := 0
	for _, file := range files {
		count += file.count
	}
	return count
}

// cutIntoTiles makes each tile of Options.Tiles an image.
func (pr *pictureReader) cutIntoTiles(files []imageFile) ([]imageFile, error) {
	tile := pr.tiles
	if tile == (Size{}) {
		if len(files) == 1 && files[0].count == 1 {
			pr.guess("if the picture is a sheet of many images, --tiles cuts it up")
		}
		return files, nil
	}
	for i, file := range files {
		if file.size.Rows%tile.Rows != 0 || file.size.Cols%tile.Cols != 0 {
			return nil, fmt.Errorf("--tiles %v does not divide %s, which is %v: give the rows and columns of one tile, in pixels",
				tile, file.Path, file.size)
		}
		files[i].size, files[i].count = tile, file.count*(file.size.area()/tile.area())
	}
	return files, nil
}

// decode calls keep with each image of a file, at the given size: page by page, and tiles row by row.
func (o *opener) decode(file imageFile, size Size, colour bool, keep func(picture.Shrunk)) error {
	content, err := file.Open(o.ctx, nil)
	if err != nil {
		return err
	}
	defer content.Close()
	header, err := o.readPicture(content)
	if err != nil {
		return err
	}
	tile := file.size
	if header.Pages()*(header.Rows/tile.Rows)*(header.Cols/tile.Cols) != file.count {
		return errors.New("it changed while it was being read")
	}
	for page := range header.Pages() {
		img, err := header.DecodePage(page)
		if err := cmp.Or(err, o.ctx.Err()); err != nil {
			return err
		}
		regions := []image.Rectangle{img.Bounds()}
		if file.count > header.Pages() {
			regions = picture.Tiles(img.Bounds(), tile.Rows, tile.Cols)
		}
		for _, region := range regions {
			keep(picture.Shrink(img, region, size.Rows, size.Cols, colour))
		}
	}
	return nil
}

// blankStack returns a stack large enough for the images of the files, and a function that stores a value from 0 to 1 in it.
func (pr *pictureReader) blankStack(files []imageFile) (all stack, store func(at int, v float32)) {
	count := countPictures(files)
	all, length := pr.sizer.emptyStack(count)
	var titles []string
	for _, file := range files {
		for k := range file.count {
			title := file.Path
			if file.count > 1 {
				title = fmt.Sprintf("image %d of %s", k+1, file.Path)
			}
			titles, all.labels, all.groups = append(titles, title), append(all.labels, file.place.Class), append(all.groups, file.place.Group)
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
func (pr *pictureReader) readPictures(files []imageFile, list labelList) ([]stack, error) {
	if pr.patcher.patching() {
		if list.labels == nil && countPictures(files) == len(files) {
			return pr.patcher.patchPictures(files)
		}
		pr.sizer.size = cmp.Or(pr.sizer.stored(pr.sizer.asked), files[0].size) // they are read whole, and cut as arrays are
	}
	counts, firsts := newSizeCounts(), []int{0}
	for i, file := range files {
		pr.sizer.countSize(counts, file.size, file.place.Part, file.count)
		firsts = append(firsts, firsts[i]+file.count)
	}
	if err := pr.sizer.chooseSize(counts); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(files, func(file imageFile) bool { return file.deep }) {
		if err := pr.sizer.checkMemory(countPictures(files), 8); err != nil { // floats as read, and as scaled
			return nil, err
		}
	}
	all, store := pr.blankStack(files)
	whole := []stack{all}
	if err := labelInOrder(whole, list, pr.report); err != nil {
		return nil, err
	}
	levels := make([]picture.Levels, len(files))
	decoded, err := pr.opener.each("Reading images", len(files), func(i int) (string, error) {
		at := all.starts[firsts[i]]
		return files[i].Path, pr.opener.decode(files[i], pr.sizer.size, pr.sizer.colour, func(shrunk picture.Shrunk) {
			if shrunk.Transparent {
				pr.guess("transparent parts are laid on white, or on black where the drawing itself is white")
			}
			levels[i].Add(shrunk.Levels...)
			for _, plane := range shrunk.Planes {
				for _, v := range plane.Pixels {
					store(at, v)
					at++
				}
			}
		})
	})
	var kept []int
	var shared picture.Levels
	parts := make([]names.Part, len(all.starts))
	for _, i := range decoded {
		shared.Add(levels[i]...)
		for k := firsts[i]; k < firsts[i+1]; k++ {
			kept, parts[k] = append(kept, k), files[i].place.Part
		}
	}
	if len(shared) == 2 {
		whole[0].levels = guess.Span{Low: math.Round(all.white * slices.Min(shared)), High: math.Round(all.white * slices.Max(shared))}
	}
	return whole[0].divide(kept, func(k int) names.Part { return parts[k] }), err
}

// readEncoded reads an array of image files.
func (pr *pictureReader) readEncoded(a array.Array, labels labelList) ([]stack, error) {
	classes := labels.fit(len(a.Files))
	if labels.labels != nil && classes == nil {
		return nil, labels.mismatch(a.String())
	}
	var files []imageFile
	for i, content := range a.Files {
		file := tree.InMemory(fmt.Sprintf("image %d of %s", i+1, a.Name), content)
		switch seen, err := pr.opener.preview(file); {
		case err != nil:
			pr.drop(file.Path, err.Error())
		case seen.image.count == 0:
			pr.drop(file.Path, "it is not an image file")
		default:
			if classes != nil {
				seen.image.place.Class = classes[i]
			}
			files = append(files, seen.image)
		}
	}
	if files == nil {
		return nil, pr.nothingUsable()
	}
	files, err := pr.cutIntoTiles(files)
	if err != nil {
		return nil, err
	}
	return pr.readPictures(files, labelList{})
}
