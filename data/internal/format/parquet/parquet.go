// Package parquet reads the columns of a Parquet file as arrays: numbers, text,
// lists of numbers, and image files as Hugging Face stores them.
package parquet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"kronoscope/data/internal/array"
)

// Is recognises a Parquet file by its first bytes.
func Is(head []byte) bool { return bytes.HasPrefix(head, []byte("PAR1")) }

// Read returns an array for each column, with the rows on its first axis.
// Columns whose names differ only in their numbers become one matrix, "pixels".
func Read(content *io.SectionReader) (arrays []array.Array, err error) {
	defer func() {
		if recover() != nil { // the library trusts the schema
			arrays, err = nil, errDamaged
		}
	}()
	if err := checkSizes(content); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	classes := classNames(file)
	for _, leaf := range leaves(file.Root()) {
		c := newColumn(leaf, content.Size())
		for i, group := range file.RowGroups() {
			err := checkRuns(content, &file.Metadata().RowGroups[i].Columns[leaf.Index()].MetaData, leaf)
			if err == nil {
				err = c.read(group.ColumnChunks()[leaf.Index()])
			}
			if err != nil {
				return nil, fmt.Errorf("the column %s: %w", c.Name, err)
			}
		}
		a := c.finish()
		a.Names = classes[a.Name]
		arrays = append(arrays, a)
	}
	return joinNumbered(arrays), nil
}

// leaves returns the columns as the library decodes them.
func leaves(c *parquet.Column) (all []*parquet.Column) {
	if c.Leaf() {
		return []*parquet.Column{c}
	}
	for _, inner := range c.Columns() {
		all = append(all, leaves(inner)...)
	}
	return all
}

// classNames returns the names that Hugging Face's metadata gives to the labels in each column.
func classNames(file *parquet.File) map[string][]string {
	var metadata struct {
		Info struct {
			Features map[string]struct{ Names []string }
		}
	}
	text, _ := file.Lookup("huggingface")
	_ = json.Unmarshal([]byte(text), &metadata) // features of other forms are passed over
	classes := map[string][]string{}
	for column, feature := range metadata.Info.Features {
		classes[column] = feature.Names
	}
	return classes
}

// joinNumbered makes a matrix of columns such as pixel0, pixel1, ..., if they are most of the columns.
func joinNumbered(columns []array.Array) []array.Array {
	const fewest = 4
	if len(columns) < fewest {
		return columns
	}
	stem := func(a array.Array) string {
		return strings.Join(strings.FieldsFunc(a.Name, func(c rune) bool { return c >= '0' && c <= '9' }), "")
	}
	middle := columns[len(columns)/2]
	var pixels, others []array.Array
	for _, a := range columns {
		if a.Values != nil && len(a.Dims) == 1 && slices.Equal(a.Dims, middle.Dims) && stem(a) == stem(middle) {
			pixels = append(pixels, a)
		} else {
			others = append(others, a)
		}
	}
	if len(pixels) < max(fewest, len(others)) {
		return columns
	}
	matrix := array.Stack(pixels)
	matrix.Name, matrix.ColumnMajor = "pixels", true
	slices.Reverse(matrix.Dims)
	return append(others, matrix)
}

func number(v parquet.Value) float64 {
	switch v.Kind() {
	case parquet.Boolean:
		return float64(v.Byte())
	case parquet.Int32:
		return float64(v.Int32())
	case parquet.Int64:
		return float64(v.Int64())
	case parquet.Float:
		return float64(v.Float())
	case parquet.Double:
		return v.Double()
	}
	return math.NaN()
}

// ended turns the end of a stream into no error.
func ended(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
