package output

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"strings"

	"kronoscope/data"
	"kronoscope/data/internal/format/picture"
)

// maker is the text by which our pictures are told from a user's photographs.
const maker = "Kronoscope"

// rasterFormats says how each format holds that text. It goes at the end, so that
// an editor that saves the picture again does not keep it in its place.
var rasterFormats = []struct {
	magic string
	mark  string
	after int // so many bytes close the file, and stay last
}{
	{"\x89PNG", picture.PNGChunk("tEXt", "Software\x00"+maker), 12},
	{"\xff\xd8", "\xff\xfe\x00" + string(rune(2+len(maker))) + maker, 2}, // JPEG's comment
	{"GIF8", "\x21\xfe" + string(rune(len(maker))) + maker + "\x00", 1},  // and GIF's
	{"II*\x00", maker, 0}, // TIFF and BMP say where their parts lie, so readers pass over the rest
	{"BM", maker, 0},
}

// ReplacePicture is [data.ReplaceFile] for an encoded picture, which it marks as ours.
func ReplacePicture(path string, content io.Reader) error {
	in := bufio.NewReaderSize(content, 1<<16)
	head, err := in.Peek(4)
	if err != nil {
		return err
	}
	for _, format := range rasterFormats {
		if bytes.HasPrefix(head, []byte(format.magic)) {
			return data.ReplaceFile(path, io.MultiReader(allButLast{in, format.after}, strings.NewReader(format.mark), in))
		}
	}
	return data.ReplaceFile(path, in)
}

// allButLast reads until only n bytes are left.
type allButLast struct {
	in *bufio.Reader
	n  int
}

func (r allButLast) Read(p []byte) (int, error) {
	if _, err := r.in.Peek(r.n + 1); err != nil {
		return 0, err
	}
	return r.in.Read(p[:min(len(p), r.in.Buffered()-r.n)])
}

// Many readers of PGM and PPM stumble over a comment, so ours are told by a tab between the width and the height.
var netpbmStart = regexp.MustCompile(`^P[56]\n\d+\t\d+\n255\n`)

func (f file) isOurRaster() bool {
	for _, format := range rasterFormats {
		if length := int64(len(format.mark)); bytes.HasPrefix(f.head, []byte(format.magic)) {
			return string(f.part(f.size-int64(format.after)-length, length)) == format.mark
		}
	}
	return netpbmStart.Match(f.head)
}

var (
	svgStart = regexp.MustCompile(`^<\?xml [^>]*>\n<svg [^>\n]* ` +
		`font-family="'DejaVu Sans', Verdana, sans-serif" style="font-kerning:none">`)
	// A thesis that includes one of our figures may name its creator too, but begins otherwise.
	pdfStart = regexp.MustCompile(`^%PDF-1\.\d\n(%.*\n)?3 0 obj\n<</Type /Page\n`)
)

func (f file) isOurDrawing() bool {
	const tail = 16 << 20 // the creator is followed only by the list of objects
	return svgStart.Match(f.head) || pdfStart.Match(f.head) && bytes.Contains(f.part(f.size-tail, tail), []byte("/Creator ("+maker+")"))
}
