package ingest

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"kronoscope/data/internal/format"
	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/tree"
)

// preview is what a first look at a file shows.
type preview struct {
	image     imageFile // of size zero unless it is an image
	morePages bool
	format    *format.Format // nil unless it is a file of data
	err       error
}

var imageExtensions = strings.Fields(".png .jpg .jpeg .bmp .tif .tiff .gif .webp .pgm .ppm .pbm .pnm .heic .avif .jp2 .jxl .dcm .svg")

func (r *reader) preview(file tree.File) preview {
	content, err := file.Open(tree.WithLog(r.ctx, nil), nil) // a glance makes no input
	if err != nil {
		return preview{err: err}
	}
	defer content.Close()
	head, err := content.Head()
	if !picture.Is(head) && !slices.Contains(imageExtensions, strings.ToLower(path.Ext(file.Path))) {
		return preview{format: format.Of(head, content.Length()), err: err}
	}
	if f := format.Of(head, content.Length()); f != nil && f.Holds == format.Unreadable {
		_, err := format.Readable(head, content.Length(), file.Name())
		return preview{err: err}
	}
	header, err := picture.Read(content)
	if err != nil {
		return preview{err: err}
	}
	return preview{image: imageFile{File: file, size: Size{header.Rows, header.Cols}, deep: header.Deep, count: header.Pages()}, morePages: header.MorePages}
}

// readTree reads a folder or an archive: its image files, or else the files of data in it.
func (r *reader) readTree(files []tree.File) ([]stack, error) {
	previews := make([]preview, len(files))
	if err := r.each("Looking at files", len(files), func(i int) { previews[i] = r.preview(files[i]) }); err != nil {
		return nil, err
	}
	var images []imageFile
	var dataFiles []dataFile
	var others, paged []string
	var imageBytes, dataBytes int64
	for i, s := range previews {
		switch {
		case s.err != nil:
			r.drop(files[i].Path, s.err.Error())
		case s.image.size != Size{}:
			images, imageBytes = append(images, s.image), imageBytes+files[i].Size
			if s.morePages {
				paged = append(paged, files[i].Path)
			}
		default:
			others = append(others, files[i].Path)
		}
	}
	// A few pictures beside a larger file of data only illustrate it.
	const illustrations = 3
	for i := 0; i < len(files) && (len(images) <= illustrations || r.options.Variable != ""); i++ {
		if f := previews[i].format; f != nil && (f.Holds != format.Unreadable || len(images) == 0) && r.holdsImages(files[i], f) {
			dataFiles, dataBytes = append(dataFiles, dataFile{files[i], f}), dataBytes+files[i].Size
		}
	}
	switch {
	case len(dataFiles) > 0 && (r.options.Variable != "" || dataBytes > imageBytes):
		for _, image := range images[:min(len(images), illustrations)] {
			r.guess("the picture %s is passed over", image.Path)
		}
		return r.readDataFiles(dataFiles, files)
	case len(images) == 0 && r.dropped == 0 && len(others) > 0:
		return nil, fmt.Errorf("it holds no images, only %s", listFirst(others, 10, ", "))
	case len(images) == 0:
		return nil, r.nothingUsable()
	}
	if len(others) > 0 {
		r.guess("passed over, as they are not image files: %s", listFirst(others, 5, ", "))
	}
	if len(paged) > 0 {
		r.warn("only the first page or frame is used of %s", listFirst(paged, 10, ", "))
	}
	if r.options.Shape != (Size{}) && r.options.Test == nil {
		r.unuse("shape", "--shape does nothing to image files; --size resizes them")
	}
	images, err := r.cutIntoTiles(images)
	if err != nil {
		return nil, err
	}
	images, list, err := r.labelPictures(images, files)
	if err != nil {
		return nil, err
	}
	return r.readPictures(images, list)
}

// withMembers calls use while the files of an archive can be read.
func (r *reader) withMembers(in input, use func(members []tree.File) error) error {
	r.archiveDepth++
	defer func() { r.archiveDepth-- }()
	if r.archiveDepth > limit.ArchiveDepth {
		return fmt.Errorf("its archives nest deeper than the limit of %d", limit.ArchiveDepth)
	}
	members, release, err := tree.Archive(in.file, in.content)
	if err != nil {
		return err
	}
	defer release()
	has := func(name string) bool {
		return slices.ContainsFunc(members, func(f tree.File) bool { return f.Path == name })
	}
	switch {
	case has("run.json"):
		return errors.New("it is a saved run, not a data set")
	case has("[Content_Types].xml") || has("content.xml"):
		return errors.New("it is a spreadsheet or another office document: save it as CSV")
	case slices.ContainsFunc(members, func(f tree.File) bool { return f.Name() == "data.pkl" }) && slices.ContainsFunc(members, func(f tree.File) bool { return f.Name() == "version" }):
		return errors.New("it was written by torch.save: save its tensors with numpy.savez")
	}
	return use(members)
}

func (r *reader) readArchive(in input) (stacks []stack, err error) {
	err = r.withMembers(in, func(members []tree.File) error {
		if !isNPZ(members) || isArrayFolder(members, in.file) {
			stacks, err = r.readTree(members)
			return err
		}
		arrays, err := r.npzArrays(members)
		if err == nil {
			stacks, err = r.readArrays(arrays, in)
		}
		return err
	})
	return stacks, err
}
