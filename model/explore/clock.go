package explore

import (
	"context"
	"time"
)

// clock tells a search the time. The nil clock is the wall's.
type clock func() time.Time

func (c clock) now() time.Time {
	if c == nil {
		return time.Now()
	}
	return c()
}

func (c clock) since(t time.Time) time.Duration { return c.now().Sub(t) }

func (c clock) until(t time.Time) time.Duration { return t.Sub(c.now()) }

func (c clock) withTimeout(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	return c.withDeadline(ctx, c.now().Add(d))
}

func (c clock) withDeadline(ctx context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	if c == nil {
		return context.WithDeadline(ctx, deadline)
	}
	return polledDeadline{ctx, c, deadline}, func() {}
}

// polledDeadline is a deadline on a clock that has no timers. Only Err shows
// that it has passed, which is all that training and measuring ask.
type polledDeadline struct {
	context.Context
	clock    clock
	deadline time.Time
}

func (p polledDeadline) Err() error {
	if err := p.Context.Err(); err != nil {
		return err
	}
	if p.clock.until(p.deadline) <= 0 {
		return context.DeadlineExceeded
	}
	return nil
}
