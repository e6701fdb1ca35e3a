package team

import (
	"context"
	"sync"
	"sync/atomic"
)

// Each calls do for every part on so many goroutines, the caller's included; 0 means all cores. It suits
// jobs that take milliseconds or more. Once ctx is cancelled it starts no further part and returns ctx's error.
func Each(ctx context.Context, threads, parts int, do func(part int)) error {
	var (
		next  atomic.Int64
		group sync.WaitGroup
		fault firstPanic
	)
	work := func() {
		defer fault.catch()
		for ctx.Err() == nil {
			part := int(next.Add(1)) - 1
			if part >= parts {
				return
			}
			do(part)
		}
	}
	for range min(Count(threads), parts) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	fault.raise()
	return ctx.Err()
}
