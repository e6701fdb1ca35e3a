package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

// walker goes through an origin's folders and archives, and hands each file of images to the stage that reads its kind.
type walker struct {
	*report
	picker   *picker
	matrices *matrixReader
	pictures *pictureReader
	labeller *labeller
	patcher  *patcher
	opener   *opener

	needsFlatImages bool // Options.Shape is given, and no separate test images could use it
}

// newWalker connects a walker to the stages after it.
func newWalker(o Options, r *report, files *opener, sizes *sizer) *walker {
	patches := &patcher{report: r, opener: files, sizer: sizes, options: o.Patches}
	labels := &labeller{report: r, opener: files, option: o.Labels, classLevel: o.ClassLevel}
	pictures := &pictureReader{report: r, opener: files, sizer: sizes, patcher: patches, tiles: o.Tiles}
	matrices := &matrixReader{report: r, labeller: labels, shape: o.Shape, firstIndex: o.FirstIndex}
	arrays := &arrayReader{
		report: r, matrices: matrices, pictures: pictures, labeller: labels, shape: o.Shape, colour: o.Colour, offsets: map[Size][]int{},
	}
	variables := &picker{report: r, arrays: arrays, matrices: matrices, labeller: labels, shape: o.Shape, variable: o.Variable}
	return &walker{
		report: r, picker: variables, matrices: matrices, pictures: pictures, labeller: labels, patcher: patches, opener: files,
		needsFlatImages: o.Shape != Size{} && o.Test == nil,
	}
}

// read returns the images of an origin: at least one. With testGiven, no test part is looked for beside it or drawn from it.
func (w *walker) read(origin Origin, testGiven bool) ([]stack, error) {
	w.patcher.testGiven = testGiven
	stacks, err := w.readOrigin(origin, testGiven)
	if err == nil {
		stacks, err = w.patcher.patchStacks(stacks)
	}
	if err == nil && countImages(stacks) == 0 {
		err = w.nothingUsable()
	}
	return stacks, inFile(origin.Name, err)
}

// inFile says which file an error is about.
func inFile(name string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is cut short")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (w *walker) readOrigin(origin Origin, testGiven bool) ([]stack, error) {
	if origin.Images != nil {
		w.labeller.classOrder = origin.Images.Classes
		return stacksOf(origin.Images), nil
	}
	if origin.Files != nil {
		return w.readTree(origin.Files)
	}
	stacks, err := w.readPath(origin.Path, testGiven)
	if err != nil && origin.Advice != "" {
		return nil, fmt.Errorf("%w; %s", err, origin.Advice)
	}
	if err == nil && origin.Classes != nil {
		w.labeller.nameClasses(stacks, origin.Classes)
	}
	return stacks, err
}

func stacksOf(images *Images) []stack {
	n, area := images.len(), images.Size.area()
	all := stack{
		values: array.OfBytes(images.Bytes), starts: steps(n, area), offsets: steps(area, 1), size: images.Size,
		white: 255, labels: pick(images.Classes, images.Labels), name: func(i int) string { return "image " + strconv.Itoa(i+1) },
	}
	order := steps(n, 1)
	return slices.Concat(asPart([]stack{all.only(order[:images.Train])}, names.Train), asPart([]stack{all.only(order[images.Train:])}, names.Test))
}

func (w *walker) readPath(name string, testGiven bool) ([]stack, error) {
	switch info, err := os.Stat(name); {
	case err != nil:
		return nil, err
	case info.IsDir():
		files, err := tree.Folder(w.opener.ctx, name)
		if err != nil {
			return nil, err
		}
		return w.readTree(files)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is neither an ordinary file nor a folder")
	default:
		return w.readWithTestFile(tree.OnDisk(name, info), tree.Beside(name), testGiven)
	}
}

// readWithTestFile reads a file and, if it is the training part of an IDX or npy set, the test part beside it.
func (w *walker) readWithTestFile(file tree.File, beside []tree.File, testGiven bool) ([]stack, error) {
	stacks, oneArray, err := w.readFile(file, beside)
	if err != nil || !oneArray || testGiven || IsLabelFile(w.labeller.option) || names.PartOf(file.Name()) != names.Train {
		return stacks, err
	}
	for _, other := range beside {
		name := other.Name()
		if names.PartOf(name) != names.Test || names.OfLabels(name) || names.Family(name) != names.Family(file.Name()) {
			continue
		}
		if seen, _ := w.opener.preview(other); seen.format == nil || !seen.format.OneArray {
			continue
		}
		test, _, err := w.readFile(other, beside)
		if err != nil {
			return nil, inFile(other.Path, err)
		}
		w.guess("the test images come from %s", other.Path)
		return append(asPart(stacks, names.Train), asPart(test, names.Test)...), nil
	}
	return stacks, nil
}

// readFile reads the images of one file. It reports whether the format holds only one array, so that any test images are elsewhere.
func (w *walker) readFile(file tree.File, beside []tree.File) (stacks []stack, oneArray bool, err error) {
	in, err := w.opener.openFile(file)
	if err != nil {
		return nil, false, err
	}
	defer in.content.Close()
	in.beside = beside
	stacks, err = w.readContent(in)
	return stacks, in.format.OneArray, err
}

