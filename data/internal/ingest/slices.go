package ingest

// steps returns 0, step, 2·step, ...
func steps(count, step int) []int {
	positions := make([]int, count)
	for i := range positions {
		positions[i] = i * step
	}
	return positions
}

// pick returns the items at indices; nil if items is.
func pick[T any](items []T, indices []int) []T {
	if items == nil {
		return nil
	}
	picked := make([]T, len(indices))
	for k, i := range indices {
		picked[k] = items[i]
	}
	return picked
}

// filter returns the items that pass, or nil.
func filter[T any](items []T, passes func(T) bool) []T {
	var passed []T
	for _, item := range items {
		if passes(item) {
			passed = append(passed, item)
		}
	}
	return passed
}

// prefer returns the items that pass, or all of them if none does.
func prefer[T any](items []T, passes func(T) bool) []T {
	if passed := filter(items, passes); passed != nil {
		return passed
	}
	return items
}
