package kernel

// A sieve multiplies a pack of SieveRows rows into a strip of [SieveWidth] columns, SieveDepth terms
// at a time, and drops the pack after any such stage that leaves no sum below its column's limit.
const (
	SieveRows  = 6
	SieveDepth = 16
)

// SieveWidth is the number of columns in a strip, under the kernel in use. It is at most 32.
func SieveWidth() int { return max(2*lanes, 8) }

// Sieve tries the packs in turn, and returns the index of the first that is not dropped, or else
// their number. It leaves that pack's sums, less their limits, at the start of excess, row by row.
//
// The strip is a dense matrix of whole stages. A pack holds a dense SieveRows×SieveDepth matrix for
// each stage. All numbers are finite, but a limit may be infinite.
func Sieve(excess, packs, strip, limits []float32) int {
	const stage = SieveRows * SieveDepth
	width := SieveWidth()
	stages := len(strip) / (SieveDepth * width)
	require(stages > 0 && len(strip) == stages*SieveDepth*width && len(packs)%(stages*stage) == 0 && len(limits) == width && len(excess) >= SieveRows*width)
	count := len(packs) / (stages * stage)
	if lanes > 0 && count > 0 {
		return count - simdSieve(&excess[0], &packs[0], &strip[0], &limits[0], count, stages)
	}
	sums := Dense(SieveRows, width, excess)
	for p := range count {
		clear(sums.Data)
		passes := true
		for s := 0; s < stages && passes; s++ {
			rows, columns := Dense(SieveRows, SieveDepth, packs[(p*stages+s)*stage:]), Dense(SieveDepth, width, strip[s*SieveDepth*width:])
			portableProduct(&sums, &rows, &columns, true)
			passes = false
			for i, sum := range sums.Data {
				passes = passes || sum < limits[i%width]
			}
		}
		if passes {
			for i := range sums.Data {
				sums.Data[i] -= limits[i%width]
			}
			return p
		}
	}
	return count
}
