//go:build !(linux || darwin || freebsd)

package explore

import "time"

// threadTime is not known here, so seconds go by the wall.
func threadTime() time.Duration { return 0 }
