package array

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
			numbers = append(numbers, a.Values.At(a.position(i, strides)))
		}
		all.Values.Append(numbers)
	}
	return all
}

// position returns where the element that is number i in row-major order is stored.
func (a Array) position(i int, strides []int) int {
	if !a.ColumnMajor {
		return i
	}
	at := 0
	for axis := len(a.Dims) - 1; axis >= 0; axis-- {
		at, i = at+i%a.Dims[axis]*strides[axis], i/a.Dims[axis]
	}
	return at
}
