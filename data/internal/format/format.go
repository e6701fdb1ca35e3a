// Package format tells the kinds of file apart by their first bytes. Each has a row in the table,
// and a parser that guesses nothing: a file here if it is short, or else a package below this one.
package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/hdf5"
	"kronoscope/data/internal/format/mat"
	"kronoscope/data/internal/format/npy"
	"kronoscope/data/internal/format/parquet"
	"kronoscope/data/internal/format/pickle"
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

	// Where it holds Arrays, one of these is set.
	Read   func(io.Reader) ([]array.Array, error)
	ReadAt func(*io.SectionReader) ([]array.Array, error)

	Sparse   bool // rows end at the last value that is ever stated, which may be before the image does
	Drawn    bool // a matrix holds the rows of its images, one image below another
	MATLAB   bool // by custom the last axis counts the images, and flat images are column-major
	OneArray bool // so the labels and the test images are in other files

	name     string // in the list of what can be read
	is       func(head []byte) bool
	isOfSize func(head []byte, size int64) bool // in place of is, for a format with no magic bytes
	advice   string                             // for an Unreadable format; its name is FILE for MATLAB, and PATH for Python and R
	endings  string                             // of the names of such files, by which they are known when they are compressed
}

// formats lists them in the order in which they are tried. Those with no magic bytes come last.
var formats = []Format{
	{name: "image files", is: picture.Is, Holds: Picture},
	{name: "zip and tar archives", is: tree.IsArchive, Holds: Archive},
	{name: "IDX", is: isIDX, Holds: Arrays, Read: readIDX, OneArray: true},
	{is: isSavedObject, Holds: Arrays, Read: readNPY},
	{name: "npy, npz", is: npy.Is, Holds: Arrays, Read: readNPY, OneArray: true},
	{name: "MAT", is: mat.Is, Holds: Arrays, Read: mat.Read, MATLAB: true},
	{is: mat.IsV73, Holds: Arrays, ReadAt: mat.ReadV73, MATLAB: true},
	{name: "HDF5", is: hdf5.Is, Holds: Arrays, ReadAt: hdf5.Read},
	{name: "pickles", is: pickle.Is, Holds: Arrays, Read: pickle.Read},
	{name: "Parquet", is: parquet.Is, Holds: Arrays, ReadAt: parquet.Read},
	{is: webPage.Match, advice: "it is a web page, not data: " +
		"the download must have failed, so fetch the file again by its direct or raw link"},
	{is: starts("version https://git-lfs"), advice: "it only points to a file that Git LFS keeps: run git lfs pull in its repository"},
	{is: starts("MATLAB 5.0"), advice: "the MAT file is cut short or damaged"},
	{is: starts("# Created by Octave"), advice: "it is in Octave's text format; " +
		"convert it in Octave with: s = load('FILE'); save('-v7', 'converted.mat', '-struct', 's')"},
	{is: starts("ARROW1", "FEA1"), advice: "it is an Arrow (Feather) file; convert it in Python with: " +
		`pyarrow.parquet.write_table(pyarrow.feather.read_table(PATH), "converted.parquet")`},
	{is: isArrowStream, advice: "it is an Arrow stream; convert it in Python with: " +
		`pyarrow.parquet.write_table(pyarrow.ipc.open_stream(PATH).read_all(), "converted.parquet")`},
	{
		is: starts("RDX2\n", "RDX3\n", "RDA2\n", "RDA3\n", "RDB2\n", "RDB3\n"), endings: ".rdata .rda",
		advice: `it is an R workspace; convert it in R with: for (name in load(PATH)) write.csv(get(name), paste0(name, ".csv"))`,
	},
	{
		is: starts("X\n\x00\x00\x00\x02", "X\n\x00\x00\x00\x03"), endings: ".rds",
		advice: `it is an R object; convert it in R with: write.csv(readRDS(PATH), "converted.csv")`,
	},
	{is: starts("ZF0x"), endings: ".joblib .jl", advice: pickle.ErrJoblib.Error()},
	{is: starts("CDF\x01", "CDF\x02", "CDF\x05"), advice: "it is a classic netCDF file; convert it in Python with: " +
		`numpy.savez("converted.npz", **{name: v[:] for name, v in netCDF4.Dataset(PATH).variables.items()})`},
	{is: starts("%%MatrixMarket"), advice: `it is a Matrix Market file; convert it in Python with: ` +
		`numpy.save("converted.npy", scipy.sparse.coo_matrix(scipy.io.mmread(PATH)).toarray())`},
	{is: starts("SIMPLE  =  "), advice: `it is a FITS file; convert it in Python with: ` +
		`numpy.save("converted.npy", astropy.io.fits.getdata(PATH))`},
	{is: starts("\xd0\xcf\x11\xe0"), advice: "it is an Excel or another office file: save it as CSV"},
	{
		is:     starts("\xfd7zXZ", "7z\xbc\xaf", "Rar!", "\x28\xb5\x2f\xfd", "\x1f\x9d", "\x04\x22\x4d\x18", "\x5d\x00\x00"),
		advice: "it is compressed with something other than zip, gzip or bzip2: unpack it first",
	},
	{name: "LIBSVM", is: isLIBSVM, Holds: Arrays, Read: readLIBSVM, Sparse: true},
	{name: "pictures drawn in characters", is: isDrawing, Holds: Arrays, Read: readDrawing, OneArray: true, Drawn: true},
	{name: "delimited text", is: table.Is, Holds: Text},
	{name: "CIFAR's records", isOfSize: isCIFAR, Holds: Arrays, Read: readCIFAR},
	{is: starts("\x78\x01", "\x78\x5e", "\x78\x9c", "\x78\xda"), advice: "to judge by its zlib stream, " + pickle.ErrJoblib.Error()},
}

