package metric

import (
	"slices"
	"sort"
)

// AUC is the area under the ROC curve: the share of pairs in which the value from high is the greater. A tie counts a half.
func AUC(low, high []float64) float64 {
	low = slices.Sorted(slices.Values(low))
	var halves float64
	for _, v := range high {
		below := sort.SearchFloat64s(low, v)
		upTo := sort.Search(len(low), func(i int) bool { return low[i] > v })
		halves += float64(below + upTo)
	}
	return halves / (2 * float64(len(low)) * float64(len(high)))
}