func (w *walker) readContent(in input) ([]stack, error) {
	switch in.format.Holds {
	case format.Picture:
		return w.readTree([]tree.File{in.file})
	case format.Archive:
		return w.readArchive(in)
	case format.Text:
		stacks, err := w.matrices.readTable(in)
		if err != nil {
			return nil, cmp.Or(format.OfUnreadText(in.file.Name()), err)
		}
		return stacks, w.labeller.labelFromBeside(stacks, in)
	}
	arrays, err := in.arrays()
	if err != nil {
		return nil, err
	}
	return w.picker.readArrays(arrays, in)
}

// readTree reads a folder or an archive: its image files, or else the files of data in it.
func (w *walker) readTree(files []tree.File) ([]stack, error) {
	previews := make([]preview, len(files))
	readable, err := w.opener.each("Looking at files", len(files), func(i int) (name string, err error) {
		previews[i], err = w.opener.preview(files[i])
		return files[i].Path, err
	})
	if err != nil {
		return nil, err
	}
	var images []imageFile
	var dataFiles []dataFile
	var others []string
	var imageBytes, dataBytes int64
	for _, i := range readable {
		if image := previews[i].image; image.count > 0 {
			images, imageBytes = append(images, image), imageBytes+files[i].Size
		} else {
			others = append(others, files[i].Path)
		}
	}
	// A few pictures beside a larger file of data only illustrate it.
	const illustrations = 3
	for i := 0; i < len(files) && (len(images) <= illustrations || w.picker.variable != ""); i++ {
		if f := previews[i].format; f != nil && (f.Holds != format.Unreadable || len(images) == 0) && w.opener.holdsImages(files[i], f) {
			dataFiles, dataBytes = append(dataFiles, dataFile{files[i], f}), dataBytes+files[i].Size
		}
	}
	switch {
	case len(dataFiles) > 0 && (w.picker.variable != "" || dataBytes > imageBytes):
		for _, image := range images[:min(len(images), illustrations)] {
			w.guess("the picture %s is passed over", image.Path)
		}
		return w.readDataFiles(dataFiles, files)
	case len(images) == 0 && w.dropped == 0 && len(others) > 0:
		return nil, fmt.Errorf("it holds no images, only %s", listFirst(others, 10, ", "))
	case len(images) == 0:
		return nil, w.nothingUsable()
	}
	if len(others) > 0 {
		w.guess("passed over, as they are not image files: %s", listFirst(others, 5, ", "))
	}
	return w.readImageFiles(images, files)
}

// readImageFiles reads the images among files, or those of the configuration that Options.Variable names.
func (w *walker) readImageFiles(images []imageFile, files []tree.File) ([]stack, error) {
	paths := func(passes func(imageFile) bool) (paths []string) {
		for _, file := range filter(images, passes) {
			paths = append(paths, file.Path)
		}
		return paths
	}
	every := func(imageFile) bool { return true }
	if chosen := named(paths(every), w.picker.variable); chosen != nil {
		images, w.picker.variable = pick(images, chosen), ""
	}
	if paged := paths(func(f imageFile) bool { return f.morePages }); paged != nil {
		w.warn("only the first page or frame is used of %s", listFirst(paged, 10, ", "))
	}
	if cut := paths(func(f imageFile) bool { return f.cutShort }); cut != nil {
		w.warn("the last pages are missing from %s, since the file is cut short: copy it again", listFirst(cut, 10, ", "))
	}
	if paths(func(f imageFile) bool { return f.Garbled }) != nil {
		w.warn("the archive's file names are not in UTF-8, so they may look garbled; unpack it and open the folder to mend that")
	}
	if w.needsFlatImages {
		w.noteUnused("shape", "--shape does nothing to image files; --size resizes them")
	}
	images, err := w.pictures.cutIntoTiles(images)
	if err != nil {
		return nil, err
	}
	many := paths(func(f imageFile) bool { return f.count < 2 }) == nil
	places, err := w.labeller.arrange(w.labeller.layout(w.report, many), paths(every))
	if err != nil {
		return nil, err
	}
	list, err := w.labeller.labelByTables(places, files, countPictures(images))
	if err != nil {
		return nil, err
	}
	w.labeller.partByTables(places, files)
	placed := make([]imageFile, len(places))
	for i, place := range places {
		placed[i] = images[place.Index]
		placed[i].place = place
	}
	return w.pictures.readPictures(placed, list)
}

func (w *walker) readArchive(in input) (stacks []stack, err error) {
	err = w.opener.withMembers(in, func(members []tree.File) error {
		if !isNPZ(members) || isArrayFolder(members, in.file) {
			stacks, err = w.readTree(members)
			return err
		}
		arrays, err := w.opener.npzArrays(members)
		if err == nil {
			stacks, err = w.picker.readArrays(arrays, in)
		}
		return err
	})
	return stacks, err
}
