package parquet

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/limit"
)

// column gathers the values of one leaf of the schema.
type column struct {
	array.Array
	binary bool
	blobs  [][]byte

	// For the rows and for each level of lists in them: how far the current one has come. Dims has the longest.
	place []int
	count int

	budget           limit.Budget
	given, fileBytes int64
}

func newColumn(leaf *parquet.Column, fileBytes int64) *column {
	path := leaf.Path()
	// Lists are stored as name.list.element, and images as name.bytes.
	inner := slices.DeleteFunc(slices.Clone(path[1:]), func(step string) bool {
		return slices.Contains([]string{"list", "element", "item", "bytes"}, step)
	})
	c := &column{place: make([]int, 1+leaf.MaxRepetitionLevel()), fileBytes: fileBytes}
	c.Name, c.Dims = strings.Join(append(path[:1:1], inner...), "."), make([]int, len(c.place))
	switch leaf.Type().Kind() {
	case parquet.ByteArray:
		c.binary = true
	case parquet.Int96, parquet.FixedLenByteArray:
		c.Other = "dates, decimals or half floats"
	default:
		c.Values = &array.Values{}
	}
	return c
}

func (c *column) read(chunk parquet.ColumnChunk) error {
	pages := chunk.Pages()
	defer pages.Close()
	buffer := make([]parquet.Value, 1024)
	for c.Other == "" {
		page, err := pages.ReadPage()
		if err != nil {
			return ended(err)
		}
		for values := page.Values(); err == nil; {
			var n int
			n, err = values.ReadValues(buffer)
			err = cmp.Or(c.add(buffer[:n]), err)
		}
		parquet.Release(page)
		if ended(err) != nil {
			return err
		}
	}
	return nil
}

func (c *column) add(values []parquet.Value) error {
	var numbers []float64
	for _, v := range values {
		level := v.RepetitionLevel()
		c.place[level]++
		for inner := level; inner < len(c.place); inner++ {
			if inner > level {
				c.place[inner] = 1
			}
			c.Dims[inner] = max(c.Dims[inner], c.place[inner])
		}
		if !c.binary {
			numbers = append(numbers, number(v))
			continue
		}
		// A dictionary can give one long value many times.
		c.given += int64(len(v.ByteArray()))
		if err := cmp.Or(limit.Unpacked(c.given, c.fileBytes), c.budget.Take(0, 1)); err != nil {
			return err
		}
		c.blobs = append(c.blobs, bytes.Clone(v.ByteArray()))
	}
	c.count += len(values)
	if !c.binary {
		c.Values.Append(numbers)
	}
	return c.budget.Take(len(numbers), 0)
}

func (c *column) finish() array.Array {
	switch full, err := limit.Count(c.Dims); {
	case c.Other != "":
	case err != nil || full != c.count:
		c.Values, c.Other = nil, "lists of unequal lengths"
	case slices.ContainsFunc(c.blobs, picture.Is):
		c.Files = c.blobs
	default:
		for _, blob := range c.blobs {
			c.Text = append(c.Text, strings.ToValidUTF8(string(blob), "?"))
		}
	}
	return c.Array
}
