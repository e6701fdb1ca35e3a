// Package format tells the kinds of file apart by their first bytes. Each has a
// parser in a package below this one, which guesses nothing, and a row in the table.
package format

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

// Content is what a file holds, and so how images are looked for in it.
type Content int

// The kinds of content.
const (
	Unreadable Content = iota // the format is known only so as to give advice
	Picture                   // one image, for package picture
	Archive                   // other files, for package tree
	Arrays                    // named arrays, from Format.Read
	Text                      // rows of fields, for package table
)

// Format is a kind of file.
type Format struct {
	Holds Content
	Read  func(io.Reader) ([]array.Array, error) // where it holds Arrays

	MATLAB   bool // by custom the last axis counts the images, and flat images are column-major
	OneArray bool // so the labels and the test images are in other files

	name   string // in the list of what can be read
	is     func(head []byte) bool
	advice string // where it is Unreadable; FILE stands for the file's name
}

// formats lists them in the order in which they are tried. Text has no mark of its own, and comes last.
var formats = []Format{
	{name: "image files", is: picture.Is, Holds: Picture},
	{name: "zip and tar archives", is: tree.IsArchive, Holds: Archive},
	{name: "IDX", is: idx.Is, Holds: Arrays, Read: idx.Read, OneArray: true},
	{name: "npy, npz", is: npy.Is, Holds: Arrays, Read: npy.Read, OneArray: true},
	{name: "MAT", is: mat.Is, Holds: Arrays, Read: mat.Read, MATLAB: true},
	{is: mat.IsV73, advice: "it is a MAT file of version 7.3, which is HDF5; convert it in MATLAB with: s = load('FILE'); save('converted.mat', '-struct', 's', '-v7')"},
	{is: starts("MATLAB 5.0"), advice: "the MAT file is cut short or damaged"},
	{is: starts("# Created by Octave"), advice: "it is in Octave's text format; convert it in Octave with: s = load('FILE'); save('-v7', 'converted.mat', '-struct', 's')"},
	{is: starts("\x89HDF"), advice: "it is an HDF5 file: save its arrays with numpy.savez"},
	{is: starts("\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05"), advice: "it is a Python pickle, which is not safe to open: save its arrays with numpy.savez"},
	{is: starts("PAR1", "ARROW1", "\xd0\xcf\x11\xe0"), advice: "it is a Parquet, Arrow or Excel file: save it as CSV"},
	{is: starts("\xfd7zXZ", "7z\xbc\xaf", "Rar!", "\x28\xb5\x2f\xfd", "\x1f\x9d"), advice: "it is compressed with something other than zip, gzip or bzip2: unpack it first"},
	{name: "delimited text", is: table.Is, Holds: Text},
}

func starts(magics ...string) func(head []byte) bool {
	return func(head []byte) bool {
		return slices.ContainsFunc(magics, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
	}
}

// Of returns the format of a file that begins with head, or nil.
func Of(head []byte) *Format {
	i := slices.IndexFunc(formats, func(f Format) bool { return f.is(head) })
	if i < 0 {
		return nil
	}
	return &formats[i]
}

// Readable is Of for a file that has to be read. The error says why it cannot be, and what to do.
func Readable(head []byte, fileName string) (*Format, error) {
	f := Of(head)
	switch {
	case len(head) == 0:
		return nil, errors.New("the file is empty")
	case f == nil:
		return nil, errors.New("it is in no format that can be read: those are " + readableNames())
	case f.Holds == Unreadable:
		return nil, errors.New(strings.ReplaceAll(f.advice, "FILE", strings.ReplaceAll(fileName, "'", "''")))
	}
	return f, nil
}

func readableNames() string {
	var names []string
	for _, f := range formats {
		if f.Holds != Unreadable {
			names = append(names, f.name)
		}
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
