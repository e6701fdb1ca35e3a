package pickle

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/nlpodyssey/gopickle/types"

	"kronoscope/data/internal/array"
	"kronoscope/data/internal/format/picture"
	"kronoscope/data/internal/limit"
)

// collector turns Python's values into arrays. A small pickle can refer to one value many times,
// so everything that is made counts against the limits.
type collector struct {
	arrays        []array.Array
	unnamed       int
	budget        limit.Budget
	stored, given int64 // bytes of the pickle, and bytes and numbers made of it
}

func (c *collector) spend(count int) error {
	c.given += int64(count)
	return limit.Unpacked(c.given, c.stored)
}

// maxParts is how many lists or arrays of unlike shapes are still taken for variables, and not for images.
const maxParts = 6

func (c *collector) collect(value any, name string, depth int) error {
	if depth > limit.Depth {
		return errTooDeep
	}
	if n, ok := value.(*ndarray); ok && len(n.dims) == 0 && len(itemsOf(n.content)) == 1 { // NumPy's wrapping of one object
		value = itemsOf(n.content)[0]
	}
	if err := cmp.Or(c.budget.Take(0, 1), c.spend(len(itemsOf(value)))); err != nil {
		return err
	}
	parts, isDict := entriesOf(value)
	if !isDict {
		parts, isDict = entriesOfAll(itemsOf(value))
	}
	if !isDict {
		a, err := c.convert(value, depth)
		if err == nil {
			c.add(a, name)
		}
		return err
	}
	for _, part := range parts {
		if err := c.collect(part.Value, joined(name, keyText(part.Key)), depth+1); err != nil {
			return err
		}
	}
	return nil
}

// add keeps an array, or else each part of a tuple such as (X, y) and each column of a list of such pairs.
func (c *collector) add(a array.Array, name string) {
	parts := columns(a)
	if parts == nil && len(a.Cells) <= maxParts && slices.ContainsFunc(a.Cells, isPart) {
		parts = a.Cells
	}
	for i, part := range parts {
		partName := ""
		if name != "" {
			partName = joined(name, strconv.Itoa(i))
		}
		c.add(part, partName)
	}
	if parts != nil {
		return
	}
	a.Name = name
	if name == "" {
		a.Name = "arr_" + strconv.Itoa(c.unnamed)
		c.unnamed++
	}
	c.arrays = append(c.arrays, a)
}

// isPart reports whether an item of a list is a variable of its own, and not one of many images.
func isPart(a array.Array) bool { return a.Values == nil || len(a.Dims) != 2 }

// columns returns the firsts and the seconds of a long list of pairs, or else nil.
func columns(list array.Array) []array.Array {
	if len(list.Cells) <= maxParts || slices.ContainsFunc(list.Cells, func(pair array.Array) bool { return len(pair.Cells) != 2 }) {
		return nil
	}
	var firsts, seconds []array.Array
	for _, pair := range list.Cells {
		firsts, seconds = append(firsts, pair.Cells[0]), append(seconds, pair.Cells[1])
	}
	return []array.Array{stacked(firsts), stacked(seconds)}
}

func joined(outer, inner string) string { return strings.TrimPrefix(outer+"."+inner, ".") }

func keyText(key any) string {
	if number, ok := key.(int); ok {
		return strconv.Itoa(number)
	}
	return text(bytesOf(key))
}

func text(b []byte) string {
	const longest = 255
	return strings.ToValidUTF8(string(b[:min(len(b), longest)]), "?")
}

// entriesOf returns the entries of a dictionary.
func entriesOf(value any) (entries []types.DictEntry, found bool) {
	switch v := value.(type) {
	case *types.Dict:
		return *v, true
	case dictionary:
		return *v.Dict, true
	case *types.OrderedDict:
		for e := v.List.Front(); e != nil; e = e.Next() {
			entry := e.Value.(*types.OrderedDictEntry)
			entries = append(entries, types.DictEntry{Key: entry.Key, Value: entry.Value})
		}
		return entries, true
	}
	return nil, false
}

