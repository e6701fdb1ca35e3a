//go:build linux || darwin || freebsd

package explore

import (
	"time"

	"golang.org/x/sys/unix"
)

// threadTime is the processor time that this thread has had, or 0 if that is not known.
func threadTime() time.Duration {
	var t unix.Timespec
	if unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t) != nil {
		return 0
	}
	return time.Duration(t.Nano())
}
