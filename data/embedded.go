package data

import (
	"fmt"
	"io"
	"path"
	"sync"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/sync/errgroup"

	"kronoscope/assets"
	"kronoscope/data/internal/format/picture"
)

// embedded describes a folder of assets.Datasets. Its counts are known, so both
// parts unpack at once, straight into their final place.
type embedded struct {
	folder      string
	train, test int
}

// The side of an embedded image, and the bytes before the values in an IDX file.
const side, imagesHeader, labelsHeader = 28, 16, 8

func (e embedded) read(classes []string) (*Dataset, error) {
	pixels := make([]uint8, (e.train+e.test)*side*side)
	labels := make([]uint8, e.train+e.test)
	var files errgroup.Group
	files.Go(func() error { return e.unpack(trainImagesFile, imagesHeader, pixels[:e.train*side*side]) })
	files.Go(func() error { return e.unpack(testImagesFile, imagesHeader, pixels[e.train*side*side:]) })
	files.Go(func() error { return e.unpack(trainLabelsFile, labelsHeader, labels[:e.train]) })
	files.Go(func() error { return e.unpack(testLabelsFile, labelsHeader, labels[e.train:]) })
	if err := files.Wait(); err != nil {
		return nil, fmt.Errorf("the embedded data is damaged: %w", err)
	}
	all := &Set{Rows: side, Cols: side, Classes: classes, bytes: pixels, labels: make([]int, len(labels))}
	for i, label := range labels {
		all.labels[i] = int(label)
	}
	return &Dataset{All: all, ownTrain: e.train}, nil
}

func (e embedded) unpack(name string, header int64, dst []uint8) error {
	file, err := assets.Datasets.Open(path.Join(e.folder, name))
	if err != nil {
		return err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	if _, err := io.CopyN(io.Discard, unpacked, header); err != nil {
		return err
	}
	_, err = io.ReadFull(unpacked, dst)
	return err
}

// exampleDigits returns a few hundred upright digits, to hold others against.
var exampleDigits = sync.OnceValue(func() []picture.Plane {
	const count = 300
	set := Set{Rows: side, Cols: side, bytes: make([]uint8, count*side*side)}
	if (embedded{folder: "mnist"}).unpack(trainImagesFile, imagesHeader, set.bytes) != nil {
		return nil
	}
	digits := make([]picture.Plane, count)
	for i := range digits {
		digits[i] = picture.Plane{Rows: side, Cols: side, Pixels: make([]float32, side*side)}
		set.Image(i, digits[i].Pixels)
	}
	return digits
})
