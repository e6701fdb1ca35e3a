package study

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kronoscope/data"
)

// A PhotoSet is photographs to test super-resolution on.
type PhotoSet struct {
	Title  string
	Border int // pixels that the score leaves out
	Photos []Photo

	spellings []string
	howToGet  string
}

// A Photo is one of a set's, with what the paper prints for it.
type Photo struct {
	Name  string
	Paper PSNR
	Image image.Image // nil until it is found
}

// PSNR is a row of the MVGRBM paper's Table III, in dB. It is zero for other photographs.
type PSNR struct{ Bicubic, SparseCoding, MVRBM, MVGRBM float64 }

// The sets of photographs.
var (
	TableIII = &PhotoSet{
		Title: "Table III", spellings: []string{"table3", "tableIII"},
		Photos: []Photo{
			{Name: "avion", Paper: PSNR{32.5752, 34.0530, 33.4382, 34.5163}},
			{Name: "house", Paper: PSNR{30.3939, 31.5096, 31.1922, 31.8053}},
			{Name: "safari04", Paper: PSNR{34.7176, 36.3259, 35.7185, 36.3406}},
			{Name: "safari16", Paper: PSNR{36.5781, 38.3812, 37.5188, 38.5799}},
			{Name: "lena", Paper: PSNR{35.4241, 37.3995, 36.2041, 36.9283}},
			{Name: "ivytree", Paper: PSNR{30.1023, 31.5747, 31.3910, 31.5607}},
		},
		howToGet: "put the 512×512 colour images of those names (Computer Vision Group, " +
			"University of Granada) in the data folder as `sr/table3`",
	}
	Set5 = &PhotoSet{
		Title: "Set5", Border: 2, spellings: []string{"set5"},
		Photos:   []Photo{{Name: "baby"}, {Name: "bird"}, {Name: "butterfly"}, {Name: "head"}, {Name: "woman"}},
		howToGet: "put the five full-size images of Bevilacqua, Roumy, Guillemot and Alberi Morel (2012) in the data folder as `sr/set5`",
	}
)

// Find reads the set's photographs from the data folder. Any others that lie
// with them come last. The problem says why some have no image, and what to do.
func (a *PhotoSet) Find(ctx context.Context, dataDir string) (photos []Photo, problem string) {
	photos = slices.Clone(a.Photos)
	var unreadable error
	err := unpacked(locate(dataDir, a.spellings), func(folder string) error {
		return fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
				return cmp.Or(err, ctx.Err())
			}
			name := strings.TrimSuffix(entry.Name(), filepath.Ext(path))
			// The truth is often marked as such: baby_GT.bmp.
			i := slices.IndexFunc(photos, func(p Photo) bool { return spelledAs(name, []string{p.Name, p.Name + "GT", p.Name + "HR"}) })
			switch img, err := data.ReadImage(filepath.Join(folder, path)); {
			case err != nil && i >= 0:
				unreadable = err
			case err != nil || min(img.Bounds().Dx(), img.Bounds().Dy()) < leastSide:
			case i < 0:
				photos = append(photos, Photo{Name: name, Image: img})
			case photos[i].Image == nil:
				photos[i].Image = img
			}
			return ctx.Err()
		})
	})
	err = cmp.Or(err, unreadable)
	switch {
	case !slices.ContainsFunc(photos, func(p Photo) bool { return p.Image == nil }):
		return photos, ""
	case err == nil || errors.Is(err, errAbsent):
		return photos, "some photographs were not found; " + a.howToGet
	}
	return photos, err.Error()
}

const (
	leastSide    = 16 // of a photograph that is worth scoring
	mostUnpacked = 1 << 30
)

// unpacked calls use with the folder at path, or with a temporary copy of a zip archive's files.
func unpacked(path string, use func(folder string) error) error {
	if path == "" {
		return errAbsent
	}
	if info, err := os.Stat(path); err != nil {
		return err
	} else if info.IsDir() {
		return use(path)
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return fmt.Errorf("%s: photographs must be in a folder or a zip archive, so unpack it (%w)", path, err)
	}
	defer archive.Close()
	var size uint64
	for _, file := range archive.File {
		size += min(file.UncompressedSize64, mostUnpacked)
		if size >= mostUnpacked {
			return fmt.Errorf("%s holds over a gigabyte: unpack it", path)
		}
	}
	folder, err := os.MkdirTemp("", "kronoscope-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := os.CopyFS(folder, archive); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return use(folder)
}
