package output

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"regexp"
	"slices"
)

// A Kind is a kind of file that Kronoscope writes, in words for a message.
type Kind string

// The kinds. A file that some other program wrote is Foreign, whatever its format.
const (
	Foreign      Kind = ""
	Run          Kind = "a saved run"
	Dictionary   Kind = "a dictionary of sparse coding"
	Mixture      Kind = "a mixture for upscaling"
	Export       Kind = "an export of data"
	Samples      Kind = "a file of samples"
	Results      Kind = "a file of apply's results"
	Picture      Kind = "a picture"
	Numbers      Kind = "a file of a figure's numbers"
	Table        Kind = "a table of runs"
	SweepResults Kind = "a file of a sweep's results"
	Report       Kind = "a report on the papers"
	HandIn       Kind = "homework that was handed in"
	Marks        Kind = "a table of marks"
)

// texts recognises the text files by how they begin, in every release so far.
var texts = []struct {
	kind  Kind
	start *regexp.Regexp
}{
	{Results, csvStart(`file,(label,)?(predicted,)?(probability,)?(error,free_energy|error\r?\n|error,feature_1_1|p_|feature_1_1)`)},
	{Numbers, csvStart(`step,epoch,|true class,|\w+_image,class,component_1,|run,\w+,\w+,spread`)},
	{Table, csvStart(`method,data,.*_sd,`)},
	{Table, regexp.MustCompile(`^On .*:\n\n\| Method +\|`)},
	{Table, regexp.MustCompile(`^\\begin\{table\}\n\\centering\n\\caption\[Results\]\{`)},
	{SweepResults, csvStart(`.*\bstatus,accuracy,recon_error,validation_accuracy,`)},
	{Marks, csvStart(`name,exercise,goals_met,`)},
	{Report, csvStart(`table,data,model,hidden,`)},
	{Report, regexp.MustCompile(`^# Reproducing the matrix-variate RBM papers`)},
}

// csvStart allows for the byte-order mark of the window's exports.
func csvStart(header string) *regexp.Regexp { return regexp.MustCompile(`^\x{FEFF}?(` + header + `)`) }

// KindOf recognises a file by its content. One that cannot be read is Foreign.
func KindOf(path string) Kind {
	f, err := openFile(path)
	if err != nil {
		return Foreign
	}
	defer f.Close()
	if bytes.HasPrefix(f.head, []byte("PK")) {
		return f.archiveKind()
	}
	if f.isOurRaster() || f.isOurDrawing() {
		return Picture
	}
	for _, text := range texts {
		if text.start.Match(f.head) {
			return text.kind
		}
	}
	return Foreign
}

// mayBeData is false for those of our own files that no data set is read from.
func mayBeData(path string) bool {
	f, err := openFile(path)
	if err != nil {
		return true
	}
	defer f.Close()
	switch KindOf(path) {
	case Foreign, Export, Samples:
		return true
	case Picture:
		return !f.isOurDrawing()
	case Results:
		return bytes.HasPrefix(f.head, []byte("PK"))
	default:
		return false
	}
}

// file is one whose kind is being worked out, with its first bytes at hand.
type file struct {
	*os.File
	size int64
	head []byte
}

func openFile(path string) (file, error) {
	const headBytes = 4096
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // opening a pipe would wait
		return file{}, os.ErrInvalid
	}
	opened, err := os.Open(path)
	if err != nil {
		return file{}, err
	}
	f := file{File: opened, size: info.Size()}
	f.head = f.part(0, headBytes)
	return f, nil
}

// part returns as many of the n bytes from offset as there are.
func (f file) part(offset, n int64) []byte {
	content, _ := io.ReadAll(io.NewSectionReader(f, max(offset, 0), n)) // what cannot be read is not recognised
	return content
}

func (f file) archiveKind() Kind {
	const firstName = 30 // where a zip archive has it, even one that was cut short
	switch name := f.head[min(firstName, len(f.head)):]; {
	case bytes.HasPrefix(name, []byte("run.json")):
		return Run
	case bytes.HasPrefix(name, []byte("dictionary.json")):
		return Dictionary
	case bytes.HasPrefix(name, []byte("mixture.json")):
		return Mixture
	case bytes.HasPrefix(name, []byte("hand-in.json")):
		return HandIn
	}
	archive, err := zip.NewReader(f, f.size)
	if err != nil {
		return Foreign
	}
	has := func(name string) bool {
		return slices.ContainsFunc(archive.File, func(member *zip.File) bool { return member.Name == name })
	}
	// A user's archive may hold arrays of the same names. NumPy dates each one 1980 or later, and we leave the date out.
	dated := slices.ContainsFunc(archive.File, func(member *zip.File) bool { return member.Modified.Year() >= 1980 })
	switch {
	case has("run.json"):
		return Run
	case dated:
		return Foreign
	case has("features.npy") && has("files.npy"):
		return Results
	case has("X.npy") && has("files.npy"):
		return Export
	case has("X.npy"):
		return Samples
	}
	return Foreign
}
