package data

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/npy"
	"kronoscope/data/internal/ingest"
	"kronoscope/data/internal/limit"
)

var errNotExport = errors.New("it is not what inspect --export writes")

// ErrInexactExport is in the error of [OpenExport] for a file that no fingerprint can vouch for.
var ErrInexactExport = errors.New("an export changes the last bits of colours that are not of 8 or 16 bits, " +
	"so it cannot be checked against the run; eval --test still measures the run on all its images")

// OpenExport returns the data that src gave in release 0.1, from the file that its inspect --export wrote of the unwhitened
// images. Nothing is guessed: what that file does not say is whatever gives the data's fingerprint, and if nothing does, it is an error.
func OpenExport(ctx context.Context, path string, src Source, fingerprint string, progress Progress) (*Dataset, error) {
	progress.report("Reading "+filepath.Base(path), 0, 0)
	stored, err := readExport(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if stored.Groups == nil && src.TrainPerGroup > 0 { // the earliest exports have none
		if now, err := read(ctx, src, false, progress); err == nil && slices.Equal(now.Labels, stored.Labels) {
			stored.Groups, stored.GroupNames = now.Groups, now.GroupNames
		}
	}
	inexact := stored.Colour && stored.Files != nil &&
		slices.ContainsFunc(stored.Floats, func(v float32) bool { return math.Abs(float64(v-toSixteenBits(v))) > 1e-6 })
	if inexact {
		return nil, fmt.Errorf("%s: %w", path, ErrInexactExport)
	}
	for images := range originals(*stored) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		all := setOf(&images)
		ownTrain, found := all.ownTrainOf(strings.TrimSuffix(fingerprint, whitenedMark))
		if !found {
			continue
		}
		d := &Dataset{Name: filepath.Base(path), Source: src, All: all, Inputs: []string{resolve(path)}, ownTrain: ownTrain, splits: new(splitCache)}
		d.settleKind()
		if err = d.checkSplit(); err == nil && src.Whiten {
			err = d.whiten(ctx, progress)
		}
		if err != nil {
			return nil, err
		}
		return d, nil
	}
	return nil, fmt.Errorf("%s holds other images or labels than those of the fingerprint %s", path, fingerprint)
}

// originals yields what may have been exported as these floats. A fingerprint tells bytes from floats. And
// floats in colour went to Y, Cb and Cr and back, which spoils their last bits unless they lie on 8- or 16-bit levels.
func originals(stored ingest.Images) iter.Seq[ingest.Images] {
	return func(yield func(ingest.Images) bool) {
		narrow := stored
		narrow.Floats, narrow.Bytes = nil, make([]uint8, len(stored.Floats))
		for i, v := range stored.Floats {
			narrow.Bytes[i] = uint8(math.Round(float64(v) * math.MaxUint8))
		}
		if !yield(narrow) {
			return
		}
		for i := 0; stored.Colour && i < len(stored.Floats); i++ {
			stored.Floats[i] = toSixteenBits(stored.Floats[i])
		}
		yield(stored)
	}
}

func toSixteenBits(v float32) float32 {
	return float32(math.Round(float64(v)*math.MaxUint16)) / math.MaxUint16
}

// readExport is the inverse of [Parts.WriteNPZ], but for the split.
func readExport(path string) (*ingest.Images, error) {
	arrays, err := readExportedArrays(path)
	if err != nil {
		return nil, err
	}
	X, y, classes := arrays["X"], arrays["y"], arrays["classes"].Text
	colour := len(X.Dims) == 4 && X.Dims[3] == colourChannels
	if len(X.Dims) != 3 && !colour || X.Values == nil || X.ColumnMajor || X.Count() == 0 {
		return nil, errNotExport
	}
	if err := limit.Fits(9 * int64(X.Count())); err != nil { // as read, as floats and as bytes
		return nil, fmt.Errorf("it %w", err)
	}
	count, size := X.Dims[0], ingest.Size{Rows: X.Dims[1], Cols: X.Dims[2]}
	images := &ingest.Images{Size: size, Colour: colour, Floats: make([]float32, X.Count())}
	area := size.Rows * size.Cols
	channels := X.Count() / count / area
	for k := range images.Floats {
		plane, pixel := k/area, k%area
		images.Floats[k] = float32(X.Values.At((plane/channels*area+pixel)*channels + plane%channels))
	}
	if files := arrays["files"].Text; len(files) == count {
		images.Files = files
	}
	if y.Values == nil {
		return images, nil
	}
	for i := range y.Values.Len() {
		images.Labels = append(images.Labels, int(y.Values.At(i)))
	}
	if len(images.Labels) != count || slices.Min(images.Labels) < 0 || slices.Max(images.Labels) >= len(classes) {
		return nil, errNotExport
	}
	images.Classes = classes
	if groups := arrays["groups"].Text; len(groups) == count {
		images.Groups, images.GroupNames = numberGroups(groups, len(classes))
	}
	return images, nil
}

func readExportedArrays(path string) (map[string]array.Array, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	arrays := map[string]array.Array{}
	for _, member := range archive.File {
		name := strings.TrimSuffix(member.Name, ".npy")
		if !slices.Contains([]string{"X", "y", "classes", "groups", "files"}, name) {
			continue
		}
		content, err := member.Open()
		if err = cmp.Or(err, limit.Unpacked(int64(member.UncompressedSize64), int64(member.CompressedSize64))); err != nil {
			return nil, err
		}
		read, err := npy.Read(content)
		if err = errors.Join(err, content.Close()); err != nil {
			return nil, fmt.Errorf("array %s: %w", name, err)
		}
		arrays[name] = read[0]
	}
	return arrays, nil
}

// numberGroups numbers the images' groups in the order met. There are none if each class is one.
func numberGroups(ofImages []string, classes int) (groups []int, names []string) {
	index := map[string]int{}
	for _, name := range ofImages {
		if _, known := index[name]; !known {
			index[name], names = len(names), append(names, name)
		}
		groups = append(groups, index[name])
	}
	if len(names) == classes {
		return nil, nil
	}
	return groups, names
}
