package kernel

import "sync/atomic"

var multiplied *atomic.Int64 // nil unless CountProducts is running

// CountProducts returns the floating-point operations of the matrix products that do
// makes. What a sparse product passes over does not count. No other operation may be
// running meanwhile.
func CountProducts(do func()) int64 {
	multiplied = new(atomic.Int64)
	defer func() { multiplied = nil }()
	do()
	return 2 * multiplied.Load()
}

func countTerms(n int) {
	if multiplied != nil {
		multiplied.Add(int64(n))
	}
}
