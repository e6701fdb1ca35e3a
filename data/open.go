package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

// Open reads the data that src names. It never downloads anything.
//
// A catalogue name wins over a file or folder of that name, unless it has yet
// to be fetched; write ./mnist for the folder.
func Open(ctx context.Context, src Source, progress Progress) (*Dataset, error) {
	if err := cmp.Or(ctx.Err(), src.Validate()); err != nil {
		return nil, err
	}
	src.Data = resolve(cmp.Or(src.Data, "mnist"))
	if src.Test != "" {
		src.Test = resolve(src.Test)
	}
	if isFile(src.Labels) {
		src.Labels = resolve(src.Labels)
	}
	name := filepath.Base(src.Data)
	l, listed := lookUp(src.Data)
	if listed {
		name, src = l.Title, l.withProtocol(src)
	}
	r := &reader{ctx: ctx, src: src, progress: progress}
	d, err := r.open(l)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	d.Name, d.Source, d.Guesses, d.Warnings = name, src, r.guesses, r.warnings
	if err := d.checkSplit(); err != nil {
		return nil, err
	}
	return d, nil
}

// resolve returns a catalogue name or an absolute path.
func resolve(name string) string {
	_, err := os.Stat(name)
	if l, listed := lookUp(name); listed && (l.Embedded || l.cached() || err != nil) {
		return l.Name
	}
	if absolute, err := filepath.Abs(name); err == nil {
		return absolute
	}
	return name
}

// isFile tells a value of Source.Labels that names a file.
func isFile(labels string) bool {
	info, err := os.Stat(labels)
	return err == nil && info.Mode().IsRegular() && !slices.Contains([]string{"first", "last", "none"}, labels)
}

func (l listing) withProtocol(src Source) Source {
	src.Size = cmp.Or(src.Size, l.protocol.Size)
	if src.Test == "" && src.TrainPerClass == 0 && src.TrainPerGroup == 0 && src.TestShare == 0 {
		src.TrainPerClass, src.TrainPerGroup = l.protocol.TrainPerClass, l.protocol.TrainPerGroup
	}
	return src
}

func (r *reader) open(l listing) (*Dataset, error) {
	src := r.src
	src.TrainPerClass, src.TrainPerGroup, src.TestShare = 0, 0, 0
	if l.Embedded && src == (Source{Data: l.Name}) {
		r.progress.report("Unpacking "+l.Title, 0, 0)
		return l.embedded.read(l.classes)
	}
	stacks, err := r.read(src.Data)
	if err == nil && src.Test != "" {
		stacks, err = r.replaceTest(stacks)
	}
	if err != nil {
		return nil, err
	}
	d, err := r.assemble(stacks)
	return d, about(src.Data, err)
}

// replaceTest reads Source.Test and makes it the only test part.
func (r *reader) replaceTest(stacks []stack) ([]stack, error) {
	isTest := func(s stack) bool { return s.part == names.Test }
	if hasPart(stacks, names.Train) && hasPart(stacks, names.Test) {
		r.guess("--test takes the place of the data's own test part")
		stacks = slices.DeleteFunc(stacks, isTest)
	}
	if err := r.settleSize(sizeCounts(stacks)); err != nil {
		return nil, err
	}
	if isFile(r.src.Labels) {
		r.src.Labels = "" // they are the training images' labels
	}
	test, err := r.read(r.src.Test)
	if err != nil {
		return nil, err
	}
	if hasPart(test, names.Test) {
		test = slices.DeleteFunc(test, func(s stack) bool { return !isTest(s) })
	}
	return slices.Concat(asPart(stacks, names.Train), asPart(test, names.Test)), nil
}

func asPart(stacks []stack, part names.Part) []stack {
	for i := range stacks {
		stacks[i].part = part
	}
	return stacks
}

// read returns the images of a catalogue name or a path: at least one, and none left in a validation part.
func (r *reader) read(name string) (stacks []stack, err error) {
	if l, listed := lookUp(name); listed {
		stacks, err = r.readListed(l)
	} else {
		stacks, err = r.readPath(name)
	}
	if err == nil && countImages(stacks) == 0 {
		err = r.nothingUsable()
	}
	r.settleValidation(stacks)
	return stacks, about(name, err)
}

// about says which file an error is about.
func about(name string, err error) error {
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
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w, and the catalogue has only %s", fs.ErrNotExist, catalogueNames())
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

func (r *reader) readListed(l listing) ([]stack, error) {
	if l.Embedded {
		d, err := l.embedded.read(l.classes)
		if err != nil {
			return nil, err
		}
		r.classOrder = l.classes
		n, area := d.All.Len(), l.Size.area()
		all := stack{
			values: array.OfBytes(d.All.bytes), starts: steps(n, area), offsets: steps(area, 1), size: l.Size,
			white: 255, labels: pick(l.classes, d.All.labels), name: func(i int) string { return "image " + strconv.Itoa(i+1) },
		}
		order := steps(n, 1)
		return all.divide(map[names.Part][]int{names.Train: order[:d.ownTrain], names.Test: order[d.ownTrain:]}), nil
	}
	folder, err := l.folder()
	if err != nil || !l.cached() {
		return nil, fmt.Errorf("%s has not been downloaded: run \"kronoscope fetch %s\"", l.Title, l.Name)
	}
	stacks, err := r.readPath(filepath.Join(folder, l.files[0].name))
	if err != nil {
		return nil, fmt.Errorf("%w; \"kronoscope fetch %s\" mends the copy in %s", err, l.Name, folder)
	}
	r.nameClasses(stacks, l.classes)
	return stacks, nil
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
