package limit

import (
	"fmt"
	"math"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Memory returns how many bytes the program may count on: nine tenths of the least that the
// machine, its control group and ulimit allow, or GOMEMLIMIT if that is less.
func Memory() int64 { return min(systemMemory(), debug.SetMemoryLimit(-1)) }

var systemMemory = sync.OnceValue(func() int64 {
	least := uint64(math.MaxInt64)
	for _, allowance := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, addressSpace} {
		if bytes, err := allowance(); err == nil && bytes > 0 {
			least = min(least, bytes)
		}
	}
	return int64(least / 10 * 9)
})

// Fits refuses work that needs more bytes than there are. Its error begins "would need", for the caller to put a subject before.
func Fits(need int64) error {
	if have := Memory(); need > have {
		return fmt.Errorf("would need about %s of memory, and there is %s", amount(need), amount(have))
	}
	return nil
}

func amount(bytes int64) string {
	if bytes < 1e9 {
		return fmt.Sprintf("%d MB", bytes/1e6)
	}
	return fmt.Sprintf("%.1f GB", float64(bytes)/1e9)
}
