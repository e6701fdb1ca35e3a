package apply

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"kronoscope/data"
	"kronoscope/data/npz"
)

// WriteCSV writes a row for each image: file and, as far as there are any, label,
// predicted, probability, error, free_energy, p_CLASS for each class and feature_K_L for each unit.
func (j Job) WriteCSV(ctx context.Context, w io.Writer) error {
	if err := j.Check(); err != nil {
		return err
	}
	table := j.newTable(w, true)
	if err := j.Each(ctx, table.add); err != nil {
		return err
	}
	return table.flush()
}

// table writes the rows of a CSV file as they come.
type table struct {
	Job
	file    *csv.Writer
	columns []column
	row     []string
}

// column is one or more columns of the CSV. It appends their cells to a row.
type column struct {
	headings []string
	cells    func(row []string, i int, r Result) []string
}

func single(heading string, cell func(i int, r Result) string) column {
	return column{[]string{heading}, func(row []string, i int, r Result) []string { return append(row, cell(i, r)) }}
}

func several(headings []string, values func(Result) []float32) column {
	return column{headings, func(row []string, _ int, r Result) []string {
		for _, v := range values(r) {
			row = append(row, number(float64(v)))
		}
		return row
	}}
}

func number(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return strconv.FormatFloat(v, 'g', -1, 32)
}

func (j Job) newTable(w io.Writer, withFeatures bool) *table {
	shape, names := j.Run.Shape(), j.Run.Data.Classes
	t := &table{Job: j, file: csv.NewWriter(w)}
	add := func(has bool, c column) {
		if has {
			t.columns, t.row = append(t.columns, c), append(t.row, c.headings...)
		}
	}
	var classHeadings, unitHeadings []string
	for _, name := range names {
		classHeadings = append(classHeadings, "p_"+name)
	}
	for unit := range shape.Hidden.Rows * shape.Hidden.Cols {
		unitHeadings = append(unitHeadings, fmt.Sprintf("feature_%d_%d", unit/shape.Hidden.Cols+1, unit%shape.Hidden.Cols+1))
	}
	add(true, single("file", func(i int, _ Result) string { return data.SpreadsheetText(j.Images.File(i)) }))
	add(j.Images.Classes != nil, single("label", func(i int, _ Result) string {
		return data.SpreadsheetText(j.Images.Class(i))
	}))
	add(j.Predicts(), single("predicted", func(_ int, r Result) string { return data.SpreadsheetText(names[r.Class]) }))
	add(shape.Predicts(), single("probability", func(_ int, r Result) string { return number(float64(r.Probabilities[r.Class])) }))
	add(shape.Reconstructs(), single("error", func(_ int, r Result) string { return number(r.Error) }))
	add(shape.Generates(), single("free_energy", func(_ int, r Result) string { return number(r.FreeEnergy) }))
	add(shape.Predicts(), several(classHeadings, func(r Result) []float32 { return r.Probabilities }))
	add(withFeatures, several(unitHeadings, func(r Result) []float32 { return r.Features }))
	_ = t.file.Write(t.row) // a failure lasts, and flush reports it
	return t
}

func (t *table) add(i int, r Result) error {
	t.row = t.row[:0]
	for _, c := range t.columns {
		t.row = c.cells(t.row, i, r)
	}
	return t.file.Write(t.row)
}

func (t *table) flush() error {
	t.file.Flush()
	return t.file.Error()
}

