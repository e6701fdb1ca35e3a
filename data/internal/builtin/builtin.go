// Package builtin has the data sets that are part of the program: it unpacks some, and makes others by rule.
package builtin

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

// The names of the files of MNIST, and of the sets that are modelled on it.
const (
	TrainImages = "train-images-idx3-ubyte.gz"
	TrainLabels = "train-labels-idx1-ubyte.gz"
	TestImages  = "t10k-images-idx3-ubyte.gz"
	TestLabels  = "t10k-labels-idx1-ubyte.gz"
)

// Images are labelled images of 8 bits, one after another.
type Images struct {
	Pixels []uint8
	Labels []int
	Train  int // so many come before the test part
}

// Set describes a folder of assets.Datasets. Its counts are known, so both
// parts unpack at once, straight into their final place.
type Set struct {
	folder      string
	train, test int
}

// The embedded sets.
var (
	MNIST   = Set{"mnist", 60000, 10000}
	Fashion = Set{"fashion", 8000, 2000}
)

// The side of an embedded image, and the bytes before the values in an IDX file.
const side, imagesHeader, labelsHeader = 28, 16, 8

// Unpack returns all of the set's images.
func (e Set) Unpack() (Images, error) {
	pixels := make([]uint8, (e.train+e.test)*side*side)
	labels := make([]uint8, e.train+e.test)
	var files errgroup.Group
	files.Go(func() error { return e.unpack(TrainImages, imagesHeader, pixels[:e.train*side*side]) })
	files.Go(func() error { return e.unpack(TestImages, imagesHeader, pixels[e.train*side*side:]) })
	files.Go(func() error { return e.unpack(TrainLabels, labelsHeader, labels[:e.train]) })
	files.Go(func() error { return e.unpack(TestLabels, labelsHeader, labels[e.train:]) })
	if err := files.Wait(); err != nil {
		return Images{}, fmt.Errorf("the embedded data is damaged: %w", err)
	}
	classes := make([]int, len(labels))
	for i, label := range labels {
		classes[i] = int(label)
	}
	return Images{pixels, classes, e.train}, nil
}

func (e Set) unpack(name string, header int64, dst []uint8) error {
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

// Upright returns a few hundred digits, and as many clothes, to compare other images with.
var Upright = sync.OnceValues(func() (digits, clothes []picture.Plane) { return MNIST.first(), Fashion.first() })

func (e Set) first() []picture.Plane {
	const count, area = 300, side * side
	pixels := make([]uint8, count*area)
	if err := e.unpack(TrainImages, imagesHeader, pixels); err != nil {
		return nil
	}
	images := make([]picture.Plane, count)
	for i := range images {
		images[i] = picture.Plane{Rows: side, Cols: side, Pixels: make([]float32, area)}
		for j, b := range pixels[i*area : (i+1)*area] {
			images[i].Pixels[j] = float32(b) / 255
		}
	}
	return images
}
