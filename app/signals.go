package app

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// untilSignalled returns a context that ends when the program is asked to stop, or its
// terminal closes. A second Ctrl-C or SIGTERM ends the process at once.
func untilSignalled() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	if signal.Ignored(syscall.SIGHUP) { // as under nohup
		return ctx, stop
	}
	// A terminal and its shell each send one, so later ones stay caught.
	hungUp, release := signal.NotifyContext(ctx, syscall.SIGHUP)
	return hungUp, func() {
		release()
		stop()
	}
}
