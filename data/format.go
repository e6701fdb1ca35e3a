package data

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/idx"
	"kronoscope/data/internal/format/mat"
	"kronoscope/data/internal/format/npy"
	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/format/table"
	"kronoscope/data/internal/tree"
)

// format is a kind of file, told by its first bytes.
type format struct {
	is func(head []byte) bool

	// One of these says what to do with it.
	arrays func(io.Reader) ([]array.Array, error)
	read   func(*reader, input) ([]stack, error)
	advice string // for a format that we know but do not read

	matlab   bool // by custom the last axis counts the images, and flat images are column-major
	oneArray bool // so the test images are in another file
	text     bool
}

// formats lists them in the order in which they are tried. It is a function because archives hold files.
func formats() []format {
	return []format{
		{is: picture.Is, read: func(r *reader, in input) ([]stack, error) { return r.readTree([]tree.File{in.file}) }},
		{is: tree.IsArchive, read: (*reader).readArchive},
		{is: npy.Is, arrays: npy.Read, oneArray: true},
		{is: idx.Is, arrays: idx.Read, oneArray: true},
		{is: mat.Is, arrays: mat.Read, matlab: true},
		{is: mat.IsV73, advice: "it is a MAT file of version 7.3, which is HDF5; convert it in MATLAB with: s = load('FILE'); save('converted.mat', '-struct', 's', '-v7')"},
		{is: starts("MATLAB 5.0"), advice: "the MAT file is cut short or damaged"},
		{is: starts("# Created by Octave"), advice: "it is in Octave's text format; convert it in Octave with: s = load('FILE'); save('-v7', 'converted.mat', '-struct', 's')"},
		{is: starts("\x89HDF"), advice: "it is an HDF5 file: save its arrays with numpy.savez"},
		{is: starts("\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05"), advice: "it is a Python pickle, which is not safe to open: save its arrays with numpy.savez"},
		{is: starts("PAR1", "ARROW1", "\xd0\xcf\x11\xe0"), advice: "it is a Parquet, Arrow or Excel file: save it as CSV"},
		{is: starts("\xfd7zXZ", "7z\xbc\xaf", "Rar!", "\x28\xb5\x2f\xfd", "\x1f\x9d"), advice: "it is compressed with something other than zip, gzip or bzip2: unpack it first"},
		{is: table.Is, read: (*reader).readTable, text: true},
	}
}

func starts(magics ...string) func(head []byte) bool {
	return func(head []byte) bool {
		return slices.ContainsFunc(magics, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
	}
}

func formatOf(head []byte) *format {
	for _, f := range formats() {
		if f.is(head) {
			return &f
		}
	}
	return nil
}

// input is a file that is open for reading.
type input struct {
	file    tree.File
	content *tree.Reader
	format  *format
	beside  []tree.File // where its labels may be
}

// openFile opens a file in a format that can be read. The caller closes its content.
func (r *reader) openFile(file tree.File) (input, error) {
	const reportEvery = 1 << 20
	var reported int64
	content, err := file.Open(r.ctx, func(done int64) {
		if done >= reported+reportEvery {
			reported = done
			r.progress.report("Reading "+file.Name(), done, file.Size)
		}
	})
	if err != nil {
		return input{}, err
	}
	head, err := content.Head()
	in := input{file: file, content: content, format: formatOf(head)}
	switch {
	case err != nil:
	case len(head) == 0:
		err = errors.New("the file is empty")
	case in.format == nil:
		err = errors.New("it is in no format that can be read: those are image files, zip and tar archives, IDX, npy, npz, MAT and delimited text")
	case in.format.advice != "":
		err = errors.New(strings.ReplaceAll(in.format.advice, "FILE", strings.ReplaceAll(file.Name(), "'", "''")))
	default:
		return in, nil
	}
	return input{}, errors.Join(err, content.Close())
}

// readFile reads the images of one file, and reports whether its format keeps test images in another.
func (r *reader) readFile(file tree.File, beside []tree.File) (stacks []stack, oneArray bool, err error) {
	in, err := r.openFile(file)
	if err != nil {
		return nil, false, err
	}
	defer in.content.Close()
	in.beside = beside
	if in.format.arrays == nil {
		stacks, err = in.format.read(r, in)
		return stacks, false, err
	}
	arrays, err := in.arrays()
	if err == nil {
		stacks, err = r.readArrays(arrays, in)
	}
	return stacks, in.format.oneArray, err
}

// arrays reads the file's arrays. A lone one goes by the name of its file.
func (in input) arrays() ([]array.Array, error) {
	arrays, err := in.format.arrays(in.content)
	if err == nil && in.format.oneArray {
		arrays[0].Name = in.file.Name()
	}
	return arrays, err
}
