package data

import "kronoscope/data/internal/limit"

// Memory returns how many bytes the program may count on: nine tenths of the least that the
// machine, its control group and ulimit allow, or GOMEMLIMIT if that is less.
func Memory() int64 { return limit.Memory() }

// CheckMemory refuses work that needs more bytes than [Memory]. Its error reads on from a
// subject: "would need about 9.5 GB of memory, and there is 5.4 GB".
func CheckMemory(need int64) error { return limit.Fits(need) }
