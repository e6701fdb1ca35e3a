package apply

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/data/output"
)

// Save streams what write writes into a file, which appears whole or not at all.
// It suits [Job.WriteCSV] and [Job.WriteNPZ].
func Save(ctx context.Context, path string, write func(context.Context, io.Writer) error) error {
	content, sink := io.Pipe()
	written := make(chan error)
	go func() {
		buffered := bufio.NewWriterSize(sink, 1<<20) // each write to a pipe wakes another thread
		err := write(ctx, buffered)
		if err == nil {
			err = buffered.Flush()
		}
		sink.CloseWithError(err)
		written <- err
	}()
	err := data.ReplaceFile(path, content)
	content.CloseWithError(err) // so that write ends if the file fails first
	return cmp.Or(<-written, err)
}

// SavePictures writes into a folder each image's reconstruction, as a numbered PNG, and
// results.csv. A model that only classifies sorts the images themselves into a folder for each
// class. The guard is asked about every file before any is written. results.csv comes last, so
// a folder without it is unfinished.
func (j Job) SavePictures(ctx context.Context, dir string, guard *output.Guard) error {
	if err := j.Check(); err != nil {
		return err
	}
	guard.ProtectSource(j.Run.Data.Source)
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		if err := j.checkFolder(dir, guard); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return Save(ctx, filepath.Join(dir, resultsName), func(ctx context.Context, w io.Writer) error {
		table := j.newTable(w, false)
		err := j.Each(ctx, func(i int, r Result) error { return cmp.Or(ctx.Err(), j.savePicture(dir, i, r), table.add(i, r)) })
		return cmp.Or(err, table.flush())
	})
}

const resultsName = "results.csv"

// checkFolder says why the results cannot go into a folder that holds files already, if so.
func (j Job) checkFolder(dir string, guard *output.Guard) error {
	if err := guard.Check(filepath.Join(dir, resultsName), output.Results); err != nil {
		return err
	}
	if !j.Run.Shape().Reconstructs() {
		return j.clearSorted(dir, guard)
	}
	for i := range j.Images.Len() {
		if err := guard.Check(filepath.Join(dir, j.pictureName(i)), output.Picture); err != nil {
			return err
		}
	}
	return nil
}

// clearSorted removes the pictures of an unfinished sorting of these images, which another run may
// have put in other classes. A finished one may have been corrected by hand, so that needs force.
func (j Job) clearSorted(dir string, guard *output.Guard) error {
	ours := make(map[string]bool, j.Images.Len())
	for i := range j.Images.Len() {
		ours[j.pictureName(i)] = true
	}
	var earlier []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch file := filepath.Join(dir, name); {
		case err != nil, entry.IsDir(), strings.HasPrefix(entry.Name(), "."):
			return err
		case ours[entry.Name()] && strings.Count(name, "/") == 1:
			earlier = append(earlier, file)
			return guard.Check(file, output.Picture)
		case !guard.Force:
			return fmt.Errorf("%s is not empty, and %s would mix with the images that are sorted into it: choose a new folder", dir, name)
		}
		return nil
	})
	for _, file := range earlier {
		if err == nil {
			err = os.Remove(file)
		}
	}
	return err
}

// pictureName starts with the image's number, so that no two are alike and they list in order.
func (j Job) pictureName(i int) string {
	from := j.Images.File(i)
	return data.SafeName(fmt.Sprintf("%0*d_%s", len(strconv.Itoa(j.Images.Len())), i+1, strings.TrimSuffix(from, path.Ext(from)))) + ".png"
}

func (j Job) savePicture(dir string, i int, r Result) error {
	shades := r.Reconstruction
	if len(shades) == 0 {
		shades, dir = r.input, filepath.Join(dir, data.SafeName(j.Run.Data.Classes[r.Class]))
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
	}
	var content bytes.Buffer
	if err := png.Encode(&content, j.picture(shades)); err != nil {
		return err
	}
	return output.ReplacePicture(filepath.Join(dir, j.pictureName(i)), &content)
}

func (j Job) picture(shades []float32) image.Image {
	size := j.Run.Data.Image
	bounds, area := image.Rect(0, 0, size.Cols, size.Rows), size.Rows*size.Cols
	level := func(v float32) uint8 { return uint8(255*min(max(v, 0), 1) + 0.5) }
	if !j.Run.Shape().Colour {
		grey := image.NewGray(bounds)
		for at := range grey.Pix {
			grey.Pix[at] = level(shades[at])
		}
		return grey
	}
	colour, planes := image.NewNRGBA(bounds), j.shown(shades)
	for at := range area {
		copy(colour.Pix[4*at:], []uint8{level(planes[at]), level(planes[area+at]), level(planes[2*area+at]), 255})
	}
	return colour
}
