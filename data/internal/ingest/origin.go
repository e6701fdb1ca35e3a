package ingest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

// Origin is where images come from: a file or folder, or else memory.
type Origin struct {
	Name string // for messages

	Path    string
	Classes []string // names for the labels 0, 1, ... at Path; nil keeps those of the files
	Advice  string   // added to an error in reading Path

	Images *Images     // labelled, of 8 bits, and with a test part; in place of Path
	Files  []tree.File // a folder that is part of the program; in place of Path
}

// IsLabelFile tells a value of Options.Labels that names a file.
func IsLabelFile(labels string) bool {
	info, err := os.Stat(labels)
	return err == nil && info.Mode().IsRegular() && !slices.Contains([]string{"first", "last", "none"}, labels)
}

// read returns the images of an origin: at least one.
func (r *reader) read(origin Origin) ([]stack, error) {
	stacks, err := r.readOrigin(origin)
	if err == nil {
		stacks, err = r.patchStacks(stacks)
	}
	if err == nil && countImages(stacks) == 0 {
		err = r.nothingUsable()
	}
	return stacks, inFile(origin.Name, err)
}

// inFile says which file an error is about.
func inFile(name string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is cut short")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (r *reader) readPath(name string) ([]stack, error) {
	switch info, err := os.Stat(name); {
	case err != nil:
		return nil, err
	case info.IsDir():
		files, err := tree.Folder(r.ctx, name)
		if err != nil {
			return nil, err
		}
		return r.readTree(files)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is neither an ordinary file nor a folder")
	default:
		return r.readWithTestFile(tree.OnDisk(name, info), tree.Beside(name))
	}
}

func (r *reader) readOrigin(origin Origin) ([]stack, error) {
	if origin.Images != nil {
		r.classOrder = origin.Images.Classes
		return stacksOf(origin.Images), nil
	}
	if origin.Files != nil {
		return r.readTree(origin.Files)
	}
	stacks, err := r.readPath(origin.Path)
	if err != nil && origin.Advice != "" {
		return nil, fmt.Errorf("%w; %s", err, origin.Advice)
	}
	if err == nil && origin.Classes != nil {
		r.nameClasses(stacks, origin.Classes)
	}
	return stacks, err
}

func stacksOf(images *Images) []stack {
	n, area := images.len(), images.Size.area()
	all := stack{
		values: array.OfBytes(images.Bytes), starts: steps(n, area), offsets: steps(area, 1), size: images.Size,
		white: 255, labels: pick(images.Classes, images.Labels), name: func(i int) string { return "image " + strconv.Itoa(i+1) },
	}
	order := steps(n, 1)
	return all.divide(map[names.Part][]int{names.Train: order[:images.Train], names.Test: order[images.Train:]})
}

// nameClasses puts names in place of the labels 0, 1, ... or 1, 2, ..., and reports whether they fitted.
func (r *reader) nameClasses(stacks []stack, classes []string) bool {
	lowest, highest := len(classes), 0
	for _, s := range stacks {
		for _, label := range s.labels {
			if number, err := strconv.Atoi(label); err == nil {
				lowest, highest = min(lowest, number), max(highest, number)
			} else if label != "" {
				return false
			}
		}
	}
	first := highest + 1 - len(classes) // the label of classes[0], if the last class occurs
	if lowest == 0 && first < 0 {
		first = 0
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(classes)))) == len(classes) && !slices.Contains(classes, "")
	if first < 0 || first > 1 || lowest < first || !distinct {
		return false
	}
	for _, s := range stacks {
		for i, label := range s.labels {
			if number, err := strconv.Atoi(label); err == nil {
				s.labels[i] = classes[number-first]
			}
		}
	}
	r.classOrder = classes
	return true
}
