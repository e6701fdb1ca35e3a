package limit

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

// addressSpace returns what ulimit -v and -d leave for the heap.
func addressSpace() (uint64, error) {
	var space, data syscall.Rlimit
	var mapped, resident uint64
	pages, err := os.ReadFile("/proc/self/statm")
	_, unread := fmt.Sscan(string(pages), &mapped, &resident)
	err = errors.Join(err, unread, syscall.Getrlimit(syscall.RLIMIT_AS, &space), syscall.Getrlimit(syscall.RLIMIT_DATA, &data))
	// Go and the threads reserve a gigabyte or two that they never use, which -v counts.
	reserved := (mapped - resident) * uint64(os.Getpagesize())
	return min(space.Cur-min(reserved, space.Cur-1), data.Cur), err
}
