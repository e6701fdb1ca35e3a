package study

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"kronoscope/data"
	"kronoscope/model/superres"
)

// A Benchmark is data that the papers train on, with their protocol for it.
type Benchmark struct {
	Name     string // in the catalogue, if it is there, and in the names of files
	Title    string
	Protocol string // in words
	Splits   int

	spellings   []string    // of its folder or archive; none if it is embedded
	source      data.Source // all but Data
	patches     data.Kind   // to draw from its photographs, if that is what it holds
	classes     int
	train, test int // images; 0 where the papers do not give both
	howToGet    string
}

// The benchmarks.
var (
	MNIST = &Benchmark{Name: "mnist", Title: "MNIST", Protocol: "its own split", Splits: 1, classes: 10}
	ETH80 = &Benchmark{
		Name: "eth80", Title: "ETH-80", Protocol: "21 random views of each object for training; 32×32, grey", Splits: 5,
		spellings: []string{"eth80", "eth80-cropped256"}, source: data.Source{Size: square(32), TrainPerGroup: 21},
		classes: 8, train: 1680, test: 1600,
		howToGet: "run `kronoscope fetch eth80`, or put it in the data folder as `eth80`",
	}
	COIL20 = &Benchmark{
		Name: "coil20", Title: "COIL-20", Protocol: "36 random views of each object for training; 32×32, grey", Splits: 5,
		spellings: []string{"coil20", "coil-20-proc"}, source: data.Source{Size: square(32), TrainPerClass: 36},
		classes: 20, train: 720, test: 720,
		howToGet: "run `kronoscope fetch coil20`, or put it in the data folder as `coil20`",
	}
	Ballet = &Benchmark{
		Name: "ballet", Title: "Ballet", Protocol: "200 random frames of each action for training; 32×32, grey", Splits: 5,
		spellings: []string{"ballet", "ballet-frames"}, source: data.Source{Size: square(32), TrainPerClass: 200}, classes: 8,
		howToGet: "get the videos of Wang and Mori (2009), " +
			"and put a folder of frames for each of their 8 actions in the data folder under `ballet`",
	}
	Train69 = &Benchmark{
		Name: "train69", Title: "Training photographs", Protocol: "random patches of 10×10", Splits: 1,
		spellings: []string{"train69", "t69"}, patches: data.SuperResolution,
		howToGet: "put the 69 training images that come with the code of Yang, Wright, " +
			"Huang and Ma (2010) in the data folder as `sr/train69`",
	}
	Train69Turned = &Benchmark{
		Name: "train69-turned", Title: "Training photographs, turned",
		Protocol: "random patches of 10×10, each turned to one orientation", Splits: 1,
		spellings: Train69.spellings, patches: data.TurnedSuperResolution, howToGet: Train69.howToGet,
	}
)

// Loaded is a benchmark as it was found.
type Loaded struct {
	*Benchmark
	Data        *data.Dataset // nil if it cannot be used
	Problem     string        // why not, and what to do
	Warnings    []string
	Train, Test int // images in a split

	fingerprint string
}

var errAbsent = errors.New("not found")

// load opens a benchmark. Only the context's end is an error: the other
// experiments go on without data that is missing or unfit.
func (o Options) load(ctx context.Context, c *Benchmark, progress data.Progress) (*Loaded, error) {
	s := &Loaded{Benchmark: c}
	d, err := o.open(ctx, c, progress)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, errAbsent):
		s.Problem = "the data was not found; " + c.howToGet
	case err != nil:
		s.Problem = err.Error()
	case len(d.All.Classes) != c.classes:
		s.Problem = fmt.Sprintf("%s has %d classes, so it is not %s, which has %d", d.Source.Data, len(d.All.Classes), c.Title, c.classes)
	default:
		s.Data, s.Warnings, s.fingerprint = d, d.Warnings, d.Fingerprint()
		train, test := d.Split(1)
		s.Train, s.Test = train.Len(), test.Len()
		if c.train > 0 && (s.Train != c.train || s.Test != c.test) {
			s.Warnings = append(s.Warnings, fmt.Sprintf("this copy gives %d training and %d test images, "+
				"and the papers have %d and %d, so the figures may not be comparable", s.Train, s.Test, c.train, c.test))
		}
	}
	return s, nil
}

func (o Options) open(ctx context.Context, c *Benchmark, progress data.Progress) (*data.Dataset, error) {
	source := c.source
	source.Data = locate(o.DataDir, c.spellings)
	if entry, err := data.Find(c.Name); source.Data == "" && err == nil && (entry.Embedded || entry.Cached) {
		source.Data = c.Name
	}
	switch {
	case source.Data == "":
		return nil, errAbsent
	case c.patches != "":
		return patches(ctx, c.patches, source.Data, progress)
	case c == MNIST:
		source.TrainPerClass = o.Scale.DigitsPerClass
	}
	return data.Open(ctx, source, progress)
}

func patches(ctx context.Context, kind data.Kind, path string, progress data.Progress) (d *data.Dataset, err error) {
	err = unpacked(path, func(folder string) error {
		d, err = superres.Patches(ctx, kind, folder, progress)
		return err
	})
	return d, err
}

// locate returns the absolute path of the folder, or else the file, that has one
// of the spellings, in dir or in its folder for super-resolution. It is empty
// if there is none.
func locate(dir string, spellings []string) string {
	if dir == "" {
		return ""
	}
	found := named(dir, spellings)
	if inner := named(dir, []string{"sr", "superres", "super-resolution"}); found == "" && inner != "" {
		found = named(inner, spellings)
	}
	return found
}

func named(dir string, spellings []string) (found string) {
	entries, _ := os.ReadDir(dir) // what cannot be listed holds nothing that we can use
	for _, entry := range entries {
		stem, extension, _ := strings.Cut(entry.Name(), ".")
		path, err := filepath.Abs(filepath.Join(dir, entry.Name()))
		switch {
		case err != nil || !spelledAs(stem, spellings):
		case extension == "":
			return path
		case found == "" && spelledAs(extension, []string{"zip", "tar", "tgz", "tar.gz", "tar.bz2", "mat", "npz"}):
			found = path
		}
	}
	return found
}
