package ingest

import (
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/guess"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

// imageFile is an image file with its place in the data set.
type imageFile struct {
	tree.File
	size         Size
	deep         bool
	part         names.Part
	label, group string
}

// each calls do(0) to do(count-1) on several goroutines, until the reader is cancelled.
func (r *reader) each(stage string, count int, do func(i int)) error {
	var workers errgroup.Group
	var mu sync.Mutex
	next := 0
	take := func() int {
		mu.Lock()
		defer mu.Unlock()
		if next%64 == 0 && next < count {
			r.progress(stage, int64(next), int64(count))
		}
		next++
		return next - 1
	}
	// Each worker may hold a whole photograph.
	for range min(runtime.GOMAXPROCS(0), 8) {
		workers.Go(func() error {
			for i := take(); i < count && r.ctx.Err() == nil; i = take() {
				do(i)
			}
			return r.ctx.Err()
		})
	}
	return workers.Wait()
}

// decode returns an image file's luma, or in colour its red, green and blue.
func (r *reader) decode(file tree.File) (planes []picture.Plane, transparent bool, err error) {
	content, err := file.Open(r.ctx, nil)
	if err != nil {
		return nil, false, err
	}
	defer content.Close()
	header, err := picture.Read(content)
	if err != nil {
		return nil, false, err
	}
	img, err := header.Decode()
	if err != nil {
		return nil, false, err
	}
	if r.options.Colour {
		planes, transparent = picture.RGB(img)
		return planes, transparent, nil
	}
	grey, transparent := picture.Grey(img)
	return []picture.Plane{grey}, transparent, nil
}

// readPictures decodes image files straight to the working size, so that memory follows that and not theirs.
func (r *reader) readPictures(files []imageFile) ([]stack, error) {
	counts := map[Size]int{}
	for _, file := range files {
		counts[file.size]++
	}
	if err := r.chooseSize(counts); err != nil {
		return nil, err
	}
	area := r.size.area()
	length := planes(r.options.Colour) * area
	all := stack{starts: steps(len(files), length), offsets: steps(area, 1), size: r.size, name: func(i int) string { return files[i].Path }}
	if r.options.Colour {
		all.channelStep = area
	}
	var store func(at int, v float32)
	if slices.ContainsFunc(files, func(file imageFile) bool { return file.deep }) {
		pixels := make([]float32, len(files)*length)
		all.values, all.white, store = array.OfFloats(pixels), 0xffff, func(at int, v float32) { pixels[at] = v * 0xffff }
	} else {
		pixels := make([]uint8, len(files)*length)
		all.values, all.white, store = array.OfBytes(pixels), 0xff, func(at int, v float32) { pixels[at] = toByte(v) }
	}
	failures, brightest := make([]error, len(files)), make([]float32, len(files))
	err := r.each("Reading images", len(files), func(i int) {
		decoded, transparent, err := r.decode(files[i].File)
		failures[i] = err
		if err != nil {
			return
		}
		if transparent {
			r.guess("transparent parts are laid on white, or on black where the drawing itself is white")
		}
		for channel, plane := range decoded {
			brightest[i] = max(brightest[i], slices.Max(plane.Pixels))
			for j, v := range plane.Resize(r.size.Rows, r.size.Cols).Pixels {
				store(i*length+channel*area+j, v)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if peak := float64(slices.Max(brightest)); peak > 0 && peak <= 1.0/15 && r.options.Range == (guess.Span{}) {
		r.warn("the images are nearly black; --range 0..%.0f would brighten them", peak*all.white)
	}
	members := map[names.Part][]int{}
	for i, file := range files {
		all.labels, all.groups = append(all.labels, file.label), append(all.groups, file.group)
		if failures[i] != nil {
			r.drop(file.Path, failures[i].Error())
		} else {
			members[file.part] = append(members[file.part], i)
		}
	}
	return all.divide(members), nil
}

// divide makes a stack of each part's images. A part in which no image has a label is unlabelled.
func (s stack) divide(members map[names.Part][]int) []stack {
	var stacks []stack
	for _, part := range []names.Part{names.Whole, names.Train, names.Validation, names.Test} {
		if len(members[part]) == 0 {
			continue
		}
		piece := s.only(members[part])
		piece.part = part
		if !slices.ContainsFunc(piece.labels, func(label string) bool { return label != "" }) {
			piece.labels, piece.groups = nil, nil
		}
		stacks = append(stacks, piece)
	}
	return stacks
}
