package tree

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"kronoscope/data/internal/limit"
)

// IsArchive tells a zip or tar file by its first bytes.
func IsArchive(head []byte) bool {
	return isZip(head) || len(head) > 262 && string(head[257:262]) == "ustar"
}

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

// Archive lists the members of f, whose content r is about to read, in natural
// order. They can be read, concurrently too, until release is called and r closed.
func Archive(f File, r *Reader) (members []File, release func(), err error) {
	head, _ := r.Head()
	list := listTar
	if isZip(head) {
		list = listZip
	}
	content, onDisk := r.stored.(*os.File)
	size, release := f.Size, func() {}
	if !onDisk || r.compressed {
		// Members are wanted out of order, and may not fit in memory.
		content, err = os.CreateTemp("", "kronoscope-*")
		if err != nil {
			return nil, nil, err
		}
		release = func() { _, _ = content.Close(), os.Remove(content.Name()) }
		size, err = io.Copy(content, r.Reader)
	}
	if err == nil {
		members, err = list(io.NewSectionReader(content, 0, size), f.packed)
	}
	if err != nil {
		release()
		return nil, nil, err
	}
	return sorted(members), release, nil
}

func listZip(content *io.SectionReader, packed int64) ([]File, error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("the archive is cut short or damaged: %w", err)
	}
	if len(archive.File) > limit.Items {
		return nil, errTooManyFiles
	}
	var members []File
	var total int64
	for _, member := range archive.File {
		name, wanted := memberPath(member.Name)
		if !wanted || member.FileInfo().IsDir() {
			continue
		}
		if member.Flags&1 != 0 {
			return nil, errors.New("the archive has a password: unpack it first")
		}
		// The zip reader refuses a member that outgrows its stated size.
		size := int64(min(member.UncompressedSize64, limit.UnpackedBytes+1))
		total += size
		if err := limit.Unpacked(total, packed); err != nil {
			return nil, err
		}
		members = append(members, File{Path: name, Size: size, open: member.Open, packed: packed})
	}
	return members, nil
}

func listTar(content *io.SectionReader, packed int64) ([]File, error) {
	var members []File
	byPath := map[string]File{}
	archive := tar.NewReader(content)
	for len(members) < limit.Items {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return members, nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return nil, fmt.Errorf("the archive is cut short or damaged: %w", err)
		}
		name, wanted := memberPath(header.Name)
		if !wanted || header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		member := unreadable(name, errors.New("it is a link or a special file"))
		link, _ := memberPath(header.Linkname)
		if target, found := byPath[link]; found && header.Typeflag == tar.TypeLink {
			member = target
			member.Path = name
		} else if header.Typeflag == tar.TypeReg {
			start, _ := content.Seek(0, io.SeekCurrent)
			member = File{Path: name, Size: header.Size, packed: packed, open: func() (io.ReadCloser, error) {
				return io.NopCloser(io.NewSectionReader(content, start, header.Size)), nil
			}}
		}
		byPath[name] = member
		members = append(members, member)
	}
	return nil, errTooManyFiles
}

// memberPath tidies a member's name. It is only ever shown, never used to make a file.
func memberPath(name string) (clean string, wanted bool) {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name)
	}
	clean = path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
	return clean, clean != "" && !slices.ContainsFunc(strings.Split(clean, "/"), clutter)
}
