package array

import (
	"slices"

	"kronoscope/data/internal/limit"
)

// Stack joins one or more arrays of the same kind and dimensions along a new first axis, in row-major order.
func Stack(arrays []Array) Array {
	all := Array{Dims: append([]int{len(arrays)}, arrays[0].Dims...)}
	if arrays[0].Values != nil {
		all.Values = &Values{}
	}
	var numbers []float64
	for _, a := range arrays {
		all.Text, all.Files = append(all.Text, a.Text...), append(all.Files, a.Files...)
		if all.Values == nil {
			continue
		}
		numbers = numbers[:0]
		strides := a.Strides()
		for i := range a.Values.Len() {
			if a.ColumnMajor {
				i = a.position(i, strides)
			}
			numbers = append(numbers, a.Values.At(i))
		}
		all.Values.Append(numbers)
	}
	return all
}

// position returns where the element that is number i in row-major order is stored.
func (a Array) position(i int, strides []int) int {
	at := 0
	for axis := len(a.Dims) - 1; axis >= 0; axis-- {
		at, i = at+i%a.Dims[axis]*strides[axis], i/a.Dims[axis]
	}
	return at
}

// Permuted returns a row-major array of numbers whose axis k is axis order[k] of a, as NumPy's transpose does.
func (a Array) Permuted(order []int) Array {
	permuted := Array{Name: a.Name, Values: &Values{}}
	var strides []int
	for _, axis := range order {
		permuted.Dims, strides = append(permuted.Dims, a.Dims[axis]), append(strides, a.Strides()[axis])
	}
	numbers := make([]float64, 0, 1<<12)
	for i := range a.Values.Len() {
		numbers = append(numbers, a.Values.At(permuted.position(i, strides)))
		if len(numbers) == cap(numbers) {
			permuted.Values.Append(numbers)
			numbers = numbers[:0]
		}
	}
	permuted.Values.Append(numbers)
	return permuted
}

// Padded returns a row-major matrix with zeros added to each row: so many before it, and enough after it to make up the width.
// Longer rows are cut to that.
func (a Array) Padded(before, width int) (Array, error) {
	padded := Array{Name: a.Name, Dims: []int{a.Dims[0], width}, Values: &Values{}}
	if _, err := limit.Count(padded.Dims); err != nil {
		return a, err
	}
	row := make([]float64, width)
	for i := range a.Dims[0] {
		for j := range min(a.Dims[1], width-before) {
			row[before+j] = a.Values.At(i*a.Dims[1] + j)
		}
		padded.Values.Append(row)
	}
	return padded, nil
}

// Count returns how many numbers, or bytes of files, the array and its cells hold.
func (a Array) Count() int {
	if a.Values != nil {
		return a.Values.Len()
	}
	count := 0
	for _, file := range a.Files {
		count += len(file)
	}
	for _, cell := range a.Cells {
		count += cell.Count()
	}
	return count
}

// Along returns the matrix whose rows are a 3-D array's lines along an axis, in the order in which they are stored.
func (a Array) Along(axis int) Array {
	order := slices.DeleteFunc([]int{0, 1, 2}, func(k int) bool { return k == axis })
	if a.ColumnMajor {
		slices.Reverse(order)
	}
	lines := a.Permuted(append(order, axis))
	lines.Dims = []int{lines.Dims[0] * lines.Dims[1], lines.Dims[2]}
	return lines
}

// Reorder puts the wanted records of so many bytes first, in that order and in place, and returns them.
func Reorder(records []uint8, length int, wanted []int) []uint8 {
	holds, spare := make([]int, len(records)/length), make([]uint8, length)
	for i := range holds {
		holds[i] = i
	}
	placeOf := slices.Clone(holds)
	for to, slot := range wanted {
		from := placeOf[slot]
		if from == to {
			continue
		}
		a, b := records[to*length:][:length], records[from*length:][:length]
		copy(spare, a)
		copy(a, b)
		copy(b, spare)
		holds[from], placeOf[holds[to]] = holds[to], from
	}
	return slices.Clip(records[:len(wanted)*length])
}
