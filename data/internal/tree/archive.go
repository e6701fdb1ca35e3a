package tree

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"kronoscope/data/internal/limit"
)

// IsArchive recognises a zip or tar file by its first bytes.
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
	content, release, err := r.Whole()
	if err != nil {
		return nil, nil, err
	}
	members, err = list(content, f.packed)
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
	backslashed := slices.ContainsFunc(archive.File, func(f *zip.File) bool { return plainBackslash.MatchString(f.Name) })
	for _, member := range archive.File {
		stored := zipName(member)
		name, wanted := memberPath(stored, backslashed)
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
		members = append(members, File{Path: name, Size: size, Garbled: !utf8.ValidString(stored), open: member.Open, packed: packed})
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
		name, wanted := memberPath(header.Name, false)
		if !wanted || header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		member := unreadable(name, errors.New("it is a link or a special file"))
		link, _ := memberPath(header.Linkname, false)
		if target, found := byPath[link]; found && header.Typeflag == tar.TypeLink {
			member = target
			member.Path = name
		} else if header.Typeflag == tar.TypeReg {
			start, _ := content.Seek(0, io.SeekCurrent)
			garbled := !utf8.ValidString(header.Name)
			member = File{Path: name, Size: header.Size, Garbled: garbled, packed: packed, open: func() (io.ReadCloser, error) {
				return io.NopCloser(io.NewSectionReader(content, start, header.Size)), nil
			}}
		}
		byPath[name] = member
		members = append(members, member)
	}
	return nil, errTooManyFiles
}

// zipName returns a member's name from Info-ZIP's Unicode Path field, if it has one that is up to date.
func zipName(member *zip.File) string {
	const unicodePath, headerBytes, prefixBytes = 0x7075, 4, 5 // the prefix is a version and the plain name's checksum
	for rest := member.Extra; len(rest) >= headerBytes; {
		end := min(len(rest), headerBytes+int(binary.LittleEndian.Uint16(rest[2:])))
		field := rest[headerBytes:end]
		if binary.LittleEndian.Uint16(rest) == unicodePath && len(field) > prefixBytes &&
			binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(member.Name)) {
			return string(field[prefixBytes:])
		}
		rest = rest[end:]
	}
	return member.Name
}

// plainBackslash cannot be the second byte of a letter, as a backslash can be in Shift JIS, GBK and Big5.
var plainBackslash = regexp.MustCompile(`[ -~]{2}\\`)

// memberPath tidies a member's name. It is only ever shown, never used to make a file.
// In one that is not UTF-8, a backslash separates folders only if the archive is known to use it so.
func memberPath(name string, backslashed bool) (clean string, wanted bool) {
	if !utf8.ValidString(name) {
		backslashed = backslashed && !strings.Contains(name, "/")
		name, _ = charmap.CodePage437.NewDecoder().String(name)
	} else {
		backslashed = true
	}
	if backslashed {
		name = strings.ReplaceAll(name, `\`, "/")
	}
	clean = path.Clean("/" + name)[1:]
	return clean, clean != "" && !slices.ContainsFunc(strings.Split(clean, "/"), clutter)
}
