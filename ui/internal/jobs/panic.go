package jobs

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime/debug"
	"strings"
)

// A Panic is a fault in the program that was caught before it could end it.
type Panic struct {
	Text string // what went wrong, and then the stack
}

func (p *Panic) Error() string {
	first, _, _ := strings.Cut(p.Text, "\n")
	return first
}

var sourceLine = regexp.MustCompile(`(?m)^\t.*:\d+`)

// Origin is the same for panics from the same lines of code, whatever values they name.
// It looks no further up the stack than the nearest calls.
func (p *Panic) Origin() string {
	const calls = 7 // of which catching the panic takes three, and raising it up to two
	return cmp.Or(strings.Join(sourceLine.FindAllString(p.Text, calls), ""), p.Text)
}

// Try calls do, and returns a [*Panic] if that panics.
func Try(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &Panic{fmt.Sprintf("panic: %v\n\n%s", cause, debug.Stack())}
		}
	}()
	return do()
}

// Guard calls do, and reports a panic. Use it on the queue's goroutine.
func (q *Queue) Guard(do func()) {
	err := Try(func() error {
		do()
		return nil
	})
	if err != nil {
		q.Report(err)
	}
}
