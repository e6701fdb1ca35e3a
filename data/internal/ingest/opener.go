package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format"
	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/format/table"
	"kronoscope/data/internal/limit"
	"kronoscope/data/internal/tree"
)

// opener opens files and archives, reports progress, and stops when its context is cancelled. It guesses nothing.
type opener struct {
	*report
	ctx          context.Context
	progress     func(stage string, done, total int64)
	firstPage    bool // Options.FirstPage
	archiveDepth int  // how many archives are open, one inside the other
}

// input is a file that is open for reading.
type input struct {
	file    tree.File
	content *tree.Reader
	format  *format.Format
	beside  []tree.File // where its labels may be
}

// openFile opens a file in a format that can be read. The caller closes its content.
func (o *opener) openFile(file tree.File) (input, error) {
	const reportEvery = 1 << 20
	var reported int64
	content, err := file.Open(o.ctx, func(done int64) {
		if done >= reported+reportEvery {
			reported = done
			o.progress("Reading "+file.Name(), done, file.Size)
		}
	})
	if err != nil {
		return input{}, err
	}
	head, err := content.Head()
	if err != nil {
		return input{}, errors.Join(err, content.Close())
	}
	f, err := format.Readable(head, content.Length(), file.Name())
	if err != nil {
		return input{}, errors.Join(err, content.Close())
	}
	return input{file: file, content: content, format: f}, nil
}

// arrays reads the file's arrays. A lone one goes by the name of its file.
func (in input) arrays() ([]array.Array, error) {
	if in.format.ReadAt != nil {
		content, release, err := in.content.Whole()
		if err != nil {
			return nil, err
		}
		defer release()
		return in.format.ReadAt(content)
	}
	arrays, err := in.format.Read(in.content)
	if err == nil && in.format.OneArray && len(arrays) == 1 {
		arrays[0].Name = in.file.Name()
	}
	return arrays, err
}

// preview is what a first look at a file shows.
type preview struct {
	image  imageFile      // with a count of zero unless it is an image
	format *format.Format // nil unless it is a file of data
}

var imageExtensions = strings.Fields(".png .jpg .jpeg .bmp .tif .tiff .gif .webp .pgm .ppm .pbm .pnm .heic .avif .jp2 .jxl .dcm .svg")

func (o *opener) preview(file tree.File) (preview, error) {
	content, err := file.Open(tree.WithLog(o.ctx, nil), nil) // a file that is only previewed is not logged as an input
	if err != nil {
		return preview{}, err
	}
	defer content.Close()
	head, err := content.Head()
	f := format.Of(head, content.Length())
	if !picture.Is(head) && !slices.Contains(imageExtensions, strings.ToLower(path.Ext(file.Path))) {
		return preview{format: f}, err
	}
	if f != nil && f.Holds == format.Unreadable {
		_, err := format.Readable(head, content.Length(), file.Name())
		return preview{}, err
	}
	header, err := o.readPicture(content)
	if err != nil {
		return preview{}, err
	}
	return preview{image: imageFile{
		File: file, size: Size{header.Rows, header.Cols}, count: header.Pages(),
		deep: header.Deep, morePages: header.MorePages, cutShort: header.CutShort,
	}}, nil
}

// readPicture takes in an image file, with the pages and the orientation that the options give it.
func (o *opener) readPicture(content io.Reader) (*picture.File, error) {
	header, err := picture.Read(content)
	if err == nil && header.TurnedSinceFirstRelease() && o.formerly("the EXIF orientation of PNG and WebP files is ignored") {
		header.IgnoreOrientation()
	}
	if err == nil && o.firstPage {
		header.KeepFirstPage()
	}
	return header, err
}

// withMembers calls use while the files of an archive can be read.
func (o *opener) withMembers(in input, use func(members []tree.File) error) error {
	o.archiveDepth++
	defer func() { o.archiveDepth-- }()
	if o.archiveDepth > limit.ArchiveDepth {
		return fmt.Errorf("its archives nest deeper than the limit of %d", limit.ArchiveDepth)
	}
	members, release, err := tree.Archive(in.file, in.content)
	if err != nil {
		return err
	}
	defer release()
	if err := format.OfArchive(members, in.file.Name()); err != nil {
		return err
	}
	return use(members)
}

