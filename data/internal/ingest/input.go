package ingest

import (
	"errors"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format"
	"kronoscope/data/internal/tree"
)

// input is a file that is open for reading.
type input struct {
	file    tree.File
	content *tree.Reader
	format  *format.Format
	beside  []tree.File // where its labels may be
}

// openFile opens a file in a format that can be read. The caller closes its content.
func (r *reader) openFile(file tree.File) (input, error) {
	const reportEvery = 1 << 20
	var reported int64
	content, err := file.Open(r.ctx, func(done int64) {
		if done >= reported+reportEvery {
			reported = done
			r.progress("Reading "+file.Name(), done, file.Size)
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

// readFile reads the images of one file, and reports whether its format keeps test images in another.
func (r *reader) readFile(file tree.File, beside []tree.File) (stacks []stack, oneArray bool, err error) {
	in, err := r.openFile(file)
	if err != nil {
		return nil, false, err
	}
	defer in.content.Close()
	in.beside = beside
	stacks, err = r.readContent(in)
	return stacks, in.format.OneArray, err
}

func (r *reader) readContent(in input) ([]stack, error) {
	switch in.format.Holds {
	case format.Picture:
		return r.readTree([]tree.File{in.file})
	case format.Archive:
		return r.readArchive(in)
	case format.Text:
		return r.readTable(in)
	}
	arrays, err := in.arrays()
	if err != nil {
		return nil, err
	}
	return r.readArrays(arrays, in)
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
	if err == nil && in.format.OneArray {
		arrays[0].Name = in.file.Name()
	}
	return arrays, err
}