var webPage = regexp.MustCompile(`(?is)^\x{feff}?\s*(<\?xml.*?>\s*|<!--.*?-->\s*)*<(!doctype\s+html|html|head|body|error)\b`)

// isArrowStream recognises the mark that begins each message, and the length of the first.
func isArrowStream(head []byte) bool {
	return len(head) >= 8 && bytes.HasPrefix(head, []byte("\xff\xff\xff\xff")) && head[4]%8 == 0 && head[7] == 0
}

// OfArchive says why an archive with these members holds no images that can be read, if it is of a kind that is known.
func OfArchive(members []tree.File, fileName string) error {
	has := func(name string) bool {
		return slices.ContainsFunc(members, func(f tree.File) bool { return f.Path == name })
	}
	hasAnywhere := func(name string) bool {
		return slices.ContainsFunc(members, func(f tree.File) bool { return f.Name() == name })
	}
	switch {
	case has("run.json"):
		return errors.New("it is a saved run, not a data set")
	case has("[Content_Types].xml") || has("content.xml"):
		return errors.New("it is a spreadsheet or another office document: save it as CSV")
	case hasAnywhere("data.pkl") && hasAnywhere("version"):
		return errors.New("it was written by torch.save: save its tensors with numpy.savez")
	case has("format.npy") && has("shape.npy") && has("data.npy"):
		return fmt.Errorf(`it is a sparse matrix of SciPy's; convert it in Python with: `+
			`numpy.save("converted.npy", scipy.sparse.load_npz(%q).toarray())`, fileName)
	}
	return nil
}

// OfUnreadText says why text gives no table of images, if its name tells. JSON has no row above, since it may list labels.
func OfUnreadText(fileName string) error {
	if !slices.Contains([]string{".json", ".jsonl"}, strings.ToLower(path.Ext(fileName))) {
		return nil
	}
	return errors.New("it is JSON, which is read only for the labels of image files: load it in Python, and save its arrays with numpy.savez")
}

func starts(magics ...string) func(head []byte) bool {
	return func(head []byte) bool {
		return slices.ContainsFunc(magics, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
	}
}

// Of returns the format of a file that begins with head, or nil. Its size is 0 if it is not known.
func Of(head []byte, size int64) *Format {
	i := slices.IndexFunc(formats, func(f Format) bool { return f.is != nil && f.is(head) || f.isOfSize != nil && f.isOfSize(head, size) })
	if i < 0 {
		return nil
	}
	return &formats[i]
}

// Readable is Of for a file that has to be read. The error says why it cannot be, and what to do.
func Readable(head []byte, size int64, fileName string) (*Format, error) {
	f := Of(head, size)
	ending := strings.ToLower(path.Ext(fileName))
	named := slices.IndexFunc(formats, func(f Format) bool { return slices.Contains(strings.Fields(f.endings), ending) })
	if named >= 0 && !table.Is(head) && (f == nil || f.Holds == Unreadable) {
		f = &formats[named]
	}
	switch {
	case len(head) == 0:
		return nil, errors.New("the file is empty")
	case f == nil && table.StrayControl(head) >= 0:
		at := table.StrayControl(head)
		return nil, fmt.Errorf("it looks like text, but line %d has the control character %q: remove it",
			1+bytes.Count(head[:at], []byte("\n")), head[at])
	case f == nil:
		return nil, errors.New("it is in no format that can be read: those are " + readableNames())
	case f.Holds == Unreadable:
		quoted := strings.NewReplacer("FILE", strings.ReplaceAll(fileName, "'", "''"), "PATH", strconv.Quote(fileName))
		return nil, errors.New(quoted.Replace(f.advice))
	}
	return f, nil
}

func readableNames() string {
	var names []string
	for _, f := range formats {
		if f.name != "" {
			names = append(names, f.name)
		}
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
