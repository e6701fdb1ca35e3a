package team

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"
)

// firstPanic carries a panic from a worker to the goroutine that gave it the job.
// That one can recover, whereas a panic on a worker would end the program.
type firstPanic struct{ text atomic.Pointer[string] }

// catch is to be deferred.
func (p *firstPanic) catch() {
	if cause := recover(); cause != nil {
		p.text.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\non a worker, %s", cause, debug.Stack())))
	}
}

func (p *firstPanic) raise() {
	if p.text.Load() != nil {
		panic(*p.text.Swap(nil))
	}
}
