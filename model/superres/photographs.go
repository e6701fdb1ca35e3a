package superres

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kronoscope/assets"
	"kronoscope/data"
)

// embedded stands for the embedded photographs in a run file.
const embedded = "embedded:photographs"

// mostPhotographs bounds the time that a large folder takes. Each still gives
// over fifty patches.
const mostPhotographs = 200

var readable = []string{".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".gif", ".webp", ".pbm", ".pgm", ".ppm", ".pnm"}

// photographs lists the image files to learn from.
type photographs struct {
	name, source string
	files        []string
	read         func(file string) (image.Image, error)
}

func findPhotographs(ctx context.Context, path string) (photographs, error) {
	if path == "" || path == embedded {
		files, err := fs.Glob(assets.Photos, "photos/train/*")
		return photographs{"embedded photographs", embedded, files, readEmbedded}, err
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return photographs{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return photographs{}, err
	}
	p := photographs{filepath.Base(path), path, []string{path}, data.ReadImage}
	if info.IsDir() {
		all, err := ListPhotographs(ctx, path)
		if err != nil {
			return photographs{}, err
		}
		p.files = evenly(all, mostPhotographs)
	}
	return p, nil
}

// evenly picks up to n items, from the whole length of a list.
func evenly[T any](all []T, n int) []T {
	spread := make([]T, min(len(all), n))
	for i := range spread {
		spread[i] = all[i*len(all)/len(spread)]
	}
	return spread
}

// ListPhotographs finds the image files in and below a folder, hidden ones aside.
func ListPhotographs(ctx context.Context, folder string) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && slices.Contains(readable, extensionOf(name)):
			files = append(files, filepath.Join(folder, name))
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("there is no photograph in %s: no file ends in %s", folder, strings.Join(readable, ", "))
	}
	return files, nil
}

// inputs lists the photographs that are files on disk.
func (p photographs) inputs() []string {
	if p.source == embedded {
		return nil
	}
	return p.files
}

// origin describes learning that ends now.
func (p photographs) origin(kind fileKind, warnings []string, seed uint64, began time.Time) origin {
	return origin{kind.format, p.name, p.source, warnings, seed, time.Since(began).Seconds(), p.inputs()}
}

var errFlat = errors.New("the photographs are flat, and have no detail")

// luma reads one photograph as the model learns from it.
func (p photographs) luma(file string) (plane, error) {
	img, err := p.read(file)
	if err != nil {
		return plane{}, err
	}
	if size := img.Bounds().Size(); min(size.X, size.Y) < leastSide {
		return plane{}, fmt.Errorf("%s: it is %d×%d, and a patch needs %d×%[4]d", file, size.X, size.Y, leastSide)
	}
	return lumaOf(img).even().quantise(), nil
}

func readEmbedded(file string) (image.Image, error) {
	content, err := assets.Photos.Open(file)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return png.Decode(content)
}

// Photograph returns an embedded photograph to show a model on. [Patches] never
// draws from it.
func Photograph() (image.Image, error) { return readEmbedded("photos/astronaut.png") }