// WriteNPZ writes, for numpy.load, whichever the model has of predicted (names), probabilities
// (in the order of classes), features (N×K×L), reconstruction, error and free_energy; and files,
// y, classes, is_train, is_validation and is_test, as [data.Parts.WriteNPZ] has them.
// An archive holds one array after another, so each takes its own pass through the images.
func (j Job) WriteNPZ(ctx context.Context, w io.Writer) error {
	if err := j.Check(); err != nil {
		return err
	}
	archive, n, shape := zip.NewWriter(w), j.Images.Len(), j.Run.Shape()
	if err := j.writeTexts(ctx, archive); err != nil {
		return err
	}
	if err := j.writeTruth(ctx, archive); err != nil {
		return err
	}
	image := []int{shape.Image.Rows, shape.Image.Cols}
	if shape.Colour {
		image = append(image, 3)
	}
	for _, a := range []struct {
		name  string
		has   bool
		from  quantities
		shape []int
		fill  func(row []float32, r Result)
	}{
		{"probabilities", shape.Predicts(), classes, []int{shape.Classes}, func(row []float32, r Result) { copy(row, r.Probabilities) }},
		{"features", true, features, []int{shape.Hidden.Rows, shape.Hidden.Cols}, func(row []float32, r Result) { copy(row, r.Features) }},
		{
			"reconstruction", shape.Reconstructs(), reconstructions, image,
			func(row []float32, r Result) { j.interleave(row, r.Reconstruction) },
		},
		{"error", shape.Reconstructs(), reconstructions, nil, func(row []float32, r Result) { row[0] = float32(r.Error) }},
		{"free_energy", shape.Generates(), freeEnergies, nil, func(row []float32, r Result) { row[0] = float32(r.FreeEnergy) }},
	} {
		if !a.has {
			continue
		}
		c := j.newCursor("Writing "+a.name, a.from)
		err := npz.WriteRows(archive, a.name, slices.Concat([]int{n}, a.shape), func(i int, row []float32) error {
			r, err := c.at(ctx, i)
			a.fill(row, r)
			return err
		})
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func (j Job) writeTexts(ctx context.Context, archive *zip.Writer) error {
	n, names, longest := j.Images.Len(), j.Run.Data.Classes, 0
	for i := range n {
		longest = max(longest, len(j.Images.File(i)))
	}
	err := npz.WriteStringRows(archive, "files", n, longest, func(i int) (string, error) { return j.Images.File(i), ctx.Err() })
	if err != nil || !j.Predicts() {
		return err
	}
	c := j.newCursor("Writing predicted", classes)
	longest = len(slices.MaxFunc(names, func(a, b string) int { return len(a) - len(b) }))
	return npz.WriteStringRows(archive, "predicted", n, longest, func(i int) (string, error) {
		r, err := c.at(ctx, i)
		return names[r.Class], err
	})
}

// writeTruth writes what is known of the images without the model: their split and their labels.
func (j Job) writeTruth(ctx context.Context, archive *zip.Writer) error {
	s, err := j.split(ctx)
	if err != nil {
		return err
	}
	each, names := []int{j.Images.Len()}, j.classNames()
	err = cmp.Or(
		npz.Write(archive, "is_train", each, s.train),
		npz.Write(archive, "is_validation", each, s.validation),
		npz.Write(archive, "is_test", each, s.test),
	)
	if err != nil || names == nil {
		return err
	}
	if err := npz.WriteStrings(archive, "classes", names); err != nil || j.Images.Classes == nil {
		return err
	}
	numbers := map[string]int64{"": data.NoLabel}
	for i, name := range names {
		numbers[name] = int64(i)
	}
	return npz.WriteRows(archive, "y", each, func(i int, y []int64) error {
		y[0] = numbers[j.Images.Class(i)]
		return nil
	})
}

// classNames lists the images' classes. A classifier's own come first, so that the list names its probabilities too.
func (j Job) classNames() []string {
	own, theirs := j.Run.Data.Classes, j.Images.Classes
	if !j.Run.Shape().Predicts() && (theirs != nil || !j.Predicts()) {
		return theirs
	}
	others := slices.DeleteFunc(slices.Clone(theirs), func(name string) bool { return slices.Contains(own, name) })
	return slices.Concat(own, others)
}

// interleave writes an image pixel by pixel, each with its red, green and blue if it has those.
func (j Job) interleave(dst, image []float32) {
	layers := max(j.Run.Shape().Channels, 1)
	area := len(image) / layers
	if layers == 1 {
		copy(dst, image)
		return
	}
	for at, v := range j.shown(image) {
		dst[at%area*layers+at/area] = v
	}
}