// holdsImages tells a file of data from a read-me or a list of labels.
func (o *opener) holdsImages(file tree.File, f *format.Format) bool {
	if f.Holds != format.Text {
		return true
	}
	content, err := file.Open(o.ctx, nil)
	if err != nil {
		return false
	}
	defer content.Close()
	return table.Width(content) >= minFlatPixels
}

func isNPZ(members []tree.File) bool {
	return len(members) > 0 && !slices.ContainsFunc(members, func(f tree.File) bool { return path.Ext(f.Path) != ".npy" })
}

func (o *opener) npzArrays(members []tree.File) ([]array.Array, error) {
	var all []array.Array
	total := 0
	for _, member := range members {
		content, err := o.openFile(member)
		if err != nil {
			return nil, inFile(member.Path, err)
		}
		arrays, err := format.ReadNPY(content.content, strings.TrimSuffix(member.Path, ".npy"))
		if err := errors.Join(err, content.content.Close()); err != nil {
			return nil, fmt.Errorf("%s: %w", member.Path, err)
		}
		for _, a := range arrays {
			all, total = append(all, a), total+a.Count()
		}
		if total > limit.Values {
			return nil, fmt.Errorf("it holds more than the limit of %d values", limit.Values)
		}
	}
	return all, nil
}

// readLoneArray reads a file of one array, which it names by the file's path.
func (o *opener) readLoneArray(file tree.File) (input, array.Array, error) {
	quiet := opener{report: o.report, ctx: o.ctx, progress: func(string, int64, int64) {}} // the caller reports progress, in files
	in, err := quiet.openFile(file)
	if err != nil {
		return in, array.Array{}, err
	}
	defer in.content.Close()
	arrays, err := in.arrays()
	if err != nil {
		return in, array.Array{}, err
	}
	a := arrays[0].Squeezed()
	a.Name = file.Path
	if a.Values == nil || a.Values.Len() < minFlatPixels {
		return in, a, fmt.Errorf("it holds no image, but %v", a)
	}
	return in, a, nil
}

// each calls do(0) to do(count-1) on several goroutines, until the context is cancelled. It returns the indices that
// did not fail, and drops the others by the names that do gives them.
func (o *opener) each(stage string, count int, do func(i int) (name string, err error)) ([]int, error) {
	const mostWorkers = 32 // each may hold a whole photograph
	var workers errgroup.Group
	workers.SetLimit(min(runtime.GOMAXPROCS(0), mostWorkers))
	titles, failures := make([]string, count), make([]error, count)
	batch := 1 + count/200 // a goroutine for each small file would cost as much as reading it
	for first := 0; first < count && o.ctx.Err() == nil; first += batch {
		o.progress(stage, int64(first), int64(count))
		workers.Go(func() error {
			for i := first; i < min(first+batch, count) && o.ctx.Err() == nil; i++ {
				titles[i], failures[i] = do(i)
			}
			return nil
		})
	}
	if err := cmp.Or(workers.Wait(), o.ctx.Err()); err != nil {
		return nil, err
	}
	return filter(steps(count, 1), func(i int) bool {
		if failures[i] != nil {
			o.drop(titles[i], failures[i].Error())
		}
		return failures[i] == nil
	}), nil
}

// readRecordsOrArrays returns the rows of a text file, or the arrays of a binary one. Other files give neither.
func (o *opener) readRecordsOrArrays(file tree.File) (records [][]string, arrays []array.Array, err error) {
	in, err := o.openFile(file)
	if err != nil {
		return nil, nil, err
	}
	defer in.content.Close()
	switch in.format.Holds {
	case format.Text:
		records, err = table.Records(in.content)
	case format.Arrays:
		arrays, err = in.arrays()
	case format.Archive:
		err = o.withMembers(in, func(members []tree.File) error {
			if isNPZ(members) {
				arrays, err = o.npzArrays(members)
			} else if len(members) == 1 {
				records, arrays, err = o.readRecordsOrArrays(members[0])
			}
			return err
		})
	}
	return records, arrays, err
}