// entriesOfAll makes one dictionary of a list of them: a few are numbered, and many give a list under each key.
func entriesOfAll(items []any) (entries []types.DictEntry, found bool) {
	for i, item := range items {
		own, isDict := entriesOf(item)
		if !isDict || len(own) > limit.Depth {
			return nil, false
		}
		if len(items) <= maxParts {
			entries = append(entries, types.DictEntry{Key: i, Value: item})
			continue
		}
		for k, entry := range own {
			if i == 0 {
				entries = append(entries, types.DictEntry{Key: entry.Key, Value: types.NewList()})
			}
			if len(own) != len(entries) && i > 0 || keyText(entry.Key) != keyText(entries[k].Key) {
				return nil, false
			}
			entries[k].Value.(*types.List).Append(entry.Value)
		}
	}
	return entries, entries != nil
}

// itemsOf returns the items of a list or a tuple, or else nil.
func itemsOf(value any) []any {
	switch v := value.(type) {
	case *types.List:
		return *v
	case *types.Tuple:
		return *v
	}
	return nil
}

func (c *collector) convert(value any, depth int) (array.Array, error) {
	if depth > limit.Depth {
		return array.Array{}, errTooDeep
	}
	if err := c.budget.Take(0, 1); err != nil {
		return array.Array{}, err
	}
	switch v := value.(type) {
	case *types.List, *types.Tuple:
		return c.convertList(itemsOf(v), depth)
	case *ndarray:
		return c.convertNumPy(v, depth)
	}
	if number, ok := numberOf(value); ok {
		a := array.Array{Values: &array.Values{}}
		a.Values.Append([]float64{number})
		return a, nil
	}
	switch b := bytesOf(value); {
	case b == nil:
		return array.Array{Other: "Python object"}, nil
	case picture.Is(b):
		return array.Array{Files: [][]byte{b}}, c.spend(len(b))
	default:
		return array.Array{Text: []string{text(b)}}, c.spend(len(b))
	}
}

func (c *collector) convertNumPy(n *ndarray, depth int) (array.Array, error) {
	if n.dtype == nil {
		return array.Array{}, errDamaged
	}
	if objects, ok := n.content.(*types.List); ok {
		a, err := c.convertList(*objects, depth)
		switch count, _ := limit.Count(n.dims); {
		case err != nil || count != len(*objects):
		case a.Cells != nil && len(n.dims) == 2: // rows, such as [image, label]
			var rows []array.Array
			for row := range slices.Chunk(a.Cells, n.dims[1]) {
				rows = append(rows, stacked(row))
			}
			a = stacked(rows)
		default:
			a.Dims = slices.Concat(n.dims, a.Dims[1:])
		}
		return a, err
	}
	a, err := n.decode()
	if err != nil {
		return a, err
	}
	count, _ := limit.Count(a.Dims) // decode has checked them
	return a, cmp.Or(c.budget.Take(count, len(a.Text)), c.spend(count))
}

func (c *collector) convertList(items []any, depth int) (array.Array, error) {
	if err := c.spend(len(items)); err != nil {
		return array.Array{}, err
	}
	var numbers []float64
	for _, item := range items {
		number, ok := numberOf(item)
		if !ok {
			break
		}
		numbers = append(numbers, number)
	}
	if len(numbers) == len(items) {
		a := array.Array{Dims: []int{len(items)}, Values: &array.Values{}}
		a.Values.Append(numbers)
		return a, c.budget.Take(len(items), 0)
	}
	var cells []array.Array
	for _, item := range items {
		cell, err := c.convert(item, depth+1)
		if err != nil {
			return cell, err
		}
		cells = append(cells, cell)
	}
	return stacked(cells), nil
}

func numberOf(value any) (float64, bool) {
	switch v := value.(type) {
	case int:
		return float64(v), true
	case float64:
		return v, true
	case bool:
		if v {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

// stacked joins arrays of one kind and shape along a new first axis. Any others become cells.
func stacked(cells []array.Array) array.Array {
	first := cells[0]
	unlike := func(a array.Array) bool {
		return a.Cells != nil || a.Other != "" || !slices.Equal(a.Dims, first.Dims) || (a.Values == nil) != (first.Values == nil) ||
			(a.Text == nil) != (first.Text == nil)
	}
	if slices.ContainsFunc(cells, unlike) {
		return array.Array{Dims: []int{len(cells)}, Cells: cells}
	}
	return array.Stack(cells)
}
