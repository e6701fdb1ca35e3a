// Package tree presents folders, zip files and tar files alike, as lists of files.
package tree

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/klauspost/compress/gzip"

	"kronoscope/data/internal/limit"
)

// File is a file on disk or in an archive.
type File struct {
	Path string // with slashes, from the root of its tree
	Size int64  // as stored, which may be gzipped

	Garbled bool // its name was not in UTF-8, and is shown in the IBM PC's letters

	open   func() (io.ReadCloser, error)
	onDisk string // its path there; "" in an archive
	packed int64  // the size of the file on disk that it comes from
}

// OnDisk returns the file at name, whose details are info.
func OnDisk(name string, info fs.FileInfo) File {
	open := func() (io.ReadCloser, error) { return os.Open(name) }
	return File{Path: filepath.Base(name), Size: info.Size(), open: open, onDisk: name, packed: info.Size()}
}

// InMemory returns a file with the given content.
func InMemory(name string, content []byte) File {
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
	return File{Path: name, Size: int64(len(content)), open: open, packed: int64(len(content))}
}

// Embedded lists the files of one folder of a file system.
func Embedded(fsys fs.FS, folder string) ([]File, error) {
	entries, err := fs.ReadDir(fsys, folder)
	if err != nil {
		return nil, err
	}
	files := make([]File, len(entries))
	for i, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			return nil, err
		}
		open := func() (io.ReadCloser, error) { return fsys.Open(path.Join(folder, entry.Name())) }
		files[i] = File{Path: entry.Name(), Size: info.Size(), open: open, packed: info.Size()}
	}
	return files, nil
}

// Name returns the last element of the path.
func (f File) Name() string { return path.Base(f.Path) }

// Reader reads a file's content, unpacked if it was stored with gzip or bzip2.
type Reader struct {
	*bufio.Reader
	stored     io.ReadCloser
	storedSize int64
	compressed bool
}

// Length returns the size of the content, or 0 if only unpacking it would tell.
func (r *Reader) Length() int64 {
	if r.compressed {
		return 0
	}
	return r.storedSize
}

// Whole returns the content, none of which has been read, for reading out of order
// until release is called and r closed. What is packed goes to a temporary file first.
func (r *Reader) Whole() (content *io.SectionReader, release func(), err error) {
	if file, onDisk := r.stored.(*os.File); onDisk && !r.compressed {
		return io.NewSectionReader(file, 0, r.storedSize), func() {}, nil
	}
	file, err := os.CreateTemp("", "kronoscope-*")
	if err != nil {
		return nil, nil, err
	}
	_ = os.Remove(file.Name()) // removed at once, so that a killed process leaves nothing; Windows refuses while it is open
	release = func() { _, _ = file.Close(), os.Remove(file.Name()) }
	size, err := io.Copy(file, r.Reader)
	if err != nil {
		release()
		return nil, nil, err
	}
	return io.NewSectionReader(file, 0, size), release, nil
}

// Close releases the file.
func (r *Reader) Close() error { return r.stored.Close() }

// headBytes is how much of a file Head returns.
const headBytes = 4096

// Head returns the start of the content, without consuming it.
func (r *Reader) Head() ([]byte, error) {
	head, err := r.Peek(headBytes)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return head, err
}

// Open starts to read the file, until ctx ends. If report is not nil, it is told how many stored bytes have been read.
func (f File) Open(ctx context.Context, report func(done int64)) (*Reader, error) {
	stored, err := f.open()
	if err != nil {
		return nil, err
	}
	logOpened(ctx, f.onDisk)
	r := &Reader{stored: stored, storedSize: f.Size}
	r.Reader = bufio.NewReaderSize(&watched{Reader: stored, check: func(done int64) error {
		if report != nil {
			report(done)
		}
		return ctx.Err()
	}}, headBytes)
	// Browsers sometimes gzip a .gz file again.
	for range limit.ArchiveDepth {
		var unpacked io.Reader
		switch magic, _ := r.Peek(10); {
		case bytes.HasPrefix(magic, []byte("\x1f\x8b\x08")):
			unpacked, err = gzip.NewReader(r.Reader)
			if err != nil {
				return nil, errors.Join(fmt.Errorf("damaged gzip data: %w", err), stored.Close())
			}
		case bytes.HasPrefix(magic, []byte("BZh")) && bytes.HasSuffix(magic, []byte("1AY&SY")):
			unpacked = bzip2.NewReader(r.Reader)
		default:
			return r, nil
		}
		r.compressed = true
		r.Reader = bufio.NewReaderSize(guard(ctx, unpacked, f.packed), headBytes)
	}
	return nil, errors.Join(fmt.Errorf("it is compressed %d times over, which is the limit", limit.ArchiveDepth), stored.Close())
}

// guard stops r when ctx ends, or when it has given too much for packed bytes of input.
func guard(ctx context.Context, r io.Reader, packed int64) io.Reader {
	return &watched{Reader: r, check: func(done int64) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return limit.Unpacked(done, packed)
	}}
}

// watched is a reader that asks check before each read. Its first error stays.
type watched struct {
	io.Reader
	check func(done int64) error
	done  int64
	err   error
}

func (w *watched) Read(p []byte) (n int, _ error) {
	if w.err == nil {
		w.err = w.check(w.done)
	}
	if w.err == nil {
		n, w.err = w.Reader.Read(p)
		w.done += int64(n)
	}
	return n, w.err
}
